"""One mat on the table: whether it lies open, is covered, or has gone."""

from dataclasses import replace

import cv2
import numpy as np

from vision.motion import Motion
from vision.pixels import Pyramid
from vision.read.mats.mat import EDGE, LENGTH, LOGS, Pose
from vision.read.mats.parallax import Parallax
from vision.scene import Array, Piece

IN_PLACE, BACK = 0.25, 0.6  # how well it must fit: however much is covered, and once it has gone
RING = 3, 7  # millimetres from its edge: the table around it
RING_CHANGE, RING_CLEAR, TRACE = 0.11, 0.72, 0.12
MOST_STRAY = 40  # square millimetres that nothing explains, on a mat that counts as open
BODY = 0.85  # from a die's axis to as far as it may reach, in edges


class Laid:
    def __init__(self, pose: Pose, t: float, motion: Motion) -> None:
        self.pose, self.since = pose, t
        self.parallax = parallax = Parallax(motion.size, pose.edge)
        xs, ys = zip(*((corner.real, corner.imag) for corner in pose.piece.corners), strict=True)
        self.squares = motion.between(complex(min(xs), min(ys)), complex(max(xs), max(ys)))
        self.unlike = self._marked = np.ones(pose.mat.size[::-1], bool)
        self.fit, self.is_open = 0.0, False
        self.gone: float | None = None  # since when
        self.taken: tuple[bool, ...] = ()
        self._ring: Array = np.zeros(3)
        # Where its dice may stand, from foot to top.
        self.bodies = [(foot, foot + 1.2 * parallax.shift(foot, pose.mat.storeys)) for foot in pose.piece.marks]

    @property
    def shows(self) -> bool:
        return self.fit > (BACK if self.gone else IN_PLACE)

    @property
    def piece(self) -> Piece:
        return replace(self.pose.piece, landed=self.since, taken=self.taken if self.is_open else None)

    def inherit(self, old: "Laid | None") -> None:
        """From the same mat as it lay before, if it has only been nudged."""
        if old and abs(old.pose.piece.at - self.pose.piece.at) < self.pose.edge / 2:
            self.since, self._ring = old.since, old._ring

    def compare(self, picture: Pyramid) -> None:
        seen = self.pose.seen(picture)
        self.fit = self.pose.mat.fit(seen)
        self.unlike = self._marked = np.ones_like(self.unlike)
        if self.shows:
            self.unlike = self.pose.mat.unlike(seen)
            self._marked = self.unlike | self.pose.mat.overdrawn(seen)
            self.taken = tuple((self.share_unlike(LENGTH * space) or 0) > 0.4 for space in self.pose.mat.spaces)

    def share_unlike(self, on_mat: complex, reach: int = 5) -> float | None:
        """Around a place, if that is on the mat."""
        x, y = round(on_mat.real), round(on_mat.imag)
        around = self._marked[max(0, y - reach) : max(0, y + reach + 1), max(0, x - reach) : max(0, x + reach + 1)]
        return int(np.count_nonzero(around)) / around.size if around.size > 2 * reach**2 else None

    def is_explained(self, bodies: list[tuple[complex, complex]]) -> bool:
        """Whether only dice lie on it. A hand has to cross its rim."""
        stray = self.unlike.astype(np.uint8)
        for body in bodies:
            start, end = ((round(z.real), round(z.imag)) for z in map(self.pose.on_mat, body))
            cv2.line(stray, start, end, 0, round(2 * BODY * EDGE))
        return cv2.countNonZero(cv2.morphologyEx(stray, cv2.MORPH_OPEN, np.ones((4, 4)))) <= MOST_STRAY

    def _around(self, picture: Pyramid) -> Array:
        inner, outer = RING
        cut = cv2.LUT(cv2.blur(self.pose.cut(picture, outer), (3, 3)), LOGS)
        band = outer - inner
        return np.vstack([side.reshape(-1, 3) for side in (cut[:band], cut[-band:], cut[:, :band], cut[:, -band:])])

    def note_the_table(self, picture: Pyramid) -> None:
        self._ring = self._around(picture)

    def has_gone(self, picture: Pyramid) -> bool:
        """Whatever hides all of a mat also hides much of the table around it."""
        return self.fit < TRACE and bool(
            (abs(self._around(picture) - self._ring).max(1) < RING_CHANGE).mean() > RING_CLEAR
        )
