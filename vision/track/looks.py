"""How a piece and the table around it looked, to tell without a net whether it still lies there."""

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Die, Piece
from vision.track import light
from vision.track.regions import Regions, Squares

ALIKE = 0.85  # a correlation
TINTED = 0.25 / light.STEP  # another colour, more than a lamp makes it
# As shares of the brightness. A shadow darkens much, and tints little.
SAME, SHADED, RELIT = 0.12, 0.7, 0.16  # the same spot, before and now
GRAIN, HUE = 0.3, 0.09  # two spots of one table, side by side
LEAST_RIM, LEAST_BARE = 0.5, 0.75  # of the spots around a piece that are unchanged, and of those in its place
PLAIN_RIM = 0.7  # of those around it, to leave no doubt
TRACE = 0.1  # of the spots in its place, that may still look like the piece and unlike the table
CALM_S = 0.4
BURNT = 252  # a level

# Spots, in a piece's own sides from its middle.
INSIDE = (np.linspace(-0.42, 0.42, 8)[:, None] + np.linspace(-0.4, 0.4, 6) * 1j).ravel()
_SIDE = np.linspace(-1, 1, 8, endpoint=False) + 1j
_RIM = np.concatenate([_SIDE * 1j**quarter for quarter in range(4)])


def spots(piece: Piece | Die, own: Array) -> Array:
    along, across = piece.sides
    places: Array = piece.at + along * own.real + across * own.imag
    return places


def _are_alike(levels: Array, others: Array, brightness: float, hue: float) -> Array:
    gaps = (levels.astype(np.float32) - others) * light.STEP
    blue, green, red = gaps[..., 0], gaps[..., 1], gaps[..., 2]
    alike: Array = (abs(green) < brightness) & (abs(blue - green) < hue) & (abs(red - green) < hue)
    return alike


def _median(levels: Array) -> Array:
    median: Array = np.sort(levels, 0)[len(levels) // 2].astype(np.float32)
    return median


class Look:
    def __init__(self, piece: Piece | Die, picture: Pyramid, regions: Regions) -> None:
        along, across = piece.sides
        # A die has some of the table in its look, so that a blank face has an outline.
        dots, span = (16, 1.2) if isinstance(piece, Die) else (max(12, min(28, round(abs(across) / 3))), 1.1)
        self._at, self._step = piece.at, along / abs(along) * abs(across) * span / dots
        self._size = round(dots * abs(along) / abs(across)), dots
        detail, self._tint = self._seen(picture)
        self._detail = detail[1:-1, 1:-1]
        self._keeps_tint = isinstance(piece, Die)
        self.inside = spots(piece, INSIDE)
        self.grip = np.concatenate([self.inside, spots(piece, _RIM * 0.55)])
        self._own = regions.sample(regions.levels, self.inside)
        gap = 0.15 * abs(across) + regions.square / 2
        self._rim = spots(piece, _RIM.real * (0.5 + gap / abs(along)) + _RIM.imag * (0.5 + gap / abs(across)) * 1j)
        self._table, self._light = (
            regions.sample(regions.levels, self._rim),
            np.tile(regions.usual_level, (len(_RIM), 1)),
        )
        self._sides, self._squares = piece.sides, (regions.corner, regions.under(piece.at, piece.sides))

    def squares(self, regions: Regions) -> Squares:
        if self._squares[0] != regions.corner:
            self._squares = regions.corner, regions.under(self._at, self._sides)
        return self._squares[1]

    def _seen(self, picture: Pyramid) -> tuple[Array, Array]:
        """With a dot to spare all round."""
        levels = light.levels(picture.cut(self._at, self._step, (self._size[0] + 2, self._size[1] + 2)))
        grey = cv2.GaussianBlur(cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY), (3, 3), 0.6)
        return light.detail(grey, 7), np.array(cv2.mean(levels[4:-4, 4:-4])[:3])

    def shows(self, picture: Pyramid) -> bool:
        detail, tint = self._seen(picture)
        is_tinted = self._keeps_tint and np.ptp(tint - self._tint) > TINTED
        return bool(cv2.matchTemplate(detail, self._detail, cv2.TM_CCOEFF_NORMED).max() > ALIKE and not is_tinted)

    def note_the_table(self, regions: Regions, t: float) -> None:
        """Where no hand has just been."""
        calm = t - regions.sample(regions.stirred_at, self._rim) > CALM_S
        self._own = regions.sample(regions.levels, self.inside)
        self._table[calm] = regions.sample(regions.levels, self._rim[calm])
        self._light[calm] = regions.usual_level

    def is_bare(self, regions: Regions) -> bool:
        """Whether the table around it is as it was, in whatever light, and goes on across its place.

        Whatever hides a piece either hides the table around it too, or does not look like that table.
        """
        rim, inside = regions.sample(regions.levels, self._rim), regions.sample(regions.levels, self.inside)
        relit = _median(rim.astype(np.float32) - self._table)
        unchanged = _are_alike(rim - relit, self._table, SAME, HUE)
        if unchanged.mean() < LEAST_RIM or not _are_alike(relit, np.zeros(3), SHADED, RELIT):
            return False
        table, own = rim[unchanged], self._own + relit
        stood_out = _are_alike(own[:, None], table, GRAIN, HUE).mean(1) < 0.3
        if (_are_alike(inside, own, SAME, HUE) & stood_out).mean() > TRACE:
            return False
        # What has come over the rim, and is like no part of the table, is what covers it.
        cover = rim[~_are_alike(rim[:, None], table, SAME, HUE).any(1)]
        is_covered = _are_alike(inside[:, None], cover, SAME, HUE).any(1)
        is_table = _are_alike(inside[:, None], table, GRAIN, HUE).sum(1) > 2
        return bool((is_table & ~is_covered).mean() > LEAST_BARE)

    def is_lit_alike(self, regions: Regions) -> bool:
        """Whether most of the table around it is also as bright as it was. If not, a shadow or a sleeve is there."""
        rim = regions.sample(regions.levels, self._rim) - (regions.usual_level - self._light)
        return bool(_are_alike(rim, self._table, SAME, HUE).mean() > PLAIN_RIM)

    def is_framed(self, picture: Pyramid) -> bool:
        """Whether all of it is in the picture."""
        places, (height, width) = self.grip * picture.motion.turn + picture.motion.shift, picture.image.shape[:2]
        return bool(
            min(places.real.min(), places.imag.min(), width - places.real.max(), height - places.imag.max()) > 0
        )

    def is_in_view(self, picture: Pyramid, regions: Regions) -> bool:
        """Neither outside the picture nor in a patch of glare."""
        at, (height, width) = picture.motion(self._at), picture.image.shape[:2]
        is_framed = 0 <= at.real < width and 0 <= at.imag < height
        is_burnt = (regions.sample(regions.levels, self.inside).min(1) > BURNT).mean() > 0.3
        return is_framed and not (is_burnt and np.median(self._table) < BURNT)
