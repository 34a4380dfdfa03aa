"""Tells digits and signs apart by templates. Costs add up, as negative log likelihoods do."""

import math
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from vision.pixels import resized
from vision.render import marks
from vision.render.art import glyph
from vision.scene import Array

SIDE, SPREAD = 20, 4.2  # of a glyph as it is compared, and the standard deviation of its ink there
USUAL_MISMATCH = 0.02  # of a correlation, which costs nothing
BLURS = 0.03, 0.09, 0.15  # of a glyph's height
Costs = dict[str, float]
Stroke = tuple[complex, complex]

_LIT = {"7": "abc", "8": "abcdefg", "9": "abcdfg", "0": "abcdef"}  # of seven segments. Dice have the others
_SEGMENTS: dict[str, Stroke] = {
    "a": (-0.6 - 1j, 0.6 - 1j),
    "b": (0.6 - 1j, 0.6),
    "c": (0.6, 0.6 + 1j),
    "d": (-0.6 + 1j, 0.6 + 1j),
    "e": (-0.6, -0.6 + 1j),
    "f": (-0.6 - 1j, -0.6),
    "g": (-0.6, 0.6),
}
_BARS: list[Stroke] = [(-1 - 0.4j, 1 - 0.4j), (-1 + 0.4j, 1 + 0.4j)]
_STROKES: dict[str, list[Stroke]] = {
    "#": [*_BARS, (-0.25 - 1j, -0.55 + 1j), (0.55 - 1j, 0.25 + 1j)],
    "=": _BARS,
    "≠": [*_BARS, (0.45 - 1.1j, -0.45 + 1.1j)],
    "<": [(0.7 - 1j, -0.7), (-0.7, 0.7 + 1j)],
    ">": [(-0.7 - 1j, 0.7), (0.7, -0.7 + 1j)],
    "+": [(-1, 1), (-1j, 1j)],
    "-": [(-1, 1)],
    **{digit: [_SEGMENTS[segment] for segment in lit] for digit, lit in _LIT.items()},
}


def _stroked(sign: str, width: int) -> Array:
    page = np.zeros((100, 100), np.uint8)
    for stroke in _STROKES[sign]:
        start, end = ((round(50 + 32 * at.real), round(50 + 32 * at.imag)) for at in stroke)
        cv2.line(page, start, end, 255, width)
    return page


def shapes(sign: str) -> Iterator[Array]:
    """Thin and bold, as a font has it and as a clock has it."""
    drawn = [_stroked(sign, width) for width in (7, 14) if sign in _STROKES]
    drawn += [glyph(sign, None, weight) for weight in (0, 3) if sign in "#0123456789"]
    drawn += [marks.segments(int(sign), stroke=stroke) for stroke in (0.1, 0.2) if sign in "123456"]
    for shape in drawn:
        x, y, width, height = cv2.boundingRect(shape)
        yield shape[y : y + height, x : x + width].astype(np.float32) / 255


def _standard(ink: Array) -> Array:
    """Centred, stood upright and brought to one size, as a unit vector."""
    ink = (ink - 0.3 * ink.max()).clip(0).astype(np.float32)
    moments = cv2.moments(ink)
    mass = moments["m00"] + 1e-9
    x, y, xx, xy, yy = (moments[name] / mass for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    slant = np.clip(xy / (yy + 1e-9), -0.3, 0.3)
    wide, high = np.sqrt(max(0, xx - 2 * slant * xy + slant**2 * yy)), np.sqrt(max(0, yy))
    linear = np.array([[max(wide, high / 2), slant * high], [0, max(high, wide / 2)]]) / SPREAD
    matrix = np.column_stack([linear, (x, y) - linear.sum(1) * (SIDE - 1) / 2])
    upright = cv2.warpAffine(ink, matrix, (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    vector: Array = cv2.GaussianBlur(upright, (0, 0), 0.7).ravel()
    vector -= vector.mean()
    vector /= np.linalg.norm(vector) + 1e-9
    return vector


@cache
def _templates(sign: str) -> Array:
    pages = (
        np.pad(resized(shape, *(24 * np.array(shape.shape[::-1]) / max(shape.shape))), 8) for shape in shapes(sign)
    )
    return np.array([_standard(cv2.GaussianBlur(page, (0, 0), 24 * blur)) for page in pages for blur in BLURS])


def _cost(correlation: float) -> float:
    """By ratios, so that a narrow lead counts between two close matches, and not between two poor ones."""
    return 4 * math.log((1 - correlation) / USUAL_MISMATCH / 2 + 0.5)


def glyph_costs(ink: Array, signs: str) -> Costs:
    """`ink` shows one glyph alone, anywhere and at any size."""
    seen = _standard(ink)
    return {sign: _cost((_templates(sign) @ seen).max()) for sign in signs}


@cache
def _stencils(sign: str) -> list[Array]:
    sizes = ((shape, height) for shape in shapes(sign) for height in (10, 12, 14, 17, 20))
    small = (resized(shape, height * shape.shape[1] / len(shape), height) for shape, height in sizes)
    padded = (np.pad(shape, ((2, 2), (max(2, (len(shape) - shape.shape[1]) // 2),) * 2)) for shape in small)
    return [cv2.GaussianBlur(shape, (0, 0), 0.9) for shape in padded]


def sought_costs(ink: Array, signs: str) -> Costs:
    """For a small glyph among other things."""
    matches = {
        sign: [cv2.matchTemplate(ink, own, cv2.TM_CCOEFF_NORMED).max() for own in _stencils(sign)] for sign in signs
    }
    return {sign: _cost(max(own)) for sign, own in matches.items()}
