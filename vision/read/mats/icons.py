"""Weighs what a chip may show: a colour, a digit, both, two halves, or the wheel of all colours."""

from itertools import permutations

import cv2
import numpy as np

from vision.read import nets
from vision.read.mats.chips import Chip
from vision.read.mats.glyphs import Costs, glyph_costs
from vision.scene import Array

SIDE = 40  # pixels, as a chip is looked at
HUES = {"red": 355, "blue": 222, "green": 135, "yellow": 48}
PAINTS = *HUES, "black"
DIGITS = "123456"
BLANK = "_"
WORST = 14  # that any one clue can cost

_Y, _X = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE
_DEPTH = np.minimum.reduce([_X, _Y, 1 - _X, 1 - _Y])
_ACROSS = _X + _Y - 1  # from the diagonal that splits a chip, which rises to the right
_INSIDE = _DEPTH > 0.12
_RING = _INSIDE & (_DEPTH < 0.22)  # within its edge, and around its glyph
_HALVES = _ACROSS < -0.16, _ACROSS > 0.16


def beyond(value: float, limit: float, step: float) -> float:
    """A cost that rises past a limit. With a negative step, below it."""
    return float(min(WORST, max(0, (value - limit) / step) ** 2))


def _hsv(colours: Array) -> tuple[Array, Array, Array]:
    """Hue, chroma and value."""
    hue, saturation, value = cv2.cvtColor(colours.reshape(-1, 1, 3).astype(np.float32), cv2.COLOR_BGR2HSV)[:, 0].T
    return hue, saturation * value, value


def _off(hue: Array, paint: str) -> Array:
    degrees: Array = abs((hue - HUES[paint] + 180) % 360 - 180)
    return degrees


def _paint_costs(colour: Array) -> Costs:
    hue, chroma, value = (part[0] for part in _hsv(colour))
    costs = {paint: beyond(float(_off(hue, paint)), 14, 10) + beyond(chroma, 0.3, -0.07) for paint in HUES}
    costs["black"] = beyond(value, 0.27, 0.08) + beyond(chroma, 0.14, 0.06)
    costs["white"] = beyond(value, 0.62, -0.08) + beyond(chroma, 0.15, 0.07)
    return costs


def _ink(face: Array, ground: Array, where: Array) -> Array:
    """A glyph is black or white, so it is found by lightness."""
    steps = (face - ground).mean(2) * where
    ink: Array = max(steps.clip(0), (-steps).clip(0), key=lambda side: (side**2).sum())
    return ink


def _darkest(ink: Array) -> float:
    return float(np.sort(ink.ravel())[-12])


def _whole(face: Array) -> Costs:
    ground = np.median(face[_RING], 0)
    halves = [_paint_costs(np.median(face[_RING & half], 0)) for half in _HALVES]
    paints = {paint: halves[0][paint] + halves[1][paint] for paint in halves[0]}
    ink = _ink(face, ground, _DEPTH > 0.16)
    bare, marked = beyond(_darkest(ink), 0.1, 0.04), beyond(_darkest(ink), 0.18, -0.04)
    glyphs = {sign: marked + cost for sign, cost in glyph_costs(ink, DIGITS + "#").items()}
    costs = {BLANK: paints["white"] + bare} | {paint: paints[paint] + bare for paint in PAINTS}
    costs |= {sign: paints["white"] + cost for sign, cost in glyphs.items()}
    return costs | {f"{paint} {sign}": paints[paint] + cost for paint in PAINTS for sign, cost in glyphs.items()}


def _half(face: Array, half: Array) -> Costs:
    inside = face[_INSIDE & half]
    paints = _paint_costs(np.median(inside, 0))
    ink = (np.percentile(inside.mean(1), 80) - face.mean(2)).clip(0) * (_INSIDE & half)
    # A half's digit is small, so a poor match says less.
    digits = {digit: paints["white"] + 0.6 * cost for digit, cost in glyph_costs(ink, DIGITS).items()}
    return {paint: paints[paint] for paint in PAINTS} | digits


def _diagonal(face: Array) -> float:
    """How much darker than its sides the line is that splits a white chip, at its fainter end."""
    light = face.mean(2)
    depths = []
    for end in (abs(_X - _Y - 0.55) < 0.17, abs(_Y - _X - 0.55) < 0.17):
        profile = [light[end & (abs(_ACROSS - off) < 0.03)].mean() for off in np.linspace(-0.2, 0.2, 9)]
        depths.append(max(min(max(profile[:i]), max(profile[i + 1 :])) - profile[i] for i in range(2, 7)))
    return float(min(depths))


def _wheels(face: Array) -> tuple[float, float, float]:
    """The shares of the most common colour and of the third, and how colourful the chip's most colourful spot is."""
    hue, chroma, _ = _hsv(face[_INSIDE])
    shares = sorted(((_off(hue, paint) < 35) & (chroma > 0.22)).mean() for paint in HUES)
    return float(shares[-1]), float(shares[-3]), float(np.percentile(chroma, 97) - np.median(chroma))


def icon_costs(card: Array, chip: Chip) -> Costs:
    """By the icon as it is written, such as "red/4". In `card`, black is 0 and white is 1."""
    face = nets.cut(card, chip.at + 0.5 + 0.5j, chip.size / SIDE, (SIDE, SIDE)).clip(0, 1)
    most, third, spot = _wheels(face)
    line = _diagonal(face)
    white = _paint_costs(np.median(face[_RING], 0))["white"]
    no_wheel = beyond(third, 0.015, 0.015)
    no_small_wheel = beyond(spot, 0.1, 0.035)
    split, unsplit = beyond(line, 0.07, -0.025), beyond(line, 0.04, 0.03)

    costs = {name: cost + no_wheel for name, cost in _whole(face).items()}
    for name in BLANK, *DIGITS, "#":
        costs[name] += no_small_wheel + unsplit / 2
    first, second = (_half(face, half) for half in _HALVES)
    for one, other in permutations(first, 2):
        both_white = split + no_small_wheel if one in DIGITS and other in DIGITS else 0
        name = "/".join(sorted((one, other), key=(*PAINTS, *DIGITS).index))
        costs[name] = min(costs.get(name, np.inf), 1 + first[one] + second[other] + both_white + no_wheel)
    small_wheel = 2 + white + beyond(spot, 0.2, -0.035) + beyond(most, 0.1, 0.04)
    # The published cards have it below the line, or above the "and". The line may be too thin to see.
    above, below = (np.percentile(np.ptp(face[_INSIDE & half], axis=1), 95) for half in _HALVES)
    costs["#/C"] = small_wheel + split / 3 + beyond(above - below, 0, 0.07)
    costs["C & #"] = small_wheel + unsplit / 3 + beyond(below - above, 0, 0.07)
    return costs | {"C": beyond(third, 0.07, -0.015)}
