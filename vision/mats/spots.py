"""Follows each die by its own look, so that hands and shadows all around it do not hold it up."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import nets
from vision.dice import WORTH_A_LOOK, guess_dice, is_believable, look_at, reconsidered, usual_edge, zooms_for
from vision.memory import Memory
from vision.motion import Motion
from vision.pixels import Array, Pyramid
from vision.scene import Die

REST_S = 0.1
SIDE = 16  # of a top face, as it is compared
ALIKE, TINTED = 0.9, 0.25
SIZES = 0.7, 1.45  # of a die, against the usual one. The top of a stack is nearer the camera


def _face(picture: Pyramid, at: complex, edge: complex) -> Array:
    crop = nets.die_crop(*picture.close_up(at, edge, nets.DIE_EDGE))
    rim = (nets.DIE_CROP - nets.DIE_EDGE) // 2 - 3
    face: Array = cv2.resize(crop[rim:-rim, rim:-rim], (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.log(face + 25).reshape(-1, 3)


@dataclass
class Spot:
    guess: nets.Guess
    face: Array
    since: float
    read: bool = False
    die: Die | None = None  # what is no die is kept too, or it would be read again and again

    @property
    def at(self) -> complex:
        return self.guess[0]

    def lies_on(self, picture: Pyramid) -> bool:
        faces = self.face, _face(picture, *self.guess[:2])
        means = [face.mean(0) for face in faces]
        then, now = (face - mean for face, mean in zip(faces, means, strict=True))
        alike = (then * now).sum() > ALIKE * np.sqrt((then * then).sum() * (now * now).sum())
        return bool(alike and np.ptp(means[0] - means[1]) < TINTED)


class Spots:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.all: list[Spot] = []
        self._sized: list[Die] = []  # the last that were read

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(spot.die for spot in self.all if spot.die)

    @property
    def waiting(self) -> list[Spot]:
        return [spot for spot in self.all if not spot.read]

    def _read(self, spot: Spot, picture: Pyramid, memory: Memory) -> None:
        spot.read, (look,) = True, look_at(picture, [spot.guess], memory)
        if look.evidence > WORTH_A_LOOK and is_believable(look := reconsidered(picture, look, memory)):
            if all(abs(die.at - look.at) > 0.6 * abs(look.edge) for die in self.dice):
                spot.die = replace(look.die, landed=spot.since)
                self._sized = [*self._sized[-8:], spot.die]

    def update(
        self,
        picture: Pyramid,
        t: float,
        changed: Array,
        memory: Memory,
        edge: float | None,
        is_print: Callable[[complex], bool],
    ) -> None:
        """A spot is read once it has lain still. `edge` is a die's, if the mats tell it."""
        motion = self._motion
        stirred = [not s.read or changed[motion.around(s.at, abs(s.guess[1]) / 2)].any() for s in self.all]
        self.all = [spot for spot, moved in zip(self.all, stirred, strict=True) if not moved or spot.lies_on(picture)]
        for spot in self.waiting:
            if t - spot.since >= REST_S:
                self._read(spot, picture, memory)
        edge = edge or usual_edge(self._sized)
        for low, high in motion.boxes(changed, 1):
            part, origin = picture.part(low, high)
            for at, side, chance in guess_dice(part, zooms_for(picture.image, edge)):
                at += origin
                in_scale = not edge or SIZES[0] < abs(side) / edge < SIZES[1]
                if in_scale and all(abs(at - spot.at) > 0.5 * abs(side) for spot in self.all) and not is_print(at):
                    self.all.append(Spot((at, side, chance), _face(picture, at, side), t))
