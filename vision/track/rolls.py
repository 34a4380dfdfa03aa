"""Reports each roll of dice once, when all of it has come to rest."""

from statistics import median

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read.corrections import NOTHING, Memory
from vision.scene import Array, Die
from vision.track.request import DICE
from vision.track.tracker import FRAME_S, Tracker

REST_S = 0.19  # a die may lie still for a moment before it tips over
SPINNING_S = 0.6  # and one more may spin in its place for so long, unread
QUIET_S = 0.1  # after the last one has stopped, the tracker needs this long to find it
EDGE = 8  # of a die, in the pictures that are compared
CHANGE = 40  # grey levels; a shadow's soft edge moves by less between two looks


def _is_tumbling(before: Array, now: Array) -> bool:
    """An arm reaches in from the picture's edge. What moves by itself is a die."""
    around = np.ones((3, 3), np.uint8)  # a camera may shake by this much
    change = cv2.max(cv2.subtract(now, cv2.dilate(before, around)), cv2.subtract(cv2.erode(before, around), now))
    moved = (change.max(2) > CHANGE).astype(np.uint8)
    joined = cv2.dilate(np.pad(moved, 1, constant_values=1), np.ones((2 * EDGE + 1,) * 2, np.uint8))
    islands: Array = cv2.connectedComponents(joined)[1][1:-1, 1:-1]
    return bool((np.bincount(islands[moved > 0], minlength=3)[2:] > EDGE**2 / 6).any())


class Rolls:
    def __init__(self, memory: Memory = NOTHING) -> None:
        self._tracker = Tracker(lambda: memory, lambda: DICE)
        self._told: set[int] = set()
        self._looked_at = self._tumbled_at = -np.inf
        self._before = Pyramid(np.zeros((1, 1, 3), np.uint8))

    def look(self, frame: Array, t: float) -> list[Die]:
        """The dice of a new roll, or none."""
        if t - self._looked_at < FRAME_S:
            return []
        picture = Pyramid(frame)
        before = self._before
        self._looked_at = t
        self._before = picture
        new = [die for die in self._tracker.look(frame, t).dice if die.id not in self._told]
        if not new:
            return []
        zoom = EDGE / median(abs(die.edge) for die in new)
        is_comparable = before.image.shape == frame.shape
        if not (self._tracker.is_settled and is_comparable) or _is_tumbling(before.scaled(zoom), picture.scaled(zoom)):
            self._tumbled_at = t
        rest_s = SPINNING_S if self._tracker.has_unread_islands else REST_S
        if t - max(die.landed for die in new) < rest_s or t - self._tumbled_at < QUIET_S:
            return []
        self._told |= {die.id for die in new}
        return new
