"""Bomb cards as they are stored, and the deck that the project prints."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from companion import datafile
from companion.games.fuse import notation
from companion.games.fuse.bomb import Bomb
from companion.games.fuse.difficulty import can_finish
from companion.records import Record

POINTS = 1, 2, 3, 4, 6
MOST_BOMBS = 99
MOST_IN_A_ROW = 4  # of spaces and totals, on a printed card

Number = Annotated[int, Field(ge=1, le=MOST_BOMBS)]


class Card(Record):
    points: Literal[1, 2, 3, 4, 6]
    dice: str = Field(max_length=notation.LONGEST)

    @property
    def bomb(self) -> Bomb:
        return notation.read(self.dice)


def _printable(dice: str) -> str:
    bomb = notation.read(dice)
    if not can_finish(bomb, bomb.bare):
        raise ValueError("the 25 dice cannot defuse this")
    if bomb.shape == "row" and sum(str(part).isdecimal() for part in bomb.lines[0]) > MOST_IN_A_ROW:
        raise ValueError(f"a printed row has room for {MOST_IN_A_ROW} spaces, and a total takes that of one")
    return dice


class _Printed(Card):
    dice: Annotated[str, AfterValidator(_printable)]


class Deck(Record):
    version: Literal[1] = 1
    bombs: dict[Number, _Printed] = Field(min_length=1)


def load_deck(data: Path | None) -> dict[int, Card]:
    deck = datafile.own_or_shipped(data, Path(__file__).with_name("fuse.toml"), Deck)
    return {number: Card(**card.model_dump()) for number, card in sorted(deck.bombs.items())}
