"""What comes before a game's first move. Only this part knows the owner's files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Generic

from companion.core.records import View
from companion.core.rules import Move, Setup, State


class Lobby(ABC, Generic[Setup, State, Move]):
    @abstractmethod
    def offer(self, last: State | None, players: Sequence[int], /) -> View:
        """The choices: whether it is `playable`, and the `options` for the game that should follow `last`."""

    @abstractmethod
    def setup(self, options: object, players: Sequence[int], /) -> Setup:
        """Raises RefusalError, or pydantic's ValidationError."""

    @abstractmethod
    def deal(self, setup: Setup, rng: Random, /) -> Sequence[Move]:
        """The opening moves that chance makes. All shuffling is done here, so that no undo can deal again."""

    def is_edited(self, setup: Setup, /) -> bool:
        """Whether it differs from what is shipped under that name. Such a game sets no record."""
        return False
