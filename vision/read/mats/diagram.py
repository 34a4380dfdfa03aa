"""Reads the picture of a bomb card: how its chips are arranged, and what each chip and each gap may show."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.read import nets
from vision.read.mats.chips import Chip, find_chips
from vision.read.mats.glyphs import Costs, glyph_costs, sought_costs
from vision.read.mats.icons import BLANK, beyond, icon_costs
from vision.scene import Array

LINKS, NO_LINK = "=≠<>+-", ","
POINTS = "12346"
CORNER = 0.8, 0.27  # of the width and height: the points stand right of and above this
NARROW, POOR = 5, 9  # costs: of a lead, and of a match
Line = list[Costs]


@dataclass(frozen=True)
class Diagram:
    shape: str  # row, stack or pyramid
    lines: list[Line]  # each stack or storey: its chips, and a link between each two. A total may follow
    feet: list[complex]  # where dice touch the card, in pixels
    points: Costs


def best(costs: Costs) -> str:
    return min(costs, key=costs.__getitem__)


def _without_a_blob(chips: list[Chip]) -> list[Chip]:
    """A bold digit or sign may blur to a square, which is far smaller than any chip."""
    smallest, *others = sorted(chips, key=lambda chip: chip.size)
    return others if others[1:] and smallest.size < 0.6 * others[0].size else chips


def _levelled(picture: Array, chips: list[Chip]) -> Array:
    """With black at 0, and white at 1 whatever the lamp's colour."""
    pixels = picture[8:-8, 8:-8].reshape(-1, 3).astype(np.float32)
    palest = pixels.min(1)
    white = np.median(pixels[palest >= np.percentile(palest, 99.3)], 0)
    # Thin white lines blur to grey, and may be all the white that there is.
    faces = [nets.cut(picture, chip.at, chip.size / 16, (16, 16)) for chip in chips]
    white *= max(1, np.percentile(np.max(faces, 3), 90) / white.max())
    black = np.percentile(palest, 1)
    levelled: Array = (picture - black) / (white - black + 1)
    return levelled.astype(np.float32)


def _rows(chips: list[Chip]) -> list[list[Chip]]:
    """From the top, and each from the left."""
    rows: list[list[Chip]] = []
    for chip in sorted(chips, key=lambda chip: chip.at.imag):
        if not rows or not _are_level(rows[-1][-1], chip):
            rows.append([])
        rows[-1].append(chip)
    return [sorted(row, key=lambda chip: chip.at.real) for row in rows]


def _are_level(one: Chip, other: Chip) -> bool:
    return abs(one.at.imag - other.at.imag) < 0.22 * (one.size + other.size)


def _whiteness(card: Array, left: float, right: float, y: float, height: float) -> Array:
    """Of that part, above its ground."""
    part = nets.cut(card, complex((left + right + 1) / 2, y + 0.5), 1, (max(1, round(right - left)), round(height)))
    ink: Array = (part.min(2) - np.percentile(part.min(2), 25)).clip(0)
    return ink


def _link(card: Array, left: Chip, right: Chip) -> Costs:
    size = (left.size + right.size) / 2
    start, end = left.at.real + 0.54 * left.size + 1, right.at.real - 0.54 * right.size - 1
    trim = max(0, end - start - 0.7 * size) / 2
    ink = _whiteness(card, start + trim, end - trim, (left.at + right.at).imag / 2, 0.75 * size)
    middle = ink[:, ink.shape[1] // 4 : ink.shape[1] - ink.shape[1] // 4]  # a chip's ornaments reach into the gap
    peak = float(np.sort(middle.ravel())[-6]) if end - start > 3 and _are_level(left, right) else 0
    signs = {sign: 0.8 * cost + beyond(peak, 0.36, -0.05) for sign, cost in glyph_costs(ink, LINKS).items()}
    return signs | {NO_LINK: beyond(peak, 0.24, 0.05)}


def _total(card: Array, last: Chip) -> Line:
    """The relation and the number that follow a sum, if they do."""
    start = last.at.real + 0.56 * last.size
    ink = _whiteness(card, start, card.shape[1] - 4, last.at.imag, last.size)
    inked = np.r_[False, ink.max(0) > max(0.3, 0.55 * ink.max()), False]
    glyphs = [ink[:, max(0, a - 1) : b + 1] for a, b in np.flatnonzero(np.diff(inked)).reshape(-1, 2) if b - a > 1]
    # Ornaments may come between the chip and the relation.
    starts = {i: glyph_costs(glyphs[i], "=<>") for i in range(len(glyphs) - 1)}
    if not any(min(costs.values()) < POOR for costs in starts.values()):
        return []
    first = min(starts, key=lambda i: min(starts[i].values()))
    digits = [glyph_costs(own, "0123456789") for own in glyphs[first + 1 : first + 3]]
    totals = {f"1{digit}": (digits[0]["1"] + cost) / 2 for digit, cost in digits[1].items()} if digits[1:] else {}
    return [starts[first], totals if totals and best(digits[0]) == "1" else digits[0]]


def _line(card: Array, chips: list[Chip], icons: dict[Chip, Costs]) -> Line:
    line = [icons[chips[0]]]
    for left, right in pairwise(chips):
        line += _link(card, left, right), icons[right]
    # A blurred - is much like =, so a total that follows decides.
    may_be_a_sum = all(min(link["+"], link["-"]) < min(link.values()) + NARROW for link in line[1::2])
    return line + _total(card, chips[-1]) if line[1:] and may_be_a_sum else line


def _feet(card: Array, rows: list[list[Chip]], icons: dict[Chip, Costs]) -> list[Chip]:
    """The blanks on which dice are stacked. A blank that is linked within a lone row is a space like any other."""
    pairs = pairwise(rows[0]) if len(rows) == 1 else ()
    linked = {chip for pair in pairs if best(_link(card, *pair)) != NO_LINK for chip in pair}
    return [chip for row in rows for chip in row if best(icons[chip]) == BLANK and chip not in linked]


def _storeys(rows: list[list[Chip]]) -> list[list[Chip]]:
    """From the bottom. A black chip may have no edge, so each is taken from where it should be."""
    apex, lowest = rows[0][0], rows[-1][0]
    down = (lowest.at - apex.at).imag / (len(rows) - 1)
    pitches = [(right.at - left.at).real for row in rows for left, right in pairwise(row)]
    pitch = min(pitches, default=2 * abs((rows[1][0].at - apex.at).real))
    storeys = []
    for n, row in enumerate(rows):
        places = [Chip(apex.at + complex(pitch * (i - n / 2), down * n), apex.size) for i in range(n + 1)]
        storeys.append([next(filter(place.overlaps, row), place) for place in places])
    return storeys[::-1]


def read_diagram(picture: Array) -> Diagram | None:
    """Of an upright card that is 288 pixels long."""
    left, bottom = round(CORNER[0] * picture.shape[1]), round(CORNER[1] * picture.shape[0])
    chips = [chip for chip in find_chips(picture) if chip.at.real < left or chip.at.imag > bottom]
    if len(chips) < 2:
        return None
    chips = _without_a_blob(chips)
    card = _levelled(picture, chips)
    icons = {chip: icon_costs(card, chip) for chip in chips}
    feet = _feet(card, _rows(chips), icons)
    rows = _rows([chip for chip in chips if chip not in feet])
    if not feet or not rows:
        feet = sorted(chips, key=lambda chip: chip.at.real)
        shape, rows = "row", [feet]
        if any((right.at - left.at).real < left.size / 2 for left, right in pairwise(feet)):
            return None  # stacks whose blanks were not found
    elif len(rows) == len(feet) > 1 and len(rows[0]) == 1:
        shape, rows = "pyramid", _storeys(rows)
        icons |= {chip: icon_costs(card, chip) for row in rows for chip in row if chip not in icons}
    else:
        shape = "stack"
    points = sought_costs(card[:bottom, left:].min(2), POINTS)
    return Diagram(shape, [_line(card, row, icons) for row in rows], [chip.at for chip in feet], points)
