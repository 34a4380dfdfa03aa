"""What is agreed before a mission: which one, who is captain, and whether the wires are real."""

from typing import Annotated, Literal

from pydantic import Field

from companion.core.records import Record
from companion.games.bomb_busters.rules.equipment import CARDS
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, Number

Way = Literal["phones", "box"]
FEWEST_PLAYERS, MOST_PLAYERS = 2, 5
FREE_PLAY = 0  # where a mission's number would stand
TRAINING = range(1, 9)  # the missions without a special rule
Won = Annotated[tuple[Annotated[int, Field(ge=1, le=99)], ...], Field(max_length=99)]


class Options(Mission):
    """The mission's own fields count in free play only."""

    way: Way = "phones"
    number: int = 1
    captain: int
    bots: int = Field(0, ge=0, lt=MOST_PLAYERS)  # they sit after the last person
    won: Won = ()  # the table's progress, which each game hands on to the next
    equipment: tuple[Number, ...] = Field((), max_length=len(CARDS))  # a form says nothing of boxes that are not ticked


class Setup(Record):
    """Holds the mission itself, so that a stored game outlives a change to it."""

    way: Way
    number: int
    mission: Mission
    players: tuple[int, ...]  # clockwise from the captain
    won: Won = ()

    @property
    def pi_deals(self) -> bool:
        return self.way == "phones"

    @property
    def dial(self) -> int:
        """Steps to the skull at the start."""
        return self.mission.dial or len(self.players)

    @property
    def owners(self) -> tuple[int, ...]:
        """Of each stand, from the captain's."""
        with_two = {2: self.players, 3: self.players[:1]}.get(len(self.players), ())
        return tuple(player for player in self.players for _ in range(1 + (player in with_two)))

    @property
    def wires(self) -> dict[str, int]:
        """How many of each value are in play."""
        mission = self.mission
        blues = {str(number): COPIES for number in range(1, mission.blue + 1)}
        return blues | {YELLOW: mission.yellow.used, RED: mission.red.used}

    @property
    def counts(self) -> tuple[int, ...]:
        """The tiles on each stand, if they are dealt stand by stand from the captain."""
        each, spare = divmod(sum(self.wires.values()), len(self.owners))
        return tuple(each + (stand < spare) for stand in range(len(self.owners)))

    @property
    def equipment_dealt(self) -> int:
        return min(len(self.players), len(self.mission.cards))

    def after(self, player: int) -> tuple[int, ...]:
        """Everyone, clockwise, ending with that player."""
        seat = self.players.index(player) + 1
        return self.players[seat:] + self.players[:seat]
