"""Finds whole cards, face up or face down, and the hands above them."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read import nets
from vision.scene import Array, Piece

LEAST_SHOWN = 0.4  # of a card's area, as far as that is in the picture
DICE_ACROSS = 2  # at least this many fit across a card
SEARCH_SIDES = 960, 640, 420, 280, 180, 120, 80


@dataclass(frozen=True)
class Outlines:
    pieces: list[Piece]
    clarity: float  # about the number of cards that were seen whole and beyond doubt
    surfaces: Array  # coarse maps of the whole picture: the chance of table, face, back and hand
    cell: float  # their cells' side in pixels

    @property
    def card_width(self) -> float | None:
        measurable = [piece for piece in self.pieces if piece.face_up] or self.pieces  # a back's edge is less clear
        return median(piece.width for piece in measurable) if measurable else None


def _cards(found: Array, surface: Array, face_up: bool, zoom: float) -> dict[Piece, float]:
    """Every cell on a card points at that card's centre; a card is where enough of them agree.

    Gives each card with the share of it that shows.
    """
    rows, columns = np.nonzero(surface > 0.5)
    if not len(rows):
        return {}
    cells = found[4:, rows, columns]
    cells[:2] = (np.array([columns, rows]) + 0.5) * nets.OUTLINER_STRIDE + cells[:2] * nets.WIDTH_UNIT
    height, width = surface.shape
    x, y = (cells[:2] / nets.OUTLINER_STRIDE).clip(0, [[width - 1], [height - 1]]).astype(int)
    tally = np.bincount(y * width + x, minlength=surface.size).reshape(surface.shape).astype(np.float32)
    backing = cv2.GaussianBlur(tally, (3, 3), 0)
    peaks = np.flatnonzero((backing > 1.2) & (backing >= cv2.dilate(backing, np.ones((5, 5), np.uint8))))
    peaks = peaks[np.argsort(backing.flat[peaks])]
    # Each vote goes to the strongest peak within two cells.
    ranks = np.zeros(surface.shape, np.float32)
    ranks.flat[peaks] = np.arange(1, len(peaks) + 1)
    voted = cv2.dilate(ranks, np.ones((5, 5), np.uint8))[y, x].astype(int)
    weights = surface[rows, columns]
    areas = np.bincount(voted, weights)[1:]
    means = np.array([np.bincount(voted, channel * weights)[1:] for channel in cells]) / (areas + 1e-6)
    sizes = nets.WIDTH_UNIT * np.exp(means[4:])
    shares = areas * nets.OUTLINER_STRIDE**2 / sizes.prod(0)
    to_edge = np.minimum(means[:2], np.array([[width], [height]]) * nets.OUTLINER_STRIDE - means[:2]).min(0)
    in_picture = (0.5 + to_edge / sizes[0]).clip(0.4, 1)
    centres = (means[0] + means[1] * 1j) / zoom
    axes = np.exp(0.5j * np.arctan2(means[3], means[2]))
    pieces: dict[Piece, float] = {}
    for i in np.flatnonzero(shares > LEAST_SHOWN * in_picture)[::-1]:
        at = complex(centres[i])
        if all(abs(at - other.at) > 0.6 * other.width for other in pieces):
            size = (sizes[:, i] / zoom).tolist()
            pieces[Piece(at, complex(axes[i]), size[0], size[1], face_up)] = min(1, float(shares[i]))
    return pieces


def find_outlines(picture: Pyramid, card_width: float, shown: float = nets.WIDTH_UNIT) -> Outlines:
    """`shown` is a card's width as the net is shown it."""
    zoom = min(shown / card_width, max(SEARCH_SIDES) / max(picture.image.shape[:2]))
    small = picture.scaled(zoom)
    height, width = small.shape[:2]
    padded = cv2.copyMakeBorder(small, 0, -height % 8, 0, -width % 8, cv2.BORDER_REPLICATE)
    found = nets.run("outliner", padded[None])[0, :, : -(-height // 4), : -(-width // 4)]
    surfaces = nets.softmax(found[:4], 0)
    # A strange back may be plainly a card, and yet half like a face.
    card = surfaces[nets.FACE] + surfaces[nets.BACK]
    face_up = cv2.blur(surfaces[nets.FACE] - surfaces[nets.BACK], (3, 3)) > 0
    pieces = _cards(found, card * face_up, True, zoom) | _cards(found, card * ~face_up, False, zoom)
    usual = [piece for piece in pieces if nets.WIDTH_RANGE[0] <= piece.width * zoom <= nets.WIDTH_RANGE[1]]
    return Outlines(usual, sum(pieces[piece] ** 4 for piece in usual), surfaces, nets.OUTLINER_STRIDE / zoom)


def measure_cards(picture: Pyramid, die_edge: float | None, most_side: int = SEARCH_SIDES[0]) -> float | None:
    """How wide a card is in this picture, if it shows any. From afar, a die can pass for one."""
    least = DICE_ACROSS * (die_edge or 0)
    widths = (nets.WIDTH_UNIT * max(picture.image.shape) / side for side in SEARCH_SIDES if side <= most_side)
    tries = [found for width in widths if ((found := find_outlines(picture, width)).card_width or 0) > least]
    return max(tries, key=lambda found: found.clarity).card_width if tries else None
