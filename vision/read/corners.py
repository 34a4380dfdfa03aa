"""Reads a card without searching it: a deck prints its index in the same place on every card."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from vision.pixels import Pyramid
from vision.read.cards import is_in_corner
from vision.read.corrections import Memory
from vision.read.indices import BEYOND_DOUBT, Index, read_indices
from vision.scene import Piece

FEWEST_CARDS = 4


def naming(cards: list[Piece], indices: list[Index]) -> dict[Piece, Index]:
    """For the cards that have one, an index that is beyond doubt and their own."""
    clear = [index for index in indices if index.chance >= BEYOND_DOUBT]
    apart = abs(np.array([card.at for card in cards])[:, None] - np.array([index.centre for index in clear]))
    pairs = ((cards[i], clear[j]) for i, j in np.argwhere(apart < 0.35 * np.array([c.width for c in cards])[:, None]))
    return {card: index for card, index in pairs if is_in_corner(index, card)}


@dataclass(frozen=True)
class Corner:
    """Where an index lies on its card, as `Piece.point` takes it, and its step in card widths."""

    across: float
    along: float
    step: float

    @classmethod
    def of(cls, cards: list[Piece]) -> "Corner | None":
        """From cards that were read by their indices."""
        if len(cards) < FEWEST_CARDS:
            return None
        indices = {card: card.guesses[0] for card in cards}
        offsets = {card: (at - card.at) / step * abs(step) for card, (at, step, _) in indices.items()}
        side = 1 if 2 * sum(offset.imag > 0 for offset in offsets.values()) < len(offsets) else -1
        return cls(
            side * median(abs(offset.imag) / card.width for card, offset in offsets.items()),
            median(offset.real / card.length for card, offset in offsets.items()),
            median(abs(step) / card.width for card, (_, step, _) in indices.items()),
        )

    def read(
        self, picture: Pyramid, cards: list[Piece], memory: Memory, is_old: Callable[[Index], bool] = lambda _: False
    ) -> dict[Piece, Index]:
        """Tries one corner of each card, and the opposite one of those that are left or show an index that `is_old`."""
        named: dict[Piece, Index] = {}
        for way in 1, -1:
            left = [card for card in cards if card not in named or is_old(named[card])]
            turned = (replace(card, axis=way * card.axis) for card in left)
            guesses = [(c.point(self.across, self.along), c.axis * c.width * self.step, 1.0) for c in turned]
            named |= naming(left, read_indices(picture, guesses, memory))
        return named
