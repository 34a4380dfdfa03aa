"""A table's cards and dice through a lens. Only the part that has changed is drawn again."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.render.dice import Thrown, draw_dice
from vision.render.layout import CARD_WIDTH, Card
from vision.render.table import Deck, draw_cards
from vision.scene import Array

MARGIN = 300  # of table around the cards, for a camera that is not square to it
INSET = MARGIN * (1 + 1j)
REACH = 1.1 * CARD_WIDTH  # from a card's middle to beyond its corners and their shadows
SEAM = 4  # pixels around a part, which its blur draws on

Box = tuple[slice, slice]


def _box(places: Sequence[complex], reach: float) -> Box:
    rows, columns = (
        slice(max(0, int(min(side) - reach)), max(0, int(max(side) + reach)))
        for side in ([at.imag for at in places], [at.real for at in places])
    )
    return rows, columns


def _is_near(at: complex, box: Box) -> bool:
    return all(side.start - REACH < c < side.stop + REACH for c, side in zip((at.imag, at.real), box, strict=True))


def projected(at: complex, lens: Array) -> complex:
    x, y, depth = lens @ (at.real, at.imag, 1)
    return complex(x, y) / float(depth)


class Backdrop:
    """A lens is a homography from the bare cloth to the picture. `light` has a gain for each of the picture's bytes."""

    def __init__(self, bare: Array, deck: Deck, dice: Sequence[Thrown], seed: int, light: Array) -> None:
        self._bare = bare
        self._deck = deck
        self._dice = dice
        self._seed = seed
        self._light = light
        self._table = bare.copy()
        self._picture: Array = np.zeros(light.shape, np.uint8)
        self._cards: list[Card] = []
        self._lens = np.zeros((3, 3))
        self._lay(np.s_[0 : bare.shape[0], 0 : bare.shape[1]])

    def picture(self, cards: list[Card], lens: Array) -> Array:
        places = [card.at + INSET for card in set(cards) ^ set(self._cards)]
        self._cards = cards
        if places:
            self._lay(_box(places, REACH))
        if not np.array_equal(lens, self._lens):
            self._lens = lens
            self._project(np.s_[0 : self._picture.shape[0], 0 : self._picture.shape[1]])
        elif places:
            corners = [projected(at + REACH * (1 + 1j) * 1j**quarter, lens) for at in places for quarter in range(4)]
            self._project(_box(corners, SEAM))
        return self._picture.copy()

    def _lay(self, box: Box) -> None:
        patch = self._table[box]
        if not patch.size:
            return
        patch[:] = self._bare[box]
        shift = INSET - complex(box[1].start, box[0].start)
        near = (replace(card, at=card.at + shift) for card in self._cards if _is_near(card.at + INSET, box))
        draw_cards(patch, near, self._deck)
        if any(_is_near(die.at + INSET, box) for die in self._dice):
            draw_dice(np.random.default_rng(self._seed), patch, [replace(d, at=d.at + shift) for d in self._dice])

    def _project(self, box: Box) -> None:
        patch = self._picture[box]
        if not patch.size:
            return
        local = np.array([[1, 0, SEAM - box[1].start], [0, 1, SEAM - box[0].start], [0, 0, 1]]) @ self._lens
        size = patch.shape[1] + 2 * SEAM, patch.shape[0] + 2 * SEAM
        sharp = cv2.warpPerspective(self._table, local, size, borderMode=cv2.BORDER_REPLICATE)
        soft = cv2.GaussianBlur(sharp, (3, 3), 0.7)[SEAM:-SEAM, SEAM:-SEAM]
        patch[:] = cv2.multiply(soft, self._light[box], dtype=cv2.CV_8U)
