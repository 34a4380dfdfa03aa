"""Follows each die by its own look, so that hands and shadows all around it do not hold it up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.motion import Motion, grown
from vision.pixels import Pyramid
from vision.read import nets
from vision.read.corrections import Memory
from vision.read.dice import WORTH_A_LOOK, guess_dice, is_believable, look_at, reconsidered, usual_edge, zooms_for
from vision.read.mats.mat import LOGS
from vision.read.mats.parallax import off_line
from vision.read.mats.stacks import side_of
from vision.scene import Array, Die, Piece

REST_S, RESTLESS_S = 0.1, 0.8
HIDDEN_S = 3  # after its place last changed. A die that a hand has only passed over need not be read again
SIDE = 16  # of a top face, as it is compared
ALIKE, TINTED = 0.9, 0.25
PLAIN = 0.96  # a reading that needs no second look
LIKELY = 0.9  # that what stands on a space is a die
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
    hidden: float | None = None  # when it was last missed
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
    """`is_print` tells a space on a mat, which may look much like a die."""

    def __init__(self, motion: Motion, memory: Callable[[], Memory], is_print: Callable[[complex], bool]) -> None:
        self._motion, self._recall, self._is_print = motion, memory, is_print
        self._all: list[Spot] = []
        self._sized: list[Die] = []  # the last that were read
        self._owed = np.full(motion.grid, np.inf)  # since when each square has waited for a search
        self.edge: float | None = None  # a die's, if the mats tell it

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(spot.die for spot in self._all if spot.die and not spot.hidden)

    @property
    def is_settled(self) -> bool:
        return all(spot.read for spot in self._all) and bool(np.isinf(self._owed).all())

    def _read(self, spot: Spot, picture: Pyramid) -> None:
        spot.read, (look,) = True, look_at(picture, [spot.guess], self._recall())
        if look.evidence < WORTH_A_LOOK or any(abs(die.at - look.at) < 0.6 * abs(look.edge) for die in self.dice):
            return
        if look.die.confidence > PLAIN or is_believable(look := reconsidered(picture, look, self._recall())):
            spot.die = replace(look.die, landed=spot.since)
            self._sized = [*self._sized[-8:], spot.die]

    def _add(self, picture: Pyramid, t: float, guess: nets.Guess) -> Spot:
        at, edge, _ = guess
        self._all = [
            spot for spot in self._all if abs(at - spot.at) > 0.1 * abs(edge) or (spot.die and not spot.hidden)
        ]
        self._all.append(Spot(guess, _face(picture, at, edge), t))
        return self._all[-1]

    def _search(self, picture: Pyramid, t: float, box: tuple[complex, complex]) -> None:
        (part, origin), edge = picture.part(*box), self.edge or usual_edge(self._sized)
        for at, side, chance in guess_dice(part, zooms_for(picture.image, edge)):
            at += origin
            known = any(abs(at - spot.at) < 0.5 * abs(side) for spot in self._all if not spot.hidden)
            if (not edge or SIZES[0] < abs(side) / edge < SIZES[1]) and not known and not self._is_print(at):
                self._add(picture, t, (at, side, chance))

    def check(self, picture: Pyramid, t: float, changed: Array) -> None:
        """Which are still there, or there again."""
        for spot in self._all:
            if not spot.read or changed[self._squares(spot)].any():
                spot.hidden = None if spot.lies_on(picture) else t
        self._all = [spot for spot in self._all if not spot.hidden or (spot.read and t - spot.hidden < HIDDEN_S)]
        self._owed[changed] = np.minimum(self._owed[changed], t)

    def _squares(self, spot: Spot) -> tuple[slice, slice]:
        return self._motion.around(spot.at, abs(spot.guess[1]) / 2)

    def on_the_table(self, picture: Pyramid, t: float, new: Array) -> None:
        """Where it has come to rest and looks `new`. Under a shadow that never rests, a die must lie alike twice."""
        moving = t - self._motion.moved_at < REST_S
        due = (self._owed <= t) & (~grown(moving) | (t - self._owed > RESTLESS_S))
        self._owed[due] = np.inf
        for box in self._motion.boxes(due & new, 1):
            self._search(picture, t, box)
        for spot in self._all:
            if not spot.read and (t - spot.since >= REST_S or not moving[self._squares(spot)].any()):
                self._read(spot, picture)

    def drop_prints(self, mat: Piece) -> None:
        """They may have been spotted before their mat was found."""
        for spot in self._all:
            if spot.die and not spot.hidden and mat.holds(spot.at) and self._is_print(spot.at):
                spot.die = None

    def on_a_space(self, picture: Pyramid, t: float, tops: Sequence[complex], edge: complex) -> None:
        """Something stands there, with its top at one of these places. With no hand near, it is read at once."""

        def near() -> list[Spot]:
            return [s for s in self._all if not s.hidden and off_line(s.at, tops[0], tops[-1]) < 0.7 * abs(edge)]

        if len(tops) > 1 or not near():
            xs, ys, margin = [top.real for top in tops], [top.imag for top in tops], 1.3 * abs(edge) * (1 + 1j)
            self._search(picture, t, (complex(min(xs), min(ys)) - margin, complex(max(xs), max(ys)) + margin))
        for spot in near():
            if not spot.read:
                self._read(spot, picture)
        if not any(spot.die or spot.guess[2] == LIKELY for spot in near()):
            looks = look_at(picture, [(top, edge, LIKELY) for top in tops], self._recall())
            best = max(looks, key=lambda look: look.evidence)
            self._read(self._add(picture, t, (best.at, best.edge, LIKELY)), picture)
        for spot in near() if len(tops) > 1 else ():
            if spot.die and not spot.die.side:
                spot.die = replace(spot.die, side=side_of(picture, spot.die, tops[1] - tops[0]))
