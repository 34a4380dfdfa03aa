"""Dice, tiles, tokens and FUSE's cards as cut-out pictures, in scale with a playing card's."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.pixels import resized
from vision.render import art, fuse, tiles
from vision.render.dice import BODIES, Lamp, Thrown, draw_dice, plain_make
from vision.render.layout import BACK, BAG, CARD_WIDTH, DIE_EDGE, FUSE_BACK, FUSE_CARD, TILE_BACK, TILE_WIDTH
from vision.render.table import own_deck
from vision.scene import CARDS, LATER_TOKENS, TOKENS, Array

LAMP = Lamp((-0.1, -0.1, 1))
FACES = tuple(f"{colour} {value}" for colour in BODIES for value in range(1, 7))
WIRES = tuple(f"tile {number}{colour}" for number in range(1, 13) for colour in ("", ".1", ".5"))
STANDING = 0.4  # so much of a standing tile's length shows from above


@dataclass(frozen=True)
class Pieces:
    millimetre: float  # in pixels of the drawn table

    @property
    def _zoom(self) -> float:
        return self.millimetre * art.WIDTH / CARD_WIDTH

    @property
    def design(self) -> tiles.Design:
        return tiles.Design(width=round(TILE_WIDTH * self._zoom))

    def die(self, face: str) -> Array:
        """With its shadow. It is drawn on black and on white, and their difference is what shows through."""
        colour, value = face.split()
        edge = DIE_EDGE * self._zoom
        side = round(1.4 * edge)
        thrown = Thrown(int(value), side / 2 * (1 + 1j), edge, 0, plain_make(colour), lean=0.06 + 0.1j)
        black, white = (art.blank(side, side, (level,) * 3) for level in (0, 255))
        for ground in black, white:
            draw_dice(np.random.default_rng(0), ground, [thrown], LAMP)
        cover = 255 - cv2.subtract(white, black)[..., 1]
        return np.dstack([cv2.divide(black, cv2.merge([cover] * 3), scale=255), cover])

    def fuse_card(self, picture: Array) -> Array:
        size = FUSE_CARD * self._zoom
        return cv2.cvtColor(resized(picture, size.real, size.imag), cv2.COLOR_BGR2BGRA)

    def _bag(self) -> Array:
        side = round(50 * self._zoom)
        bag = np.zeros((side, side, 4), np.uint8)
        neck = np.array([(0.3, 0.05), (0.7, 0.05), (0.5, 0.45)]) * side
        cv2.fillConvexPoly(bag, neck.astype(np.int32), (35, 30, 120, 255), cv2.LINE_AA)
        cv2.circle(bag, (side // 2, round(0.6 * side)), round(0.38 * side), (45, 40, 160, 255), -1, cv2.LINE_AA)
        cv2.line(bag, (side * 3 // 8, side // 4), (side * 5 // 8, side // 4), (60, 190, 250, 255), side // 20)
        return bag

    def named(self, name: str) -> Array | None:
        """Any but the face of a card of FUSE, which depends on the deck."""
        if name in (*CARDS, BACK):
            return own_deck(name)
        if name in FACES:
            return self.die(name)
        if name in (*WIRES, *TOKENS, *LATER_TOKENS):
            return tiles.named(self.design, name)
        if name == TILE_BACK:
            back = tiles.back(self.design)
            return resized(back, back.shape[1], len(back) * STANDING)
        if name == FUSE_BACK:
            return self.fuse_card(fuse.back(self._zoom))
        return self._bag() if name == BAG else None
