"""Follows mats and dice from frame to frame. Each mat is judged as soon as it is uncovered, whatever moves beside it."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

from vision.backlog import Backlog
from vision.mats.laid import BODY, Laid
from vision.mats.mat import Deck, Pose
from vision.mats.parallax import off_line
from vision.mats.spots import Spots
from vision.memory import NOTHING, Memory
from vision.motion import Motion
from vision.pixels import Array, Pyramid
from vision.scene import Piece, Scene

ARM_S = 0.3
BLEMISH_S, BLEMISHED_FIT = 2.5, 0.6  # what lies still on a mat for so long is glare or a crumb, and no hand


class MatTracker:
    def __init__(self, deck: Deck, memory: Callable[[], Memory] = lambda: NOTHING) -> None:
        self._deck, self._recall = deck, memory
        self._shape: tuple[int, ...] = ()

    def _start(self, frame: Array, t: float) -> None:
        self._shape, self._motion = frame.shape, Motion(frame)
        self._backlog, self._spots = Backlog(self._motion), Spots(self._motion)
        self._mats: dict[str, Laid] = {}
        self._known: dict[str, Pose] = {}  # the latest last
        self._scene, self._t = Scene(t, self._motion.size, ()), t

    def look(self, frame: Array, t: float) -> Scene:
        if first := frame.shape != self._shape:
            self._start(frame, t)
        motion, backlog = self._motion, self._backlog
        if not (backlog.touched.any() or self._spots.waiting or motion.stirs(frame, t)):
            return replace(self._scene, t=t)
        picture = Pyramid(frame)
        changed, relit = motion.note(picture, t)
        if first or relit:
            changed[:] = True
            backlog.owe_all()
        backlog.touched |= changed
        looked_at, self._t = self._t, t
        # A last look when it has lain still, since a change may be too slow or too faint to be noted.
        moved = ((laid, motion.moved_at[laid.squares].max()) for laid in self._mats.values())
        stirred = [
            laid for laid, at in moved if at == t or (not laid.is_open and (at == looked_at or t - at > BLEMISH_S))
        ]
        for laid in stirred:
            laid.compare(picture)
        stirred += self._search(picture, t)
        edge = median(laid.pose.edge for laid in self._mats.values()) if self._mats else None
        self._spots.check(picture, t, changed, self._recall())
        self._spots.search(picture, t, changed, edge, self._is_print)
        for laid in stirred:
            self._judge(laid, picture, t)
        covered = np.zeros_like(changed) if self._mats else backlog.touched.copy()
        for laid in self._mats.values():
            covered[laid.squares] |= not laid.is_open
        pieces = tuple(laid.piece for laid in self._mats.values() if laid.shows)
        self._scene = motion.scene(t, pieces, covered, self._spots.dice)
        return self._scene

    def _search(self, picture: Pyramid, t: float) -> list[Laid]:
        """For mats that have come to rest somewhere new."""
        due, _ = self._backlog.due(t, ARM_S)
        self._backlog.done(due)
        for laid in self._mats.values():
            if laid.is_open and laid.shows:
                due[self._motion.around(laid.pose.piece.at, laid.pose.piece.width / 3)] = False
        known = list(self._known.values())
        poses = (
            pose for box in self._motion.boxes(due, 2) for pose in self._deck.find(picture, *picture.part(*box), known)
        )
        return [laid for pose in poses if (laid := self._lay(pose, picture, t))]

    def _lay(self, pose: Pose, picture: Pyramid, t: float) -> Laid | None:
        name, old = pose.mat.name, self._mats.get(pose.mat.name)
        if old and old.is_open and old.fit > BLEMISHED_FIT:
            return None
        laid = Laid(pose.aligned(picture), t, self._motion)
        laid.compare(picture)
        if not laid.shows or (old and laid.fit < old.fit + 0.03):
            return None
        laid.inherit(old)
        for below in self._near(pose.piece.at, 0.5):
            if not below.shows or abs(below.pose.piece.at - pose.piece.at) < pose.piece.width / 3:
                del self._mats[below.pose.mat.name]
        self._known.pop(name, None)
        self._mats[name], self._known[name] = laid, laid.pose
        return laid

    def _is_print(self, at: complex) -> bool:
        shares = (laid.share_unlike(laid.pose.on_mat(at)) for laid in self._near(at, 0.6))
        return any(share is not None and share < 0.3 for share in shares)

    def _near(self, at: complex, lengths: float) -> list[Laid]:
        return [laid for laid in self._mats.values() if abs(laid.pose.piece.at - at) < lengths * laid.pose.piece.length]

    def _judge(self, laid: Laid, picture: Pyramid, t: float) -> None:
        name, piece = laid.pose.mat.name, laid.pose.piece
        if self._mats.get(name) is not laid:
            return
        if laid.has_gone(picture):
            del self._mats[name]
            return
        dice = (die.at for die in self._spots.dice if abs(die.at - piece.at) < piece.length)
        bodies = [body for other in self._near(piece.at, 1.6) for body in other.bodies]
        bodies += [(top - laid.parallax.shift(top, 1), top) for top in dice]
        blemished = laid.fit > BLEMISHED_FIT and t - self._motion.moved_at[laid.squares].max() > BLEMISH_S
        laid.is_open = laid.shows and (blemished or laid.is_explained(bodies))
        if laid.is_open:
            laid.note_the_table(picture)
            for spot in self._spots.waiting:  # with no hand near, there is nothing to wait for
                if any(off_line(spot.at, *body) < BODY * laid.pose.edge for body in laid.bodies):
                    self._spots.read(spot, picture, self._recall())
