"""What is made of a camera's frame before it is read: seen from above, cropped, mirrored and turned, in that order."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.scene import Array, Plumb
from vision.tilt import OVERHEAD, Size, Tilt, bounds, from_above

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of a picture
WHOLE = 0, 0, 1, 1
MIDDLE = 0.5 + 0.5j
ROTATIONS = None, cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE


def _between(low: complex, high: complex, share: complex) -> complex:
    return low + complex((high - low).real * share.real, (high - low).imag * share.imag)


@dataclass(frozen=True)
class Framing:
    tilt: Tilt = OVERHEAD
    crop: Box = WHOLE
    mirrored: bool = False
    turns: int = 0  # clockwise, in quarters

    def _uncropped(self, share: complex) -> complex:
        """From a share of the picture to one of what it was cropped from."""
        offset = (share - MIDDLE) / 1j**self.turns
        offset = -offset.conjugate() if self.mirrored else offset
        return _between(complex(*self.crop[:2]), complex(*self.crop[2:]), MIDDLE + offset)

    def _as_shown(self, offset: complex) -> complex:
        return complex((-offset.conjugate() if self.mirrored else offset) * 1j**self.turns)

    def _corners(self, size: Size) -> tuple[complex, complex]:
        low, high = bounds(self.tilt, size)
        return _between(low, high, complex(*self.crop[:2])), _between(low, high, complex(*self.crop[2:]))

    def turned(self) -> "Framing":
        return replace(self, turns=(self.turns + 1) % 4)

    def flipped(self) -> "Framing":
        """Left for right, as the picture shows now."""
        return replace(self, mirrored=not self.mirrored, turns=-self.turns % 4)

    def cropped(self, box: Box) -> "Framing":
        """To that part of the picture as it shows now."""
        one, other = self._uncropped(complex(*box[:2])), self._uncropped(complex(*box[2:]))
        left, right = sorted((one.real, other.real))
        top, bottom = sorted((one.imag, other.imag))
        return replace(self, crop=(round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)))

    def picture(self, frame: Array) -> Array:
        height, width = frame.shape[:2]
        if self.tilt.slope:
            frame = from_above(frame, self.tilt, *self._corners((width, height)))
        elif self.crop != WHOLE:
            left, top, right, bottom = np.multiply(self.crop, (width, height) * 2).astype(int).tolist()
            frame = frame[top : max(bottom, top + 1), left : max(right, left + 1)].copy()
        frame = cv2.flip(frame, 1) if self.mirrored else frame
        rotation = ROTATIONS[self.turns]
        return frame if rotation is None else cv2.rotate(frame, rotation)

    def plumb(self, size: Size) -> Plumb:
        """Where the camera hangs, for frames of that size."""
        low, high = self._corners(size)
        extent = (high - low) * max(size)
        offset = self._as_shown(self.tilt.plumb - (low + high) / 2) * max(size)
        middle = (complex(extent.imag, extent.real) if self.turns % 2 else extent) / 2
        return Plumb(middle + offset, self.tilt.height * max(size), self._as_shown(self.tilt.slope))
