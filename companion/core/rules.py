"""A game's rules, in three parts by who calls them. All are pure: deals and time arrive as moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from companion.core.records import Record

Setup = TypeVar("Setup", bound=Record)  # what is agreed beforehand. It is stored with the game
State = TypeVar("State")
Move = TypeVar("Move", bound=Record)
Event = TypeVar("Event", bound=Record)


@dataclass(frozen=True)
class Step(Generic[Move, Event]):
    """A move, and what came of it."""

    id: int
    move: Move
    events: tuple[Event, ...]
    seconds_left: float | None = None


@dataclass(frozen=True)
class Status:
    """All that the table knows of a state."""

    players: Sequence[int]
    is_over: bool
    winners: Sequence[int]
    is_marked: bool
    is_ticking: bool  # play is under way, which is when a clock runs
    turn: int = 0  # a tap is stale once this has changed. Without turns, each move must name what it touches
    keepers: Sequence[int] = ()  # the players who hold a secret now


class Ruling(Generic[State, Event]):
    """For a `decide` of several steps: the events so far, and the state as they leave it. Call it to add some."""

    def __init__(self, state: State, evolve: Callable[[State, Event], State]) -> None:
        self.state = state
        self.events: list[Event] = []
        self._evolve = evolve

    def __call__(self, *events: Event) -> None:
        for event in events:
            self.state = self._evolve(self.state, event)
            self.events.append(event)


class Rules(ABC, Generic[Setup, State, Move, Event]):
    """For playing a match, and for opening a stored one."""

    setups: TypeAdapter[Setup]
    moves: TypeAdapter[Move]
    events: TypeAdapter[Event]
    real_time = False  # then an undo leaves the clock running, a fault stops it, and a pause is not watched

    @abstractmethod
    def start(self, setup: Setup, /) -> State: ...

    @abstractmethod
    def decide(self, state: State, move: Move, /) -> list[Event]:
        """Raises RefusalError, or says what happens."""

    @abstractmethod
    def evolve(self, state: State, event: Event, /) -> State:
        """Applies what was decided. It judges nothing, so old games open after the rules change."""

    @abstractmethod
    def status(self, state: State, /) -> Status: ...

    @abstractmethod
    def abandon(self) -> Move: ...

    def seconds(self, setup: Setup, /) -> float | None:
        """On the clock, if there is one."""
        return None

    def time_up(self) -> Move:
        return self.abandon()

    def due(self, state: State, seconds_left: float, /) -> Move | None:
        """What the running clock brings about before then."""
        return None


class Controls(ABC, Generic[State, Move]):
    """For taps and the big button."""

    @abstractmethod
    def may_tap(self, state: State, move: Move, player: int | None, /) -> bool:
        """None is the kiosk."""

    def need_phones_for(self, state: State, move: Move, /) -> Sequence[int]:
        """The players without whose phones that move is refused."""
        return ()

    def button(self, state: State, /) -> Move | None:
        return None

    def late_press_s(self, state: State, /) -> float:
        """A press this soon after the game has moved on is someone asking for what has just been done."""
        return 5


class Undo(ABC, Generic[State, Move, Event]):
    """For `Match.revise`."""

    @abstractmethod
    def can_take_back(self, move: Move, /) -> bool: ...

    @abstractmethod
    def mark(self, cause: str, /) -> Move:
        """Keeps the game from setting a record. The cause is a kind of secret, or "loss"."""

    def told(self, state: State, /) -> Mapping[str, object]:
        """What people have been shown of each kind of secret."""
        return {}

    def completes(self, move: Move, /) -> bool:
        """Whether it is the end of an action that the move before began. An undo takes back both."""
        return False

    def restate(self, state: State, step: Step[Move, Event], /) -> list[Move]:
        """The moves that make a step again when something before it has changed. May raise RefusalError."""
        return [step.move]

    def amends(self, before: State, after: State, /) -> list[Move]:
        """What an undo or a correction entails, besides a mark."""
        return []
