"""Matches the keypoints of a frame with those of stored cards. Each match says how a card may lie."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.read.matching import grey, unit
from vision.read.steps import Steps
from vision.scene import Array

SAME_LOOK, SAME_PLACE = 0.95, 1.5  # of a keypoint on two cards; in pixels
PART, MARGIN = 170, 14  # the longest side that is searched in one step, and what is shown around it
MOST_IN_A_PART = 300  # a speckled table has a thousand
PIXEL_WORK, PAIR_WORK = 3e-4, 5e-6
AT_A_TIME = 1_000_000  # pairs of keypoints


def _keypoints(image: Array, most: int = 0) -> tuple[Array, Array, Array]:
    """Their places, their sizes and angles, and their looks."""
    points, looks = cv2.SIFT.create(most, contrastThreshold=0.025).detectAndCompute(grey(image), None)
    places = np.array([complex(*point.pt) for point in points], complex)
    spans = np.array([cmath.rect(point.size, math.radians(point.angle)) for point in points], complex)
    return places, spans, unit(np.sqrt(looks)) if points else np.zeros((0, 128), np.float32)


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    step = math.ceil(length / math.ceil(length / PART))
    return ((start, start + step) for start in range(0, length, step))


def _in_parts(image: Array) -> Steps[list[Array]]:
    found = []
    for top, bottom in _cuts(image.shape[0]):
        for left, right in _cuts(image.shape[1]):
            y = max(0, top - MARGIN)
            x = max(0, left - MARGIN)
            part = image[y : bottom + MARGIN, x : right + MARGIN]
            yield PIXEL_WORK * part[..., 0].size
            places, spans, looks = _keypoints(part, MOST_IN_A_PART)
            places += complex(x, y)
            own = (left <= places.real) & (places.real < right) & (top <= places.imag) & (places.imag < bottom)
            found.append((places[own], spans[own], looks[own]))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


@dataclass(frozen=True)
class Matches:
    """A row for each keypoint of the frame, with the stored one that is most like it."""

    places: Array
    likeness: Array
    turns: Array  # and zooms, from the card to the frame
    on_card: Array
    owners: Array  # the first card that has it
    sharers: Array  # how many have it


class Keypoints:
    """One that several cards share is kept once, since matching them is much of a search."""

    def __init__(self, pictures: Sequence[Array], most: int = 0) -> None:
        """Of each picture, `most` are kept, or all."""
        self._most = most
        self._pictures = pictures
        self._learnt = 0
        self._places = self._spans = np.zeros(0, complex)
        self._looks = np.zeros((0, 128), np.float32)
        self._owners = self._sharers = np.zeros(0, int)

    def _learn_the_next(self) -> None:
        places, spans, looks = _keypoints(self._pictures[self._learnt], self._most)
        rows, columns = np.nonzero(abs(places[:, None] - self._places) < SAME_PLACE)
        is_same = np.einsum("ij,ij->i", looks[rows], self._looks[columns]) > SAME_LOOK
        new = np.setdiff1d(np.arange(len(places)), rows[is_same])
        self._sharers[columns[is_same]] += 1
        self._places = np.append(self._places, places[new])
        self._spans = np.append(self._spans, spans[new])
        self._looks = np.vstack([self._looks, looks[new]])
        self._owners = np.append(self._owners, np.full(len(new), self._learnt))
        self._sharers = np.append(self._sharers, np.ones(len(new), int))
        self._learnt += 1

    def match(self, image: Array) -> Steps[Matches | None]:
        """The image shows cards in the size of the stored ones."""
        while self._learnt < len(self._pictures):
            yield 3 * PIXEL_WORK * self._pictures[0][..., 0].size
            if self._learnt < len(self._pictures):  # another search may have gone on meanwhile
                self._learn_the_next()
        places, spans, looks = yield from _in_parts(image)
        if not (len(looks) and len(self._looks)):
            return None
        nearest = []
        for some in np.array_split(looks, math.ceil(len(looks) * len(self._looks) / AT_A_TIME)):
            yield PAIR_WORK * len(some) * len(self._looks)
            nearest.append((some @ self._looks.T).argmax(1))
        own = np.concatenate(nearest)
        likeness = np.einsum("ij,ij->i", looks, self._looks[own])
        turns = spans / self._spans[own]
        return Matches(places, likeness, turns, self._places[own], self._owners[own], self._sharers[own])
