"""Follows mats and dice from frame to frame. A mat is judged as soon as it is uncovered, whatever moves beside it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress, cycle
from statistics import median

import numpy as np

from vision.backlog import Backlog
from vision.mats.laid import Laid
from vision.mats.spots import Spots
from vision.motion import Motion
from vision.pixels import Pyramid
from vision.read.corrections import NOTHING, Memory
from vision.read.mats.mat import EDGE, Deck, Known, Mat, Pose
from vision.scene import Array, Scene

ARM_S = 0.3
SWEEP_S, SWEEP = 0.5, (4, 6)  # one tile of so many is searched this often, in case a mat was overlooked
MOST_SQUARES = 800  # that are searched in one frame. The rest wait for the next
FOUND_FIT, BETTER = 0.4, 0.02
BLEMISH_S, BLEMISHED_FIT = 2.5, 0.6  # what lies still on a mat for so long is glare or a crumb, and no hand
MISSING_S = 20
STILL_S, FORGOTTEN_S = 0.25, 5  # for the place of a mat that has gone


class MatTracker:
    def __init__(self, deck: Deck, memory: Callable[[], Memory] = lambda: NOTHING) -> None:
        self._deck, self._recall = deck, memory
        self._shape: tuple[int, ...] = ()

    def _start(self, frame: Array, t: float) -> None:
        self._shape, self._motion = frame.shape, Motion(frame)
        self._backlog, self._spots = Backlog(self._motion), Spots(self._motion, self._recall, self._is_print)
        self._mats: dict[str, Laid] = {}
        self._scale: float | None = None
        self._shown: dict[Mat, float] = {}  # when each last did
        self._scene, self._swept_at, self._tiles = Scene(t, self._motion.size, ()), t, cycle(np.ndindex(SWEEP))

    def look(self, frame: Array, t: float) -> Scene:
        if first := frame.shape != self._shape:
            self._start(frame, t)
        motion, backlog = self._motion, self._backlog
        unsettled = not self._spots.is_settled or any(not (laid.is_open or laid.gone) for laid in self._mats.values())
        if not (unsettled or backlog.touched.any() or motion.stirs(frame, t)):
            return replace(self._scene, t=t)
        picture = Pyramid(frame)
        changed, relit = motion.note(picture, t)
        if first or relit:
            changed[:] = True
            backlog.owe_all()
        backlog.touched |= changed
        stirred = [laid for laid in self._mats.values() if not laid.is_open or changed[laid.squares].any()]
        for laid in stirred:
            laid.compare(picture)
        new = backlog.unlike()
        stirred += self._search(picture, t)
        self._spots.edge = self._scale and self._scale * EDGE
        self._spots.check(picture, t, changed)
        self._spots.on_the_table(picture, t, new)
        for laid in stirred:
            self._judge(laid, picture, t)
        self._mats = {name: laid for name, laid in self._mats.items() if t - (laid.gone or t) < FORGOTTEN_S}
        covered = np.zeros_like(changed) if self._mats else backlog.touched.copy()
        for laid in self._mats.values():
            covered[laid.squares] |= not (laid.is_open or laid.gone)
        pieces = tuple(laid.piece for laid in self._mats.values() if laid.shows)
        self._scene = motion.scene(t, pieces, covered, self._spots.dice)
        return self._scene

    def _search(self, picture: Pyramid, t: float) -> list[Laid]:
        """For mats that have come to rest somewhere new."""
        motion, (due, busy) = self._motion, self._backlog.due(t, ARM_S)
        due[np.cumsum(due.sum(1)) > MOST_SQUARES] = False
        self._backlog.done(due)
        if self._scale and t - self._swept_at > SWEEP_S and not due.any():
            self._swept_at, (row, column) = t, next(self._tiles)
            width, height = motion.size[0] / SWEEP[1], motion.size[1] / SWEEP[0]
            tile = motion.between(
                complex(column * width, row * height), complex((column + 1) * width, (row + 1) * height)
            )
            due[tile] = not busy[tile].any()
        self._shown |= {laid.pose.mat: t for laid in self._mats.values() if laid.is_open}
        missing = [mat for mat, at in self._shown.items() if 0 < t - at < MISSING_S]
        known = Known(self._scale, missing, [laid.pose for laid in self._mats.values() if laid.is_open])
        for pose in known.open_:
            due[motion.around(pose.piece.at, pose.piece.width / 3)] = False
        poses = (pose for box in motion.boxes(due, 2) for pose in self._deck.find(picture, *picture.part(*box), known))
        return [new for pose in poses if (new := self._lay(pose, picture, t))]

    def _lay(self, pose: Pose, picture: Pyramid, t: float) -> Laid | None:
        name, old = pose.mat.name, self._mats.get(pose.mat.name)
        if old and old.shows and (old.is_open or pose.mat.fit(pose.seen(picture)) < old.fit + BETTER):
            return None
        laid = Laid(pose.aligned(picture), t, self._motion)
        laid.compare(picture)
        below = [other for other in self._near(pose.piece.at, 0.5) if not other.shows] + self._near(pose.piece.at, 0.2)
        if laid.fit < max([FOUND_FIT, *(other.fit + BETTER for other in (old, *below) if other)]):
            return None
        laid.note_the_table(picture)
        laid.inherit(old)
        self._mats = {n: other for n, other in self._mats.items() if other not in below} | {name: laid}
        self._scale = median(abs(other.pose.across) for other in self._mats.values())
        return laid

    def _is_print(self, at: complex) -> bool:
        shares = (laid.share_unlike(laid.pose.on_mat(at)) for laid in self._near(at, 0.6))
        return any(share is not None and share < 0.3 for share in shares)

    def _near(self, at: complex, lengths: float) -> list[Laid]:
        return [laid for laid in self._mats.values() if abs(laid.pose.piece.at - at) < lengths * laid.pose.piece.length]

    def _judge(self, laid: Laid, picture: Pyramid, t: float) -> None:
        piece, still_for = laid.pose.piece, t - self._motion.moved_at[laid.squares].max(initial=-np.inf)
        if not laid.shows:
            laid.is_open = False
            laid.gone = laid.gone or (t if still_for > STILL_S and laid.has_gone(picture) else None)
            return
        tops = (die.at for die in self._spots.dice if abs(die.at - piece.at) < piece.length)
        bodies = [body for other in self._near(piece.at, 1.6) for body in other.bodies]
        bodies += [(top - laid.parallax.shift(top, 1), top) for top in tops]
        laid.gone, laid.is_open = (
            None,
            bool(laid.fit > BLEMISHED_FIT and still_for > BLEMISH_S) or laid.is_explained(bodies),
        )
        if laid.is_open:
            laid.note_the_table(picture)
            self._spots.drop_prints(piece)
            for foot in compress(piece.marks, laid.taken):
                places = [foot + laid.parallax.shift(foot, storey + 1) for storey in range(laid.pose.mat.storeys)]
                self._spots.on_a_space(picture, t, places, piece.axis * laid.pose.edge)
