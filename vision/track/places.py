"""Where a piece lies, and the colours of the table around it, by which its place is known to be bare."""

import math

import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Die, Piece
from vision.track import light
from vision.track.regions import Regions, Squares

# As shares of the brightness. A shadow darkens much, and tints little.
SAME, SHADED, RELIT = 0.12, 0.7, 0.16  # the same spot, before and now
GRAIN, HUE = 0.3, 0.09  # two spots of one table, side by side
# As shares of the spots.
LEAST_RIM, PLAIN_RIM = 0.5, 0.7  # around a piece, that must be table: at all, and to leave no doubt
LEAST_BARE = 0.75  # in its place, likewise
TRACE = 0.1  # in its place, that may still look like the piece
CALM_S = 0.4  # after which no hand is likely to be where something stirred
BESIDE = 0.3  # of a piece's width
BURNT = 252  # a level

# Spots, in a piece's own sides from its middle.
_INSIDE = (np.linspace(-0.42, 0.42, 8)[:, None] + np.linspace(-0.4, 0.4, 6) * 1j).ravel()
_EDGE = np.concatenate([(np.linspace(-0.5, 0.5, 8, endpoint=False) + 0.5j) * 1j**quarter for quarter in range(4)])


def _are_alike(levels: Array, others: Array, brightness: float = SAME, hue: float = HUE) -> Array:
    gaps = (levels.astype(np.float32) - others) * light.STEP
    blue = gaps[..., 0]
    green = gaps[..., 1]
    red = gaps[..., 2]
    alike: Array = (abs(green) < brightness) & (abs(blue - green) < hue) & (abs(red - green) < hue)
    return alike


def _median(levels: Array) -> Array:
    median: Array = np.sort(levels, 0)[len(levels) // 2].astype(np.float32)
    return median


class Place:
    def __init__(self, piece: Piece | Die, regions: Regions) -> None:
        self._regions = regions
        self._at = piece.at
        self._sides = piece.sides
        self._squares = regions.corner, regions.under(piece.at, piece.sides)
        width = abs(piece.sides[1])
        self.inside = self._spots(_INSIDE, 0)
        self._edge = self._spots(_EDGE, 0.05 * width)
        self._rim = self._spots(_EDGE, 0.15 * width + regions.square / 2)
        self._own, self._table = self._levels(self.inside), self._levels(self._rim)
        self._usual = np.tile(regions.usual_level, (len(self._rim), 1))  # of the picture, when each spot was noted

    def _spots(self, own: Array, gap: float) -> Array:
        along, across = (side * (1 + 2 * gap / abs(side)) for side in self._sides)
        places: Array = self._at + along * own.real + across * own.imag
        return places

    def _levels(self, spots: Array) -> Array:
        return self._regions.sample(self._regions.levels, spots)

    @property
    def squares(self) -> Squares:
        if self._squares[0] != self._regions.corner:
            self._squares = self._regions.corner, self._regions.under(self._at, self._sides)
        return self._squares[1]

    @property
    def stirred_at(self) -> float:
        return float(self._regions.stirred_at[self.squares].max(initial=-math.inf))

    def share_of(self, mask: Array) -> float:
        """How much of it lies within a map of the table."""
        return float(np.count_nonzero(self._regions.sample(mask, self.inside)) / len(self.inside))

    def is_touched_by(self, mask: Array) -> bool:
        """If only at its edge, which is where a card is mostly held."""
        return bool(np.count_nonzero(self._regions.sample(mask, np.concatenate([self.inside, self._edge]))) > 1)

    def is_beside(self, mask: Array) -> bool:
        return bool(self._regions.sample(mask, self._spots(_EDGE, BESIDE * abs(self._sides[1]))).any())

    def is_framed(self, picture: Pyramid, margin: float = 0) -> bool:
        """Whether all of it is in the picture, and a margin too, which is a share of its size."""
        height, width = picture.image.shape[:2]
        edge = (self._edge + 2 * margin * (self._edge - self._at)) * picture.motion.turn + picture.motion.shift
        return bool(((edge.real > 0) & (edge.real < width) & (edge.imag > 0) & (edge.imag < height)).all())

    def is_in_view(self, picture: Pyramid) -> bool:
        """Whether its middle is in the picture, and no patch of glare lies on it."""
        at = picture.motion(self._at)
        height, width = picture.image.shape[:2]
        is_burnt = (self._levels(self.inside).min(1) > BURNT).mean() > 0.3 and np.median(self._table) < BURNT
        return 0 <= at.real < width and 0 <= at.imag < height and not is_burnt

    def note(self, t: float) -> None:
        """The colours as they are now, wherever no hand has just been. The piece must show."""
        if t - self.stirred_at > CALM_S:
            calm = t - self._regions.sample(self._regions.stirred_at, self._rim) > CALM_S
            self._own = self._levels(self.inside)
            self._table[calm], self._usual[calm] = self._levels(self._rim[calm]), self._regions.usual_level

    def _table_in(self, rim: Array, relit: Array) -> Array:
        """The spots that are as they were, or like the table, since a neighbour may have gone too."""
        if not _are_alike(relit, np.zeros(3), SHADED, RELIT):
            return np.zeros(len(rim), bool)
        is_table: Array = _are_alike(rim - relit, self._table) | _are_alike(rim - relit, self._usual)
        return is_table

    def is_plainly_surrounded(self) -> bool:
        """By table in the light of all the rest. If not, a shadow or a sleeve is there."""
        relit = _median(self._regions.usual_level - self._usual)
        return bool(self._table_in(self._levels(self._rim), relit).mean() > PLAIN_RIM)

    def is_bare(self) -> bool:
        """Whether table lies around it, in whatever light, and goes on across it.

        Whatever hides a piece either hides the table around it too, or does not look like that table.
        """
        rim = self._levels(self._rim)
        inside = self._levels(self.inside)
        lights = _median(self._regions.usual_level - self._usual), _median(rim.astype(np.float32) - self._table)
        relit = max(lights, key=lambda relit: self._table_in(rim, relit).sum())
        table = rim[self._table_in(rim, relit)]
        own = self._own + relit
        if len(table) < LEAST_RIM * len(rim):
            return False
        stood_out = _are_alike(own[:, None], table, GRAIN).mean(1) < 0.3
        if (_are_alike(inside, own) & stood_out).mean() > TRACE:
            return False
        # What has come over the rim, and is like no part of the table, is what covers it.
        cover = rim[~_are_alike(rim[:, None], table).any(1)]
        is_covered = _are_alike(inside[:, None], cover).any(1)
        is_table = _are_alike(inside[:, None], table, GRAIN).sum(1) > 2
        return bool((is_table & ~is_covered).mean() > LEAST_BARE)
