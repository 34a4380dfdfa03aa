"""What a die's face carries, as a square mask: pips, a numeral or a seven-segment numeral."""

import cv2
import numpy as np

from vision.pixels import resized
from vision.render.art import glyph
from vision.scene import Array

SIZE = 64

_DIAGONAL, _CORNERS = [(-1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = [[(0, 0)], _DIAGONAL, [*_DIAGONAL, (0, 0)], _CORNERS, [*_CORNERS, (0, 0)], [*_CORNERS, (-1, 0), (1, 0)]]

# Segments are lettered clockwise from the top, and g is the middle one.
_LIT = "bc", "abged", "abgcd", "fgbc", "afgcd", "afgecd"
_ENDS = {
    "a": (-1 - 1j, 1 - 1j),
    "b": (1 - 1j, 1),
    "c": (1, 1 + 1j),
    "d": (-1 + 1j, 1 + 1j),
    "e": (-1, -1 + 1j),
    "f": (-1 - 1j, -1),
    "g": (-1, 1),
}


def pips(value: int, radius: float = 0.19, spread: float = 0.5, ace: float = 1, six: float = 1) -> Array:
    """Lengths are in half faces. `ace` enlarges the 1, and `six` draws the 6's rows together."""
    y, x = (np.ogrid[:SIZE, :SIZE][axis] * 2 / (SIZE - 1) - 1 for axis in (0, 1))
    narrow = six if value == 6 else 1
    nearest = np.min([np.hypot(x - a * spread * narrow, y - b * spread) for a, b in _PIPS[value - 1]], 0)
    mask: Array = np.clip((radius * (ace if value == 1 else 1) - nearest) * SIZE / 2 + 0.5, 0, 1) * 255
    return mask.astype(np.uint8)


def centred_mark(mark: Array, height: float, stretch: float = 1) -> Array:
    rows = SIZE * height
    mark = resized(mark, min(SIZE * 0.8, rows * stretch * mark.shape[1] / len(mark)), rows)
    top, left = ((SIZE - side) // 2 for side in mark.shape)
    face = np.zeros((SIZE, SIZE), np.uint8)
    face[top : top + len(mark), left : left + mark.shape[1]] = mark
    return face


def numeral(
    value: int, font: str | None = None, weight: int = 2, height: float = 0.6, stretch: float = 1, six: str = ""
) -> Array:
    """`six` tells a 6 from a 9: a "." after it or a "_" under it."""
    mark = glyph(f"{value}." if (value, six) == (6, ".") else str(value), font, weight)
    if (value, six) == (6, "_"):
        mark = np.pad(mark, ((0, 13), (0, 0)))
        mark[-6:] = 255
    return centred_mark(mark, height, stretch)


def segments(
    value: int,
    height: float = 0.64,
    width: float = 0.55,
    stroke: float = 0.15,
    gap: float = 0.02,
    slant: float = 0,
    centred: bool = True,
) -> Array:
    """`width`, `stroke` and `gap` are shares of the height. A 1 that is not `centred` keeps to the right."""
    page = np.zeros((200, 200), np.uint8)
    half = stroke * 64
    for segment in _LIT[value - 1]:
        start, end = (complex(end.real * width * 64, end.imag * 64) for end in _ENDS[segment])
        along = (end - start) / abs(end - start)
        start = start + along * gap * 128
        end = end - along * gap * 128
        shoulder = along * half * (1 + 1j), along * half * (1 - 1j)
        outline = np.array([start, start + shoulder[0], end - shoulder[1], end, end - shoulder[0], start + shoulder[1]])
        if not gap:
            outline += np.array([-1, -1, 1, 1, 1, -1]) * along * half
        outline += 100 + 100j - slant * outline.imag - (width * 64 if value == 1 and centred else 0)
        cv2.fillPoly(page, [np.column_stack([outline.real, outline.imag]).astype(np.int32)], 255, cv2.LINE_AA)
    inset = 36 - round(half)
    return centred_mark(page[inset:-inset, inset:-inset], height)
