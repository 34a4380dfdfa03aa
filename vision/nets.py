"""The trained nets, and what their inputs and outputs mean. Training shares these terms."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.pixels import Array, first_of_each
from vision.scene import RANKS

Guess = tuple[complex, complex, float]  # where a thing is, its size and angle, and the chance that it is there

WEIGHTS = Path(__file__).parent / "weights"

# finder: for each cell, [is an index here, offset to its middle (2), step from rank to suit (2)]
FINDER_STRIDE = 8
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


def softmax(scores: Array, axis: int) -> Array:
    odds: Array = np.exp(scores - scores.max(axis, keepdims=True))
    odds /= odds.sum(axis, keepdims=True)
    return odds


def cut(image: Array, middle: complex, turn: complex, size: tuple[int, int]) -> Array:
    """`turn` is what one pixel rightwards in the result is in the picture."""
    corner = middle - turn * complex(*size) / 2
    matrix = np.array([(turn.real, -turn.imag, corner.real), (turn.imag, turn.real, corner.imag)])
    return cv2.warpAffine(
        image, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )


def crop(image: Array, middle: complex, step: complex) -> Array:
    """An index, turned upright and brought to the reader's size."""
    return cut(image, middle, step * -1j / STEP_UNIT, CROP)


def die_crop(image: Array, middle: complex, edge: complex) -> Array:
    turn = edge / DIE_EDGE
    return cut(image, middle + turn * (0.5 + 0.5j), turn, (DIE_CROP, DIE_CROP))


def proposals(image: Array, least: float) -> list[Guess]:
    """The middle, step and chance of everything that the finder takes for an index."""
    found = run("finder", image[None])[0]
    score = found[0]
    peaks = (score >= cv2.dilate(score, np.ones((3, 3), np.uint8))) & (score > np.log(least / (1 - least)))
    rows, columns = np.nonzero(peaks)
    score, x, y, across, down = found[:, rows, columns].astype(float)
    middles = (columns + 0.5 + x + (rows + 0.5 + y) * 1j) * FINDER_STRIDE
    steps, chances = (across + down * 1j) * STEP_UNIT, 1 / (1 + np.exp(-score))
    return list(zip(middles.tolist(), steps.tolist(), chances.tolist(), strict=True))


def spots(image: Array, least: float) -> list[Guess]:
    """The middle, one edge and the chance of everything that the spotter takes for a die's top face."""
    found = run("spotter", image[None])[0]
    rows, columns = np.nonzero(found[0] > np.log(least / (1 - least)))
    score, x, y, log_size, cosine, sine = found[:, rows, columns].astype(float)
    middles = (columns + 0.5 + x + (rows + 0.5 + y) * 1j) * SPOTTER_STRIDE
    edges = EDGE_UNIT * np.exp(log_size + 1j * np.arctan2(sine, cosine) / 4)
    best = np.argsort(-score)[:MOST_SPOTS]
    kept = best[first_of_each(middles[best], 0.55 * abs(edges[best]))]  # touching dice are too close for a peak in each
    return [(complex(middles[i]), complex(edges[i]), float(1 / (1 + np.exp(-score[i])))) for i in kept]
