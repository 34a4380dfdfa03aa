"""The project's own cards for FUSE. All measures are in millimetres.

The camera names a card by the codes in two of its corners, of which a leaning stack can hide only one. It knows that no
hand covers a card by the maze in its background.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from vision.scene import Array

SIZE = 96 + 63j
SPACE = 18  # for a die of 16
CODES = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)  # card n has codes 2n and 2n + 1
CODE = 12
CODE_PLACES = 9.5 + 9.5j, SIZE - 9.5 - 9.5j
TILE = 4.5
INK, PAPER, MAZE, EMBER = "#1b1720", "#ffffff", "#b3bdd1", "#f0b48c"
INKS = {"red": "#cf1f2e", "blue": "#1a5ac8", "green": "#147a3c", "yellow": "#e8b000", "black": INK}


def _regular(corners: int, inner: float = 1) -> list[complex]:
    return [-1j * cmath.rect(inner if n % 2 else 1, 2 * math.pi * n / corners) for n in range(corners)]


# Each colour has a symbol too.
SYMBOLS = {
    "red": [corner + 0.2j for corner in _regular(3)],
    "blue": [complex(corner.real * 0.75, corner.imag) for corner in _regular(4)],
    "green": [corner * 1j**quarter for quarter in range(4) for corner in (0.3 - 0.9j, 0.3 - 0.3j, 0.9 - 0.3j)],
    "yellow": _regular(10, 0.45),
    "black": [-0.75 - 0.85j, 0.75 - 0.85j, 0.12, 0.75 + 0.85j, -0.75 + 0.85j, -0.12],
}
STROKES: dict[str, list[tuple[complex, complex]]] = {
    "=": [(-1 - 0.45j, 1 - 0.45j), (-1 + 0.45j, 1 + 0.45j)],
    "≠": [(-1 - 0.45j, 1 - 0.45j), (-1 + 0.45j, 1 + 0.45j), (0.55 - 1.2j, -0.55 + 1.2j)],
    "<": [(0.8 - 1j, -0.8), (-0.8, 0.8 + 1j)],
    ">": [(-0.8 - 1j, 0.8), (0.8, -0.8 + 1j)],
    "+": [(-1, 1), (-1j, 1j)],
    "-": [(-1, 1)],
}


@dataclass(frozen=True)
class Icon:
    signs: tuple[str, ...]  # colours, numbers, # or C
    either: bool


Line = tuple[Icon | str, ...]  # with links, commas and a total between the icons
Row = tuple[Line, complex, float]  # a line, its middle, and its icons' size


class _Card:
    def __init__(self, code: int, detail: float, maze: str) -> None:
        self._detail = detail
        self._page = Image.new("RGB", (round(SIZE.real * detail), round(SIZE.imag * detail)), PAPER)
        self._pen = ImageDraw.Draw(self._page)
        rng = Random(code)
        for column, row in product(range(21), range(14)):
            middle = SIZE / 2 + complex(column - 10, row - 6.5) * TILE
            reach = TILE / 2 * rng.choice((1 + 1j, 1 - 1j))
            self.stroke(middle - reach, middle + reach, 1.3, maze)
        for corner, at in enumerate(CODE_PLACES):
            self.plate(at, (CODE + 5) * (1 + 1j))
            cells = Image.fromarray(CODES.generateImageMarker(2 * code + corner, 6))
            left, top = self._xy(at - CODE / 2 * (1 + 1j))
            self._page.paste(cells.resize((round(CODE * detail),) * 2, Image.Resampling.NEAREST), (left, top))

    def _xy(self, at: complex) -> tuple[int, int]:
        return round(at.real * self._detail), round(at.imag * self._detail)

    def shape(self, at: complex, corners: Sequence[complex], size: float, fill: str | None, edge: float = 0) -> None:
        points = [self._xy(at + corner * size) for corner in corners]
        self._pen.polygon(points, fill)
        if edge:
            self._pen.line([*points, *points[:2]], INK, max(1, round(edge * self._detail)), "curve")

    def plate(self, at: complex, size: complex) -> None:
        self._pen.rounded_rectangle((self._xy(at - size / 2), self._xy(at + size / 2)), 1.5 * self._detail, PAPER)

    def stroke(self, start: complex, end: complex, width: float, ink: str = INK) -> None:
        self._pen.line((self._xy(start), self._xy(end)), ink, max(1, round(width * self._detail)))

    def text(self, at: complex, words: str, size: float, ink: str = INK) -> None:
        font = ImageFont.load_default(size * self._detail)
        weight = round(size * self._detail / 40)
        self._pen.text(self._xy(at), words, ink, font, "mm", stroke_width=weight)

    def sign(self, at: complex, sign: str, size: float) -> None:
        if sign in SYMBOLS:
            self.shape(at, SYMBOLS[sign], size / 2, INKS[sign], size / 30)
        elif sign == "C":
            rim = _regular(10)
            for n, ink in enumerate(INKS.values()):
                self.shape(at, [0, *(rim[(2 * n + step) % 10] for step in range(3))], size / 2, ink)
        elif sign in STROKES:
            for start, end in STROKES[sign]:
                self.stroke(at + start * size / 2, at + end * size / 2, size / 4.5)
        else:
            self.text(at, sign, size * 1.15)

    def icon(self, at: complex, icon: Icon, size: float) -> None:
        """Its corners are cut and its colours pale, so that it looks like no die."""
        cut = (0.7 - 1j, 1 - 0.7j, 1 + 0.7j, 0.7 + 1j, -0.7 + 1j, -1 + 0.7j, -1 - 0.7j, -0.7 - 1j)
        pales = [_pale(INKS[sign]) if sign in INKS else PAPER for sign in icon.signs] or [PAPER]
        self.shape(at, cut, size / 2, pales[0])
        if icon.either:
            self.shape(at, (0.85 - 0.85j, *cut[1:5], -0.85 + 0.85j), size / 2, pales[1])
            self.stroke(at + size * (0.425 - 0.425j), at - size * (0.425 - 0.425j), size / 36)
        self.shape(at, cut, size / 2, None, size / 30)
        step = size * (0.2 + 0.2j if icon.either else 0.22)
        for sign, side in zip(icon.signs, (0,) if len(icon.signs) == 1 else (-1, 1), strict=False):
            self.sign(at + side * step, sign, size * (0.41 if side else 0.66))

    def row(self, line: Line, middle: complex, size: float) -> list[complex]:
        """Returns where its icons lie."""
        gap = size * 0.28 if any(part in STROKES for part in line) or size == SPACE else size * 0.08
        widths = [size if isinstance(part, Icon) else size * 0.7 if part.isdecimal() else gap for part in line]
        self.plate(middle, complex(sum(widths) + 1.5, size + 1.5))
        places = [middle + sum(widths[:n]) + (width - sum(widths)) / 2 for n, width in enumerate(widths)]
        for part, at in zip(line, places, strict=True):
            if isinstance(part, Icon):
                self.icon(at, part, size)
            elif part != ",":
                self.sign(at, part, size * 0.55 if part.isdecimal() else gap * 0.72)
        return [at for part, at in zip(line, places, strict=True) if isinstance(part, Icon)]

    def arrow(self, start: complex, end: complex) -> None:
        self.stroke(start, end - 2, 0.8)
        self.shape(end, (0, -3 - 1.5j, -3 + 1.5j), 1, INK)

    def footing(self, at: complex, size: float) -> None:
        """Where dice are stacked. The cross tells the camera that nothing stands there."""
        self.icon(at, Icon((), False), size)
        for reach in 1 + 1j, 1 - 1j:
            self.stroke(at - reach * 4.5, at + reach * 4.5, 1.5, MAZE)

    @property
    def image(self) -> Array:
        return np.ascontiguousarray(np.array(self._page)[..., ::-1])


def _pale(ink: str) -> str:
    return "#" + "".join(f"{round(255 - (255 - level) * 0.3):02x}" for level in ImageColor.getrgb(ink))


def _count(line: Line) -> int:
    return sum(isinstance(part, Icon) for part in line)


def bomb_card(
    number: int, points: int, shape: str, lines: Sequence[Line], detail: float
) -> tuple[Array, list[complex]]:
    """The picture, at `detail` pixels to the millimetre, and the places where dice touch the card."""
    card = _Card(number, detail, MAZE)
    card.shape(26 + 9.5j, [corner * 1j for corner in _regular(6)], 6, INK)
    card.text(26 + 9.5j, str(points), 8, PAPER)
    card.plate(41.5 + 8j, 14 + 6j)
    card.text(41.5 + 8j, f"No. {number}", 3.8)
    if shape == "row":
        feet = card.row(lines[0], SIZE / 2, SPACE)
        for at, icon in zip(feet, (part for part in lines[0] if isinstance(part, Icon)), strict=True):
            if not icon.signs:
                card.footing(at, SPACE)
        return card.image, feet
    if shape == "pyramid":
        feet = [12.5 + 17.5 * place + 45j for place in range(len(lines))]
        for storey, line in enumerate(lines):
            card.row(line, complex(74, 31.5 - 11.3 * storey), 10)
    else:
        feet = [15 + 33j] if len(lines) == 1 else [26 + 47j, 66 + 47j]
        for line, foot in zip(lines, feet, strict=True):
            middle, room = (60 + 30j, 64) if len(lines) == 1 else (foot.real * 1.15 - 4.9 + 25j, 43)
            size = min(14, room / (1.28 * _count(line) - 0.28))
            card.row(line, middle, size)
            below = middle + 1j * (size / 2 + 2.2)
            card.arrow(below - room * 0.35, below + room * 0.35)
    for at in feet:
        card.footing(at, SPACE - 0.5 * (shape == "pyramid"))
    return card.image, feet


def fuse_card(code: int, sign: str, detail: float) -> Array:
    card = _Card(code, detail, EMBER)
    card.shape(SIZE / 2, _regular(24, 0.72), 28, "#ff6a2b", 0.5)
    card.shape(SIZE / 2, _regular(48), 17, _pale(INKS[sign]) if sign in INKS else PAPER, 0.5)
    card.sign(SIZE / 2, sign, 25)
    return card.image


def back(detail: float) -> Array:
    page = Image.new("RGB", (round(SIZE.real * detail), round(SIZE.imag * detail)), INK)
    margin = 4 * detail
    frame = margin, margin, page.width - margin, page.height - margin
    ImageDraw.Draw(page).rounded_rectangle(frame, margin, outline=EMBER, width=round(detail))
    return np.ascontiguousarray(np.array(page)[..., ::-1])
