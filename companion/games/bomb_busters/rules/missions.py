"""Missions as data: which wires and equipment, where the dial starts, and whether there is a clock."""

import re
from typing import Self

from pydantic import Field, model_validator

from companion.core.records import Record
from companion.games.bomb_busters.rules.equipment import CARDS
from companion.games.bomb_busters.rules.wires import HIGHEST, Number

FURTHEST = 6  # steps from the skull
MOST_REDS, MOST_YELLOWS = 3, 4  # the board has so many markers
FEWEST_BLUES = 5  # so that five players each get a hand, and four yellows have a number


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
    blue: int = Field(default=HIGHEST, ge=FEWEST_BLUES, le=HIGHEST)
    equipment: tuple[Number, ...] = Field(default=CARDS, max_length=len(CARDS))
    dial: int = Field(default=0, ge=0, le=FURTHEST)  # 0 for as many steps as there are players
    minutes: int = Field(default=0, ge=0, le=60)  # 0 for no clock

    @property
    def cards(self) -> list[int]:
        """The equipment that could unlock."""
        return sorted({card for card in self.equipment if card <= self.blue})


class Listed(Mission):
    two_players: Colours = Colours()

    def played_by(self, players: int) -> Mission:
        changes = self.two_players.model_dump(exclude_unset=True) if players == 2 else {}
        return Mission.model_validate(self.model_dump(exclude={"two_players"}) | changes)
