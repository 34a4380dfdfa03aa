"""What a game shows: on screens, on the prop, and in the history."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from companion.core.records import View
from companion.core.rules import Event, Move, State, Step
from hardware.panel import Panel, Sound


@dataclass(frozen=True)
class Result:
    """A finished game's line in the history."""

    level: str  # each has its own record
    outcome: str
    players: Sequence[int]
    winners: Sequence[int]
    details: View  # for the game's own words
    merit: int | None  # the highest holds the record
    marked: bool
    assisted: bool = False
    scores: Mapping[int, int] = field(default_factory=dict)


class Views(ABC, Generic[State, Move, Event]):
    @abstractmethod
    def view(self, state: State, steps: Sequence[Step[Move, Event]], player: int | None, /) -> View:
        """Lists what that seat may see. None is the kiosk."""

    @abstractmethod
    def panel(self, state: State, seconds_left: float | None, /) -> Panel: ...

    @abstractmethod
    def sound(self, events: Sequence[Event], /) -> Sound | None: ...

    @abstractmethod
    def result(self, state: State, steps: Sequence[Step[Move, Event]], /) -> Result: ...

    @abstractmethod
    def is_replayed(self, move: Move, /) -> bool:
        """Whether a replay stops after it."""

    def replayed(self, state: State, steps: Sequence[Step[Move, Event]], /) -> View:
        """A moment of a finished game, with its secrets shown."""
        return self.view(state, steps, None)
