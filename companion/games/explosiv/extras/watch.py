"""`companion watch --game explosiv`: a film of one round."""

import re
from collections.abc import Iterator
from random import Random
from typing import get_args

import click

from companion.core.camera import Notice, Question
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.games.declaration import Watch
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.setup import Deck
from companion.games.explosiv.rules.state import Board
from errors import InputError, RefusalError
from vision.track.request import Request


def _seated(game: AnyGame, suits: str, deck: Deck, longest_line: bool) -> Match:
    options = {
        "suits": list(suits),
        "starter": suits[:1],
        "deck": "printed" if deck == "ordinary" else deck,  # as with printed cards, the deal is not the Pi's
        "variants": ["longest_line"] * longest_line,
    }
    try:
        return Match.dealt(1, game, game.lobby.setup(options, range(1, len(suits) + 1)), Random())
    except (ValueError, RefusalError):
        raise InputError(f"--suits is 2 to 4 of the letters H S D C in turn order, each once; got {suits!r}") from None


def _dealt(match: Match, explosives: str) -> Match:
    try:
        pluses = tuple(map(int, re.findall(r"[^,\s]+", explosives)))
        return match.play(m.Deal(explosives=pluses, stands=True))
    except (ValueError, RefusalError):
        players = len(match.status.players)
        raise InputError(
            f"with {players} players, --explosives is {players + 1} numbers from 1 to 8, with commas between; "
            f"got {explosives!r}"
        ) from None


class RoundWatch(Watch[Board, m.Event]):
    flags = (
        click.Option(["--suits"], help="the suits in turn order, such as HSD."),
        click.Option(["--explosives"], help="the plus values from the left, such as 6,3,8,1."),
        click.Option(
            ["--deck"],
            type=click.Choice(get_args(Deck), case_sensitive=False),
            default="ordinary",
            help="ordinary (the default), printed or box.",
        ),
        click.Option(["--longest-line"], is_flag=True, help="the two-player rule, with three or four."),
    )

    def __init__(self, game: AnyGame, suits: str, explosives: str | None, deck: Deck, longest_line: bool) -> None:
        self.match = _seated(game, suits.strip().upper(), deck, longest_line)
        if explosives is not None or deck == "ordinary":
            self.match = _dealt(self.match, explosives or "")
        self._deck = deck

    @property
    def request(self) -> Request:
        return Request() if self._deck == "ordinary" else super().request

    def lines(self, event: m.Event, after: Board) -> Iterator[View]:
        match event:
            case m.Laid():
                yield {"move": "play", "card": event.card, "line": event.line}
            case m.Foul():
                yield {"move": "illegal", "card": event.card, "line": event.line, "rule": event.rule}
            case m.SetAside():
                yield {"move": "discard", "card": event.card}
            case m.Deal() | m.Redeal():
                yield {"explosives": event.explosives}
            case m.Explosion():
                yield {"explodes": event.line}
            case m.Scoring():
                yield {"scores": after.scores(), "takes": [take.model_dump() for take in event.takes]}

    def answer(self, board: Board, question: Question | None, seen: View) -> Record | None:
        """The likeliest, since the round cannot go on without one."""
        return question.answers[0] if question else None

    def remark(self, finding: Question | Notice, is_answered: bool) -> View:
        if isinstance(finding, Question):
            return {"question": finding.about}
        return {"notice": finding.rule, "card": finding.card, "line": finding.place}

    def is_done(self, match: Match) -> bool:
        return bool(match.state.scorings)
