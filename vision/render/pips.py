"""The four suit signs as masks, drawn from curves."""

from functools import cache

import cv2
import numpy as np

from vision.scene import Array

SIZE = 128


def trimmed(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


def _curve(*points: tuple[float, float]) -> Array:
    t = np.linspace(0, 1, 24)[:, None]
    a, b, c, d = np.array(points)
    curve: Array = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
    return curve


def _fill(mask: Array, left_half: Array) -> None:
    outline = np.vstack([left_half, (left_half * (-1, 1) + (1, 0))[::-1]])
    cv2.fillPoly(mask, [np.round(outline * (SIZE - 1)).astype(np.int32)], 255, cv2.LINE_AA)


@cache
def pip(suit: str, fullness: float = 0.5) -> Array:
    """`fullness` runs from 0, slim and pointed, to 1, plump."""
    mask = np.zeros((SIZE, SIZE), np.uint8)
    heart = np.vstack(
        [
            _curve((0.5, 0.27 - 0.1 * fullness), (0.42, -0.08), (0, -0.04), (0, 0.3)),
            _curve((0, 0.3), (0, 0.5 + 0.1 * fullness), (0.42 - 0.16 * fullness, 0.72), (0.5, 1)),
        ]
    )
    stem = _curve((0.48, 0.5), (0.48, 0.8), (0.44, 0.92), (0.38 - 0.1 * fullness, 1))
    if suit == "H":
        _fill(mask, heart)
    elif suit == "D":
        waist = 0.06 * (1 - fullness)
        side = _curve((0.5, 0), (0.33 + waist, 0.17 + waist), (0.17 + waist, 0.33 + waist), (0, 0.5))
        _fill(mask, np.vstack([side, (side * (1, -1) + (0, 1))[::-1]]))
    elif suit == "S":
        _fill(mask, heart * (1, -0.84) + (0, 0.84))
        _fill(mask, stem)
    else:
        leaf = 0.2 + 0.045 * fullness
        for x, y, radius in (0.5, leaf, leaf), (leaf, 0.6, leaf), (1 - leaf, 0.6, leaf), (0.5, 0.5, 0.12):
            cv2.circle(mask, (round(x * SIZE), round(y * SIZE)), round(radius * SIZE), 255, -1, cv2.LINE_AA)
        _fill(mask, stem)
    return trimmed(mask)


def star() -> Array:
    mask = np.zeros((SIZE, SIZE), np.uint8)
    turn = np.linspace(0, np.pi, 6)
    reach = np.array([0.5, 0.2] * 3)
    _fill(mask, np.stack([0.5 - reach * np.sin(turn), 0.5 - reach * np.cos(turn)], 1))
    return trimmed(mask)
