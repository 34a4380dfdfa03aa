"""`companion watch --game bomb-busters`: a film of one mission with real tiles, from before its opening tokens."""

import re
from collections.abc import Iterator

import click

from companion.core.camera import Notice, Question
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import AT_ONCE, POST_IT
from companion.games.bomb_busters.rules.missions import Draw
from companion.games.bomb_busters.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED
from companion.games.declaration import Watch
from errors import InputError, RefusalError

WATCHED = {"parity_tokens", "count_tokens", "x_wire_any", "x_wire_locked", "speech_no_numbers", "clock_plain"}


def _on_the_board(flag: str, text: str, draw: Draw, blue: int) -> tuple[int, ...]:
    """They say where such a wire stands in a row, and so whose it is."""
    numbers = re.findall(r"[^,\s]+", text)
    if len({*numbers} & {*map(str, range(1, blue))}) != len(numbers) or len(numbers) != draw.shown:
        raise InputError(f"in this mission, --{flag} is {draw.shown} of the numbers 1 to {blue - 1}; got {text!r}")
    return tuple(sorted(map(int, numbers)))


class MissionWatch(Watch[State, m.Event]):
    flags = (
        click.Option(["--players"], type=click.IntRange(FEWEST_PLAYERS, MOST_PLAYERS), help="2 to 5."),
        click.Option(["--mission"], type=click.IntRange(1), default=1, help="its number, or else 1."),
        click.Option(["--reds"], default="", help="the red wires marked on the board, such as 3,7 for 3.5 and 7.5."),
        click.Option(["--yellows"], default="", help="the yellow ones, likewise."),
    )

    def __init__(self, game: AnyGame, players: int, mission: int, reds: str, yellows: str) -> None:
        try:
            setup = game.lobby.setup({"way": "box", "number": mission, "captain": 1}, range(1, players + 1))
        except RefusalError:
            raise InputError(f"there is no mission {mission}") from None
        wires = setup.mission
        if not {*wires.mechanisms} <= WATCHED:
            raise InputError(f"a film cannot show the cards and choices of mission {mission}")
        # No equipment is used, and with the Post-It every token would be asked about.
        equipment = sorted(wires.cards, key=lambda card: card in (POST_IT, *AT_ONCE))[: setup.equipment_dealt]
        kit = m.Kit(
            equipment=tuple(equipment),
            reds=_on_the_board("reds", reds, wires.red, wires.blue),
            yellows=_on_the_board("yellows", yellows, wires.yellow, wires.blue),
        )
        self.match = Match(1, game, setup, game.rules.start(setup)).play(kit)

    def lines(self, event: m.Event, after: State) -> Iterator[View]:
        match event:
            case m.Cut() if event.value == RED:
                yield {"reveal": RED, "player": event.player}
            case m.Cut():
                yield {"move": "cut", "value": event.value, "player": event.player}
            case m.Missed():
                yield {"move": "miss", "player": event.player}
            case m.Expected():
                yield {"token": event.token.value, "player": event.token.player}
            case m.End():
                yield {"outcome": event.outcome}

    def answer(self, state: State, question: Question | None, seen: View) -> Record | None:
        """The likeliest, since the mission cannot go on without one."""
        if not state.counts:
            return m.Begin(counts=state.setup.counts)
        return question.answers[0] if question else None

    def remark(self, finding: Question | Notice, is_answered: bool) -> View:
        return {"question": finding.about} if isinstance(finding, Question) else {"notice": finding.rule}
