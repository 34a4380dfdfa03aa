"""Which squares of the picture are still to be read, and which of them have come to rest."""

import cv2
import numpy as np

from vision.motion import Motion, grown
from vision.scene import Array

STILL_S = 0.15
ARM_S = 0.75  # what is joined to a movement, and has lain still for less, is likely the rest of that arm


class Backlog:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.touched = np.ones(motion.grid, bool)  # since they were last known
        self._owed = self.touched.copy()  # to be read, however they look

    def owe_all(self) -> None:
        self.touched[:], self._owed[:] = True, True

    def unlike(self) -> Array:
        """The squares that do not look as they did when they were read."""
        unlike: Array = self.touched & (self._owed | self._motion.unlike_read())
        return unlike

    def due(self, t: float, arm_s: float = ARM_S) -> tuple[Array, Array]:
        """The squares to read now, and those that are too busy."""
        still_for = t - self._motion.moved_at
        moving = grown(still_for < STILL_S)
        unlike = self.unlike()
        self.touched &= moving | unlike
        patches: Array = cv2.connectedComponents((unlike | moving).astype(np.uint8))[1]
        arms = np.bincount(patches[moving], minlength=patches.max() + 1).astype(bool)[patches] & (still_for < arm_s)
        busy = moving | grown(unlike & arms & ~moving)
        return unlike & ~busy, busy

    def done(self, squares: Array) -> None:
        self._motion.mark_read(squares)
        self.touched &= ~squares
        self._owed &= ~squares
