"""Flat things that look like dice: pictures of dice on game cards, keys, buttons and chips."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import art
from vision.render.cloth import KINDS, any_colour, cloth
from vision.scene import Array
from vision.training import decks, makes

SQUARE = 50  # about a die's edge, beside a card of `art.WIDTH`


def _box(image: Array, x: float, y: float, side: float, colour: art.Colour, rounding: float) -> None:
    inner = side / 2 * (1 - rounding)
    thickness = max(1, round(side * rounding))
    corners = (round(x - inner), round(y - inner)), (round(x + inner), round(y + inner))
    cv2.rectangle(image, *corners, colour, -1)
    cv2.rectangle(image, *corners, colour, thickness, cv2.LINE_AA)


def game_card(rng: Generator) -> Array:
    """Spaces for dice in rows, in frames, with signs between them."""
    u = rng.uniform
    columns = int(rng.integers(1, 5))
    rows = int(rng.choice([1, 1, 2]))
    step = SQUARE * u(1.15, 1.75)
    margin = SQUARE * u(0.3, 1)
    width, height = round(columns * step + 2 * margin), round(rows * step + 2 * margin)
    dark = u() < 0.6
    image = cloth(rng, width, height, rng.choice(KINDS)) if u() < 0.6 else art.blank(width, height, any_colour(rng))
    image = cv2.convertScaleAbs(image, alpha=u(0.1, 0.4) if dark else 0.5, beta=0 if dark else u(60, 125))
    line = (u(130, 255),) * 3 if dark else (u(0, 90),) * 3
    for _ in range(rng.integers(5)):
        points = (u(0, 1, (3, 2)) * (width, height)).astype(np.int32)
        cv2.polylines(image, [points], False, any_colour(rng), int(rng.integers(1, 4)), cv2.LINE_AA)
    ground = image.mean((0, 1)).tolist()
    mark = makes.any_mark(rng, rng.choice(makes.STYLES))
    font = rng.choice(decks.fonts())
    rounding = u(0, 0.3)
    frame = u(0.06, 0.2) * (u() < 0.8)
    gap = u(0, 0.16) * (u() < 0.7)
    ticks = u() < 0.5
    for x, y in ((margin + step * (c + 0.5), margin + step * (r + 0.5)) for c in range(columns) for r in range(rows)):
        make = makes.any_make(rng, "white" if u() < 0.6 else rng.choice(["red", "blue", "green", "yellow"]), mark)
        if frame:
            outer = SQUARE * (1 + gap + frame)
            _box(image, x, y, outer, line, rounding)
            for across, down in ((outer / 2 + 1, outer / 4), (outer / 4, outer / 2 + 1)) if ticks else ():
                cv2.rectangle(image, (int(x - across), int(y - down)), (int(x + across), int(y + down)), ground, -1)
            _box(image, x, y, SQUARE * (1 + gap), ground, rounding)
        _box(image, x, y, SQUARE, make.body, rounding)
        if u() < 0.7:
            art.stamp(image, mark(int(rng.integers(1, 7))), (x, y), (SQUARE, SQUARE), make.ink)
        elif u() < 0.7:
            art.stamp(image, art.glyph(rng.choice(list("#?*X")), font), (x, y), (30, 32), make.ink)
        if step > SQUARE * 1.4:
            art.stamp(image, art.glyph(rng.choice(list("=+<>")), font), (x + step / 2, y), (12, 10), line)
    return art.cut_out(image)


def _keys(rng: Generator) -> Array:
    u = rng.uniform
    step = round(SQUARE * u(1.1, 1.3))
    cap = rng.choice([u(10, 60), u(200, 250)])
    image = art.blank(4 * step, 3 * step, (u(20, 200),) * 3)
    font = rng.choice(decks.fonts())
    size = u(0.22, 0.45) * SQUARE
    corner = rng.choice([0, -8])
    for x, y in (np.mgrid[:4, :3].reshape(2, -1).T + 0.5) * step:
        _box(image, x, y, SQUARE, (cap,) * 3, 0.15)
        letter = art.glyph(rng.choice(list(string.ascii_uppercase + string.digits * 2)), font, 0)
        art.stamp(image, letter, (x + corner, y + corner), (size * 0.7, size), (255 - cap,) * 3)
    return art.cut_out(image)


def _disc(rng: Generator) -> Array:
    """A button with holes, a numbered token, or a poker chip with dice around its rim."""
    u = rng.uniform
    kind = rng.integers(3)
    size = int(SQUARE * (u(2, 2.7) if kind == 2 else u(0.9, 1.5)))
    make = makes.any_make(rng, rng.choice(["white", "red", "blue", "green", "black"]), makes.any_mark(rng, "pips"))
    image = art.blank(size, size, make.body)
    middle = size / 2
    if kind == 0:
        art.stamp(image, make.mark(int(rng.choice([2, 4]))), (middle, middle), (size * 0.4, size * 0.4), make.ink)
    else:
        number = art.glyph(str(rng.choice([1, 2, 5, 5, 10, 25])), rng.choice(decks.fonts()))
        art.stamp(image, number, (middle, middle), (size * 0.25, size * 0.33), make.ink)
    for turn in range(12 * (kind == 2)):
        x, y = middle + 0.4 * size * np.cos(turn * np.pi / 6), middle + 0.4 * size * np.sin(turn * np.pi / 6)
        _box(image, x, y, size * 0.15, make.ink, 0.1)
        if turn % 2:
            art.stamp(image, make.mark(turn // 2 + 1), (x, y), (size * 0.15, size * 0.15), make.body)
    cv2.circle(image, (size // 2, size // 2), int(size * u(0.27, 0.4)), np.multiply(make.ink, 0.7).tolist(), 1)
    mask = cv2.circle(np.zeros((size, size), np.uint8), (size // 2, size // 2), size // 2 - 1, 255, -1, cv2.LINE_AA)
    return np.dstack([image, mask])


def any_decoy(rng: Generator) -> Array:
    return (game_card, game_card, game_card, _keys, _disc, _disc)[rng.integers(6)](rng)
