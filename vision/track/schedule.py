"""Chooses what one frame reads: what has changed and come to rest, then what will not rest, then the rest in turn.

Work is counted in squares. One zone a frame is the rule, and more are read only when they are overdue.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle

import cv2
import numpy as np

from vision.pixels import Pyramid, grown
from vision.scene import Array
from vision.track.regions import Regions

FLECK, STIR = 12, 6  # so few changed squares may be noise or a shadow's edge; more that stir are a movement
HAND_S = 1  # more, for a patch that was all hand when it was last read
CARD = 40  # squares. A patch of this size goes before smaller ones that have waited a little longer
CROWDED = 300  # squares that stir: more than one arm
MOST_SQUARES, RIM = 600, 100  # read in one frame; a zone's rim counts as so many
SWEEP_S, SWEEP = 0.7, (3, 6)  # one part of so many is read this often, whether it has changed or not
STRIPS = 4  # frames over which the table is first read
BUSY_S, LONGEST_SWEEP_S = 1.2, 3  # the sweep leaves the time after a movement to that, but not for ever


@dataclass(frozen=True)
class Pace:
    """In seconds. Pieces that are slow to read, or stay where they are put, can wait longer."""

    arm: float  # what is joined to a movement, and has lain still for less, is likely the rest of that arm
    fleck: float  # for which a fleck must stay changed
    overdue: float  # from when a zone no longer waits for a frame of its own
    restless: float  # for which a square that keeps stirring is left to settle
    crowded: float  # between two readings while several arms are moving


PATIENT = Pace(arm=0.3, fleck=0.3, overdue=0.25, restless=0.5, crowded=0.25)
QUICK = Pace(arm=0, fleck=0.1, overdue=0, restless=0.4, crowded=0)  # people grab a roll within half a second


@dataclass(frozen=True, eq=False)
class Zone:
    """A box on the table that is to be read now."""

    low: complex
    high: complex
    squares: Array  # those of the whole grid that it is read for
    is_still: bool = True
    is_swept: bool = False  # it is read in turn, in case something was overlooked
    is_first: bool = False  # nothing is known of it yet

    def holds(self, at: complex, margin: float = 0) -> bool:
        low, high = at - self.low, self.high - at
        return min(low.real, low.imag, high.real, high.imag) > -margin

    def part(self, picture: Pyramid, margin: float) -> tuple[Pyramid, complex]:
        return picture.part(self.low - margin * (1 + 1j), self.high + margin * (1 + 1j))


def patches_of(squares: Array) -> Iterator[Array]:
    if squares.any():
        count, labels = cv2.connectedComponents(grown(squares, 2).view(np.uint8))
        yield from (squares & (labels == label) for label in range(1, count))


def _cost(squares: Array) -> int:
    _, _, width, height = cv2.boundingRect(squares.view(np.uint8))
    return width * height + RIM


class Schedule:
    def __init__(self, regions: Regions, pace: Pace, t: float) -> None:
        self._regions = regions
        self._pace = pace
        self._read_at = -math.inf
        self._swept_at = t
        self._forced_at = -math.inf
        self._busy_at = -math.inf
        self._strips = np.array_split(np.arange(regions.grid[1]), STRIPS)
        self._parts = cycle(np.ndindex(SWEEP))

    @property
    def is_crowded(self) -> bool:
        return bool(np.count_nonzero(self._regions.stirring) > CROWDED)

    def is_idle(self, t: float) -> bool:
        return not self._regions.unread.any() and not self._is_time_to_sweep(t)

    def zones(self, hands: Array, t: float) -> list[Zone]:
        """`hands` are the squares that were last read as a hand, and in which no piece is about to be let go."""
        regions = self._regions
        zones = list[Zone]()
        if self._strips:
            strip = np.zeros(regions.grid, bool)
            strip[:, self._strips.pop()] = True
            return [replace(self._zone(strip), is_first=True)]
        restless = grown(regions.stirring)
        if (unread := regions.unread).any() and not (self.is_crowded and t - self._read_at < self._pace.crowded):
            restless |= self._arms(unread, t)
            # What is merely owed has not changed, and must not hold up what has.
            changed = unread & grown(regions.unlike)
            zones = self._calm(changed & ~restless, hands, t)
            if sum(np.count_nonzero(zone.squares) for zone in zones) < RIM / 5:
                zones += self._calm(unread & ~changed & ~restless, hands, t)
            zones += self._restless(unread & restless, hands, t, bool(zones))
        self._read_at = t if zones else self._read_at
        if np.count_nonzero(regions.stirring & ~hands) > RIM / 5:
            self._busy_at = t
        if self._is_time_to_sweep(t) and (not zones or t - self._swept_at > 2 * LONGEST_SWEEP_S):
            zones += self._sweep(restless, t)
        return zones

    def _arms(self, unread: Array, t: float) -> Array:
        regions = self._regions
        count, labels = cv2.connectedComponents(grown(unread | regions.stirring).view(np.uint8))
        patches: Array = labels
        is_moving = np.bincount(patches[regions.stirring], minlength=count) > STIR
        arms: Array = is_moving[patches] & (t - regions.stirred_at < self._pace.arm)
        return arms

    def _delay(self, patch: Array, hands: Array) -> float:
        if np.count_nonzero(patch & ~hands) > max(FLECK, np.count_nonzero(patch) / 4):
            return 0
        return HAND_S if (patch & hands).any() else self._pace.fleck

    def _calm(self, due: Array, hands: Array, t: float) -> list[Zone]:
        regions = self._regions
        ready = []
        for patch in patches_of(due):
            since = max(regions.due_since[patch].min(), regions.stirred_at[grown(patch)].max())
            if (late := t - since - self._delay(patch, hands)) >= 0:
                ready.append((late, patch))
        zones: list[Zone] = []
        budget = MOST_SQUARES
        for late, patch in sorted(ready, key=lambda found: -found[0] - min(int((found[1] & ~hands).sum()), CARD) / RIM):
            if zones and (late < self._pace.overdue or budget < 2 * RIM):
                break
            patch = self._cut_down(patch, budget)
            zones.append(self._zone(patch))
            budget -= _cost(patch)
        return zones

    def _restless(self, due: Array, hands: Array, t: float, is_busy: bool) -> list[Zone]:
        waited = t - self._regions.due_since
        patience = self._pace.restless * (2 if is_busy else 1)
        if t - self._forced_at < self._pace.restless / 2 or not (waited[due] > patience).any():
            return []
        # Their neighbours go with them, or a restless patch would be read a square at a time.
        patches = patches_of(due & (waited > self._pace.restless / 2))
        late, patch = max(((waited[p].max() - self._delay(p, hands), p) for p in patches), key=lambda found: found[0])
        if late <= patience:
            return []
        self._forced_at = t
        return [replace(self._zone(self._cut_down(patch, MOST_SQUARES)), is_still=False)]

    def is_calm(self, t: float) -> bool:
        return t - self._busy_at >= BUSY_S

    def _is_time_to_sweep(self, t: float) -> bool:
        return t - self._swept_at >= (SWEEP_S if self.is_calm(t) else LONGEST_SWEEP_S)

    def _sweep(self, restless: Array, t: float) -> list[Zone]:
        self._swept_at, (row, column) = t, next(self._parts)
        height, width = (math.ceil(side / count) for side, count in zip(self._regions.grid, SWEEP, strict=True))
        part = np.zeros_like(restless)
        part[row * height : (row + 1) * height, column * width : (column + 1) * width] = True
        part &= ~restless
        return [replace(self._zone(part), is_swept=True)] if part.any() else []

    def _cut_down(self, patch: Array, budget: int) -> Array:
        """To the part that has waited longest."""
        while _cost(patch) > budget:
            x, y, width, height = cv2.boundingRect(patch.view(np.uint8))
            first = np.zeros_like(patch)
            first[np.s_[:, : x + width // 2] if width > height else np.s_[: y + height // 2]] = True
            patch = min(patch & first, patch & ~first, key=lambda half: self._regions.due_since[half].min())
        return patch

    def _zone(self, squares: Array) -> Zone:
        return Zone(*self._regions.box(squares), squares)
