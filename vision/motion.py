"""Notes when each square of the picture last changed, and whether it looks as it did when it was last read."""

import cv2
import numpy as np

from vision.pixels import Pyramid, resized
from vision.scene import Array, Die, Piece, Scene

COLUMNS = 80  # squares along the picture's long side
DOTS = 4  # thumbnail pixels across a square
DARK = 40  # added to every pixel, so that noise in the shadows does not count
LEVEL = np.log((255 + DARK) / DARK) / 255  # brightness is compared on a log scale, in steps of this
CHANGE = 0.09  # in a thumbnail pixel's brightness, as a share of what it was
RETURNED = 0.07  # a square that is this close to how it was read holds the same pieces
RELIT = 0.3  # after this much change in the light, cards may read differently
GLANCE = 16  # grey levels by which a few sampled pixels must change, for a frame to be looked at
LOOK_S = 1  # a frame is looked at this often anyway, for changes too faint for a glance


def grown(squares: Array, by: int = 1) -> Array:
    return cv2.dilate(squares.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)).view(bool)


def _levels(brightness: Array) -> Array:
    levels: Array = (np.log(1 + np.minimum(brightness, 255) / DARK) / LEVEL).round().astype(np.uint8)
    return levels


class Motion:
    def __init__(self, frame: Array) -> None:
        self.size = frame.shape[1], frame.shape[0]
        self.square = max(frame.shape[:2]) / COLUMNS
        self.grid = max(1, round(frame.shape[0] / self.square)), max(1, round(frame.shape[1] / self.square))
        self.moved_at = np.full(self.grid, -np.inf)
        self._size = self.grid[1] * DOTS, self.grid[0] * DOTS
        self._glimpsed: Array | None = None
        self._looked_at = -np.inf
        self._relight(self._thumbnail(Pyramid(frame)))

    def _thumbnail(self, picture: Pyramid) -> Array:
        level, _ = picture.level(self._size[0] / picture.image.shape[1])
        self.thumbnail: Array = cv2.blur(resized(level, *self._size), (2, 2))
        return self.thumbnail

    def _relight(self, thumbnail: Array) -> None:
        self._now = cv2.LUT(thumbnail, _levels(np.arange(256)))
        self._reference, self._as_read, self._brightest = (
            self._now.copy(),
            self._now.copy(),
            np.full_like(self._now[0], 255),
        )

    def stirs(self, frame: Array, t: float) -> bool:
        """A glance at a few of the pixels, for the many frames in which nothing happens."""
        glimpse = cv2.resize(frame, self._size, interpolation=cv2.INTER_LINEAR)
        if self._glimpsed is not None and t - self._looked_at < LOOK_S:
            changes = cv2.absdiff(glimpse, self._glimpsed).reshape(len(glimpse), -1)
            if cv2.countNonZero(cv2.threshold(changes, GLANCE, 1, cv2.THRESH_BINARY)[1]) < 6:
                return False
        self._glimpsed, self._looked_at = glimpse, t
        return True

    def note(self, picture: Pyramid, t: float) -> tuple[Array, bool]:
        """The squares that changed, and whether the light did. A slow slide counts, since each is compared with its
        last change."""
        thumbnail = self._thumbnail(picture)
        # A dimmer, a flicker or the camera's own exposure scales everything alike, and moves nothing.
        was = DARK * np.expm1(self._reference[::11, ::11] * LEVEL)
        gains = ((thumbnail[::11, ::11] + 1.0) / (was + 1)).reshape(-1, 3)
        gain = np.sort(gains, 0)[len(gains) // 2]  # the median, without numpy's slow way to it
        table = _levels(np.arange(256)[:, None, None] / gain)
        self._now = cv2.LUT(thumbnail, table)
        self._brightest[:] = table[255]  # white cannot get whiter
        changed = self._dots_unlike(self._reference, CHANGE) >= 2
        self.moved_at[changed] = t
        self._keep(self._reference, changed)
        if relit := bool(abs(np.log(gain)).max() > RELIT):
            self._relight(thumbnail)
        return changed, relit

    def boxes(self, squares: Array, margin: int) -> list[tuple[complex, complex]]:
        """Two corners of each patch, in the frame."""
        stats = cv2.connectedComponentsWithStats(grown(squares, margin).astype(np.uint8))[2][1:]
        return [(complex(x, y) * self.square, complex(x + w, y + h) * self.square) for x, y, w, h, _ in stats.tolist()]

    def between(self, low: complex, high: complex) -> tuple[slice, slice]:
        """The squares of a box, as an index."""
        low, high = low / self.square, high / self.square + 1 + 1j
        return np.s_[max(0, int(low.imag)) : max(0, int(high.imag)), max(0, int(low.real)) : max(0, int(high.real))]

    def around(self, at: complex, reach: float) -> tuple[slice, slice]:
        return self.between(at - reach * (1 + 1j), at + reach * (1 + 1j))

    def unlike_read(self) -> Array:
        """A hand that has passed over a square leaves nothing new to read."""
        return self._dots_unlike(self._as_read, RETURNED) >= 1

    def mark_read(self, squares: Array) -> None:
        self._keep(self._as_read, squares)

    def scene(self, t: float, pieces: tuple[Piece, ...], covered: Array, dice: tuple[Die, ...]) -> Scene:
        """With the light, as it was last noted."""
        dots = self.thumbnail[::5, ::5].reshape(-1, 3)
        return Scene(
            t,
            self.size,
            pieces,
            frozenset(zip(*(axis.tolist() for axis in np.nonzero(covered.T)), strict=True)),
            self.square,
            light=int(np.partition(dots, -1 - dots.size // 200, None)[-1 - dots.size // 200]) / 255,
            glare=cv2.countNonZero(cv2.inRange(dots[None], np.full(3, 253), np.full(3, 255))) / len(dots),
            dice=dice,
        )

    def _dots_unlike(self, levels: Array, change: float) -> Array:
        difference = cv2.absdiff(self._now, np.minimum(levels, self._brightest))
        alike = cv2.inRange(difference, np.zeros(3), np.full(3, change / LEVEL))
        share: Array = cv2.resize(alike, self.grid[::-1], interpolation=cv2.INTER_AREA)
        return (263 - share.astype(np.int16)) * DOTS**2 // 255

    def _keep(self, levels: Array, squares: Array) -> None:
        cv2.copyTo(self._now, cv2.resize(squares.astype(np.uint8), self._size, interpolation=cv2.INTER_NEAREST), levels)
