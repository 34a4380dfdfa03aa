"""Arms over a filmed table. Each pose is cut out once, so that drawing it costs two passes over bytes."""

from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import hand
from vision.render.layout import CARD_WIDTH
from vision.render.stage import moved, placing
from vision.scene import Array

PEOPLE = 4
LIFT, SHADOW, LIGHT = 12, 0.25, 0.9
# How far each finger is stretched, from the first to the thumb, as a hand drums on the table.
DRUMMING = (1, 1, 1, 1, 1), (1, 1, 0.85, 0.6, 1), (0.9, 0.65, 0.6, 0.85, 0.9), (0.6, 0.85, 1, 1, 0.8)


@dataclass(frozen=True)
class Cutout:
    colour: Array  # black where it covers nothing
    clear: Array  # how much of what lies beneath still shows, of 255
    grip: complex

    def draw(self, picture: Array, at: complex) -> None:
        left = round((at - self.grip).real)
        top = round((at - self.grip).imag)
        height, width = self.colour.shape[:2]
        patch = picture[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
        if patch.size:
            part = np.s_[max(0, -top) : max(0, -top) + len(patch), max(0, -left) : max(0, -left) + patch.shape[1]]
            cv2.multiply(patch, self.clear[part], patch, scale=1 / 255)
            cv2.add(patch, self.colour[part], patch)


def _cut_out(sprite: Array, degrees: float, zoom: float) -> Cutout:
    lift = round(LIFT * zoom)
    matrix = placing(hand.GRIP, (0, 0), degrees, zoom * CARD_WIDTH / hand.CARD)
    left, top, width, height = cv2.boundingRect(sprite[..., 3].copy())
    corners = moved(np.array([(x, y) for x in (left, left + width) for y in (top, top + height)]), matrix)
    grip = 2 * lift - corners.min(0)
    matrix[:, 2] += grip
    size = (corners.max(0) + grip + 2 * lift).astype(int).tolist()
    cover = cv2.warpAffine(sprite[..., 3].copy(), matrix, size)
    shade = cv2.blur(np.roll(cover, (lift // 2, lift // 2), (0, 1)), (2 * lift + 1, 2 * lift + 1))
    clear = cv2.multiply(255 - cover, 255 - cv2.convertScaleAbs(shade, alpha=SHADOW), scale=1 / 255)
    colour = cv2.multiply(sprite[..., :3], cv2.merge([sprite[..., 3]] * 3), scale=LIGHT / 255)
    return Cutout(cv2.warpAffine(colour, matrix, size), cv2.merge([clear] * 3), complex(*grip))


class Arms:
    def __init__(self, rng: Generator, zoom: float) -> None:
        self._zoom = zoom
        self._people = []  # the chance from which each hand is drawn again, in another pose
        for _ in range(PEOPLE):
            self._people.append(deepcopy(rng))
            hand.hand(rng)
        self._sprite = lru_cache(None)(self._draw)
        self.cutout = lru_cache(16)(self._cutout)

    def _draw(self, person: int, pose: int) -> Array:
        return hand.hand(deepcopy(self._people[person]), DRUMMING[pose])

    def _cutout(self, person: int, pose: int, degrees: float) -> Cutout:
        return _cut_out(self._sprite(person, pose), degrees, self._zoom)
