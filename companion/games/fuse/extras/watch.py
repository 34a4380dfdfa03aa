"""`companion watch --game fuse`: a film of one game with real cards. The clock starts as soon as the deal shows."""

from collections.abc import Iterator
from random import Random
from typing import get_args

import click

from companion.core.camera import Notice, Question
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.games.declaration import Watch, variant_flag
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.rulebook import is_dealt
from companion.games.fuse.rules.score_sheet import defused_by_points
from companion.games.fuse.rules.setup import MOST_PLAYERS, Level, Variant
from companion.games.fuse.rules.state import State
from errors import InputError, RefusalError

VARIANTS = variant_flag("fuse", get_args(Variant))


class GameWatch(Watch[State, m.Event]):
    flags = (
        click.Option(["--players"], type=click.IntRange(1, MOST_PLAYERS), help="1 to 5."),
        click.Option(
            ["--level"],
            type=click.Choice(get_args(Level), case_sensitive=False),
            default="training",
            help="training (the default) to insane.",
        ),
        click.Option(
            ["--deck"],
            type=click.Choice(["printed", "box"], case_sensitive=False),
            default="printed",
            help="printed (the default) or box.",
        ),
        click.Option(["--variant"], default="none", help=f"joined by +, any of {VARIANTS.help}"),
    )

    def __init__(self, game: AnyGame, players: int, level: Level, deck: str, variant: str) -> None:
        options = {"way": "referee", "level": level, "deck": deck} | VARIANTS.read(variant)
        try:
            self.match = Match.dealt(1, game, game.lobby.setup(options, range(1, players + 1)), Random())
        except RefusalError:
            raise InputError("the deck has too few bombs for that game; a box needs --data with its cards") from None

    def lines(self, event: m.Event, after: State) -> Iterator[View]:
        match event:
            case m.Defused():
                yield {"move": "defuse", "card": event.card, "player": event.player}
            case m.Flagged():
                yield {"move": "wrong_die", "card": event.card}
            case m.BringBack():
                yield {"move": "bring_back", "card": event.card}
            case m.Begin():
                yield {"hands": list(after.hands.values()), "centre": after.centre}
            case m.Rolled():
                yield {"roll": event.dice, "player": after.turn.player}
            case m.Unused():
                yield {"penalty": event.die}
            case m.Take():
                yield {"take": event.card, "player": event.player}
            case m.Fuse():
                yield {"fuse": event.sign}
            case m.Clear():
                yield {"clear": event.card}
            case m.End():
                yield {"outcome": event.outcome, "points": sum(defused_by_points(after).elements())}

    def answer(self, state: State, question: Question | None, seen: View) -> Record | None:
        return m.Begin() if is_dealt(state) and not state.begun else None

    def remark(self, finding: Question | Notice, is_answered: bool) -> View | None:
        return {"notice": finding.rule} if isinstance(finding, Notice) else None
