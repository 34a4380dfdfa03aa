"""Says where to look first: at squares of the table that have changed, and then at all the others in turn.

It never says what lies there. A square that does not come to rest is read all the same, a little later.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle

import cv2
import numpy as np

from vision.camera.focus import is_sharper_than
from vision.pixels import Pyramid, grown
from vision.scene import Array
from vision.track import light

COLUMNS = 80  # squares along the picture's long side
DOTS = 4  # pixels of the thumbnail across a square
CHANGE = 0.08 / light.STEP  # of a dot, in a picture without noise
SLACK = 0.35  # of an edge's step, since no two frames lie alike to a fraction of a dot
STILL_S = 0.05
ARM_S = 0.3  # what is joined to a movement, and has lain still for less, is likely the rest of that arm
FLECK, FLECK_S = 3, 0.3  # so few changed squares are noise, unless they stay changed for so long
MOST_SQUARES, MOST_RESTLESS, ZONE_COST = 600, 400, 100  # read in one frame; a zone's rim counts as so many squares
SWEEP_S, SWEEP = 0.7, (3, 6)  # one part of so many is read this often, whether it has changed or not

Squares = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Zone:
    """A box on the table that is to be read now."""

    low: complex
    high: complex
    squares: Array  # those of the whole grid that it is read for
    is_still: bool
    is_swept: bool = False  # it is read in turn, in case something was overlooked

    def holds(self, at: complex, margin: float = 0) -> bool:
        low, high = at - self.low, self.high - at
        return min(low.real, low.imag, high.real, high.imag) > -margin

    def part(self, picture: Pyramid, margin: float) -> tuple[Pyramid, complex]:
        return picture.part(self.low - margin * (1 + 1j), self.high + margin * (1 + 1j))


def _steps(image: Array) -> Array:
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


class Regions:
    def __init__(self, picture: Pyramid, t: float) -> None:
        height, width = picture.image.shape[:2]
        self.square, self._middle = max(width, height) / COLUMNS, complex(width - 1, height - 1) / 2
        self.grid = max(1, round(height / self.square)), max(1, round(width / self.square))
        self.corner = 0j  # where the grid begins on the table. It keeps up with the picture, by whole squares
        rows, columns = np.ogrid[: self.grid[0], : self.grid[1]]
        self._middles = (columns + 0.5 + (rows + 0.5) * 1j) * self.square
        self._look(picture)
        self._as_stirred, self._as_read = self._now.copy(), self._now.copy()
        self.stirred_at = np.full(self.grid, -np.inf)
        self.stirring = np.zeros(self.grid, bool)
        self.changed_at = np.full(self.grid, -np.inf)  # when it was last read and had not looked so before
        self.known = np.zeros(self.grid, bool)  # whether it has ever been read with no hand on it
        self._owed = np.ones(self.grid, bool)  # to be read, however it looks
        self._blur = np.zeros(self.grid)  # through which it was last read
        self._unlike = np.zeros(self.grid, bool)
        self._due_since = np.full(self.grid, t, float)
        self.began = self._t = self._swept_at = t
        self._parts = cycle(np.ndindex(SWEEP))

    def _look(self, picture: Pyramid) -> None:
        size, dot = (self.grid[1] * DOTS, self.grid[0] * DOTS), self.square / DOTS
        middle = self.corner + complex(*size) * dot / 2 - 0.5 - 0.5j
        self.thumbnail = cv2.GaussianBlur(picture.cut(middle, dot, size), (3, 3), 0)
        self.levels = light.levels(self.thumbnail)
        spots = self.levels[::13, ::13].reshape(-1, 3)
        self.usual_level = np.sort(spots, 0, "stable")[len(spots) // 2].astype(np.float32)
        self._now = light.detail(self.levels, 7)
        places = self._middles * picture.motion.turn + (picture.motion(self.corner) - self._middle)
        margin = self.square * 0.75 * (abs(picture.motion(self._middle) - self._middle) > 0.25)
        self._framed = (abs(places.real) < self._middle.real - margin) & (abs(places.imag) < self._middle.imag - margin)

    def recentre(self, picture: Pyramid) -> tuple[int, int]:
        """Moves the grid to where the camera now points. Returns by how many rows and columns."""
        off = (picture.motion.inverse()(self._middle) - self._middle - self.corner) / self.square
        rows, columns = int(off.imag), int(off.real)
        if rows or columns:
            self.corner += complex(columns, rows) * self.square
            self._as_stirred = shifted(self._as_stirred, rows * DOTS, columns * DOTS, 128)
            self._as_read = shifted(self._as_read, rows * DOTS, columns * DOTS, 128)
            self.stirred_at = shifted(self.stirred_at, rows, columns, -np.inf)
            self.changed_at = shifted(self.changed_at, rows, columns, -np.inf)
            self.known = shifted(self.known, rows, columns, False)
            self._owed = shifted(self._owed, rows, columns, True)
            self._blur = shifted(self._blur, rows, columns, 0)
            self._due_since = shifted(self._due_since, rows, columns, self._t)
        return rows, columns

    def note(self, picture: Pyramid, t: float) -> None:
        """A slow slide stirs a square too, since each is compared with how it looked when it last stirred."""
        self._look(picture)
        self._t, steps = t, _steps(self._now)
        noise = cv2.absdiff(self._now[::11, ::11], self._as_stirred[::11, ::11]).reshape(-1, 3)
        least = max(CHANGE, 5 * int(np.sort(noise, 0, "stable")[len(noise) // 2].max()))
        stirred = self._differs(self._as_stirred, steps, least)
        self.stirred_at[stirred] = t
        self.stirring = t - self.stirred_at < STILL_S
        self._keep(self._as_stirred, stirred)
        self._unlike = self._differs(self._as_read, steps, least)
        self._due_since[~self.unread] = t

    def _differs(self, before: Array, steps: Array, least: float) -> Array:
        leeway = cv2.convertScaleAbs(cv2.min(steps, _steps(before)), alpha=SLACK, beta=least)
        excess = cv2.subtract(cv2.absdiff(self._now, before), leeway)
        alike = cv2.inRange(excess, np.zeros(3), np.zeros(3))
        share = cv2.resize(alike, self.grid[::-1], interpolation=cv2.INTER_AREA)
        differs: Array = (share < 255 * (1 - 1.5 / DOTS**2)) & self._framed
        return differs

    def _keep(self, before: Array, squares: Array) -> None:
        if not squares.any():
            return
        dots = cv2.resize(squares.view(np.uint8), before.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(self._now, dots, before)

    @property
    def unread(self) -> Array:
        unread: Array = self._unlike | self._owed
        return unread

    def is_idle(self, t: float) -> bool:
        return t - self._swept_at < SWEEP_S and not self.unread.any()

    def owe(self, squares: Array | Squares = np.s_[:, :]) -> None:
        self._owed[squares] = True

    def owe_the_blurred(self, blur: float) -> None:
        """Those that were read through more."""
        self._owed |= is_sharper_than(blur, self._blur)

    def _sweep(self) -> Array:
        part = np.zeros(self.grid, bool)
        self._swept_at, (row, column) = self._t, next(self._parts)
        height, width = math.ceil(self.grid[0] / SWEEP[0]), math.ceil(self.grid[1] / SWEEP[1])
        part[row * height : (row + 1) * height, column * width : (column + 1) * width] = True
        return part

    def zones(self, patience: float) -> list[Zone]:
        """As many as one frame may take. `patience` is how many seconds a restless square is left to settle."""
        zones: list[Zone] = []
        restless = grown(self.stirring)
        if (unread := self.unread).any():
            restless |= self._arms(unread)
            zones += self._cut_out(unread & ~restless, MOST_SQUARES, True)
            waited = self._t - self._due_since
            if (unread & restless & (waited > patience * (2 if zones else 1))).any():
                # Their neighbours go with them, or a restless patch would be read a square at a time.
                zones += self._cut_out(unread & restless & (waited > patience / 2), MOST_RESTLESS, False)
        if self._t - self._swept_at >= SWEEP_S * (4 if zones or restless.sum() > ZONE_COST else 1):
            zones += (
                replace(zone, is_swept=True) for zone in self._cut_out(self._sweep() & ~restless, MOST_SQUARES, True)
            )
        return zones

    def whole(self) -> Zone:
        return self._around(np.ones(self.grid, bool), True)

    def _arms(self, unread: Array) -> Array:
        count, labels = cv2.connectedComponents((unread | self.stirring).view(np.uint8))
        patches: Array = labels
        is_moving = np.bincount(patches[self.stirring], minlength=count) > FLECK
        arms: Array = is_moving[patches] & (self._t - self.stirred_at < ARM_S)
        return arms

    def _cost(self, zone: Zone) -> float:
        size = (zone.high - zone.low) / self.square
        return float(size.real * size.imag + ZONE_COST)

    def _cut_out(self, due: Array, budget: float, is_still: bool) -> Iterator[Zone]:
        """Around each patch of squares, those that have waited longest first."""
        if not due.any():
            return
        count, labels = cv2.connectedComponents(grown(due, 2).view(np.uint8))
        patches = [due & (labels == label) for label in range(1, count)]
        for patch in sorted(patches, key=lambda patch: self._due_since[patch].min()):
            if np.count_nonzero(patch) <= FLECK and self._t - self._due_since[patch].min() < FLECK_S:
                continue
            zone = self._around(patch, is_still)
            while self._cost(zone) > max(budget, 3 * ZONE_COST):
                zone = self._around(self._older_half(zone.squares), is_still)
            yield zone
            if (budget := budget - self._cost(zone)) < ZONE_COST:
                return

    def _older_half(self, patch: Array) -> Array:
        x, y, width, height = cv2.boundingRect(patch.view(np.uint8))
        first = np.zeros_like(patch)
        first[np.s_[:, : x + width // 2] if width > height else np.s_[: y + height // 2]] = True
        return min(patch & first, patch & ~first, key=lambda half: self._due_since[half].min())

    def _around(self, squares: Array, is_still: bool) -> Zone:
        x, y, width, height = cv2.boundingRect(squares.view(np.uint8))
        low = self.corner + complex(x, y) * self.square
        return Zone(low, low + complex(width, height) * self.square, squares, is_still)

    def done(self, zone: Zone, hands: Array, blur: float) -> None:
        self._blur[zone.squares] = blur
        self.changed_at[zone.squares & self._unlike] = self._t
        self.known |= zone.squares & ~hands
        self._keep(self._as_read, zone.squares)
        self._unlike &= ~zone.squares
        self._owed &= ~zone.squares
        self._due_since[zone.squares] = self._t

    def between(self, low: complex, high: complex) -> Squares:
        low, high = (low - self.corner) / self.square, (high - self.corner) / self.square + 1 + 1j
        return np.s_[max(0, int(low.imag)) : max(0, int(high.imag)), max(0, int(low.real)) : max(0, int(high.real))]

    def under(self, at: complex, sides: tuple[complex, complex]) -> Squares:
        """The squares of the box around a piece."""
        along, across = sides
        reach = complex(abs(along.real) + abs(across.real), abs(along.imag) + abs(across.imag)) / 2
        return self.between(at - reach, at + reach)

    def sample(self, grid: Array, places: Array) -> Array:
        """What any map that spans the grid has at these places."""
        cells = (places - self.corner) * (grid.shape[1] / self.grid[1] / self.square)
        rows = np.minimum(np.maximum(cells.imag, 0), grid.shape[0] - 1).astype(int)
        columns = np.minimum(np.maximum(cells.real, 0), grid.shape[1] - 1).astype(int)
        values: Array = grid[rows, columns]
        return values

    def numbered(self, squares: Array) -> frozenset[tuple[int, int]]:
        """As (column, row) of the table, for a scene."""
        rows, columns = np.nonzero(squares)
        first = self.corner / self.square
        return frozenset(zip((columns + round(first.real)).tolist(), (rows + round(first.imag)).tolist(), strict=True))


def shifted(grid: Array, rows: int, columns: int, fill: float) -> Array:
    """As it is seen from so many rows and columns further on."""
    height, width = grid.shape[:2]
    rows, columns = min(max(rows, -height), height), min(max(columns, -width), width)
    result = np.full_like(grid, fill)
    kept = grid[max(0, rows) : height + min(0, rows), max(0, columns) : width + min(0, columns)]
    result[max(0, -rows) : height - max(0, rows), max(0, -columns) : width - max(0, columns)] = kept
    return result
