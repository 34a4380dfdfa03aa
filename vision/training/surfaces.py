"""Table tops whose bumps and spots can pass for pips, or their squares for cards."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from vision.pixels import resized
from vision.render import art
from vision.render.cloth import any_colour, cloth, noise
from vision.render.stage import centre_of, lay, placing
from vision.scene import SUITS, Array
from vision.training import decks, sheets


def _carpet(rng: Generator, size: int) -> Array:
    loop = np.exp(rng.uniform(np.log(3), np.log(30)))
    y, x = (axis * 2 * np.pi / loop + noise(rng, size, size, loop, loop) for axis in np.ogrid[:size, :size])
    weave = np.sin(x) * np.sin(y * rng.uniform(0.4, 1)) + rng.uniform(0.2, 1) * noise(rng, size, size, loop / 2, 3)
    shade = np.clip(1 + rng.uniform(0.08, 0.6) * weave, 0.1, 2)[..., None]
    carpet: Array = np.clip(shade * np.array(any_colour(rng), np.float32), 0, 255).astype(np.uint8)
    return carpet


def _spotted(rng: Generator, size: int) -> Array:
    """Knots in wood, crumbs, screw heads and polka dots."""
    image = cloth(rng, size, size, rng.choice(["wood", "felt"]))
    step = rng.uniform(12, 90)
    colour = any_colour(rng) if rng.random() < 0.5 else (rng.uniform(10, 60),) * 3
    grid = np.mgrid[0:size:step, 0:size:step].reshape(2, -1).T
    for spot in grid if rng.random() < 0.4 else rng.uniform(0, size, (rng.integers(1, 14), 2)):
        axes = (step * rng.uniform(0.08, 0.16, 2)).round().astype(int).tolist()
        cv2.ellipse(image, spot.astype(int).tolist(), axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
    return image


def _smooth(rng: Generator, size: int) -> Array:
    """Paper, laminate or plastic, often pale, with the rim of a plate or a tray."""
    pale = rng.uniform(150, 245) + rng.normal(0, 7, 3)
    image = art.blank(size, size, pale.tolist() if rng.random() < 0.6 else any_colour(rng))
    for _ in range(rng.choice([0, 0, 1, 3])):
        middle = rng.integers(-size, 2 * size, 2).tolist()
        radius = int(rng.uniform(0.3, 1.5) * size)
        cv2.circle(image, middle, radius, any_colour(rng), int(rng.uniform(2, size / 5)), cv2.LINE_AA)
    return image


def rug(rng: Generator, size: int, card_width: float) -> Array:
    """Rough bands or blocks of a few colours, about as wide as a card's parts."""
    y, x = (axis + noise(rng, size, size, 6, 6) * rng.uniform(0, 2) for axis in np.ogrid[:size, :size])
    bands, blocks = (np.cumsum(rng.uniform(0.08, wide, 200)) * card_width for wide in (rng.uniform(0.2, 1.5), 40))
    colours = np.array([any_colour(rng) for _ in range(3)]) * rng.uniform(0.2, 1, (3, 1))
    woven = colours[(np.searchsorted(bands, y) + np.searchsorted(blocks, x)) % rng.integers(2, 4)]
    rough: Array = woven * (1 + rng.uniform(0.03, 0.3) * noise(rng, size, size, 2, 3))[..., None]
    return cv2.convertScaleAbs(rough)


def any_surface(rng: Generator, size: int) -> Array:
    return (_carpet, _carpet, _spotted, _smooth, _smooth)[rng.integers(5)](rng, size)


def _slotted(rng: Generator, card_width: float) -> Array:
    """A sheet with places for cards printed on it. They lack a card's rounded corners, shadow and proportions."""
    u = rng.uniform
    width = round(card_width * u(0.8, 1.4))
    gap = round(card_width * u(0.12, 0.6)) + 1
    lengths = [round(width * rng.choice([u(1, 1.55), u(1, 1.55), u(2, 6)])) for _ in range(rng.integers(1, 3))]
    columns = int(rng.integers(3, 8))
    top = gap
    sheet = art.blank(columns * (width + gap) + gap, sum(lengths) + (len(lengths) + 1) * gap, _vivid(rng))
    colour = _vivid(rng)
    thickness = -1 if u() < 0.75 else int(rng.integers(1, 4))
    for length in lengths:
        for left in np.flatnonzero(rng.random(columns) < 0.85) * (width + gap) + gap:
            cv2.rectangle(sheet, (int(left), top, width, length), colour, thickness)
        top += length + gap
    margin = round(card_width * u(0.1, 0.4) * (u() < 0.6))
    return cv2.copyMakeBorder(sheet, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=(240,) * 3)


def _vivid(rng: Generator) -> art.Colour:
    blue, green, red = rng.uniform(20, 220, 3).tolist()
    return blue, green, red


def _tiled(rng: Generator, card_width: float) -> Array:
    """A mat whose quiet pattern repeats about as often as cards would."""
    side = round(card_width * rng.uniform(0.25, 0.9)) + 2
    ground = np.array(any_colour(rng)) * rng.uniform(0.3, 0.9)
    tile = art.blank(side, side, ground.tolist())
    ink = ground + rng.normal(0, 22) + rng.normal(0, 6, 3)
    cv2.line(tile, (0, 0), (side, side), ink.tolist(), int(rng.integers(1, 4)), cv2.LINE_AA)
    for _ in range(rng.integers(1, 4)):
        cv2.fillPoly(tile, [rng.integers(0, side, (3, 2))], ink.tolist(), cv2.LINE_AA)
    tile = np.hstack([tile, tile[:, ::-1]])
    return np.tile(np.vstack([tile, tile[::-1]]), (int(rng.integers(3, 7)), int(rng.integers(3, 7)), 1))


def lay_mat(rng: Generator, table: Array, card_width: float) -> None:
    width = min(card_width, 60)
    mat = (_slotted if rng.random() < 0.55 else _tiled)(rng, width)
    mat = np.dstack([mat, np.full(mat.shape[:2], 255, np.uint8)])
    x, y = rng.uniform(0.1, 0.9, 2) * len(table)
    degrees = rng.uniform(0, 360) if rng.random() < 0.5 else 90 * rng.integers(4) + rng.normal(0, 4)
    lay(table, mat, placing(centre_of(mat), (x, y), degrees, card_width / width))


def bold_cloth(rng: Generator, size: int, card_width: float, kind: str | None = None) -> Array:
    """Gingham, tartan or a print, in strong colours and with several repeats to a card."""
    kind = kind or rng.choice(["checks", "checks", "checks", "print", "stripes"])
    zoom = rng.uniform(1, 5) * 50 / card_width
    side = round(size * min(zoom, 4))
    pale = rng.uniform(140, 250) + rng.normal(0, 25, 3)
    dark = rng.uniform(0, 110, 3)
    blue, green, red = (pale if rng.random() < 0.6 else dark).clip(0, 255).tolist()
    return resized(cloth(rng, side, side, kind, (blue, green, red)), size, size)


def _emblem(rng: Generator) -> Array:
    if rng.random() < 0.5:
        return sheets.pip(rng.choice(sheets.TRAINED), rng.choice(list(SUITS)))
    return art.glyph(rng.choice(list(string.ascii_uppercase + "#&@$")), rng.choice(decks.fonts()))


def printed_felt(rng: Generator, size: int, card_width: float) -> Array:
    """A gaming cloth: words, arcs, and frames of a card's size, inside which the cloth shows."""
    u = rng.uniform
    blue, green, red = (np.array(_vivid(rng)) * u(0.15, 1)).tolist()
    image = cloth(rng, size, size, "felt", (blue, green, red))
    ink = (u(150, 250),) * 3 if u() < 0.7 else _vivid(rng)
    for _ in range(rng.integers(3)):
        word = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(1, 8)))
        height = card_width * u(0.25, 1.3)
        mask = art.glyph.__wrapped__(word, rng.choice(decks.fonts()), int(rng.integers(4)))
        art.stamp(image, mask, (u(0, size), u(0, size)), (height * u(0.6, 1) * len(word), height), ink)
    for _ in range(rng.integers(3)):
        cv2.circle(image, rng.integers(-size, 2 * size, 2).tolist(), int(size * u(0.2, 1.5)), ink, int(u(1, 5)))
    width = card_width * u(0.9, 1.3)
    top = u(0, size)
    line = max(1, round(card_width * u(0.015, 0.06)))
    for left in u(-width, size) + np.arange(rng.integers(5)) * width * u(1.1, 1.7):
        cv2.rectangle(image, (int(left), int(top), int(width), int(width * u(1.2, 1.5))), ink, line)
        if u() < 0.6:
            colour = art.RED, art.BLACK, ink
            middle = left + width / 2, top + width * 0.7
            art.stamp(image, _emblem(rng), middle, (width * u(0.3, 0.6),) * 2, colour[rng.integers(3)])
    return image
