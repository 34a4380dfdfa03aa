"""Measures a camera's tilt by the cards and tiles on the table: from above, their corners would be right angles."""

import cv2
import numpy as np

from vision.pixels import first_of_each, scaled
from vision.scene import Array
from vision.tilt import OVERHEAD, USUAL_FOCAL, Tilt, flattened

SIDE = 1280  # the picture's long side, as it is searched
SHORTEST, MOST = 12, 30  # pixels of a side; outlines that are weighed
FLAT = 1000  # a focal length that leaves no perspective
ERROR, PIXEL = 0.012, 0.5  # of a corner, in radians; and of each end of its sides
FOCAL_DOUBT = 0.12  # as a share
TELLING = 50  # pixels. An outline with shorter sides counts for less
FEWEST = 2.5  # outlines that must speak for a tilt
STEEPEST, LEAST = 1.45, 0.17  # slopes: 55 and 10 degrees. Less does the readers no harm


def _corners(contour: Array) -> Array | None:
    """Where the lines along its four straight sides meet. A card's own corners are round."""
    rough = cv2.approxPolyDP(contour, 0.03 * cv2.arcLength(contour, True), True)
    if len(rough) != 4 or not cv2.isContourConvex(rough):
        return None
    points = contour[:, 0] @ (1, 1j)
    starts = rough[:, 0] @ (1, 1j)
    lines = []
    for start, span in zip(starts, np.roll(starts, -1) - starts, strict=True):
        along = (points - start) / span
        side = points[(abs(along.real - 0.5) < 0.35) & (abs(along.imag * span) < 2 + 0.1 * abs(span))]
        if abs(span) < SHORTEST or len(side) < 0.4 * abs(span):
            return None
        way = np.sqrt(((side - side.mean()) ** 2).sum())
        if ((side - side.mean()) / way).imag.std() * abs(way) > 0.7:
            return None
        lines.append((side.mean(), way))
    pairs = zip(lines, lines[1:] + lines[:1], strict=True)
    return np.array(
        [at + way * ((to - at) / other).imag / ((way / other).imag or 1e-9) for (at, way), (to, other) in pairs]
    )


def _is_a_diamond(image: Array, corners: Array) -> bool:
    """The suit's sign is a red rhomb, with paper all round it. A red back has only a border."""
    sides = np.roll(corners, 1) - corners
    if abs(sides).max() > 1.2 * abs(sides).min() or abs((sides[0] / sides[1]).real) < 0.15:
        return False
    middle = corners.mean()
    places = middle + np.outer((0.5, 1.05, 1.1, 1.45), (corners + np.roll(corners, 1)) / 2 - middle)
    rows, columns = (
        at.astype(int).clip(0, size - 1) for at, size in zip((places.imag, places.real), image.shape, strict=False)
    )
    _, (ink, *border, paper), (red, *_) = np.moveaxis(image[rows, columns], 2, 0)
    is_paper = (paper > 0.75 * image[::8, ::8, 1].max()) & (paper > 0.93 * np.max(border, 0))
    return bool((red > 1.3 * ink).all() and np.count_nonzero(is_paper) >= 3)


def outlines(image: Array) -> Array:
    """Four corners in each row, the largest first, as places from the middle in long sides."""
    small = cv2.GaussianBlur(scaled(image, min(1, SIDE / max(image.shape))), (5, 5), 0)
    contrast = max(20, float(np.ptp(small[::8, ::8, 1])))
    edges = cv2.dilate(cv2.Canny(small, 0.2 * contrast, 0.45 * contrast), np.ones((2, 2), np.uint8))
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    large = sorted((c for c in contours if len(c) > 3 * SHORTEST), key=cv2.contourArea, reverse=True)[: 4 * MOST]
    shapes = (corners for corners in map(_corners, large) if corners is not None)
    found = np.array([corners for corners in shapes if not _is_a_diamond(small, corners)]).reshape(-1, 4)
    # An edge has two sides, and a card has a frame.
    apart = found[first_of_each(found.mean(1), abs(found[:, 0] - found[:, 2]) / 8)][:MOST]
    places: Array = (apart - complex(*small.shape[1::-1]) / 2) / max(small.shape)
    return places


def _shortest_sides(found: Array) -> Array:
    """In pixels."""
    lengths: Array = abs(np.roll(found, -1, 1) - found).min(1) * SIDE
    return lengths


def _weights(found: Array) -> Array:
    weights: Array = np.minimum(1, _shortest_sides(found) / TELLING)
    return weights


def _fits(found: Array, slopes: Array, focals: Array) -> Array:
    """For each tilt, how right-angled each outline is: from 0 to 1."""
    corners = flattened(found, slopes[:, None, None], focals[:, None, None])
    sides = np.roll(corners, -1, 2) - corners
    ways = sides / abs(sides)
    skew = ((ways / np.roll(ways, -1, 2)).real ** 2).mean(2) / (ERROR**2 + (2 * PIXEL / _shortest_sides(found)) ** 2)
    fits: Array = 1 / (1 + skew / 3)
    return fits


def _best(found: Array, around: Tilt, reach: float, steps: int, zooms: Array) -> Tilt:
    line = np.linspace(-reach, reach, steps)
    slopes = (around.slope + line + 1j * line[:, None]).ravel()
    slopes, focals = (grid.ravel() for grid in np.meshgrid(slopes[abs(slopes) < STEEPEST], around.focal * zooms))
    doubt = (np.log(focals.real / USUAL_FOCAL) / FOCAL_DOUBT) ** 2 / 20
    best = (_fits(found, slopes, focals.real) @ _weights(found) - doubt).argmax()
    return Tilt(complex(slopes[best]), float(focals[best].real))


def _support(found: Array, tilt: Tilt) -> float:
    """How many cards speak for it, or as many tiles as tell as much."""
    return float((_fits(found, np.array([tilt.slope]), np.array([tilt.focal]))[0] > 0.4) @ _weights(found))


def _support_for_rhombs(found: Array) -> float:
    """Those of a lattice would be squares if they were stretched. But they have no perspective."""
    rough = _best(found, Tilt(0, FLAT), STEEPEST, 41, np.ones(1))
    return _support(found, _best(found, rough, 0.08, 9, np.ones(1)))


def measured(image: Array, presumed: Tilt) -> Tilt | None:
    """The presumed one, unless clearly more outlines speak for another. None if too few speak for any."""
    found = outlines(image)
    support = _support(found, presumed)
    least = max(FEWEST, 2 * support)
    if _weights(found).sum() >= least:
        tilt = _best(found, OVERHEAD, STEEPEST, 41, np.ones(1))
        tilt = _best(found, tilt, 0.2, 11, np.geomspace(0.75, 1.25, 5))
        tilt = _best(found, tilt, 0.04, 9, np.geomspace(0.94, 1.06, 5))
        if abs(tilt.slope) < LEAST and _support(found, tilt) >= least:
            return OVERHEAD
        if _support(found, tilt) >= max(least, _support_for_rhombs(found) + 1):
            return tilt
    return presumed if support >= FEWEST else None
