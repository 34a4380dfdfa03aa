"""The resizing that everything here shares."""

import math
from functools import cached_property

import cv2
import numpy as np

from vision.scene import Array, Motion

ASKEW = 1.5  # pixels by which a part's corners may be out of place, to save turning it
THUMBNAIL, SHADE, ONE_TINT = 200, 20, 1.15  # pixels; levels added, since dark ones are noisy; a ratio


def resized(image: Array, width: float, height: float) -> Array:
    """Averages when shrinking, so that fine print does not alias."""
    size = max(1, round(width)), max(1, round(height))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        # Exact halving is many times quicker than averaging by an odd factor.
        half = image.shape[1] // 2, image.shape[0] // 2
        image = cv2.resize(image, half, interpolation=cv2.INTER_LINEAR)
    return image if image.shape[1::-1] == size else cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def scaled(image: Array, factor: float) -> Array:
    return resized(image, image.shape[1] * factor, image.shape[0] * factor)


def handy(zoom: float) -> float:
    """A half or a quarter, if that is near: a pyramid has it already."""
    halving = 2.0 ** round(math.log2(zoom))
    return halving if 0.85 < halving / zoom < 1.15 else zoom


def _matrix(motion: Motion) -> Array:
    turn = complex(motion.turn)
    shift = complex(motion.shift)
    return np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag)])


def warped(image: Array, source: Motion, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE) -> Array:
    """`source` takes each pixel of the result to its place in the image."""
    return cv2.warpAffine(
        image, _matrix(source), size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=border
    )


def grown(mask: Array, by: int = 1) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)).view(bool)


class Pyramid:
    """A picture and its halves, each made once however many nets look at it.

    `part` and `close_up` take places on the table, which `motion` puts into the picture.
    """

    def __init__(self, image: Array, *halves: Array, whole: "Pyramid | None" = None) -> None:
        self.image = image
        self._whole = whole
        self.motion = Motion()
        self._levels = [image, *halves]

    @cached_property
    def is_grey(self) -> bool:
        """Whether the whole picture is all of one tint, so that red ink would not show as red."""
        if self._whole:
            return self._whole.is_grey
        small, _ = self.level(THUMBNAIL / max(self.image.shape))
        green, red = (small[..., channel] + np.float32(SHADE) for channel in (1, 2))
        redness = red / green
        return bool(redness.max() < ONE_TINT * redness.min())

    def part(self, low: complex, high: complex) -> tuple["Pyramid", complex]:
        """At least the box between two corners, as far as it is in the picture, and where that begins."""
        if abs((self.motion.turn - 1) * (high - low)) > 2 * ASKEW:
            size = max(8, round((high - low).real)), max(8, round((high - low).imag))
            return Pyramid(warped(self.image, self.motion.after(Motion(1, low)), size), whole=self), low
        middle = (low + high) / 2
        shift = self.motion(middle) - middle
        low, high = low + shift, high + shift
        height, width = self.image.shape[:2]
        left, top = (
            int(min(max(0, c), max(0, side - 8))) // 8 * 8 for c, side in ((low.real, width), (low.imag, height))
        )
        right, bottom = (max(start + 8, math.ceil(c / 8) * 8) for c, start in ((high.real, left), (high.imag, top)))
        levels = (level[top >> n : bottom >> n, left >> n : right >> n] for n, level in enumerate(self._levels[:4]))
        return Pyramid(*levels, whole=self), complex(left, top) - shift

    def level(self, zoom: float) -> tuple[Array, float]:
        """The smallest half that has at least this zoom, and its own zoom."""
        wanted = int(max(0, min(-math.log2(zoom), math.log2(min(self.image.shape[:2])) - 1)))
        while len(self._levels) <= wanted:
            height, width = (side // 2 for side in self._levels[-1].shape[:2])
            self._levels.append(resized(self._levels[-1][: 2 * height, : 2 * width], width, height))
        return self._levels[wanted], 0.5**wanted

    def close_up(self, at: complex, span: complex, pixels: float) -> tuple[Array, complex, complex]:
        """The smallest half in which `span` is at least so many pixels long, and the place and span in it."""
        level, zoom = self.level(pixels / abs(span))
        return level, (self.motion(at) + 0.5 + 0.5j) * zoom - 0.5 - 0.5j, span * self.motion.turn * zoom

    def cut(self, at: complex, step: complex, size: tuple[int, int]) -> Array:
        """The table around a place. `step` leads from one pixel of the result to the next on its right."""
        level, at, step = self.close_up(at, step, 0.9)
        return warped(level, Motion(step, at - step * complex(size[0] - 1, size[1] - 1) / 2), size)

    def scaled(self, zoom: float) -> Array:
        level, own = self.level(zoom)
        return scaled(level, zoom / own)


def first_of_each(places: Array, reaches: Array) -> list[int]:
    """Which places to keep, earlier ones first, so that none lies within another's reach."""
    clashes = abs(places[:, None] - places) < np.maximum(reaches[:, None], reaches)
    kept = []
    beaten = np.zeros(len(places), bool)
    for i, clash in enumerate(clashes):
        if not beaten[i]:
            kept.append(i)
            beaten |= clash
    return kept
