"""Finds arms by their colour alone, since in poor or tinted light the outliner overlooks a hand now and then.

An arm reaches in from the picture's edge, and has another hue than the table has mostly had there.
A shadow changes no hue, and a glow changes it smoothly.
"""

from collections import deque

import cv2
import numpy as np

from vision.pixels import grown
from vision.scene import Array
from vision.track import light
from vision.track.regions import Regions, Squares, shifted

NOTE_S, KEPT = 0.9, 7  # hues are noted this often. Their median is the table's, unless an arm has stayed for 3 s
TINTED, NOISE = 0.06 / light.STEP, 4  # a hue must differ by so much, and so many times as much as most do
SMOOTH = 21  # squares, across which a change is a glow
FINGERS = 2  # squares between a hand and its card, since fingers alone are too thin
THICK = np.ones((3, 3), np.uint8)  # squares. A resting hand that fidgets changes thinner strips


class Arms:
    def __init__(self, regions: Regions) -> None:
        self._regions = regions
        self._noted = deque([self._hues()] * KEPT, KEPT)
        self._noted_at = regions.began

    def _hues(self) -> Array:
        levels = cv2.resize(self._regions.levels, self._regions.grid[::-1], interpolation=cv2.INTER_AREA)
        hues: Array = levels.astype(np.int16) - levels[..., 1:2]
        return hues

    def keep_up(self, rows: int, columns: int, t: float) -> None:
        if rows or columns:
            self._noted = deque((shifted(hues, rows, columns, 0) for hues in self._noted), KEPT)
        if t - self._noted_at >= NOTE_S:
            self._noted.append(self._hues())
            self._noted_at = t

    def _tinted(self) -> Array:
        change = (self._hues() - np.median(self._noted, 0) + 128).clip(0, 255).astype(np.uint8)
        sharp = cv2.absdiff(change, cv2.medianBlur(change, SMOOTH)).max(2)
        tinted: Array = sharp > max(TINTED, NOISE * float(np.median(sharp)))
        return tinted

    def reach(self, squares: Squares, hands: Array) -> bool:
        """Whether one reaches a piece on those squares. `hands` are those parts that the outliner has seen."""
        piece = np.zeros(self._regions.grid, bool)
        piece[squares] = True
        whole = cv2.morphologyEx(self._tinted().view(np.uint8), cv2.MORPH_CLOSE, THICK)
        thick = cv2.morphologyEx(whole, cv2.MORPH_OPEN, THICK).view(bool)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(((thick | hands) & ~piece).view(np.uint8))
        at_the_edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        at_the_piece = labels[grown(piece, FINGERS) & thick]
        arms = np.setdiff1d(np.intersect1d(at_the_edge, at_the_piece), 0)
        # What is smaller is the piece's own rim, at the picture's edge.
        return bool((stats[arms, cv2.CC_STAT_AREA] > piece.sum() / 2).any())
