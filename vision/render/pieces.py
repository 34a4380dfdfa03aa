"""Dice, tiles, tokens and FUSE's cards as cut-out pictures, in scale with a playing card's."""

import cv2
import numpy as np

from vision.pixels import resized
from vision.render import art, tiles
from vision.render.dice import Lamp, Thrown, draw_dice, plain_make
from vision.render.layout import CARD_WIDTH
from vision.scene import Array

MILLIMETRE = 2 * art.WIDTH / CARD_WIDTH  # which is two pixels of a drawn table
DIE_EDGE, TILE_WIDTH = 16, 15  # in millimetres, as is a card of FUSE
FUSE_CARD = 96, 63
LAMP = Lamp((-0.1, -0.1, 1))
TILES = tiles.Design(width=round(TILE_WIDTH * MILLIMETRE))


def die(colour: str, value: int) -> Array:
    """With its shadow. It is drawn on black and on white, and their difference is what shows through."""
    edge = DIE_EDGE * MILLIMETRE
    side = round(1.5 * edge)
    thrown = Thrown(value, side / 2 * (1 + 1j), edge, 0, plain_make(colour), lean=0.06 + 0.1j)
    black, white = (art.blank(side, side, (level,) * 3) for level in (0, 255))
    for ground in black, white:
        draw_dice(np.random.default_rng(0), ground, [thrown], LAMP)
    cover = 255 - cv2.subtract(white, black)[..., 1]
    return np.dstack([cv2.divide(black, cv2.merge([cover] * 3), scale=255), cover])


def fuse_card(picture: Array) -> Array:
    length, width = FUSE_CARD
    return cv2.cvtColor(resized(picture, length * MILLIMETRE, width * MILLIMETRE), cv2.COLOR_BGR2BGRA)
