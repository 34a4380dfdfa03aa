"""Bomb cards as they are stored."""

from typing import Literal

from pydantic import Field

from companion.core.records import Record
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.bomb import Bomb

POINTS = 1, 2, 3, 4, 6
MOST_BOMBS = 99

Points = Literal[1, 2, 3, 4, 6]


class Card(Record):
    points: Points
    dice: str = Field(max_length=notation.LONGEST)

    @property
    def bomb(self) -> Bomb:
        return notation.read(self.dice)
