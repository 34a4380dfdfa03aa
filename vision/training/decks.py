"""Invents cards: any font, pips, proportions, language and back."""

from functools import cache, partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.pixels import resized
from vision.render import art, pips
from vision.render.art import Colour, Print, Style
from vision.render.cloth import any_colour, cloth, noise
from vision.scene import RANKS, SUITS, Array
from vision.training import sheets

FONT_FOLDERS = (
    "cabin league-spartan linux-libertine play roboto/slab urw-base35 charis crosextra dejavu fonts- "
    "oldstandard freefont karla lato liberation open-sans paratype quicksand vollkorn"
).split()
NOT_FOR_INDICES = "italic", "oblique", "symbol", "d050", "z003", "math", "hairline", "thin", "_k.", "_i.", "i.otf"
LETTERS: list[dict[str, str]] = [{}, {}, {}, {"A": "1", "J": "V", "Q": "D", "K": "R"}, {"J": "B", "Q": "D"}]


@cache
def fonts() -> list[str]:
    files = (file for name in FONT_FOLDERS for file in Path("/usr/share/fonts").glob(f"*/{name}/*.[ot]tf"))
    return sorted(str(file) for file in files if not any(word in file.name.lower() for word in NOT_FOR_INDICES))


def _lettering(text: str, font: str, weight: int, bare_one: bool) -> Array:
    """Card makers often print the 1 of a 10 as a plain bar."""
    if text == "10" and bare_one:
        zero = art.glyph("0", font, weight)
        bar = np.zeros((len(zero), zero.shape[1] // 2), np.uint8)
        bar[:, : zero.shape[1] // 4] = 255
        return np.hstack([bar, zero])
    return art.glyph(text, font, weight)


def _picture(rng: Generator, card: str) -> Array:
    """The middle of some deck's court card, clear of its own indices."""
    court = card if card == "JOKER" or card[0] in "JQK" else f"K{card[-1]}"
    image = sheets.cell(
        rng.choice([deck for deck in sheets.TRAINED if deck not in ("simplistic", "ornamental")]), court
    )
    return image[16:-16, 36:-36][:, :: rng.choice([1, -1])]


def _style(rng: Generator, card: str) -> Style:
    u = rng.uniform
    red: Colour = u(10, 80), u(10, 70), u(160, 245)
    black: Colour = (u(5, 55),) * 3
    inks = {"S": black, "C": black, "H": red, "D": red}
    if rng.random() < 0.06:
        inks |= {"C": (u(20, 80), u(110, 160), u(0, 50)), "D": (200, 90, 20) if u() < 0.6 else (20, 150, 235)}
    height = u(0.24, 0.36) if rng.random() < 0.13 else u(0.115, 0.22)
    suit = height * u(0.55, 1.0)
    return Style(
        length=u(1.36, 1.6),
        paper=(u(222, 252), u(240, 252), u(242, 254)),
        inks=inks,
        glyph=partial(
            _lettering, font=rng.choice(fonts()), weight=int(rng.choice([0, 0, 1, 2, 3])), bare_one=u() < 0.5
        ),
        pip=partial(pips.pip, fullness=round(u(), 1)) if u() < 0.3 else partial(sheets.pip, rng.choice(sheets.TRAINED)),
        letters=LETTERS[rng.integers(len(LETTERS))],
        rank_size=(min(0.22, height * u(0.48, 0.95)), height),
        ten_width=u(1.05, 1.5),
        suit_size=(min(0.2, suit * u(0.7, 1.0)), suit),
        margin=(u(0.025, 0.075), u(0.035, 0.1)),
        gap=u(0.008, 0.05),
        four_corners=u() < 0.3,
        pip_size=u(0.16, 0.26),
        ace_size=u(0.18, 0.55),
        clearance=u(0.0, 0.06),
        framed=u() < (0.6 if card[0] in "JQK" else 0.08),
        picture=_picture(rng, card) if u() < 0.95 else None,
        joker_mark=rng.choice(["JOKER", "JOKER", "*JOKER", "*"]),
    )


def any_face(rng: Generator) -> tuple[str, Print]:
    card = "JOKER" if rng.random() < 0.04 else f"{rng.choice(RANKS)}{rng.choice(SUITS)}"
    if rng.random() < 0.35:
        return card, sheets.side(rng.choice(sheets.MARKED_JOKERS if card == "JOKER" else sheets.TRAINED), card)
    printed = art.face(card, _style(rng, card))
    if card == "JOKER" and rng.random() < 0.5:
        printed.image[..., :3] = printed.image[..., 1:2]
    return card, printed


def any_back(rng: Generator) -> Print:
    width, height = art.WIDTH, round(art.WIDTH * rng.uniform(1.36, 1.58))
    kind = rng.random()
    if kind < 0.45:
        pattern = resized(sheets.cell(rng.choice(sheets.TRAINED), "BACK")[10:-10, 10:-10], width, height)
        pattern = np.ascontiguousarray(pattern[..., rng.permutation(3)])
    else:
        ink = np.array([(40, 30, 180), (150, 60, 25), any_colour(rng)][rng.integers(3)]) * rng.uniform(0.6, 1.2)
        grey = cloth(rng, 2 * width, 2 * height, rng.choice(["checks", "print", "print", "stone"]))[::2, ::2, 0]
        grey = cv2.normalize(grey, grey.copy(), 0, rng.uniform(60, 255), cv2.NORM_MINMAX)
        pattern = cv2.applyColorMap(grey, np.linspace(ink.clip(0, 255), (245,) * 3, 256).astype(np.uint8)[:, None])
        for y in ([], [0.5], [0.3, 0.7])[rng.integers(3)]:
            colour = ink.tolist() if rng.random() < 0.6 else any_colour(rng)
            cv2.circle(pattern, (width // 2, int(height * y)), int(rng.uniform(18, 50)), colour, -1)
            cv2.circle(pattern, (width // 2, int(height * y)), int(rng.uniform(8, 40)), (240,) * 3, 4)
    edge = int(rng.choice([0, 1, 1, 1, 1]) * rng.uniform(7, 18))
    paper = (rng.uniform(225, 252), 248, 250)
    bordered = cv2.copyMakeBorder(pattern, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=paper)
    return Print(art.cut_out(resized(bordered, width, height)))


def unusual_back(rng: Generator) -> Print:
    """One colour, a bold pattern or a picture, often printed right to the edge."""
    edge = int(rng.choice([0, rng.uniform(5, 16)], p=[0.6, 0.4]))
    width, height = art.WIDTH - 2 * edge, round(art.WIDTH * rng.uniform(1.36, 1.58)) - 2 * edge
    ground = rng.uniform(15, 170, 3)
    ink = rng.uniform(40, 255, 3)
    kind = rng.random()
    if kind < 0.25:
        pattern = art.blank(width, height, ground.tolist())
    elif kind < 0.5:
        pattern = resized(sheets.cell(rng.choice(sheets.BACKS_ONLY), "BACK")[8:-8, 8:-8], width, height)
        pattern = np.ascontiguousarray(pattern[..., rng.permutation(3)])
    else:
        y, x = np.ogrid[-height // 2 : height // 2, -width // 2 : width // 2]
        size = rng.uniform(25, 120)
        lean = rng.choice([0, rng.uniform(0.5, 1)])
        waves = (
            np.cos((x + lean * y) / size * 2 * np.pi),
            np.cos((y - x / lean if lean else y) * (lean or 1) / size * 2 * np.pi),
        )
        shape = (np.maximum(*waves), waves[0] * waves[1], waves[0] + waves[1], waves[0] + 0 * y)[rng.integers(4)]
        marks = shape > np.quantile(shape, rng.uniform(0.3, 0.85))
        marks ^= abs(x) + abs(y) * rng.uniform(0.5, 1) < rng.choice([0, rng.uniform(25, 70)])
        pattern = np.where(marks[..., None], ink, ground).astype(np.uint8)
    return Print(
        art.cut_out(cv2.copyMakeBorder(pattern, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=(245,) * 3))
    )


def plain_back(rng: Generator) -> Print:
    """A bright colour from edge to edge, or a pattern too fine to see, as on plastic cards and sleeves."""
    hsv = np.array([[(rng.uniform(0, 180), rng.uniform(70, 230), rng.uniform(110, 255))]], np.uint8)
    colour = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()
    return Print(art.cut_out(cloth(rng, art.WIDTH, round(art.WIDTH * rng.uniform(1.36, 1.58)), "felt", colour)))


def framed_back(rng: Generator) -> Print:
    """A white border round a pattern too fine to see. Only its colour tells it from a frame printed on a mat."""
    u = rng.uniform
    edge = int(rng.uniform(6, 18))
    hsv = np.array([[(u(0, 180), u(70, 240), u(60, 210))]], np.uint8)
    colour = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()
    width, height = art.WIDTH - 2 * edge, round(art.WIDTH * u(1.36, 1.58)) - 2 * edge
    pattern = art.blank(width, height, colour)
    step = int(u(8, 30))
    for x, lean in product(range(-height, width + height, step), (-height, height)) if u() < 0.75 else ():
        cv2.line(pattern, (x, 0), (x + lean, height), (230,) * 3, 1 + step // 24, cv2.LINE_AA)
    cv2.rectangle(pattern, (0, 0), (width - 1, height - 1), colour, int(u(1, 12)))
    return Print(art.cut_out(cv2.copyMakeBorder(pattern, *(edge,) * 4, cv2.BORDER_CONSTANT, value=(u(225, 250),) * 3)))


def pale_back(rng: Generator) -> Print:
    """Small suits, letters or a firm's mark on white, which a face also has."""
    u = rng.uniform
    height = round(art.WIDTH * rng.uniform(1.36, 1.58))
    image = art.blank(art.WIDTH, height, (u(200, 250), u(235, 250), u(235, 250)))
    inks = [art.RED, art.BLACK] if u() < 0.5 else [any_colour(rng), any_colour(rng)]
    letters = [art.glyph(letter, rng.choice(fonts())) for letter in rng.choice(list("ABCEGMORSX*+"), 4)]
    marks = [sheets.pip("anglo", suit) for suit in SUITS] if u() < 0.6 else letters
    edge = int(u(12, 28))
    columns = int(rng.integers(4, 10))
    step = (art.WIDTH - 2 * edge) / columns
    size = step * u(0.55, 0.95)
    rows = int((height - 2 * edge) / step)
    for row, column in np.ndindex(rows, columns):
        at = edge + (column + 0.5) * step, height / 2 + (row + 0.5 - rows / 2) * step
        art.stamp(image, marks[(row + column) % 4], at, (size, size), inks[(row + column) % 2])
    if u() < 0.7:
        cv2.rectangle(image, (edge - 4, edge - 4), (art.WIDTH - edge + 4, height - edge + 4), any_colour(rng), 3)
    if u() < 0.5:
        cv2.ellipse(image, (art.WIDTH // 2, height // 2), (int(u(30, 80)), int(u(15, 50))), 0, 0, 360, inks[0], -1)
    return Print(art.cut_out(image))


def ornate_back(rng: Generator) -> Print:
    """Lattices and emblems in several colours, the same from either end, mostly without a border."""
    u = rng.uniform
    edge = int(rng.choice([0, rng.uniform(5, 16)], p=[0.8, 0.2]))
    width, height = art.WIDTH // 2 - edge, round(art.WIDTH * u(0.68, 0.79)) - edge
    inks = [tuple((u(0, 255, 3) * light).tolist()) for light in (u(0.2, 0.8), 1, 1, u(0.2, 1))]
    quarter = art.blank(width, height, inks[0] if u() < 0.8 else inks[1])
    for _ in range(rng.integers(3)):
        step = u(15, 60)
        slope = rng.choice([0, u(0.6, 1.8)])
        ink = inks[rng.integers(1, 4)]
        weight = u(1, 6)
        for start, way in product(np.arange(-200, 350, step), (1, -1)):
            cv2.line(quarter, (0, int(start)), (width, int(start + way * slope * width)), ink, int(weight), cv2.LINE_AA)
    for place in (*u(0, 1, (rng.integers(7), 2)), (1, 1)):
        sides = int(rng.choice([4, 4, 6, 20]))
        radius = u(8, 45)
        angles = np.arange(sides) * 2 * np.pi / sides
        shape = np.column_stack([np.cos(angles) * u(0.5, 1), np.sin(angles)]) * radius
        for ring in (1, u(0.3, 0.8))[: rng.integers(1, 3)]:
            corners = (np.multiply(place, (width, height)) + shape * ring).astype(np.int32)
            cv2.fillPoly(quarter, [corners], inks[rng.integers(4)], cv2.LINE_AA)
    half = np.hstack([quarter, quarter[:, ::-1]])
    whole = np.vstack([half, half[::-1]])
    return Print(art.cut_out(cv2.copyMakeBorder(whole, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=(245,) * 3)))


def _motif(rng: Generator, width: int, height: int) -> Array:
    """A tile, mirrored and repeated, from 0 to 1."""
    across, down = (rng.uniform(6, 70) * np.array([1, rng.uniform(0.7, 1.7)])).astype(int).tolist()
    if rng.random() < 0.3:
        tile = (noise(rng, across, down, across / 3, down / 3) > rng.uniform(0, 0.7)) * np.uint8(255)
    else:
        tile = np.zeros((down, across), np.uint8)
        for shift in np.arange(rng.integers(3)) * int(rng.uniform(5, 16)):
            cv2.line(tile, (int(shift), 0), (across + int(shift), down), 255, int(rng.integers(1, 6)), cv2.LINE_AA)
        for _ in range(rng.integers(1, 3)):
            corner = np.array([(0, 0), (1, 0), (0, 1)]) * (across, down) * rng.uniform(0.2, 0.7)
            cv2.fillPoly(tile, [abs(rng.integers(2, size=2) * (across, down) - corner).astype(np.int32)], 255)
    motif: Array = np.pad(tile, ((0, height), (0, width)), "symmetric")[:height, :width] / 255
    return motif


def patterned_back(rng: Generator) -> Print:
    """Bold repeats from edge to edge, as a tablecloth has too. Only its shape and size make it a card."""
    width, height = art.WIDTH // 2, round(art.WIDTH * rng.uniform(0.68, 0.84))
    dark = rng.uniform(0, 130, 3)
    bright = rng.uniform(50, 255, 3)
    ground, ink = (dark, bright) if rng.random() < 0.7 else (bright, dark)
    quarter = ground + _motif(rng, width, height)[..., None] * (ink - ground)
    if rng.random() < 0.3:
        quarter += _motif(rng, width, height)[..., None] * (rng.uniform(0, 255, 3) - quarter)
    whole = np.pad(quarter, ((height, 0), (width, 0), (0, 0)), "symmetric")
    return Print(art.cut_out(whole.astype(np.uint8)))
