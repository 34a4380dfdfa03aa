"""Takes the picture of one card that is shown to the camera."""

import cmath

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read import nets
from vision.read.mats.mat import LOGS
from vision.read.rectangles import find_rectangles
from vision.scene import Array

PICTURE = 288  # pixels along it
MARGIN = 20  # how far outside its rough outline its edge may be. With its shadow, it may be far inside
TURNS = np.radians(np.arange(-3, 3.1, 0.25))


def _cut(picture: Pyramid, at: complex, across: complex, size: tuple[int, int]) -> Array:
    level, at, across = picture.close_up(at, across, 0.8)
    return nets.cut(level, at + across * (0.5 + 0.5j), across, size)


def _edges(levels: Array) -> tuple[float, int, int]:
    """The top and the bottom, after how sharp they are. A shadow's edge is soft, and a drawing's is short."""
    steps = np.percentile(abs(levels[2:] - levels[:-2]).sum(2)[:, 3 * MARGIN : -3 * MARGIN : 2], 15, 1)
    third = len(steps) // 3
    top = int(steps[:third].argmax())
    bottom = len(steps) - third + int(steps[-third:].argmax())
    return float(steps[top] + steps[bottom]), top + 1, bottom + 1


def card_shown(frame: Array) -> Array | None:
    """The way up that it is seen. None unless it lies there alone."""
    picture = Pyramid(frame)
    if len(cards := find_rectangles(picture)) != 1:
        return None
    (card,) = cards
    rough = card.axis * (1 if card.axis.real >= 0 else -1) * card.length / PICTURE
    size = PICTURE + 2 * MARGIN, round(PICTURE * card.width / card.length) + 2 * MARGIN
    tries = []
    for across in (rough * cmath.rect(1, turn) for turn in TURNS):
        levels = cv2.LUT(_cut(picture, card.at, across, size), LOGS)
        long, top, bottom = _edges(levels)
        short, left, right = _edges(levels.swapaxes(0, 1))
        tries.append((long + short, across, complex(left, top), complex(right, bottom)))
    _, across, low, high = max(tries, key=lambda found: found[0])
    middle = card.at + across * (low + high + 1 + 1j - complex(*size)) / 2
    zoom = (high - low).real / PICTURE
    return _cut(picture, middle, across * zoom, (PICTURE, round((high - low).imag / zoom)))
