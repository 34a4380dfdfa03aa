"""Missions as data: which wires and equipment, where the dial starts, a clock, and the mechanisms that apply."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from companion.core.records import Record
from companion.games.bomb_busters.rules.equipment import CARDS, UNLOCKED_BY, Shared
from companion.games.bomb_busters.rules.wires import COPIES, HIGHEST, YELLOW

FURTHEST = 6  # steps from the skull
MOST_REDS, MOST_YELLOWS = 3, 4  # the board has so many markers
FEWEST_BLUES = 5  # so that five players each get a hand, and four yellows have a number
MOST_MECHANISMS = 8

# A mechanism, and after it its mode if it has several, as in "oxygen_pool". People may write "Oxygen (pool)".
Named = Annotated[
    str, Field(max_length=40), AfterValidator(lambda name: "_".join(re.findall(r"[^\W_]+", name.lower())))
]


class Draw(Record):
    """So many wires of a colour are shown, and so many of those are secretly used."""

    used: int = Field(default=0, ge=0)
    shown: int = 0

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, written: object) -> object:
        if isinstance(written, dict):
            return written
        if not (counts := re.fullmatch(r"(\d)(?:\s*(?:out\s+)?of\s*(\d))?", str(written).strip().lower())):
            raise ValueError('write a count such as 2, or "2 of 3"')
        return {"used": int(counts[1]), "shown": int(counts[2] or counts[1])}

    @model_validator(mode="after")
    def _are_among_those_shown(self) -> Self:
        if self.used > self.shown:
            raise ValueError("more wires are used than are shown")
        return self


class Colours(Record):
    red: Draw = Draw()
    yellow: Draw = Draw()

    @model_validator(mode="after")
    def _have_markers(self) -> Self:
        if self.red.shown > MOST_REDS or self.yellow.shown > MOST_YELLOWS:
            raise ValueError(f"a mission shows at most {MOST_REDS} red wires and {MOST_YELLOWS} yellow ones")
        return self


class Mission(Colours):
    name: str = Field(default="", max_length=40)
    note: str = Field(default="", max_length=300)
    blue: int = Field(default=HIGHEST, ge=FEWEST_BLUES, le=HIGHEST)
    equipment: tuple[Shared, ...] = Field(default=CARDS, max_length=len(UNLOCKED_BY))
    characters: tuple[Literal[2, 3, 8, 10], ...] = Field(default=(), max_length=4)  # by the card that each works like
    dial: int = Field(default=0, ge=0, le=FURTHEST)  # 0 for as many steps as there are players
    spare_steps: int = Field(default=0, ge=0, le=1)  # beyond those
    minutes: int = Field(default=0, ge=0, le=60)  # 0 for no clock
    fewest_players: int = Field(default=2, ge=2, le=5)
    mechanisms: tuple[Named, ...] = Field(default=(), max_length=MOST_MECHANISMS)

    @property
    def cards(self) -> list[int]:
        """The equipment that could unlock."""
        wires = {str(number): COPIES for number in range(1, self.blue + 1)} | {YELLOW: self.yellow.used}
        return sorted({card for card in self.equipment if wires.get(UNLOCKED_BY[card][0], 0) >= UNLOCKED_BY[card][1]})

    @property
    def is_briefed(self) -> bool:
        """Whether there is something to learn or to choose before the deal."""
        return bool(self.mechanisms or self.characters or self.note or {*self.equipment} - {*CARDS})
