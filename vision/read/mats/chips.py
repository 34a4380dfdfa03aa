"""Finds the squares on an upright card, which are lighter at their edge than the ground around them."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.scene import Array

SIZES = np.unique(np.geomspace(18, 58, 24).round().astype(int)).tolist()  # pixels, on a card of 288
LEAST_STEP, LEAST_SHARE = 12, 0.16  # at a chip's faintest edge: in grey levels, and of the card's clearest chip
MOST_CHIPS = 12


@dataclass(frozen=True)
class Chip:
    at: complex
    size: float

    def overlaps(self, other: "Chip") -> bool:
        apart = self.at - other.at
        return max(abs(apart.real), abs(apart.imag)) < 0.44 * (self.size + other.size)


def _rises(light: Array) -> Array:
    """How much lighter it gets from the rows above each pixel to those from it on."""
    return cv2.filter2D(light, -1, np.array([[-0.5], [-0.5], [0.5], [0.5]]), anchor=(0, 2))


def _between_rows(rises: Array, size: int) -> Array:
    """For each top left corner, the faintest stretch of the top and bottom edges. Corners may be round."""
    inset = round(0.18 * size)
    along = np.ones((1, size - 2 * inset))
    rows, columns = rises.shape[0] - size, rises.shape[1] - size
    # The better of two rows, since a chip is seldom square to the pixel.
    top, bottom = (cv2.erode(cv2.dilate(edge, np.ones((2, 1))), along, anchor=(0, 0)) for edge in (rises, -rises))
    faintest: Array = np.minimum(top[:rows], bottom[size:])[:, inset : inset + columns]
    return faintest


def find_chips(picture: Array) -> list[Chip]:
    light = picture.max(2).astype(np.float32)
    down, across = _rises(light), _rises(np.ascontiguousarray(light.T))
    squares = []
    for size in SIZES:
        steps = np.minimum(_between_rows(down, size), _between_rows(across, size).T)
        peaks = (steps > LEAST_STEP) & (steps == cv2.dilate(steps, np.ones((5, 5))))
        for y, x in np.argwhere(peaks):
            squares.append((float(steps[y, x]), Chip(complex(x, y) + (size / 2 - 0.5) * (1 + 1j), size)))
    chips: list[Chip] = []
    clearest = max((step for step, _ in squares), default=0)
    # By size too, or a part of an icon might beat the whole.
    for step, chip in sorted(squares, key=lambda square: -square[0] * square[1].size):
        if step > LEAST_SHARE * clearest and not any(map(chip.overlaps, chips)):
            chips.append(chip)
    return chips[:MOST_CHIPS]
