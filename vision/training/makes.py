"""Invents dice, lamps and throws."""

import cmath
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import marks
from vision.render.art import Colour
from vision.render.dice import Lamp, Make, Thrown
from vision.scene import COLOURS, Array
from vision.training import decks

STYLES = "pips", "numerals", "segments"

# Ranges of hue in degrees, saturation and value. The gaps between them are colours that people would argue about.
_SHADES: dict[str, list[tuple[tuple[float, float], ...]]] = {
    "red": [((-10, 7), (0.72, 1), (0.45, 0.95))],
    "blue": [((200, 235), (0.55, 1), (0.4, 0.95))],
    "green": [((90, 160), (0.5, 1), (0.3, 0.85))],
    "yellow": [((46, 62), (0.58, 1), (0.78, 1))],
    "black": [((0, 360), (0, 0.2), (0.04, 0.22))],
    "white": [((0, 360), (0, 0.06), (0.8, 1)), ((35, 65), (0.05, 0.3), (0.8, 1))],
    "other": [
        ((19, 33), (0.7, 1), (0.8, 1)),  # orange
        ((315, 345), (0.3, 0.7), (0.8, 1)),  # pink
        ((262, 305), (0.4, 0.9), (0.35, 0.85)),  # purple
        ((173, 185), (0.5, 1), (0.55, 0.9)),  # turquoise
        ((18, 32), (0.55, 0.8), (0.35, 0.6)),  # dark wood
    ],
}


def _shade(rng: Generator, colour: str) -> Colour:
    hue, saturation, value = (rng.uniform(*span) for span in _SHADES[colour][rng.integers(len(_SHADES[colour]))])
    hsv = np.array([[(hue % 360, saturation, value)]], np.float32)
    blue, green, red = (cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0] * 255).tolist()
    return blue, green, red


def any_mark(rng: Generator, style: str, fonts: Sequence[str] = ()) -> Callable[[int], Array]:
    u = rng.uniform
    if style == "pips":
        spread = u(0.4, 0.6)
        radius = min(u(0.13, 0.25), spread * 0.48)
        return cache(partial(marks.pips, radius=radius, spread=spread, ace=max(1, u(0, 2)), six=min(1, u(0.7, 1.4))))
    if style == "segments":
        gap = max(0, u(-0.02, 0.035))
        slant = max(0, u(-0.2, 0.18))
        height = u(0.52, 0.85)
        width = u(0.45, 0.7)
        stroke = u(0.11, 0.21)
        centred = u() < 0.7
        return cache(lambda value: marks.segments(value, height, width, stroke, gap, slant, centred))
    font = rng.choice(fonts or decks.fonts())
    weight = int(rng.integers(4))
    six = rng.choice(["", ".", "_"])
    return cache(partial(marks.numeral, font=font, weight=weight, height=u(0.45, 0.75), stretch=u(0.85, 1.15), six=six))


def any_make(rng: Generator, colour: str, mark: Callable[[int], Array], sides: int = 6) -> Make:
    u = rng.uniform
    body = _shade(rng, colour)
    brightness = np.dot(body, (0.11, 0.59, 0.3))
    inks = [_shade(rng, name) for name in ("black", "white") * 6 + ("yellow", "red", "blue")]
    ink = next(inks[i] for i in rng.permutation(15) if abs(np.dot(inks[i], (0.11, 0.59, 0.3)) - brightness) > 85)
    reds = ((1,), (1, 4))[rng.integers(2)] if colour == "white" and u() < 0.15 else ()
    coloured = colour not in ("white", "black")
    return Make(
        body,
        ink,
        mark,
        other_inks=tuple((value, _shade(rng, "red")) for value in reds),
        sides=sides,
        bevel=u(0.04, 0.38) if sides == 6 else u(0.03, 0.12),
        ball=u(1.33, 1.7) if sides == 6 else 2,
        engraving=u(0, 1.6),
        gloss=u(0, 1.1),
        clearness=u(0.3, 1) * (coloured and u() < 0.3),
        marbling=u(0.1, 0.45) * (u() < (0.15 if coloured else 0.03)),
    )


def reshaped(rng: Generator, die: Thrown) -> Thrown:
    """Often with other than six sides; or, if it is white, nearly round, with big pips of two colours."""
    u = rng.uniform
    make = die.make
    if u() < 0.4:
        mark = partial(marks.numeral, font=rng.choice(decks.fonts()), height=u(0.33, 0.6), weight=int(rng.integers(3)))
        sides = int(rng.choice([4, 8, 10, 12, 20]))
        make = replace(make, sides=sides, mark=cache(mark), bevel=u(0.03, 0.12), ball=2, other_inks=())
        return replace(die, make=make, value=int(rng.integers(1, min(sides, 7) + 1)))
    if make.sides == 6 and min(make.body) > 150:
        mark = partial(marks.pips, radius=u(0.17, 0.24), spread=u(0.36, 0.5), ace=u(1.2, 2))
        reds = (1, _shade(rng, "red")), (4, _shade(rng, "red"))
        make = replace(make, mark=cache(mark), ink=_shade(rng, "blue"), other_inks=reds, ball=u(1.25, 1.45))
    return replace(die, make=make)


def any_lamp(rng: Generator) -> Lamp:
    towards = cmath.rect(rng.uniform(0.1, 1.2) ** 2 * 1.3, rng.uniform(0, 7))
    return Lamp((towards.real, towards.imag, 1), rng.uniform(0.1, 0.85), rng.uniform(0.15, 0.8) ** 2)


def any_throw(rng: Generator, table: int, size: float, most: int) -> list[tuple[Thrown, str]]:
    """Dice with their colours' names. Some touch, and some are not six-sided."""
    u = rng.uniform
    # A camera that is far from overhead stands upright, so the sides that it sees lie below the tops.
    lean = cmath.rect(u(0, 0.75), u(0, 7)) * u(0.3, 1) if u() < 0.8 else cmath.rect(u(0.4, 1.1), rng.normal(1.57, 0.4))
    dice: list[tuple[Thrown, str]] = []
    for _ in range(rng.integers(1, most + 1)):
        if not dice or u() < 0.6:
            colour = rng.choice(COLOURS, p=[0.13, 0.12, 0.12, 0.13, 0.12, 0.27, 0.11])
            sides = 6 if u() < 0.9 else int(rng.choice([4, 8, 10, 10, 12, 20]))
            mark = any_mark(rng, rng.choice(STYLES, p=[0.46, 0.27, 0.27]))
            if sides != 6:
                mark = cache(partial(marks.numeral, font=rng.choice(decks.fonts()), height=0.38 if sides > 10 else 0.5))
            make = any_make(rng, colour, mark, sides)
            own = size * u(0.88, 1.12)
        at = complex(*u(0.08, 0.92, 2)) * table
        degrees = u(0, 360)
        if dice and u() < 0.35:
            last = dice[-1][0]
            degrees = last.degrees + rng.normal(0, 6) + 90 * rng.integers(4)
            at = last.at + cmath.rect((own + last.size) / 2, np.radians(degrees)) * complex(u(1.01, 1.1), u(-0.4, 0.4))
        if all(
            abs(at - other.at) > (own + other.size) * 0.5 * (1 if other is dice[-1][0] else 1.2) for other, _ in dice
        ):
            value = int(rng.integers(1, make.sides + 1))
            dice.append((Thrown(value, at, own, degrees, make, lean + complex(*rng.normal(0, 0.04, 2))), colour))
    return dice
