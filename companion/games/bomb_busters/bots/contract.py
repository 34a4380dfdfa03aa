"""The bots as the table calls them."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile
from random import Random

from companion.core.bots import Bots, Puzzle
from companion.core.records import BOTS
from companion.games.bomb_busters.bots import coach, random_play, teammate
from companion.games.bomb_busters.bots.clues import clues_for
from companion.games.bomb_busters.bots.debrief import debrief
from companion.games.bomb_busters.bots.odds import for_the_assist
from companion.games.bomb_busters.bots.seat import seat_of
from companion.games.bomb_busters.rules import lessons, limits, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.scripts.script import GO_ON, is_listening
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State


def _events(steps: Sequence[Step]) -> list[m.Event]:
    return [event for step in steps for event in step.events]


def _movers(state: State) -> list[int]:
    """Whoever the table is waiting for, from the active player's left."""
    if state.chooser or not state.board.asks:
        return [state.chooser or state.active]
    asked = {act.player for act in limits.acts(state)}
    return [player for player in state.setup.after(state.active) if player in asked]


class BombBustersBots(Bots[Setup, State, m.Move, m.Event]):
    pause_s = 4  # nobody may look an earlier turn up
    random_move = staticmethod(random_play.move)

    def puzzles(self, state: State, steps: Sequence[Step]) -> list[Puzzle]:
        if not state.setup.pi_deals or state.outcome or state.board.briefing:
            return []
        events = _events(steps)
        moves = [Puzzle(bot, teammate.move, seat_of(bot, state, events)) for bot in _movers(state) if bot in BOTS]
        people = [player for player in state.setup.players if player not in BOTS]
        assisted = people if state.assist else []
        advice = {player: Puzzle(player, for_the_assist, clues_for(player, state, events)) for player in assisted}
        if state.setup.is_guided and state.active in people and not state.chooser:
            pupil = coach.Pupil(seat_of(state.active, state, events), lessons.current(state, steps))
            advice[state.active] = Puzzle(state.active, coach.advise, pupil)
        return [*moves, *advice.values()]

    def _played_s(self, steps: Sequence[Step]) -> float:
        """At the bots' own pace, from the first turn. The clock stands for announcements."""
        timed = (step for step in steps if not isinstance(step.move, m.Chime) and step.move != GO_ON)
        events = (step.events for step in timed)
        turns = dropwhile(lambda told: not any(isinstance(one, m.Turn) and not one.opening for one in told), events)
        return self.pause_s * (sum(1 for _ in turns) - 1)

    def simulated(self, state: State, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        if state.board.briefing:
            return [m.Ready()]
        due = rulebook.due(state)
        if due is not None and due <= (played := self._played_s(steps)) and not is_listening(state):
            return [m.Chime(at=played)]
        moves = (teammate.move(seat_of(player, state, _events(steps))) for player in _movers(state))
        return [next(filter(None, moves), None) or next(act for act in limits.acts(state) if act.player == m.TEAM)]

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle | None:
        """The Pi never learns what stood on real stands."""
        return Puzzle(None, debrief, (setup, steps)) if setup.pi_deals else None
