"""The trained nets, and what their inputs and outputs mean. Training shares these terms."""

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.pixels import first_of_each, warped
from vision.scene import LATER_TOKENS, OTHER_TOKEN, RANKS, TILES, TOKENS, Array, Guess, Motion

WEIGHTS = Path(__file__).parents[1] / "weights"

# finder: for each cell, [is an index here, offset to its middle (2), step from rank to suit (2)]
FINDER_STRIDE, FINDER_REACH = 8, 32  # a cell's side, and how far it sees. The spotter's and the tile finder's too
PART = 384  # the longest of a part that a finder is shown at once
STEP_UNIT = 14  # pixels from rank to suit, which is also that step's length in the reader's crop
STEP_RANGE = 8, 22

# reader: for a crop, [label (15), suit (4), rank's and suit's true centres (4), the card's centre (2), features]
LABELS = (*RANKS, "JOKER", "none")
READER_PARTS = 15, 19, 25
CROP = 32, 40
CENTRE_UNIT = 4  # steps

# outliner: for each cell, [surface (4), offset to the card's centre (2), doubled angle (2), log size (2)]
OUTLINER_STRIDE = 4
TABLE, FACE, BACK, HAND = range(4)
WIDTH_UNIT = 30
WIDTH_RANGE = 18, 52

# spotter: for each cell, [is a die here, offset to its top face (2), log of its edge, quadrupled angle (2)]
SPOTTER_STRIDE = 8
EDGE_UNIT = 18
EDGE_RANGE = 12, 27
MOST_SPOTS = 1000

# die_reader: for a crop, [value or none (7), colour (7), the top face as the spotter gives it (5), features]
DIE_PARTS = 7, 14, 19
DIE_CROP, DIE_EDGE = 48, 26

# stack_reader: for a crop, [each height with each lean, the colour of the die beneath the top one (7)]
STOREYS = 4  # or more
LEANS = np.geomspace(0.08, 0.75, 12)  # how much of each die's side shows, in edges
STACK_CROP, STACK_EDGE = (48, 80), 24

# tile_finder: for each cell, [is a tile or a token here, offset to its middle (2), log of its width, doubled angle (2)]
TILE_UNIT = 14
TILE_WIDTHS = 10, 19

# tile_reader: for a crop, [label (35), the piece as the finder gives it (5), features]
TILE_LABELS = (*TILES, *TOKENS, *LATER_TOKENS, OTHER_TOKEN, "none")
TILE_PARTS = 35, 40
TILE_CROP, TILE_WIDTH = (40, 96), 26

# On a log scale a dimmer lamp only shifts the picture, which a convolution can ignore.
LEVEL_STEP, LEVEL_ZERO = 0.01217, 174
LEVELS = ((np.log(np.arange(256) + 12) - 4.6) / LEVEL_STEP + LEVEL_ZERO).round().astype(np.uint8)


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other cores serve pages and decode frames
    options.enable_cpu_mem_arena = False  # an arena would keep the largest photo's memory for good
    options.enable_mem_pattern = False  # or a plan is kept for every size of patch
    return onnxruntime.InferenceSession(WEIGHTS / f"{name}.onnx", options, ["CPUExecutionProvider"])


def run(name: str, images: Array) -> Array:
    """Runs a net on a batch of BGR pictures."""
    count, height, width, _ = images.shape
    column = images.reshape(count * height, width, 3)
    if name != "reader":  # which sets its own levels, by the card's paper
        column = cv2.LUT(column, LEVELS)
    # The quick 8-bit convolution wants four channels.
    batch = cv2.cvtColor(column, cv2.COLOR_BGR2BGRA).reshape(count, height, width, 4)
    result: Array = _session(name).run(None, {"image": batch})[0]
    return result


def _spans(length: int) -> list[tuple[slice, slice]]:
    """Equal parts of a side: the pixels to show for each, and which of the cells that come back are its own."""
    count = math.ceil(length / (PART + FINDER_REACH))
    step = math.ceil(length / count / FINDER_STRIDE) * FINDER_STRIDE
    spans = []
    for start in range(0, length, step):
        before = min(start, FINDER_REACH)
        own = slice(before // FINDER_STRIDE, (before + step) // FINDER_STRIDE)
        spans.append((slice(start - before, start + step + FINDER_REACH), own))
    return spans


def _cells(name: str, image: Array) -> Array:
    """Runs a finder on one picture. A large one goes in parts, or it would take 50 bytes for each pixel."""
    down, across = map(_spans, image.shape[:2])
    return np.block(
        [
            [run(name, image[None, rows, columns])[0, :, own_rows, own_columns] for columns, own_columns in across]
            for rows, own_rows in down
        ]
    )


def softmax(scores: Array, axis: int) -> Array:
    odds: Array = np.exp(scores - scores.max(axis, keepdims=True))
    odds /= odds.sum(axis, keepdims=True)
    return odds


def cut(image: Array, middle: complex, turn: complex, size: tuple[int, int]) -> Array:
    """`turn` is what one pixel rightwards in the result is in the picture."""
    return warped(image, Motion(turn, middle - turn * complex(*size) / 2), size)


def crop(image: Array, middle: complex, step: complex) -> Array:
    """An index, turned upright and brought to the reader's size."""
    return cut(image, middle, step * -1j / STEP_UNIT, CROP)


def die_crop(image: Array, middle: complex, edge: complex) -> Array:
    turn = edge / DIE_EDGE
    return cut(image, middle + turn * (0.5 + 0.5j), turn, (DIE_CROP, DIE_CROP))


def stack_crop(image: Array, top: complex, down: complex) -> Array:
    """`down` is as long as an edge, and points from the top face towards the foot."""
    return cut(image, top + down * 0.9, down * -1j / STACK_EDGE, STACK_CROP)


def tile_crop(image: Array, middle: complex, down: complex) -> Array:
    """`down` runs along the piece, and is as long as that is wide."""
    return cut(image, middle, down * -1j / TILE_WIDTH, TILE_CROP)


def near_lean(lean: float, doubt: float) -> Array:
    """A chance for each of `LEANS`. The doubt is a share of the lean."""
    return softmax(-((np.log(LEANS / max(lean, 0.01)) / doubt) ** 2) / 2, 0)


def proposals(image: Array, least: float) -> list[Guess]:
    """The middle, step and chance of everything that the finder takes for an index."""
    found = _cells("finder", image)
    score = found[0]
    peaks = (score >= cv2.dilate(score, np.ones((3, 3), np.uint8))) & (score > np.log(least / (1 - least)))
    rows, columns = np.nonzero(peaks)
    score, x, y, across, down = found[:, rows, columns].astype(float)
    middles = (columns + 0.5 + x + (rows + 0.5 + y) * 1j) * FINDER_STRIDE
    steps = (across + down * 1j) * STEP_UNIT
    chances = 1 / (1 + np.exp(-score))
    return list(zip(middles.tolist(), steps.tolist(), chances.tolist(), strict=True))


def _shapes(name: str, image: Array, least: float, unit: float, symmetry: int) -> list[Guess]:
    found = _cells(name, image)
    rows, columns = np.nonzero(found[0] > np.log(least / (1 - least)))
    score, x, y, log_size, cosine, sine = found[:, rows, columns].astype(float)
    middles = (columns + 0.5 + x + (rows + 0.5 + y) * 1j) * SPOTTER_STRIDE
    edges = unit * np.exp(log_size + 1j * np.arctan2(sine, cosine) / symmetry)
    best = np.argsort(-score)[:MOST_SPOTS]
    kept = best[first_of_each(middles[best], 0.55 * abs(edges[best]))]  # what touches is too close for a peak in each
    return [(complex(middles[i]), complex(edges[i]), float(1 / (1 + np.exp(-score[i])))) for i in kept]


def spots(image: Array, least: float) -> list[Guess]:
    """The middle, one edge and the chance of everything that the spotter takes for a die's top face."""
    return _shapes("spotter", image, least, EDGE_UNIT, 4)


def tile_guesses(image: Array, least: float) -> list[Guess]:
    """The middle, the way along it and the chance of everything that may be a tile or a token."""
    return _shapes("tile_finder", image, least, TILE_UNIT, 2)
