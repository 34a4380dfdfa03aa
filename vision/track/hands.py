"""Where hands lie on the table, as the outliner last saw each part of it."""

import cv2
import numpy as np

from vision.pixels import Pyramid, grown, warped
from vision.read import nets
from vision.read.outlines import Outlines, find_outlines
from vision.read.piles import chance_of
from vision.scene import Array, Motion
from vision.track import light
from vision.track.regions import Regions, shifted
from vision.track.schedule import Zone

CELLS = 2  # across a square
SKIN = 0.6
SHOWN: float = 25  # a card's width, as the outliner is shown it
LEAST_AREA = 0.4  # in squares of a card's width. What is smaller may be a court card's face
RECOLOURED = 0.2 / light.STEP
HOLD_S = 5  # a hand that stays in one place for longer only rests there, and has hold of nothing
FIDGET, AWAY_S = 2, 0.7  # it may stray by so many squares, and go unseen for so long
RESTS_S = 6  # what looks like a hand but has lain still for longer may be skin-coloured wood


class Hands:
    """Maps of `all` of them, of those that are `alive`, and of those that are `reaching` in rather than resting."""

    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._least_cells = 0.0
        self._skin = np.zeros((regions.grid[0] * CELLS, regions.grid[1] * CELLS), np.uint8)
        self._colours = np.zeros((*regions.grid, 3), np.float32)  # against the picture's usual one, when it was seen
        self._near_since = np.full(regions.grid, -np.inf)  # since when a hand has been at or near each square
        self._near_at = np.full(regions.grid, regions.began, float)  # and when one last was
        self._looked_at = self._now = regions.began  # the frame before this one, and this
        self._sort(regions.began)

    def surface(self, found: Outlines, origin: complex, kind: int) -> Array:
        """One of the outliner's maps, in the cells of the whole table."""
        cell = self._regions.square / CELLS
        first = (self._regions.corner + cell * (0.5 + 0.5j) - origin) / found.cell - 0.5 - 0.5j
        return warped(found.surfaces[kind], Motion(cell / found.cell, first), self._skin.shape[::-1])

    def note(self, found: Outlines, origin: complex, zone: Zone, card_width: float, t: float) -> None:
        """In the zone and around it, since a card that reaches into it may be held by its far end."""
        margin = card_width * (1 + 1j)
        near = np.zeros(self._regions.grid, bool)
        near[self._regions.between(zone.low - margin, zone.high + margin)] = True
        np.copyto(self._skin, self.surface(found, origin, nets.HAND) > SKIN, where=in_cells(near))
        self._colours[near] = self._regions.colours[near] - self._regions.usual_level
        self._least_cells = LEAST_AREA * (card_width * CELLS / self._regions.square) ** 2
        self._sort(t)

    def keep_up(self, rows: int, columns: int, t: float) -> None:
        """With a grid that has moved on, and with hands that have."""
        self._looked_at = self._now
        self._now = t
        if self.squares.any() or rows or columns:
            self._skin = shifted(self._skin, rows * CELLS, columns * CELLS, 0)
            self._colours = shifted(self._colours, rows, columns, 0)
            self._near_since = shifted(self._near_since, rows, columns, t)
            self._near_at = shifted(self._near_at, rows, columns, -np.inf)
            # A square that looks as it did when it was read without a hand has none.
            self._skin &= in_cells(grown(self._regions.unread | self._regions.had_hands))
            self._sort(t)
            # An arm has no detail, so on a plain table only its colour shows that it has left.
            self._regions.unlike |= self.squares & ~self.unmoved

    @property
    def unmoved(self) -> Array:
        """Their squares that still have the colour that they were seen in."""
        unmoved = self.squares.copy()
        colours = self._regions.colours[unmoved] - self._regions.usual_level
        unmoved[self.squares] = (abs(colours - self._colours[unmoved]) < RECOLOURED).all(1)
        return unmoved

    def _sort(self, t: float) -> None:
        if not self._skin.any():
            self.all = self.alive = self.reaching = self._skin.astype(bool)
            self.squares = np.zeros(self._regions.grid, bool)
            return
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self._skin)
        patches: Array = labels
        is_large = stats[:, cv2.CC_STAT_AREA] > self._least_cells
        # Of a hand at the picture's edge, only the fingers may show.
        is_large[
            np.concatenate([rim.ravel() for rim in (patches[:3], patches[-3:], patches[:, :3], patches[:, -3:])])
        ] = True
        is_large[0] = False
        is_alive = np.zeros_like(is_large)
        is_alive[patches[in_cells(t - self._regions.stirred_at < RESTS_S) & self._skin.view(bool)]] = True
        self.all = is_large.take(patches)
        self.alive = (is_large & is_alive).take(patches)
        self.squares = in_squares(self.all)
        near = grown(self.squares, FIDGET)
        self._near_since[near & (self._looked_at - self._near_at > AWAY_S)] = t
        self._near_at[near] = t
        self.reaching = self.alive & in_cells(t - self._near_since < HOLD_S)


def is_under_a_hand(picture: Pyramid, places: Array, card_width: float) -> bool:
    """By a look at just these places, for games in which the outliner has no other work."""
    middle = complex(places.mean())
    reach = 1.5 * card_width * (1 + 1j)
    part, origin = picture.part(middle - reach, middle + reach)
    return chance_of(nets.HAND, places - origin, [find_outlines(part, card_width, SHOWN)]) > 0.3


def in_cells(squares: Array) -> Array:
    size = squares.shape[1] * CELLS, squares.shape[0] * CELLS
    return cv2.resize(squares.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)


def in_squares(cells: Array) -> Array:
    squares: Array = cells[::CELLS, ::CELLS] | cells[1::CELLS, 1::CELLS]
    return squares
