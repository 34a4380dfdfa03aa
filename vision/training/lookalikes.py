"""Tables without any die, full of things that have a corner, a rim or a few spots."""

import cmath

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import art, marks
from vision.render.cloth import any_colour, noise
from vision.render.stage import centre_of, lay, placing
from vision.scene import Array
from vision.training import artwork, decks, decoys, scenes
from vision.training.decoys import SQUARE

COURT_INKS = (40, 30, 200), (40, 200, 240), (160, 80, 40), (25, 25, 25), (235, 240, 240), (235, 240, 240)


def _between(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _ornament(rng: Generator, size: int) -> Array:
    """Outlined and hatched shapes of every size, as in a robe, a crest or a wrapper."""
    u = rng.uniform
    inks = COURT_INKS if u() < 0.5 else [any_colour(rng) for _ in range(4)] + [COURT_INKS[3], COURT_INKS[4]]
    image = art.blank(size, size, inks[-1])
    outlined = u() < 0.7
    for radius in sorted((_between(rng, 3, 70) for _ in range(rng.integers(60, 260))), reverse=True):
        at = complex(*u(0, size, 2))
        sides = int(rng.choice([3, 4, 4, 5, 8, 16]))
        angles = (np.arange(sides) + rng.normal(0, u(0, 0.25), sides)) * 2 * np.pi / sides
        shape = (np.cos(angles) + 1j * np.sin(angles) * u(0.3, 1)) * cmath.rect(radius, u(0, 7))
        for ring in (1, u(0.5, 0.8), u(0.1, 0.4))[: rng.choice([1, 1, 1, 2, 3])]:
            cv2.fillPoly(image, [artwork.points(at + shape * ring)], inks[rng.integers(6)], cv2.LINE_AA)
            if outlined:
                cv2.polylines(image, [artwork.points(at + shape * ring)], True, inks[-2], 1, cv2.LINE_AA)
        stroke = np.cumsum(rng.normal(0, radius / 3, (4, 2)) @ (1, 1j))
        ink = inks[rng.integers(6)]
        for line in range(rng.choice([0, 0, 1, 3, 6])):
            cv2.polylines(image, [artwork.points(at + stroke + line * 4)], False, ink, 1, cv2.LINE_AA)
    return image


def _relief(rng: Generator, size: int) -> Array:
    """Pile, gravel or crumpled cloth: bumps with a lit side, a shaded side and a few glints."""
    grain = _between(rng, 6, 45)
    height = sum(abs(noise(rng, size, size, grain / n, grain / n * rng.uniform(0.6, 1.6))) / n for n in (1, 2, 4))
    slope = sum(np.gradient(height, axis=axis) * rng.normal(0, 0.25) * grain for axis in (0, 1))
    shade = np.exp(np.clip((slope + height - np.mean(height)) * rng.uniform(0.15, 0.7), -2, 1.5))
    image: Array = cv2.convertScaleAbs(shade[..., None] * np.array(any_colour(rng)) * rng.uniform(0.15, 1))
    for spot in rng.integers(size, size=(rng.choice([0, 30, 200]), 2)).tolist():
        cv2.ellipse(image, spot, rng.integers(0, 4, 2).tolist(), rng.uniform(0, 180), 0, 360, (200, 215, 220), -1)
    return image


def _split_space(rng: Generator, image: Array, at: complex) -> None:
    """A pale square in a frame, with small signs off its middle, or cut from corner to corner."""
    u = rng.uniform
    half = SQUARE / 2
    pale = (rng.uniform(200, 255),) * 3
    sides = 4 if u() < 0.8 else 6
    for ring, colour in (u(1.15, 1.3), any_colour(rng)), (u(1.03, 1.12), (u(0, 60),) * 3), (1, pale):
        cv2.fillPoly(image, [artwork.points(artwork.outline(at, half * ring, sides, 0.25))], colour, cv2.LINE_AA)
    if u() < 0.5:
        wedge = at + half * 0.92 * 1j ** rng.integers(4) * np.array([1 + 1j, 1 - 1j, -1 - 1j])
        cv2.fillPoly(image, [artwork.points(wedge)], any_colour(rng), cv2.LINE_AA)
    small = u() < 0.6
    for offset in (0.45 + 0.4j, -0.45 - 0.4j)[: rng.integers(1, 3)] if small else (0,):
        digit = marks.segments(int(rng.integers(1, 7)), stroke=u(0.06, 0.14), gap=u(0, 0.04))
        sign = digit if u() < 0.7 else marks.centred_mark(art.glyph("#", rng.choice(decks.fonts()), 0), 0.55)
        place = at + half * offset
        side = SQUARE * (u(0.4, 0.6) if small else u(0.7, 1))
        art.stamp(image, sign, (place.real, place.imag), (side, side), (u(0, 90),) * 3)


def game_card(rng: Generator) -> tuple[Array, list[complex]]:
    """A whole card with a badge in a corner, and the middles of its spaces."""
    u = rng.uniform
    width = int(SQUARE * rng.uniform(4.5, 6.5))
    height = int(SQUARE * rng.uniform(3.2, 4.2))
    image = artwork.ground(rng, width, height)
    step = SQUARE * u(1.4, 1.9)
    count = int(rng.integers(1, int(width // step) + 1))
    places = [complex(width / 2 + (i - (count - 1) / 2) * step, height * 0.6) for i in range(count)]
    artwork.spaces(rng, image, places, step)
    for at in (at for at in places if u() < 0.6):
        _split_space(rng, image, at)
    radius = SQUARE * u(0.3, 0.5)
    rim = (u(150, 255),) * 3
    at = complex(rng.choice([radius * 1.6, width - radius * 1.6]), radius * u(1.3, 1.9))
    for ring, colour in (1, rim), (0.88, any_colour(rng)):
        badge = artwork.outline(at, radius * ring, int(width % 3 * 2 + 6), 0)
        cv2.fillPoly(image, [artwork.points(badge)], colour, cv2.LINE_AA)
    number = art.glyph(str(rng.integers(1, 10)), rng.choice(decks.fonts()))
    art.stamp(image, number, (at.real, at.imag), (radius * 0.75, radius * 1.1), (245, 245, 245))
    return art.cut_out(image), places


def without_dice(props: scenes.Props, size: int) -> Array:
    rng = props.rng
    u = props.rng.uniform
    card_width = _between(rng, 22, 60) if u() < 0.25 else _between(rng, 90, 450)
    kind = u()
    if kind < 0.12:
        return _ornament(rng, size)
    image = _relief(rng, size) if kind < 0.35 else scenes.bare_table(props, size, card_width)
    if u() < 0.55:
        for _ in range(1 + 2 * (card_width < 60)):
            scenes.deal(props, image, card_width, backs=0.12)
        return image
    for _ in range(rng.integers(1, 5)):
        kind = u()
        thing = game_card(rng)[0] if kind < 0.6 else artwork.label(rng) if kind < 0.75 else decoys.any_decoy(rng)
        zoom = _between(rng, 0.12, 0.45) if u() < 0.3 else _between(rng, 0.5, 1.5)
        lay(image, thing, placing(centre_of(thing), tuple(u(0.1, 0.9, 2) * size), u(0, 360), zoom))
    return image
