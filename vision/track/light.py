"""Takes the light out of a picture, so that what remains changes only when something moves."""

import cv2
import numpy as np

from vision.scene import Array

DARK = 30  # added to every pixel, so that noise in the shadows counts for little
STEP = np.log((255 + DARK) / DARK) / 255  # from one level to the next, as a share of the brightness
_LEVELS = (np.log(1 + np.arange(256) / DARK) / STEP).round().astype(np.uint8)


def levels(image: Array) -> Array:
    """Brightness on a log scale, on which a dimmer lamp only lowers every level alike."""
    return cv2.LUT(image, _LEVELS)


def detail(levels: Array, across: int) -> Array:
    """Around 128, and without whatever is smooth `across` so many pixels: shadows, bands of flicker, a glow."""
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (across, across)), -1, 128)
