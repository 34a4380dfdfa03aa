"""Puts the cards that no turn accounts for in the order of play. There are several when the camera has been away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from companion.games.explosiv.camera.sightings import Sighting
from companion.games.explosiv.rules.moves import DISCARDS
from companion.games.explosiv.rules.rulebook import broken_rule
from companion.games.explosiv.rules.state import Board, Line, suit_of


@dataclass(frozen=True)
class Run:
    """Turns in a row. It ends with a card in a line, which is what shows that any discards were turns."""

    cards: tuple[Sighting, ...] = ()
    laid: int = 0
    unforced: int = 0  # discards by someone who could have played
    ends_in_a_foul: bool = False

    @property
    def merit(self) -> tuple[float, ...]:
        return self.laid, -self.unforced, not self.ends_in_a_foul, -self.cards[0].piece.landed


def in_turn_order(board: Board, cards: Sequence[Sighting]) -> tuple[Sighting, ...]:
    """The run of turns that accounts for most of the cards in the lines, which are listed from the heads down."""
    by_name = {s.card: s for s in cards}
    numbers = range(1, board.setup.lines + 1)
    before = board.lines if board.in_round else [Line(0) for _ in numbers]

    def runs(taken: frozenset[str]) -> Iterator[Run]:
        suit = board.suit_after(len(taken))
        lines = []
        for number, line in zip(numbers, before, strict=True):
            new = [s for s in by_name.values() if s.line == number]
            lines.append(Line(line.plus, (*line.cards, *(s.card for s in new if s.card in taken))))
            s = next((s for s in new if s.card not in taken), None)
            if s and suit_of(s.card) == suit:
                rest = best(taken | {s.card})
                foul = rest.ends_in_a_foul if rest.cards else bool(broken_rule(lines[-1], s.card))
                yield Run((s, *rest.cards), rest.laid + 1, rest.unforced, foul)
        hand = [card for card in board.hand(suit) if card not in taken]
        aside = (s for s in by_name.values() if s.line == DISCARDS and s.missed and s.card in hand)
        # Any one of a player's discards fills the turn as well as another.
        if (s := next(aside, None)) and (rest := best(taken | {s.card})).cards:
            could_play = any(not broken_rule(line, card) for line in lines for card in hand)
            yield Run((s, *rest.cards), rest.laid, rest.unforced + could_play, rest.ends_in_a_foul)

    @cache
    def best(taken: frozenset[str]) -> Run:
        return max(runs(taken), key=lambda run: run.merit, default=Run())

    return best(frozenset()).cards
