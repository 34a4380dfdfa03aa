"""How a game follows the table: what the camera looks for, and what its scenes call for."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Generic

from companion.core.records import Record, View
from companion.core.rules import Move, Setup, State
from vision.render.layout import Card
from vision.scene import Array, Piece, Scene
from vision.track.request import Request


@dataclass(frozen=True)
class Proposal:
    move: Record
    landed: float | None = None  # for a move that must beat the clock
    piece: Piece | None = None  # the card that made it


@dataclass(frozen=True)
class Question:
    """What the camera asks when it will not act alone. Each answer is a move."""

    about: str
    answers: tuple[Record, ...]
    landed: float = field(compare=False)
    crop: bytes | None = field(default=None, compare=False)
    only_for: int | None = None  # the one player who may answer
    yes_or_no: bool = False  # then the button gives the first answer
    piece: Piece | None = field(default=None, compare=False)  # a doubtful card, which the answer names


@dataclass(frozen=True)
class Notice:
    """Where the table and the game disagree."""

    rule: str
    card: str | None = None
    place: int | None = None  # a wire or a line
    loud: bool = False  # called out with a chime


Finding = Proposal | Question | Notice


class Follower(ABC, Generic[State]):
    """Turns scenes into moves. It learns in `look` and `accepted`, so asking it twice gives the same answer."""

    @abstractmethod
    def look(self, scene: Scene, state: State, /) -> None: ...

    @abstractmethod
    def findings(self, state: State, /) -> list[Finding]:
        """What the last scene calls for, most urgent first."""

    def accepted(self, proposal: Proposal, state: State, /) -> None:
        """With the state that it has led to."""
        return

    def view(self, state: State, /) -> View:
        """Public: the parts of the set-up `found`, and where the `numbered` things and the `public` cards lie."""
        return {"found": None}


class Camera(ABC, Generic[Setup, State, Move]):
    @abstractmethod
    def follower(self) -> Follower[State]: ...

    def request(self, setup: Setup, /) -> Request:
        return Request()

    def is_watched(self, setup: Setup, /) -> bool:
        """Whether that way to play depends on the camera, so that its clock waits for it."""
        return True

    def pictured(self, move: Move, /) -> str | None:
        """The card, or just the suit, that a move is made with. A correction then teaches the camera."""
        return None

    def lay_out(self, state: State, rng: Random, /) -> list[Card]:
        """Pieces for the simulated table."""
        return []

    def pictures(self, setup: Setup, /) -> Callable[[str], Array | None]:
        """Of those that only this game can draw, by their names."""
        return lambda _: None

    def round(self, state: State, /) -> int:
        """The simulated table is laid afresh when this changes."""
        return 0
