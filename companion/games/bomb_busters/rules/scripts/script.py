"""A clock with timed events. They stay secret until they come, and one that falls inside a cut waits for its end."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import end, hide, lay
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.state import Ruling, State

TIME_UP = "time_up"
AT_ONCE = 0  # as a time that is due
GO_ON = m.Act(by="basics", about="go_on", answers=True)


class Script(Mechanism):
    cues: ClassVar[Sequence[tuple[float, str]]] = ()  # each with the seconds of play since the one before
    limit: ClassVar[float | None] = None  # in seconds of play, whatever events are still waiting

    @property
    def name(self) -> str:
        return "clock"

    def takes(self) -> set[str]:
        return {"clock"}

    def misfit(self, mission: Mission) -> str | None:
        return "has_its_own_clock" if mission.minutes else None

    def is_timed(self) -> bool:
        return True

    def begin(self, rule: Ruling) -> None:
        hide(rule, due=self.cues[0][0])

    def _waits(self, state: State) -> bool:
        is_the_end = [name for _, name in self.cues[state.hidden.cue :][:1]] == [TIME_UP]
        return bool(state.asked or state.board.asks) and not is_the_end

    def due(self, state: State) -> float | None:
        return self.limit if self._waits(state) else state.hidden.due

    def chime(self, rule: Ruling, at: float) -> None:
        hidden = rule.state.hidden
        now = hidden.due or at
        (_, name), *later = self.cues[hidden.cue :]
        if name == TIME_UP or self._waits(rule.state):
            end(rule, "time_up")
        else:
            hide(rule, cue=hidden.cue + 1, due=now + later[0][0] if later else None)
            self.run(rule, name, now)

    def run(self, rule: Ruling, name: str, now: float) -> None:
        self.announce(rule, name)

    def warn(self, rule: Ruling, now: float, ends_at: float) -> None:
        lay(rule, ends_at=ends_at)
        self.tell(rule, "left", number=round(ends_at - now))

    def announce(self, rule: Ruling, about: str, player: int = m.TEAM, **more: Any) -> None:
        """The clock stands until someone says that it has been understood."""
        self.tell(rule, about, player, **more)
        if not is_listening(rule.state):
            lay(rule, asks=(m.Words(by="basics", about="listen"), *rule.state.board.asks))


def is_listening(state: State) -> bool:
    return any(ask.about == "listen" for ask in state.board.asks)


def in_turn(times: Mapping[str, Sequence[float]]) -> list[tuple[float, str]]:
    """Cues, from the seconds of play at which each event comes."""
    events = sorted((at, name) for name, ats in times.items() for at in ats)
    return [(at - before, name) for (before, _), (at, name) in pairwise([(0, ""), *events])]
