"""Wire tiles and tokens for Bomb Busters. The default `Design` is the project's own; training varies it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.render import art
from vision.render.art import Colour
from vision.scene import Array

RED: Colour = (45, 40, 225)
YELLOW: Colour = (40, 210, 250)
# The face of each token of the later missions, and its lines of print.
LATER: dict[str, tuple[Colour, tuple[str, ...]]] = {
    "odd": ((161, 173, 90), ("1/3/5", "7/9/11")),
    "even": ((92, 101, 65), ("2/4/6", "8/10/12")),
    "x1": ((120, 69, 221), ("x1",)),
    "x2": ((126, 93, 190), ("x2",)),
    "x3": ((78, 62, 123), ("x3",)),
    "X": ((58, 139, 224), ("X",)),
}


@dataclass(frozen=True)
class Design:
    """Lengths are in widths of the piece."""

    width: int = 64  # pixels
    length: float = 3.2
    face: Colour = (44, 34, 30)
    ink: Colour = (250, 250, 250)
    blue: Colour = (235, 150, 60)
    red: Colour = RED
    yellow: Colour = YELLOW
    font: str | None = None
    weight: int = 2
    numeral: float = 0.58
    margin: float = 0.16
    wire: float = 0.2  # its thickness
    waves: float = 1
    sway: float = 0.12
    mark: float = 0.62  # the disc of a red wire, or the square of a yellow one
    through: bool = False  # whether the wire runs behind the numerals
    token_length: float = 1.45
    token_point: float = 0.5
    token_notch: float = 0  # the depth of a V that is cut out of its other end
    hatched: bool = False  # whether an X token has hatching at that end
    chevron: Colour = (60, 190, 250)
    token_upright: bool = True  # when it points up


def _points(design: Design, places: Array) -> Array:
    """With four bits of fraction, as OpenCV takes them."""
    points: Array = (np.column_stack([places.real, places.imag]) * design.width * 16).round().astype(np.int32)
    return points


def _line(design: Design, image: Array, places: Array, thickness: float, ink: Colour) -> None:
    cv2.polylines(image, [_points(design, places)], False, ink, max(1, round(thickness * design.width)), cv2.LINE_AA, 4)


def _blank(design: Design, length: float, colour: Colour) -> Array:
    return art.blank(design.width, round(design.width * length), colour)


def _write(design: Design, image: Array, text: str, y: float, height: float) -> None:
    mask = art.glyph(text, design.font, design.weight)
    width = min(0.86, height * mask.shape[1] / len(mask))
    height = min(height, 1.5 * width * len(mask) / mask.shape[1])
    art.stamp(
        image, mask, (design.width / 2, y * design.width), (width * design.width, height * design.width), design.ink
    )
    if text in ("6", "9"):
        _line(design, image, 0.5 + np.array([-0.4, 0.4]) * width + 1j * (y + 0.66 * height), 0.06, design.ink)


def _square(design: Design, image: Array, y: float, side: float, colour: Colour) -> None:
    corners = 0.5 + 1j * y + 0.37 * side * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
    cv2.fillPoly(image, [_points(design, corners)], colour, cv2.LINE_AA, 4)
    _line(design, image, corners, 0.26 * side, colour)


def _wire(design: Design, image: Array, colour: Colour, clear: float) -> None:
    along = np.linspace(-1, 1, 25)
    sway = design.sway * np.sin(along * design.waves * math.pi)
    _line(
        design, image, 0.5 + sway + 1j * (design.length / 2 + along * (design.length / 2 - clear)), design.wire, colour
    )


def tile(design: Design, wire: str) -> Array:
    """`wire` is as printed: 7 is blue, 7.1 yellow and 7.5 red."""
    image = _blank(design, design.length, design.face)
    middle = design.length / 2
    colour = {"1": design.yellow, "5": design.red}.get(wire.partition(".")[2], design.blue)
    _wire(design, image, colour, 0 if design.through else design.margin + design.numeral + 0.34)
    if wire.endswith(".5"):
        _line(design, image, np.full(2, 0.5 + 1j * middle), design.mark, colour)
    elif wire.endswith(".1"):
        _square(design, image, middle, design.mark, colour)
    for _ in range(2):
        _write(design, image, wire, design.margin + design.numeral / 2, design.numeral)
        image = image[::-1, ::-1].copy()
    return art.cut_out(image)


def back(design: Design, wire: Colour = (120, 110, 105), plate: Colour = (90, 80, 75)) -> Array:
    image = _blank(design, design.length, design.face)
    middle = design.length / 2
    _wire(design, image, wire, 0.3)
    _square(design, image, middle, 0.75, plate)
    for vent in -0.18, 0, 0.18:
        _line(design, image, np.array([0.3, 0.7]) + 1j * (middle + vent), 0.06, design.face)
    return art.cut_out(image)


def token(design: Design, value: str, face: Colour | None = None) -> Array:
    """A pennant with a number, "yellow", the sign of a label, or that of a later mission."""
    later_face, lines = LATER.get(value, (None, (value,)))
    face = face or later_face
    if later_face:
        ink = (25, 25, 25) if value in ("odd", "X") else (250, 250, 250)
        design = replace(design, ink=ink, chevron=ink)
    length = design.token_length + design.token_notch
    point = design.token_point
    image = _blank(design, length, face or design.face)
    turn = 1 if design.token_upright else -1
    y = length / 2 + turn * (length / 2 - 0.2 - 0.8 * design.token_notch - design.numeral / 2)
    if value == "yellow":
        _square(design, image, y, 0.55, design.yellow)
    elif value in ("=", "≠"):
        for ends in ((-1 - 0.45j, 1 - 0.45j), (-1 + 0.45j, 1 + 0.45j), (0.5 - 1.1j, -0.5 + 1.1j))[: 2 + (value == "≠")]:
            _line(design, image, 0.5 + 1j * y + 0.26 * np.array(ends), 0.1, design.face)
    elif len(lines) > 1:
        for line, side in zip(lines, (-1, 1), strict=True):
            _write(design, image, line, y + side * 0.3 * design.numeral, 0.46 * design.numeral)
    else:
        _write(design, image, lines[0], y, design.numeral)
    image = image[::turn].copy()
    for x in np.arange(0, 1, 0.25) if value == "X" and design.hatched else ():
        _line(design, image, x + 1j * length + np.array([0, 0.2 - 0.2j]), 0.09, design.ink)
    _line(design, image, 0.5 + 0.2j + 0.24 * np.array([-1 + 2j * point, 0, 1 + 2j * point]), 0.08, design.chevron)
    shape = np.zeros(image.shape[:2], np.uint8)
    outline = np.array(
        [0.5, 1 + 1j * point, 1 + 1j * length, 0.5 + 1j * (length - design.token_notch), 1j * length, 1j * point]
    )
    cv2.fillPoly(shape, [_points(design, outline)], 255, cv2.LINE_AA, 4)
    return np.dstack([image, shape])[::turn].copy()


def named(design: Design, name: str, number: int = 7) -> Array:
    """A piece as the camera names it, or as it is printed. A red or yellow tile has a number besides."""
    kind, value = name.split()
    wire = {"yellow": f"{number}.1", "red": f"{number}.5"}.get(value, value)
    return tile(design, wire) if kind == "tile" else token(design, value)
