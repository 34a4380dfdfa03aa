"""What comes before a game's first move. Only this part knows the owner's files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from companion.core.records import View
from companion.core.rules import Move, Setup, State


@dataclass(frozen=True)
class Past:
    """Of the people who are at the table, as a group."""

    results: Sequence[View] = ()  # their games that ended alike: the `details`, `games` and `wins`. The latest first
    played_last: bool = False


class Lobby(ABC, Generic[Setup, State, Move]):
    has_a_campaign = False

    @abstractmethod
    def offer(self, last: State | None, players: Sequence[int], /) -> View:
        """The choices: whether it is `playable`, and the `options` for the game that should follow `last`."""

    @abstractmethod
    def setup(self, options: object, players: Sequence[int], /) -> Setup:
        """Raises RefusalError, or pydantic's ValidationError."""

    @abstractmethod
    def deal(self, setup: Setup, rng: Random, /) -> Sequence[Move]:
        """The opening moves that chance makes. All shuffling is done here, so that no undo can deal again."""

    def for_group(self, offer: View, past: Past, /) -> View:
        """With a campaign: the offer as it stands for these people."""
        return offer

    def is_sealed(self, setup: Setup, offer: View, /) -> bool:
        """Whether it takes a host to start it."""
        return False

    def is_edited(self, setup: Setup, /) -> bool:
        """Whether it differs from what is shipped under that name. Such a game sets no record."""
        return False
