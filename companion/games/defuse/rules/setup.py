"""What is agreed before a bomb is built: level, variants and roles."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from companion.core.records import PI, Record

Variant = Literal["sand_timer", "safety_pin", "silent_defusers", "hard_mode"]
Dealer = Literal["pi", "expert"]
Count = Annotated[int, Field(strict=True)]
FIRST_BOMB, OWN_LEVEL = 0, -1  # where a level's number would stand


class Level(Record):
    wires: Count = Field(ge=3, le=8)
    copies: Count = Field(ge=1, le=2)
    explodes_on: Count = Field(ge=1, le=9)
    fuse: Count = Field(le=31)  # 40 tools, less the largest deal
    seconds: Count = Field(ge=10, le=3600)
    reconstructed: bool = False

    @model_validator(mode="after")
    def _can_be_won(self) -> Self:
        if self.wires > 4 * self.copies:
            raise ValueError(f"{self.wires} wires need copies = 2")
        if self.fuse < self.wires:
            raise ValueError(f"a fuse of {self.fuse} is too short to cut {self.wires} wires")
        return self


# Level 1 with room for mistakes, since a lesson should get to its end.
GUIDED = Level(wires=4, copies=1, explodes_on=5, fuse=14, seconds=300)


class Agreed(Record):
    number: int = 1
    expert: int
    dealer: Dealer = "pi"
    variants: tuple[Variant, ...] = Field(default=(), max_length=len(get_args(Variant)))
    coach: bool = False


class Options(Agreed):
    # A level from the lobby's editor, which may be half done.
    own: dict[str, int] = Field(default_factory=dict, max_length=len(Level.model_fields))


class Setup(Agreed):
    """Holds the level itself, so that a stored game outlives a change to the levels."""

    level: Level
    final: bool = False  # winning it ends the campaign
    defusers: tuple[int, ...]

    @property
    def players(self) -> tuple[int, ...]:
        return self.expert, *self.defusers

    @property
    def dealt(self) -> int:
        """Three defusers get three each, which beats the rulebook's "8 in total"."""
        return 9 if len(self.defusers) == 3 else 8

    @property
    def tools(self) -> int:
        return 40 + ("safety_pin" in self.variants)

    @property
    def pi_hints(self) -> bool:
        return self.expert == PI

    @property
    def coached(self) -> bool:
        return self.coach or self.number == FIRST_BOMB
