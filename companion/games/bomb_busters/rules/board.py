"""The components of the later missions. `Laid` events store their parts by name: add to them, but rename nothing."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from companion.core.records import Record
from companion.games.bomb_busters.rules import moves as m

Stage = Literal["set_up", "opening", "aim", "play", "finish", "next"]
Numbers = tuple[int, ...]
Square = tuple[int, int, int]  # of the bunker: the floor, from the top; then east, and south


class Deed(Record):
    """What a turn came to."""

    kind: Literal["dual", "solo", "miss", "group", "failed_group", "pass", "mug", "reveal"]
    values: tuple[str, ...] = ()  # that were named
    count: int = 0  # of the wires that were cut

    @property
    def cut(self) -> str | None:
        return self.values[0] if self.count else None

    @property
    def is_a_cut(self) -> bool:
        """Hit or miss."""
        return self.kind in ("dual", "solo", "miss")


class Board(Record):
    """Everyone sees all of it."""

    briefing: bool = False
    asks: tuple[m.Words, ...] = ()  # play waits for the first
    stage: Stage = "play"  # from which it then goes on
    deed: Deed | None = None  # that waits to be finished
    passed: Numbers = ()  # the players who have, for free and in a row
    next: int | None = None  # whose turn it is next, whatever the order
    once: tuple[str, ...] = ()  # what may be done once a turn, and has been
    finished: Numbers = ()  # values, in that order
    unlocked: Numbers = ()  # equipment, whatever is cut
    discarded: Numbers = ()
    characters: Mapping[int, int] = {}
    beside: tuple[tuple[int, str], ...] = ()  # tokens, with their stands
    drafted: tuple[str, ...] = ()  # tokens to choose from
    had_a_bonus: bool = False
    forgotten: tuple[Literal["markers", "lamps", "cuts"], ...] = ()
    numbers: Numbers = ()  # cards, from the left
    down: Numbers = ()  # those that are turned down
    owned: Mapping[int, Numbers] = {}
    drawn: int = 0  # from the number deck
    facing: Literal[-1, 1] = 1  # of the robot, or the sequence: to the left or the right
    picker: int | None = None
    constraints: Mapping[int, str] = {}  # by player, or the team's
    spares: tuple[str, ...] = ()  # constraint cards between seats: left of the captain, and then right
    linked: Mapping[int, str] = {}  # by number
    replaced: int = 0  # constraint cards
    oxygen: Mapping[int, int] = {}  # by player, or the team's
    robot: int | None = None
    robot_wires: int = 0
    prize: int | None = None  # cards in the pile
    challenges: Numbers = ()
    met: Numbers = ()  # goals
    deeds: tuple[Deed, ...] = ()  # the last few
    pawn: Square | None = None
    compass: str = ""  # the constraints of north, east, south, west and the action
    task: int = 0  # the bunker's stage
    unmasked: Literal["guessed", "stuck"] | None = None  # how a secret constraint has ended
    phase: str = ""  # of a timed mission
    mime: int | None = None  # the player who may no longer speak
    removed: Mapping[int, int] = {}  # how many real cut wires have left the table, by seat
    ends_at: float | None = None  # in seconds of play, as the table has been told


class Hidden(Record):
    """Nobody sees any of it, but for what a mechanism shows to one seat."""

    seed: int = 0
    aside: tuple[str, ...] = ()  # wires
    hands: Mapping[int, Numbers] = {}  # of number cards
    deck: Numbers = ()
    trap: int | None = None
    cue: int = 0  # the next of a timed mission's events
    due: float | None = None


Parts = TypeVar("Parts", Board, Hidden)


@cache
def _adapter(parts: type[Record], part: str) -> TypeAdapter[Any]:
    return TypeAdapter(parts.__annotations__[part])


def changed(parts: Parts, laid: m.Laid) -> Parts:
    return parts.model_copy(update={laid.part: _adapter(type(parts), laid.part).validate_python(laid.to)})
