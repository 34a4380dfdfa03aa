"""Reports each roll of dice once, when all of it has come to rest.

It follows the dice themselves, and not the tracker's still squares: a thrower's shadow and a shaking camera leave no
square still in the half second before people grab their dice.
"""

from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read.corrections import NOTHING, Memory
from vision.read.dice import find_dice, usual_edge, zooms_for
from vision.scene import Array, Die

LOOK_S = 0.06
REST_S = 0.19  # a die may lie still for a moment before it tips over
NUDGE, NUDGE_S = 1.5, 0.7  # edges that a die may slide, if it is out of sight for no longer, and be the same throw's
HIDDEN_S = 10  # how long a hand may cover a die
EDGE = 8  # of a die, in the pictures that are compared
CHANGE = 40  # grey levels; a shadow's soft edge moves by less between two looks


def _lies_as(die: Die, was: Die) -> bool:
    return die.is_posed_as(was) and die.value == was.value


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
        self._memory = memory
        self._told: dict[Die, float] = {}  # and when each was last seen
        self._new: list[Die] = []
        self._looked_at, self._before = -np.inf, Pyramid(np.zeros((1, 1, 3), np.uint8))

    def look(self, frame: Array, t: float) -> list[Die]:
        """The dice of a new roll, or none."""
        if t - self._looked_at < LOOK_S:
            return []
        picture, before = Pyramid(frame), self._before
        self._looked_at, self._before = t, picture
        zooms = zooms_for(frame, usual_edge([*self._told, *self._new]))
        new = self._untold(find_dice(picture, zooms, self._memory), t)
        still = len(new) == len(self._new) and all(any(_lies_as(die, was) for was in self._new) for die in new)
        if new and still:
            zoom = EDGE / median(abs(die.edge) for die in new)
            still = before.image.shape == frame.shape and not _is_tumbling(before.scaled(zoom), picture.scaled(zoom))
        if not still:
            self._new = [replace(die, landed=t) for die in new]
        if not new or t - self._new[0].landed < REST_S:
            return []
        self._told, self._new = self._told | dict.fromkeys(new, t), []
        return new

    def _untold(self, dice: list[Die], t: float) -> list[Die]:
        waiting, new = {die: seen for die, seen in self._told.items() if t - seen < HIDDEN_S}, []
        self._told = {}
        for die in sorted(dice, key=lambda die: not any(_lies_as(die, was) for was in waiting)):
            slid = (was for was, seen in waiting.items() if t - seen < NUDGE_S and was.value == die.value)
            near = [was for was in waiting if _lies_as(die, was)] + [
                was for was in slid if abs(die.at - was.at) < NUDGE * abs(die.edge)
            ]
            if near:
                del waiting[near[0]]
                self._told[die] = t
            else:
                new.append(die)
        self._told |= waiting
        return new
