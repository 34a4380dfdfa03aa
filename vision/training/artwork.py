"""Busy game cards and cloths. Their badges, glows, frames and flecks are shaded, but none of it is a die."""

import cmath
import string
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import art, marks
from vision.render.cloth import any_colour, noise
from vision.render.dice import Lamp, Thrown, draw_dice
from vision.scene import Array
from vision.training import decks, makes
from vision.training.decoys import SQUARE


def points(places: Array) -> Array:
    return np.column_stack([places.real, places.imag]).round().astype(np.int32)


def _bright(rng: Generator) -> list[float]:
    colour: list[float] = (rng.uniform(0, 255, 3) if rng.random() < 0.5 else rng.normal(225, 12, 3)).tolist()
    return colour


def _glow(image: Array, at: complex, radius: float, colour: list[float]) -> None:
    left, top = (max(0, round(c - 2 * radius)) for c in (at.real, at.imag))
    patch = image[top : max(0, round(at.imag + 2 * radius)), left : max(0, round(at.real + 2 * radius))]
    y, x = np.ogrid[top : top + patch.shape[0], left : left + patch.shape[1]]
    share = np.exp(-(abs(x + y * 1j - at) ** 2) / radius**2)[..., None]
    patch[:] = (patch + (np.array(colour) - patch) * share).clip(0, 255)


def _words(rng: Generator, image: Array, at: complex, height: float, colour: list[float]) -> None:
    text = "".join(rng.choice(list(string.ascii_uppercase + string.digits * 3 + ".:"), rng.integers(2, 7)))
    mask = art.glyph.__wrapped__(text, rng.choice(decks.fonts()), int(rng.integers(3)))
    size = height * rng.uniform(0.45, 0.8) * len(text), height
    art.stamp(image, mask, (at.real, at.imag), size, (colour[0], colour[1], colour[2]))


def ground(rng: Generator, width: int, height: int) -> Array:
    u = rng.uniform
    base = u(0, 110, 3) * u(0.2, 1) if u() < 0.7 else np.array(any_colour(rng))
    clouds = 1 + u(0, 0.4) * noise(rng, width, height, u(8, 90), u(8, 90))
    image = (clouds[..., None] * base).clip(0, 255).astype(np.uint8)
    for _ in range(rng.integers(25)):
        at = complex(u(0, width), u(0, height))
        colour = (base + (_bright(rng) - base) * u(0.1, 1) ** 2).tolist()
        kind = u()
        if kind < 0.5:
            path = at + np.cumsum(u(5, 50, 4) * np.exp(1j * np.pi / 4 * rng.integers(8, size=4)))
            cv2.polylines(image, [points(path)], False, colour, int(rng.integers(1, 4)), cv2.LINE_AA)
        elif kind < 0.7:
            _glow(image, at, u(3, 22), _bright(rng))
        elif kind < 0.93:
            for spot in points(at + np.arange(rng.integers(1, 6)) * u(6, 14) * 1j ** rng.integers(2)):
                cv2.circle(image, spot.tolist(), int(rng.integers(1, 5)), colour, int(rng.choice([-1, 1])), cv2.LINE_AA)
        else:
            _words(rng, image, at, u(8, 30), colour)
    return image


def outline(at: complex, radius: float, sides: int, rounding: float) -> Array:
    if sides != 4:
        return at + radius * 1.1 * np.exp(2j * np.pi * (np.arange(sides) + 0.5) / sides)
    corner = radius * ((1 - rounding) * (1 + 1j) + rounding * np.exp(1j * np.linspace(0, np.pi / 2, 5)))
    rounded: Array = at + np.concatenate([corner * 1j**quarter for quarter in range(4)])
    return rounded


def spaces(rng: Generator, image: Array, places: list[complex], step: float) -> None:
    """A row of like emblems: squares or badges, each in rings of trim."""
    u = rng.uniform
    half = SQUARE / 2
    sides = int(rng.choice([4, 4, 4, 4, 5, 6, 6, 8, 30]))
    rounding = u(0, 0.5)
    rings = np.cumsum(u(0.04, 0.16, rng.choice([0, 1, 2, 2, 3, 3])))[::-1] + 1
    tones = [_bright(rng) if u() < 0.5 else (u(0, 60),) * 3 for _ in rings]
    teeth = int(rng.choice([0, 0, 3, 6, 8, 10]))
    tooth = u(0.12, 0.35)
    line = _bright(rng)
    mark = makes.any_mark(rng, rng.choice(makes.STYLES, p=[0.2, 0.35, 0.45]))
    font = rng.choice(decks.fonts())
    for at in places:
        make = makes.any_make(
            rng, rng.choice(["white"] * 4 + ["red", "blue", "green", "yellow", "black", "other"]), mark
        )
        for side in np.flatnonzero(rng.random(4) < 0.6):
            for x in np.linspace(-0.7, 0.7, teeth):
                ends = at + half * 1j**side * (x + 1j * (max(rings, default=1) + np.array([0, tooth])))
                cv2.polylines(image, [points(ends)], False, line, 1 + (teeth < 8), cv2.LINE_AA)
        for ring, tone in (*zip(rings, tones, strict=True), (1, make.body)):
            cv2.fillPoly(image, [points(outline(at, half * ring, sides, rounding))], tone, cv2.LINE_AA)
        if u() < (0.15 if sides == 4 else 0.7):
            _glow(image, at + complex(*rng.normal(0, 3, 2)), u(10, 20), _bright(rng))
        kind = u()
        if kind < 0.55:
            art.stamp(image, mark(int(rng.integers(1, 7))), (at.real, at.imag), (SQUARE, SQUARE), make.ink)
        elif kind < 0.8:
            sign = art.glyph(rng.choice(list("##?*X+=@%&ABEHMZ0789")), font, int(rng.integers(3)))
            art.stamp(image, sign, (at.real, at.imag), (u(20, 34), u(24, 36)), make.ink)
        elif kind < 0.9:
            for way in -1, 1:
                digit = marks.segments(int(rng.integers(1, 7)))
                art.stamp(image, digit, (at.real + 10 * way, at.imag + 10 * way), (26, 26), make.ink)
        else:
            for quarter in range(4):
                wedge = at + half * 0.85 * 1j**quarter * np.array([0, 1 + 1j, 1 - 1j])
                cv2.fillPoly(image, [points(wedge)], _bright(rng), cv2.LINE_AA)
        if step > SQUARE * 1.55 and u() < 0.7:
            sign = art.glyph(rng.choice(list("=+<>")), font)
            art.stamp(image, sign, (at.real + step / 2, at.imag), (15, u(12, 22)), (line[0], line[1], line[2]))


def _pictured_die(rng: Generator, image: Array, at: complex) -> None:
    """Drawn in perspective, but in a burst of rays that no shadow falls on."""
    _glow(image, at, SQUARE * rng.uniform(0.5, 0.9), _bright(rng))
    colour = _bright(rng)
    for _ in range(rng.integers(20, 70)):
        ray = at + cmath.rect(SQUARE, rng.uniform(0, 7)) * np.array([rng.uniform(0.3, 0.8), rng.uniform(0.9, 1.6)])
        cv2.polylines(image, [points(ray)], False, colour, 1, cv2.LINE_AA)
    make = makes.any_make(rng, rng.choice(["white", "red", "blue"]), makes.any_mark(rng, rng.choice(makes.STYLES)))
    lean = cmath.rect(rng.uniform(0.3, 0.9), rng.uniform(0, 7))
    lamp = makes.any_lamp(rng)
    die = Thrown(
        int(rng.integers(1, 7)), at - lean * SQUARE / 2, SQUARE, rng.uniform(0, 360), replace(make, gloss=0), lean
    )
    draw_dice(rng, image, [die], Lamp(lamp.towards, lamp.share, shadows=False))


def busy_card(rng: Generator) -> Array:
    u = rng.uniform
    columns = int(rng.integers(1, 5))
    rows = int(rng.choice([1, 2, 2]))
    step = SQUARE * u(1.35, 2.1)
    margin = SQUARE * u(0.3, 1.3)
    image = ground(rng, round(columns * step + 2 * margin), round(rows * step + 2 * margin))
    if u() < 0.1:
        _pictured_die(rng, image, complex(*image.shape[1::-1]) / 2)
        return art.cut_out(image)
    for row in range(rows):
        spaces(rng, image, [complex(c + 0.5, row + 0.5) * step + margin * (1 + 1j) for c in range(columns)], step)
    return art.cut_out(image)


def label(rng: Generator) -> Array:
    """A plug, a tag or a sticker."""
    u = rng.uniform
    width = round(SQUARE * u(1.5, 3.5))
    height = round(SQUARE * u(0.7, 1.3))
    paper = _bright(rng)
    image = art.blank(width, height, (paper[0], paper[1], paper[2]))
    ink = [u(0, 70)] * 3
    _words(rng, image, complex(width * u(0.3, 0.5), height / 2), height * u(0.25, 0.6), ink)
    cv2.rectangle(image, (round(width * 0.8), height // 4, round(width * u(0, 0.15)), height // 2), ink, -1)
    return art.cut_out(image)


def flecked(rng: Generator, size: int) -> Array:
    """Tweed, gravel and general mess, from near by: a small picture, enlarged."""
    u = rng.uniform
    small = round(size / rng.uniform(1, 4))
    image = ground(rng, small, small)
    thread = np.array(any_colour(rng))
    step = u(5, 14)
    degrees = u(0, 180)
    woven = u() < 0.6
    rows, columns = np.mgrid[: small / step + 1, : small / step + 1].reshape(2, -1)
    places = (columns + rows % 2 / 2 + rows * 1j) * step + rng.normal(
        0, step * (0.08 if woven else 1), (len(rows), 2)
    ) @ (1, 1j)
    for spot in points(places).tolist():
        axes = step * u(0.1, 0.4, 2) * ((1, 0.6) if woven else rng.exponential(1.5))
        colour = (thread * u(0.7, 1.2)).tolist() if woven or u() < 0.7 else any_colour(rng)
        cv2.ellipse(image, spot, axes.round().astype(int).tolist(), degrees if woven else u(0, 180), 0, 360, colour, -1)
    rough = cv2.add(image, cv2.merge([noise(rng, small, small, 1.5, 1.5) * u(0, 14)] * 3), dtype=cv2.CV_8U)
    return cv2.resize(cv2.GaussianBlur(rough, (3, 3), u(0.3, 1)), (size, size), interpolation=cv2.INTER_CUBIC)
