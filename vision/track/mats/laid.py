"""One mat on the table: how much of it shows, and which of its spaces are taken."""

from dataclasses import replace

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read.mats.mat import EDGE, LENGTH, Pose
from vision.read.mats.parallax import Parallax
from vision.scene import Piece, Plumb

IN_PLACE = 0.25  # how well it must fit, however much is covered
SAME_FIT = 0.01  # so close a fit as before needs no search
MOST_STRAY = 40  # square millimetres that nothing explains, on a mat that counts as open
BODY = 0.85  # from a die's axis to as far as it may reach, in edges


class Laid:
    def __init__(self, pose: Pose, picture: Pyramid, plumb: Plumb | None) -> None:
        height, width = picture.image.shape[:2]
        self.pose = pose
        self._piece = pose.piece
        self.compared_at = self.searched_at = -np.inf
        self.parallax = parallax = Parallax((width, height), pose.edge, plumb)
        self.unlike = self._marked = np.ones(pose.mat.size[::-1], bool)
        self.fit = self._own_fit = 0.0  # the second, when it last lay open
        self.is_open = False
        self.is_identified = True  # since it was last out of sight. A like card fits its picture too
        self.gone_at: float | None = None
        self.taken: tuple[bool, ...] = ()
        # Where its dice may stand, from foot to top.
        self.bodies = [(foot, foot + 1.2 * parallax.shift(foot, pose.mat.storeys)) for foot in pose.piece.marks]

    @property
    def shows(self) -> bool:
        return self.fit > IN_PLACE and self.gone_at is None

    @property
    def is_settled(self) -> bool:
        """It need not be searched for."""
        return self.is_open and self.is_identified

    @property
    def piece(self) -> Piece:
        taken = self.taken if self.is_open else None
        if self._piece.taken != taken:
            self._piece = replace(self._piece, taken=taken)
        return self._piece

    def compare(self, picture: Pyramid, t: float) -> None:
        seen = self.pose.seen(picture)
        self.compared_at = t
        self.fit = self.pose.mat.fit(seen)
        self.unlike = self._marked = np.ones_like(self.unlike)
        self.is_identified = self.shows and (self.is_identified or abs(self.fit - self._own_fit) < SAME_FIT)
        self._own_fit = self.fit if self.is_identified and self.is_open else self._own_fit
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
