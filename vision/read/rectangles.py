"""Finds cards of any design that lie apart on a table, by how they differ from it."""

import cmath
import math
from collections.abc import Iterator
from statistics import median

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Piece

SIDE = 960  # of the picture, as it is searched
THRESHOLDS = 3, 4.5, 7, 11, 17  # in spreads of the table's own colour


def _strangeness(image: Array) -> Array:
    """Most of the picture is table. Its light may vary smoothly, and its colour along its pattern."""
    y, x = np.mgrid[-1 : 1 : image.shape[0] * 1j, -1 : 1 : image.shape[1] * 1j].astype(np.float32)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], -1)
    levels = np.log(cv2.GaussianBlur(image, (0, 0), 1) + np.float32(30))
    dots = levels[::6, ::6].reshape(-1, 3)
    at = terms[::6, ::6].reshape(-1, 6)
    table = np.maximum(abs(at[:, 1]), abs(at[:, 2])) > 0.7
    for _ in range(3):
        light = np.linalg.lstsq(at[table], dots[table], rcond=None)[0]
        rest = dots - at @ light
        whitening = np.linalg.cholesky(np.linalg.inv(np.cov(rest[table].T) + 1e-4 * np.eye(3)))
        distances = np.linalg.norm(rest @ whitening, axis=1)
        table = distances <= max(3, np.median(distances))
    strangeness: Array = np.linalg.norm((levels - terms @ light) @ whitening.astype(np.float32), axis=2)
    return strangeness


def _rectangles(mask: Array, zoom: float) -> Iterator[Piece]:
    mask = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cv2.drawContours(mask, cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, -1)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, degrees = cv2.minAreaRect(contour)
        width, length = sorted(sides)
        if width > SIDE / 40 and 1.15 < length / width < 1.9 and cv2.contourArea(contour) > 0.8 * width * length:
            axis = cmath.rect(1, math.radians(degrees + 90 * (sides[0] < sides[1])))
            yield Piece((complex(*middle) + 0.5 + 0.5j) / zoom, axis, width / zoom, length / zoom, True)


def _of_a_size(cards: list[Piece]) -> tuple[list[Piece], float]:
    """Those that are, and how nearly."""
    if not cards:
        return [], 0
    width = median(card.width for card in cards)
    length = median(card.length for card in cards)
    misfits = {card: abs(card.width / width - 1) + abs(card.length / length - 1) for card in cards}
    alike = [card for card in cards if misfits[card] < 0.25]
    return alike, -sum(misfits[card] for card in alike)


def find_rectangles(picture: Pyramid) -> list[Piece]:
    zoom = SIDE / max(picture.image.shape)
    strangeness = _strangeness(picture.scaled(zoom))
    tries = (_of_a_size(list(_rectangles(strangeness > threshold, zoom))) for threshold in THRESHOLDS)
    return max(tries, key=lambda found: (len(found[0]), found[1]))[0]
