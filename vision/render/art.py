"""Prints playing cards. The default `Style` is the project's own deck; training varies it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.pixels import resized
from vision.render.pips import pip, star, trimmed
from vision.scene import Array

Colour = tuple[float, float, float]
WIDTH = 200
RED: Colour = (45, 30, 205)
BLACK: Colour = (30, 26, 24)

# Pip places as (across, down) in the card's inner field.
_SIDES = {rows: [(x, row / (rows - 1)) for x in (0, 1) for row in range(rows)] for rows in (2, 3, 4)}
_PLACES: dict[str, Sequence[tuple[float, float]]] = {
    "2": [(0.5, 0), (0.5, 1)],
    "3": [(0.5, 0), (0.5, 0.5), (0.5, 1)],
    "4": _SIDES[2],
    "5": [*_SIDES[2], (0.5, 0.5)],
    "6": _SIDES[3],
    "7": [*_SIDES[3], (0.5, 0.25)],
    "8": [*_SIDES[3], (0.5, 0.25), (0.5, 0.75)],
    "9": [*_SIDES[4], (0.5, 0.5)],
    "10": [*_SIDES[4], (0.5, 1 / 6), (0.5, 5 / 6)],
}


@dataclass(frozen=True)
class Print:
    """One side of a card. `indices[i]` holds the centres of a corner's rank and suit."""

    image: Array
    indices: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))


@cache
def glyph(text: str, font: str | None = None, weight: int = 2) -> Array:
    typeface = ImageFont.truetype(font, 72) if font else ImageFont.load_default(72)
    page = Image.new("L", (90 * len(text) + 40, 150))
    ImageDraw.Draw(page).text((20, 20), text, fill=255, font=typeface, stroke_width=weight)
    return trimmed(np.array(page))


@dataclass(frozen=True)
class Style:
    """Lengths are in card widths."""

    length: float = 1.42
    paper: Colour = (244, 248, 250)
    inks: Mapping[str, Colour] = field(default_factory=lambda: {"S": BLACK, "C": BLACK, "H": RED, "D": RED})
    glyph: Callable[[str], Array] = glyph
    pip: Callable[[str], Array] = pip
    letters: Mapping[str, str] = field(default_factory=dict)  # what is printed for A, J, Q and K
    rank_size: tuple[float, float] = (0.125, 0.17)
    ten_width: float = 1.3
    suit_size: tuple[float, float] = (0.115, 0.13)
    margin: tuple[float, float] = (0.045, 0.06)
    gap: float = 0.025
    four_corners: bool = False
    pip_size: float = 0.19
    ace_size: float = 0.4
    clearance: float = 0.02  # between the indices and the inner field
    framed: bool = False
    picture: Array | None = None  # for a court card or joker
    joker_mark: str = "JOKER"


def stamp(image: Array, mask: Array, centre: tuple[float, float], size: tuple[float, float], ink: Colour) -> None:
    shape = resized(mask, *size)
    x, y = (max(0, round(c - s / 2)) for c, s in zip(centre, shape.shape[::-1], strict=True))
    patch = image[y : y + shape.shape[0], x : x + shape.shape[1], :3]
    cover = shape[: patch.shape[0], : patch.shape[1], None] / np.float32(255)
    patch[:] = patch * (1 - cover) + np.array(ink, np.float32) * cover


@cache
def _card_shape(width: int, height: int) -> Array:
    mask = Image.new("L", (2 * width, 2 * height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, 2 * width - 1, 2 * height - 1), width * 0.12, 255)
    return resized(np.array(mask), width, height)


def cut_out(image: Array) -> Array:
    """Rounds the corners of a BGR picture."""
    return np.dstack([image, _card_shape(image.shape[1], image.shape[0])])


def blank(width: int, height: int, colour: Colour) -> Array:
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), colour, -1)
    return image


def _figure(rank: str, ink: Colour, paper: Colour) -> Array:
    """The project's own court figure: a robe, a head and a hat, mirrored at the waist."""
    half = blank(120, 110, paper)
    gold = (60, 190, 240)
    blue = (150, 90, 40)
    hat = {"K": [36, 36, 32, 6, 47, 22, 60, 2, 73, 22, 88, 6, 84, 36], "Q": [38, 36, 44, 16, 60, 26, 76, 16, 82, 36]}
    for points, colour in (
        ([4, 110, 18, 72, 60, 58, 102, 72, 116, 110], ink),
        ([40, 110, 34, 68, 60, 84, 86, 68, 80, 110], blue),
        ([54, 110, 54, 82, 66, 82, 66, 110], gold),
    ):
        cv2.fillPoly(half, [np.array(points).reshape(-1, 2)], colour, cv2.LINE_AA)
    cv2.circle(half, (60, 48), 20, (170, 205, 245), -1, cv2.LINE_AA)
    for x in 52, 68:
        cv2.circle(half, (x, 48), 2, BLACK, -1, cv2.LINE_AA)
    points = hat.get(rank, [34, 38, 44, 18, 96, 14, 84, 38])
    cv2.fillPoly(half, [np.array(points).reshape(-1, 2)], gold if rank in hat else blue, cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])


def _inner_field(image: Array, rank: str, suit: str, style: Style) -> None:
    height = image.shape[0]
    ink = style.inks[suit]
    left = min(WIDTH * 0.32, WIDTH * (style.margin[0] + style.rank_size[0] + style.clearance))
    top = WIDTH * (style.margin[1] + 0.07)
    size = min(WIDTH * style.pip_size, (WIDTH - 2 * left) / 2.7)
    x, y = round(left), round(top)
    if rank == "A":
        ace = WIDTH * style.ace_size
        stamp(image, style.pip(suit), (WIDTH / 2, height / 2), (ace, ace * 1.15), ink)
    elif rank in _PLACES:
        for across, down in _PLACES[rank]:
            centre = (
                left + size / 2 + across * (WIDTH - 2 * left - size),
                top + size * 0.6 + down * (height - 2 * top - size * 1.2),
            )
            stamp(image, style.pip(suit)[:: -1 if down > 0.55 else 1], centre, (size, size * 1.17), ink)
    else:
        picture = _figure(rank, ink, style.paper) if style.picture is None else style.picture
        field_ = image[y:-y, x:-x]
        np.minimum(field_, resized(picture, field_.shape[1], field_.shape[0]), out=field_)
    if style.framed or (rank in "JQK" and style.picture is None):
        cv2.rectangle(image, (x, y), (WIDTH - x, height - y), (120, 70, 40), 1)


def _index(image: Array, x: float, rank: str, suit: str, style: Style) -> Array:
    width, height = (WIDTH * s for s in style.rank_size)
    suit_size = WIDTH * style.suit_size[0], WIDTH * style.suit_size[1]
    top = WIDTH * style.margin[1]
    ink = style.inks[suit]
    centres = (x, top + height / 2), (x, top + height + WIDTH * style.gap + suit_size[1] / 2)
    if rank == "JOKER":
        for row, letter in enumerate(style.joker_mark):
            mask = star() if letter == "*" else style.glyph(letter)
            stamp(image, mask, (x, top + height * (0.35 + 0.72 * row)), (width * 0.8, height * 0.6), ink)
    else:
        text = style.letters.get(rank, rank)
        width *= {"10": style.ten_width, "J": 0.8, "1": 0.65}.get(text, 1)
        stamp(image, style.glyph(text), centres[0], (width, height), ink)
        stamp(image, style.pip(suit), centres[1], suit_size, ink)
    return np.array(centres)


def face(card: str, style: Style | None = None) -> Print:
    style = style or Style()
    rank, suit = ("JOKER", "H") if card == "JOKER" else (card[:-1], card[-1])
    image = blank(WIDTH, round(WIDTH * style.length), style.paper)
    _inner_field(image, rank, suit, style)
    x = WIDTH * (style.margin[0] + style.rank_size[0] / 2)
    indices = []
    for column in (x, WIDTH - x) if style.four_corners else (x,):
        for _ in range(2):
            centres = _index(image, column, rank, suit, style)
            image = cv2.rotate(image, cv2.ROTATE_180)
        indices += [centres, image.shape[1::-1] - centres]
    return Print(cut_out(image), np.array(indices))


def split_face(card: str, style: Style | None = None, size: float = 0.3) -> Array:
    """As casinos print them: a large rank in one corner and the suit in the next, with no index."""
    style = style or Style()
    rank, suit = ("*", "H") if card == "JOKER" else (card[:-1], card[-1])
    image = blank(WIDTH, round(WIDTH * style.length), style.paper)
    side = size * WIDTH
    inset = WIDTH * style.margin[0] + side / 2
    for _ in range(2):
        stamp(image, style.glyph(rank), (inset, inset + side / 6), (side, 1.3 * side), style.inks[suit])
        stamp(image, style.pip(suit), (WIDTH - inset, inset + side / 6), (side, 1.25 * side), style.inks[suit])
        image = cv2.rotate(image, cv2.ROTATE_180)
    return cut_out(image)


def back(colour: Colour = (50, 40, 165)) -> Print:
    style = Style()
    height = round(WIDTH * style.length)
    pattern = blank(WIDTH - 24, height - 24, colour)
    for x in range(-height, WIDTH + height, 18):
        for lean in -height, height:
            cv2.line(pattern, (x, 0), (x + lean, height), (205, 210, 235), 1, cv2.LINE_AA)
    cv2.rectangle(pattern, (0, 0), (WIDTH - 25, height - 25), colour, 8)
    return Print(cut_out(cv2.copyMakeBorder(pattern, 12, 12, 12, 12, cv2.BORDER_CONSTANT, value=style.paper)))
