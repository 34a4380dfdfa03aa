"""Tiles and tokens laid out on a still table."""

import cmath
import math

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read.tiles import guess_tiles, read_tiles
from vision.render import tiles
from vision.render.cloth import cloth
from vision.render.stage import centre_of, lay, placing
from vision.scene import OTHER_TOKEN, SURE


def spread(design, names, seed=0, width=30, across=8, degrees=0, pitch=1.6, kind="wood"):
    """In rows. Returns the frame, and where each piece lies."""
    rng, turn = np.random.default_rng(seed), cmath.rect(width, math.radians(degrees))
    frame, places = cloth(rng, 960, 720, kind), []
    for n, name in enumerate(names):
        row, column = divmod(n, across)
        at = (
            480
            + 360j
            + turn * complex(pitch * (column - across / 2 + 0.5), 4.2 * (row + 0.5 - len(names) / across / 2))
        )
        sprite = tiles.named(design, name, int(rng.integers(1, 12)))
        where = placing(centre_of(sprite), (at.real, at.imag), degrees + rng.normal(0, 1.5), width / design.width)
        lay(frame, sprite, where, 1.5)
        places.append(at)
    noisy = cv2.GaussianBlur(frame, (3, 3), 0.7) * rng.uniform(0.6, 1) + rng.normal(0, 3, frame.shape)
    return noisy.clip(0, 255).astype(np.uint8), places


def marks(frame, names, places, *memory):
    """How many pieces are surely and rightly read, and how many readings are sure and wrong."""
    picture = Pyramid(frame)
    sure = [piece for piece in read_tiles(picture, guess_tiles(picture, 1920), *memory) if piece.confidence >= SURE]
    sure = [piece for piece in sure if piece.card != OTHER_TOKEN]  # which is asked about
    laid = list(zip(names, places, strict=True))
    right = sum(any(piece.card == name and abs(piece.at - at) < piece.width / 2 for name, at in laid) for piece in sure)
    return right, len(sure) - right
