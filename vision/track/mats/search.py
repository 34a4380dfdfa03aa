"""Says where to search for mats. That costs many times what dice do, so it waits for the arms to be gone."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.pixels import grown
from vision.scene import Array, Die, Piece
from vision.track.regions import Regions
from vision.track.schedule import Zone, patches_of

STILL_S = 0.1  # a fuse card may show for only half a second before the next covers it
LEAST_SQUARES = 5  # fewer are noise, or a die


class Search:
    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._as_searched = regions.snapshot()
        self._owed = np.ones(regions.grid, bool)
        self._stirred: set[Piece] = set()
        self.is_waiting = False

    def owe(self, zone: Zone) -> None:
        self._owed |= zone.squares

    def zones(self, t: float, open_: Sequence[Piece], doubted: Sequence[Piece], dice: Sequence[Die]) -> Iterator[Zone]:
        """What has changed and come to rest, but for the mats that lie open and the dice."""
        regions = self._regions
        changed = regions.differs(self._as_searched) | self._owed
        moving = grown(t - regions.stirred_at < STILL_S)
        due = changed & ~moving
        regions.keep(self._as_searched, due)
        self._owed &= ~due
        for mat in open_:
            due[regions.under(mat.at, mat.sides)] = False
        for die in dice:
            due[regions.under(die.at, die.sides)] = False
        # The card that has been laid on one may differ from it in a numeral alone.
        stirred = {mat for mat in doubted if moving[regions.under(mat.at, mat.sides)].any()}
        for mat in self._stirred.intersection(doubted) - stirred:
            due[regions.under(mat.at, mat.sides)] = True
        self._stirred = stirred
        self.is_waiting = bool(stirred) or bool((changed & moving).any())
        return (Zone(*regions.box(patch), patch) for patch in patches_of(due) if _is_large(patch))


def _is_large(patch: Array) -> bool:
    return int(patch.sum()) >= LEAST_SQUARES
