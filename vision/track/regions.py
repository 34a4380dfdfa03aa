"""Notes which squares of the table stir, and which no longer look as they did when they were read.

That only says where to look first. It never says what lies there.
"""

import cv2
import numpy as np

from vision.camera.focus import is_sharper_than
from vision.pixels import Pyramid, grown
from vision.scene import Array
from vision.track import light

COLUMNS = 80  # squares along the picture's long side
DOTS = 4  # pixels of the thumbnail across a square
CHANGE, NOISE = 0.025 / light.STEP, 1.8  # a square must differ by so much, and so many times as much as most do
SLACK = 0.35  # of an edge's step, since no two frames lie alike to a fraction of a dot
EDGE = 0.2 / light.STEP
STILL_S = 0.05
HAND = 30  # squares. So many that stir together are more than a die
TUMBLE_S = 0.6

Squares = tuple[slice, slice]
Looks = list[Array]  # the detail of the thumbnail, and the slack that its edges are given
BLANK = 128, 0


def _slack(detail: Array) -> Array:
    return cv2.convertScaleAbs(cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), alpha=SLACK)


def _large_patches(squares: Array) -> Array:
    if np.count_nonzero(squares) <= HAND:
        return np.zeros_like(squares)
    patches: Array = cv2.connectedComponents(grown(squares).view(np.uint8))[1]
    large: Array = squares & (np.bincount(patches[squares], minlength=patches.max() + 1) > HAND)[patches]
    return large


class Regions:
    def __init__(self, picture: Pyramid, t: float) -> None:
        height, width = picture.image.shape[:2]
        self.square = max(width, height) / COLUMNS
        self._middle = complex(width - 1, height - 1) / 2
        self.grid = max(1, round(height / self.square)), max(1, round(width / self.square))
        self.corner = 0j  # where the grid begins on the table. It keeps up with the picture, by whole squares
        rows, columns = np.ogrid[: self.grid[0], : self.grid[1]]
        self._middles = (columns + 0.5 + (rows + 0.5) * 1j) * self.square
        self._look(picture)
        self._snapshots: list[Looks] = []
        self._as_stirred = self.snapshot()
        self._as_read = self.snapshot()
        self.stirred_at = np.full(self.grid, -np.inf)
        self._handled_at = np.full(self.grid, -np.inf)  # when it last stirred with many others
        self.stirring = np.zeros(self.grid, bool)
        self.unrest = 0.0  # of the squares with an edge in them, the share that has just stirred
        self.changed_at = np.full(self.grid, -np.inf)  # when it was last read and had not looked so before
        self.known_since = np.full(self.grid, np.inf)  # when it was first read with no hand on it
        self.had_hands = np.zeros(self.grid, bool)  # when it was last read
        self._owed = np.ones(self.grid, bool)  # to be read, however it looks
        self._blur = np.zeros(self.grid)  # through which it was last read
        self.unlike = np.zeros(self.grid, bool)
        self.due_since = np.full(self.grid, t, float)
        self.began = self._t = t

    def _look(self, picture: Pyramid) -> None:
        size = (self.grid[1] * DOTS, self.grid[0] * DOTS)
        dot = self.square / DOTS
        middle = self.corner + complex(*size) * dot / 2 - 0.5 - 0.5j
        self.thumbnail = cv2.GaussianBlur(picture.cut(middle, dot, size), (3, 3), 0)
        self.levels = light.levels(self.thumbnail)
        self.colours = self.levels[DOTS // 2 :: DOTS, DOTS // 2 :: DOTS]  # of each square
        spots = self.levels[::13, ::13].reshape(-1, 3)
        self.usual_level = np.sort(spots, 0, "stable")[len(spots) // 2].astype(np.float32)
        detail = light.detail(self.levels, 7)
        self._now = [detail, _slack(detail)]
        places = self._middles * picture.motion.turn + (picture.motion(self.corner) - self._middle)
        margin = self.square * 0.75 * (abs(picture.motion(self._middle) - self._middle) > 0.25)
        self._framed = (abs(places.real) < self._middle.real - margin) & (abs(places.imag) < self._middle.imag - margin)

    def recentre(self, picture: Pyramid) -> tuple[int, int]:
        """Moves the grid to where the camera now points. Returns by how many rows and columns."""
        off = (picture.motion.inverse()(self._middle) - self._middle - self.corner) / self.square
        rows, columns = int(off.imag), int(off.real)
        if rows or columns:
            self.corner += complex(columns, rows) * self.square
            for kept in self._snapshots:
                kept[:] = (shifted(image, rows * DOTS, columns * DOTS, n) for image, n in zip(kept, BLANK, strict=True))
            self.stirred_at = shifted(self.stirred_at, rows, columns, -np.inf)
            self._handled_at = shifted(self._handled_at, rows, columns, -np.inf)
            self.changed_at = shifted(self.changed_at, rows, columns, -np.inf)
            self.known_since = shifted(self.known_since, rows, columns, np.inf)
            self.had_hands = shifted(self.had_hands, rows, columns, False)
            self._owed = shifted(self._owed, rows, columns, True)
            self._blur = shifted(self._blur, rows, columns, 0)
            self.due_since = shifted(self.due_since, rows, columns, self._t)
        return rows, columns

    def note(self, picture: Pyramid, t: float) -> None:
        """A slow slide stirs a square too, since each is compared with how it looked when it last stirred."""
        self._look(picture)
        self._t = t
        stirred = self.differs(self._as_stirred)
        self.stirred_at[stirred] = t
        self._handled_at[_large_patches(stirred)] = t
        self.stirring = t - self.stirred_at < STILL_S
        edged = self._now[1][DOTS // 2 :: DOTS, DOTS // 2 :: DOTS, 1] > SLACK * EDGE
        self.unrest = float(stirred[edged].mean()) if edged.any() else 0.0
        self.keep(self._as_stirred, stirred)
        self.due_since[~self.unread] = t
        self.unlike = self.differs(self._as_read)

    def has_tumbled(self, at: complex, edge: complex) -> bool:
        """Whether something small has moved up to a die's place over several frames, clear of any hand."""
        place = self.under(at, (edge, edge * 1j))
        around = self.under(at, (4 * edge, 4j * edge))
        stopped = self.stirred_at[place].max(initial=-np.inf)
        stirred_at = self.stirred_at[around]
        by_itself = (stirred_at > self._handled_at[around]) & (stopped - TUMBLE_S < stirred_at) & (stirred_at < stopped)
        return bool(by_itself.any() and stopped > self._handled_at[place].max())

    def snapshot(self) -> Looks:
        """How the squares look now. It moves with the grid, and `keep` brings it up to date."""
        self._snapshots.append([image.copy() for image in self._now])
        return self._snapshots[-1]

    def differs(self, before: Looks) -> Array:
        detail, slack = self._now
        detail_before, slack_before = before
        excess = cv2.subtract(cv2.absdiff(detail, detail_before), cv2.min(slack, slack_before))
        blue, green, red = cv2.split(cv2.resize(excess, self.grid[::-1], interpolation=cv2.INTER_AREA))
        change = cv2.max(cv2.max(blue, green), red)
        noise = float(np.sort(change[::3, ::3], None, "stable")[change[::3, ::3].size // 2])
        differs: Array = (change > CHANGE + NOISE * noise) & self._framed
        return differs

    def keep(self, before: Looks, squares: Array) -> None:
        if not squares.any():
            return
        dots = cv2.resize(squares.view(np.uint8), self.thumbnail.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        for image, kept in zip(self._now, before, strict=True):
            cv2.copyTo(image, dots, kept)

    @property
    def rim(self) -> Array:
        """The squares at the picture's edge, and beyond."""
        return grown(np.pad(~self._framed, 1, constant_values=True))[1:-1, 1:-1]

    @property
    def drawn(self) -> Array:
        """The squares with any edge in them. No piece lies where there is none."""
        steps = cv2.dilate(self._now[1], np.ones((DOTS, DOTS), np.uint8))[DOTS // 2 :: DOTS, DOTS // 2 :: DOTS]
        drawn: Array = steps.max(2) > SLACK * EDGE / 2
        return drawn

    @property
    def unread(self) -> Array:
        unread: Array = self.unlike | self._owed
        return unread

    def owe(self, squares: Array | Squares = np.s_[:, :]) -> None:
        self._owed[squares] = True

    def owe_the_blurred(self, blur: float) -> None:
        """Those that were read through more."""
        self._owed |= is_sharper_than(blur, self._blur)

    def forget(self, squares: Squares, since: float) -> None:
        """Those that have only been known since then count as never seen."""
        known_since = self.known_since[squares]
        self.known_since[squares] = np.where(known_since < since, known_since, np.inf)

    def done(self, squares: Array, hands: Array, blur: float) -> None:
        self._blur[squares] = blur
        self.changed_at[squares & self.unlike] = self._t
        self.known_since[squares & ~hands & np.isinf(self.known_since)] = self._t
        self.had_hands[squares] = hands[squares]
        self.keep(self._as_read, squares)
        self.unlike &= ~squares
        self._owed &= ~squares
        self.due_since[squares] = self._t

    def box(self, squares: Array) -> tuple[complex, complex]:
        """Two corners of the box around them."""
        x, y, width, height = cv2.boundingRect(squares.view(np.uint8))
        return self.corner + complex(x, y) * self.square, self.corner + complex(x + width, y + height) * self.square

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
