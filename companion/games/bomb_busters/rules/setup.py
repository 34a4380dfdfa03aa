"""What is agreed before a mission: which one, who is captain, and whether the wires are real."""

from typing import Literal

from pydantic import Field, model_validator

from companion.core.records import Record
from companion.games.bomb_busters.rules.equipment import UNLOCKED_BY, Shared
from companion.games.bomb_busters.rules.missions import FURTHEST, Mission
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW

Way = Literal["phones", "box"]
FEWEST_PLAYERS, MOST_PLAYERS = 2, 5
FREE_PLAY, FIRST_GAME = 0, -1  # where a mission's number would stand
TRAINING = range(1, 9)  # the missions without a special rule


class Options(Mission):
    """The mission's own fields count in free play only."""

    way: Way = "phones"
    number: int = 1
    shipped: bool = False  # or else the owner's own mission of that number goes first
    captain: int
    bots: int = Field(0, ge=0, lt=MOST_PLAYERS)  # they sit after the last person
    equipment: tuple[Shared, ...] = Field((), max_length=len(UNLOCKED_BY))  # a form omits boxes that are not ticked

    @model_validator(mode="before")
    @classmethod
    def _as_a_form_writes(cls, options: object) -> object:
        """One choice has to say both, as in "9 shipped"."""
        if isinstance(options, dict) and str(options.get("number")).endswith(" shipped"):
            return options | {"number": options["number"].split()[0], "shipped": True}
        return options


class Setup(Record):
    """Holds the mission itself, so that a stored game outlives a change to it."""

    way: Way
    number: int
    mission: Mission
    players: tuple[int, ...]  # clockwise from the captain
    is_own: bool = False  # of the owner's making, and so no part of the campaign
    aside: int = 0  # wires that are dealt to no stand
    face_down: bool = False  # whether the equipment begins so
    won: tuple[int, ...] = ()  # only in games that an earlier release has stored

    @model_validator(mode="before")
    @classmethod
    def _as_stored(cls, stored: object) -> object:
        """The release that did not store `is_own` shipped only the training missions."""
        return {"is_own": stored.get("number", 0) > TRAINING[-1]} | stored if isinstance(stored, dict) else stored

    @property
    def pi_deals(self) -> bool:
        return self.way == "phones"

    @property
    def is_guided(self) -> bool:
        return self.number == FIRST_GAME

    @property
    def is_numbered(self) -> bool:
        """Whether it is a listed mission, which has a record."""
        return self.number not in (FREE_PLAY, FIRST_GAME)

    @property
    def dial(self) -> int:
        """Steps to the skull at the start."""
        return min(FURTHEST, (self.mission.dial or len(self.players)) + self.mission.spare_steps)

    @property
    def captain(self) -> int:
        return self.players[0]

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(range(1, self.mission.blue + 1))

    @property
    def owners(self) -> tuple[int, ...]:
        """Of each stand, from the captain's."""
        with_two = {2: self.players, 3: self.players[:1]}.get(len(self.players), ())
        return tuple(player for player in self.players for _ in range(1 + (player in with_two)))

    @property
    def wires(self) -> dict[str, int]:
        """How many of each value are in play."""
        mission = self.mission
        blues = {str(number): COPIES for number in self.numbers}
        return blues | {YELLOW: mission.yellow.used, RED: mission.red.used}

    @property
    def counts(self) -> tuple[int, ...]:
        """The tiles on each stand, if they are dealt stand by stand from the captain."""
        each, spare = divmod(sum(self.wires.values()) - self.aside, len(self.owners))
        return tuple(each + (stand < spare) for stand in range(len(self.owners)))

    @property
    def equipment_dealt(self) -> int:
        return 0 if self.face_down else min(len(self.players), len(self.mission.cards))

    def stands_of(self, player: int) -> list[int]:
        return [stand for stand, owner in enumerate(self.owners) if owner == player]

    def after(self, player: int) -> tuple[int, ...]:
        """Everyone, clockwise, ending with that player."""
        seat = self.players.index(player) + 1
        return self.players[seat:] + self.players[:seat]
