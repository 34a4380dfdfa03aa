"""Says where to search for mats. That costs many times what dice do, so it waits for the arms to be gone."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.pixels import grown
from vision.scene import Array, Die, Piece
from vision.track.regions import Regions, Squares
from vision.track.schedule import Zone, patches_of

STILL_S = 0.1  # a fuse card may show for only half a second before the next covers it
SETTLED_S = 3  # an arm that leaves sooner uncovers only what has been searched before
LEAST_SQUARES = 5  # fewer are noise, or a die


class Search:
    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._as_searched = regions.snapshot()
        self._as_settled = regions.snapshot()
        self._owed = np.ones(regions.grid, bool)
        self.is_waiting = False

    def owe(self, squares: Array | Squares) -> None:
        self._owed[squares] = True

    def zones(self, t: float, open_: Sequence[Piece], dice: Sequence[Die]) -> Iterator[Zone]:
        """What has changed and come to rest, but for the mats that lie open and the dice."""
        regions = self._regions
        changed = (regions.differs(self._as_searched) & regions.differs(self._as_settled)) | self._owed
        moving = grown(t - regions.stirred_at < STILL_S)
        due = changed & ~moving
        self.is_waiting = bool((changed & moving).any())
        regions.keep(self._as_searched, due)
        regions.keep(self._as_settled, ~changed & (t - regions.stirred_at > SETTLED_S))
        self._owed &= ~due
        for mat in open_:
            due[regions.under(mat.at, mat.sides)] = False
        for die in dice:
            due[regions.under(die.at, die.sides)] = False
        return (Zone(*regions.box(patch), patch) for patch in patches_of(due) if _is_large(patch))


def _is_large(patch: Array) -> bool:
    return int(patch.sum()) >= LEAST_SQUARES
