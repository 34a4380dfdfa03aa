"""A mission as a file lists it: for every number of players, and checked."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from companion.games.bomb_busters.rules import mixing
from companion.games.bomb_busters.rules.equipment import CHARACTERS, UNLOCKED_BY, Shared
from companion.games.bomb_busters.rules.missions import MOST_MECHANISMS, Colours, Mission, Named
from companion.games.bomb_busters.rules.setup import MOST_PLAYERS

HIGHEST_NUMBER = 99
Mechanisms = Annotated[tuple[Annotated[Named, AfterValidator(mixing.known)], ...], Field(max_length=MOST_MECHANISMS)]
Cards = Annotated[tuple[Shared, ...], Field(max_length=len(UNLOCKED_BY))]

# For the owner's file. The page has its own words.
REASONS = {
    "clash": "{mechanism} and {other} cannot be mixed: they both need the {part}",
    "needs_twelve": "{mechanism} needs blue = 12",
    "needs_no_yellow": "{mechanism} works only without yellow wires",
    "needs_yellow": "{mechanism} needs yellow wires",
    "needs_red": "{mechanism} needs red wires",
    "needs_three": "{mechanism} needs fewest_players = 3",
    "needs_equipment": "{mechanism} needs equipment",
    "needs_a_group": "{mechanism} needs group_cut_number",
    "needs_minutes": "{mechanism} needs minutes",
    "has_its_own_clock": "{mechanism} has its own time, so leave minutes out",
    "brings_its_own_reds": "{mechanism} brings its own red wires, so leave red out",
    "needs_own_oxygen": "{mechanism} needs oxygen_own",
    "needs_the_bunker": "{mechanism} needs bunker",
    "odd_yellow": "an odd yellow wire could never be cut; add group_cut_yellows, or use two or four",
}


class Changes(Colours):
    minutes: int = Field(default=0, ge=0, le=60)
    mechanisms: Mechanisms = ()  # besides the mission's


class Listed(Mission):
    number: int = Field(default=0, ge=0, le=HIGHEST_NUMBER)  # 0 for the one after the mission above
    mechanisms: Mechanisms = ()
    adds: Cards = ()  # to the equipment
    without: Cards = ()
    new_characters: bool = False
    two_players: Changes = Changes()
    three_players: Changes = Changes()

    def played_by(self, players: int) -> Mission:
        changes = {2: self.two_players, 3: self.three_players}.get(players, Changes())
        fields = self.model_dump(include=set(Mission.model_fields)) | changes.model_dump(exclude_unset=True)
        fields["mechanisms"] = changes.mechanisms + self.mechanisms
        fields["equipment"] = [card for card in dict.fromkeys(self.equipment + self.adds) if card not in self.without]
        fields["characters"] = CHARACTERS if self.new_characters else self.characters
        return mixing.fitted(Mission.model_validate(fields))

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        for players in range(self.fewest_players, MOST_PLAYERS + 1):
            for misfit in mixing.misfits(self.played_by(players)):
                words = misfit.model_dump() | {"part": misfit.part.replace("_", " ")}
                raise ValueError(REASONS[misfit.rule].format(**words))
        return self
