"""Follows each die by its own look, so that hands and shadows all around it do not hold it up."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2

from vision import nets
from vision.dice import WORTH_A_LOOK, guess_dice, is_believable, look_at, reconsidered, usual_edge, zooms_for
from vision.mats.mat import LOGS
from vision.memory import Memory
from vision.motion import Motion
from vision.pixels import Array, Pyramid
from vision.scene import Die

REST_S = 0.1
HIDDEN_S = 3  # a die that a hand has only passed over need not be read again
SIDE = 16  # of a top face, as it is compared
ALIKE, TINTED = 0.9, 0.25
SIZES = 0.7, 1.45  # of a die, against the usual one. The top of a stack is nearer the camera


def _face(picture: Pyramid, at: complex, edge: complex) -> Array:
    """With a little of what lies around it, so that a blank face has an outline."""
    level, at, edge = picture.close_up(at, edge, SIDE * 0.8)
    return cv2.LUT(nets.cut(level, at, 1.2 * edge / SIDE, (SIDE, SIDE)), LOGS)


@dataclass
class Spot:
    guess: nets.Guess
    face: Array
    since: float
    read: bool = False
    hidden: float | None = None  # since when
    die: Die | None = None  # what is no die is kept too, or it would be read again and again

    @property
    def at(self) -> complex:
        return self.guess[0]

    def lies_on(self, picture: Pyramid) -> bool:
        now = _face(picture, *self.guess[:2])
        tints = [new - old for new, old in zip(cv2.mean(now)[:3], cv2.mean(self.face), strict=False)]
        alike = cv2.matchTemplate(now, self.face, cv2.TM_CCOEFF_NORMED)[0, 0] > ALIKE
        return bool(alike and max(tints) - min(tints) < TINTED)


class Spots:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._all: list[Spot] = []
        self._sized: list[Die] = []  # the last that were read

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(spot.die for spot in self._all if spot.die and not spot.hidden)

    @property
    def waiting(self) -> list[Spot]:
        return [spot for spot in self._all if not spot.read]

    def read(self, spot: Spot, picture: Pyramid, memory: Memory) -> None:
        spot.read, (look,) = True, look_at(picture, [spot.guess], memory)
        if look.evidence < WORTH_A_LOOK or any(abs(die.at - look.at) < 0.6 * abs(look.edge) for die in self.dice):
            return
        if is_believable(look := reconsidered(picture, look, memory)):
            spot.die = replace(look.die, landed=spot.since)
            self._sized = [*self._sized[-8:], spot.die]

    def check(self, picture: Pyramid, t: float, changed: Array, memory: Memory) -> None:
        """Which are still there, or there again. One is read once it has lain still."""
        for spot in self._all:
            if not spot.read or changed[self._motion.around(spot.at, abs(spot.guess[1]) / 2)].any():
                spot.hidden = None if spot.lies_on(picture) else spot.hidden or t
        self._all = [spot for spot in self._all if not spot.hidden or (spot.read and t - spot.hidden < HIDDEN_S)]
        for spot in self.waiting:
            if t - spot.since >= REST_S:
                self.read(spot, picture, memory)

    def search(
        self, picture: Pyramid, t: float, changed: Array, edge: float | None, is_print: Callable[[complex], bool]
    ) -> None:
        """`edge` is a die's, if the mats tell it."""
        edge = edge or usual_edge(self._sized)
        for box in self._motion.boxes(changed, 1):
            part, origin = picture.part(*box)
            for at, side, chance in guess_dice(part, zooms_for(picture.image, edge)):
                at += origin
                known = any(abs(at - spot.at) < 0.5 * abs(side) for spot in self._all if not spot.hidden)
                if (not edge or SIZES[0] < abs(side) / edge < SIZES[1]) and not known and not is_print(at):
                    self._all = [spot for spot in self._all if abs(at - spot.at) > 0.1 * abs(side)]
                    self._all.append(Spot((at, side, chance), _face(picture, at, side), t))
