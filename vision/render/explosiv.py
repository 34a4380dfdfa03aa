"""The project's own cards for Explosiv. A value card has the index of a four-colour deck, and so needs no teaching."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.render.pips import pip, star
from vision.scene import Array

LENGTH = 1.42  # like every measure here, in card widths
INKS = {"H": "#cf1f2e", "S": "#1b1720", "D": "#1450c8", "C": "#0f7a38"}
INK, PAPER, GOLD, FLAME, ROPE, LEATHER = "#1b1720", "#ffffff", "#ffc233", "#ff6a2b", "#9c7440", "#6b3d1c"
DETAIL = 600  # pixels across, which is 250 to the inch on paper


class _Card:
    def __init__(self) -> None:
        self.page = Image.new("RGB", (DETAIL, round(DETAIL * LENGTH)), PAPER)

    def box(self, at: complex, size: complex, fill: str | None, round_: float = 0, edge: str | None = None) -> None:
        low, high = (at - size / 2) * DETAIL, (at + size / 2) * DETAIL
        corners = low.real, low.imag, high.real, high.imag
        ImageDraw.Draw(self.page).rounded_rectangle(corners, round_ * DETAIL, fill, edge, DETAIL // 60)

    def text(self, at: complex, words: str, size: float, fill: str) -> None:
        font = ImageFont.load_default(size * DETAIL)
        place = (at.real * DETAIL, at.imag * DETAIL)
        ImageDraw.Draw(self.page).text(place, words, fill, font, "mm", stroke_width=round(size * DETAIL / 36))

    def stamp(self, at: complex, size: complex, mask: Array, fill: str) -> None:
        shape = Image.fromarray(mask).resize((round(size.real * DETAIL), round(size.imag * DETAIL)))
        corner = (at - size / 2) * DETAIL
        self.page.paste(fill, (round(corner.real), round(corner.imag)), shape)

    def turn(self) -> None:
        self.page = self.page.rotate(180)

    @property
    def image(self) -> Array:
        return np.ascontiguousarray(np.array(self.page)[..., ::-1])


MIDDLE = complex(1, LENGTH) / 2


def value_card(name: str) -> Array:
    """One stick of dynamite for each point."""
    card = _Card()
    rank = name[0].replace("A", "1")
    suit = name[-1]
    count = int(rank)
    rows = [count] if count < 5 else [(count + 1) // 2, count // 2]
    for row, sticks in enumerate(rows):
        for stick in range(sticks):
            at = MIDDLE + complex((stick - (sticks - 1) / 2) * 0.135, (row - (len(rows) - 1) / 2) * 0.45 + 0.04)
            card.box(at - 0.16j, 0.016 + 0.1j, ROPE)
            card.stamp(at - 0.21j, 0.07 + 0.07j, star(), FLAME)
            card.box(at, 0.095 + 0.28j, INKS[suit], 0.02)
            card.box(at, 0.095 + 0.04j, GOLD)
    for _ in range(2):
        card.text(0.115 + 0.135j, rank, 0.225, INKS[suit])
        card.stamp(0.115 + 0.315j, 0.125 + 0.135j, pip(suit), INKS[suit])
        card.box(0.59 + 0.12j, 0.66 + 0.1j, INKS[suit], 0.05)
        card.turn()
    return card.image


def colour_card(suit: str) -> Array:
    card = _Card()
    card.box(MIDDLE, 0.86 + 1.28j, None, 0.06, INKS[suit])
    card.stamp(MIDDLE, 0.55 + 0.6j, pip(suit), INKS[suit])
    return card.image


def plus_side(plus: int) -> Array:
    """A briefcase of money."""
    card = _Card()
    case = 0.5 + 0.98j
    card.box(MIDDLE, 0.88 + 1.3j, GOLD, 0.06)
    card.text(0.5 + 0.38j, f"+{plus}", 0.6, INK)
    card.box(case - 0.2j, 0.26 + 0.16j, None, 0.04, INK)
    card.box(case, 0.68 + 0.38j, LEATHER, 0.05, INK)
    for coin in range(plus):
        card.box(case + complex((coin % 4 - 1.5) * 0.145, (coin // 4 - 0.5) * 0.15), 0.11 + 0.11j, GOLD, 0.05)
    card.text(0.5 + 1.265j, f"-{9 - plus}", 0.13, INK)
    return card.image


def minus_side(plus: int) -> Array:
    card = _Card()
    bomb = 0.47 + 1.03j
    card.box(MIDDLE, 0.88 + 1.3j, INKS["H"], 0.06)
    card.text(0.5 + 0.36j, f"-{9 - plus}", 0.6, PAPER)
    card.box(bomb, 0.5 + 0.5j, INK, 0.24)
    card.box(bomb - 0.25j, 0.14 + 0.1j, INK, 0.02)
    card.box(bomb + 0.09 - 0.32j, 0.2 + 0.025j, ROPE)
    card.stamp(bomb + 0.24 - 0.32j, 0.2 + 0.2j, star(), GOLD)
    card.box(bomb - 0.1 - 0.1j, 0.08 + 0.08j, PAPER, 0.035)
    return card.image
