"""Follows mats and dice from frame to frame. Each mat is judged as soon as it is uncovered, whatever moves beside it."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

from vision.backlog import Backlog
from vision.mats.laid import BODY, Laid
from vision.mats.mat import Deck, Pose
from vision.mats.parallax import Parallax, off_line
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
        self._scene = Scene(t, self._motion.size, ())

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
        stirred = [laid for laid in self._mats.values() if not laid.is_open or changed[self._squares(laid)].any()]
        for laid in stirred:
            laid.compare(picture)
        stirred += self._search(picture, t)
        edge = median(laid.pose.edge for laid in self._mats.values()) if self._mats else None
        self._spots.update(picture, t, changed, self._recall(), edge, self._is_print)
        for laid in stirred:
            self._judge(laid, picture, t)
        covered = np.zeros_like(changed) if self._mats else backlog.touched.copy()
        for laid in self._mats.values():
            covered[self._squares(laid)] |= not laid.is_open
        pieces = tuple(self._piece(laid) for laid in self._mats.values() if laid.shows)
        self._scene = motion.scene(t, pieces, covered, self._spots.dice)
        return self._scene

    def _squares(self, laid: Laid) -> tuple[slice, slice]:
        return self._motion.around(laid.pose.piece.at, laid.pose.piece.length / 2)

    def _search(self, picture: Pyramid, t: float) -> list[Laid]:
        """For mats that have come to rest somewhere new."""
        due, _ = self._backlog.due(t, ARM_S)
        self._backlog.done(due)
        for laid in self._mats.values():
            if laid.is_open and laid.shows:
                due[self._motion.around(laid.pose.piece.at, laid.pose.piece.width / 3)] = False
        found = []
        for box in self._motion.boxes(due, 2):
            for pose in self._deck.find(picture, *picture.part(*box), list(self._known.values())):
                name, piece = pose.mat.name, pose.piece
                laid = Laid(pose, t, Parallax(self._motion.size, pose.edge))
                laid.compare(picture)
                old = self._mats.get(name)
                if laid.shows and (not old or laid.fit > old.fit + 0.03):
                    laid.inherit(old)
                    below = [
                        n for n, other in self._mats.items() if not other.shows and piece.holds(other.pose.piece.at)
                    ]
                    self._mats = {n: other for n, other in self._mats.items() if n not in below} | {name: laid}
                    self._known.pop(name, None)
                    self._known[name] = pose
                    found.append(laid)
        return found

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
        parallax = Parallax(self._motion.size, laid.pose.edge)
        bodies = [body for other in self._near(piece.at, 1.6) for body in other.bodies]
        bodies += [(top - parallax.shift(top, 1), top) for top in dice]
        blemished = laid.fit > BLEMISHED_FIT and t - self._motion.moved_at[self._squares(laid)].max() > BLEMISH_S
        laid.is_open = laid.shows and (blemished or laid.is_explained(bodies))
        if laid.is_open:
            laid.note_the_table(picture)

    def _piece(self, laid: Laid) -> Piece:
        reach = 1.5 * BODY * laid.pose.edge
        unread = any(off_line(spot.at, *body) < reach for spot in self._spots.waiting for body in laid.bodies)
        return replace(laid.pose.piece, landed=laid.since, taken=laid.taken if laid.is_open and not unread else None)
