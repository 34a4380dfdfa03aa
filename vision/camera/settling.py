"""Says when a camera's focus, exposure and white balance are to be held, and when they are to settle again.

Left to themselves, they hunt whenever a sleeve comes into the picture.
"""

import math

import numpy as np

from vision.camera.frames import Frame
from vision.scene import Array

SETTLE_S, STEADY_S = 3, 1  # the least time that they are given; and for which the picture must then have been steady
CHANGED_S = 5  # after which a change is for good
LOOK_S = 0.25
STEADY, CHANGED = 0.04, 0.2  # shares of the light, in most of the picture
SHADE = 10  # levels added, since dark ones are noisy


def levels(frame: Frame) -> Array | None:
    thumbnail = frame.thumbnail()
    return None if thumbnail is None else np.log(thumbnail.astype(np.float32) + SHADE)


def change(before: Array, after: Array) -> float:
    """In the colour that has changed most. A hand or a sleeve is too small to count."""
    return float(np.median(abs(after - before), axis=(0, 1)).max())


class Settling:
    def __init__(self) -> None:
        self.is_held = False
        self._levels: Array | None = None  # that later frames are compared with
        self._began = self._since = math.inf  # the second: since when it has been steady, or has been changed
        self._looked_at = -math.inf

    def look(self, frame: Frame, t: float) -> None:
        if t - self._looked_at < LOOK_S or (now := levels(frame)) is None:
            return
        self._looked_at = t
        if self._levels is None:
            self._levels = now
            self._began = self._since = t
        elif self.is_held:
            self._hold(change(self._levels, now) > CHANGED, t)
        elif change(self._levels, now) > STEADY:
            self._levels = now
            self._since = t
        elif t - self._began >= SETTLE_S and t - self._since >= STEADY_S:
            self.is_held = True
            self._since = t

    def _hold(self, is_changed: bool, t: float) -> None:
        if not is_changed:
            self._since = t
        elif t - self._since >= CHANGED_S:
            self.is_held = False
            self._levels = None
