"""Follows a table from frame to frame, reading again only what has changed and come to rest."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from statistics import median
from typing import TypeVar

import cv2
import numpy as np

from vision.backlog import STILL_S, Backlog
from vision.motion import Motion
from vision.pixels import Pyramid
from vision.read.corrections import NOTHING, Memory
from vision.read.dice import usual_edge
from vision.read.outlines import measure_cards
from vision.scene import SURE, Array, Die, Piece, Scene
from vision.survey import CELLS, Survey

Thing = TypeVar("Thing", Piece, Die)

REMEASURE_S = 2
USUAL_CARDS_ACROSS = 16
HAND_SHARE = 0.04  # of a card; a fingertip is about this much
HAND_RESTS_S = 6  # what looks like a hand but lies still for longer is skin-coloured wood

# Probes all over a piece, short of its edge.
_ACROSS, _ALONG = (axis.ravel() for axis in np.meshgrid(np.linspace(-0.42, 0.42, 7), np.linspace(-0.45, 0.45, 10)))


class Tracker:
    def __init__(self, memory: Callable[[], Memory] = lambda: NOTHING) -> None:
        self._recall = memory
        self._shape: tuple[int, ...] = ()

    def _start(self, frame: Array, t: float) -> None:
        self._shape, self._started = frame.shape, t
        self._motion, self._memory = Motion(frame), self._recall()
        self._backlog = Backlog(self._motion)
        self._survey = Survey(self._motion.grid, self._motion.square, max(frame.shape) / USUAL_CARDS_ACROSS)
        self._measured_at = -np.inf
        self._crops: dict[Piece, bytes] = {}
        self._scene = Scene(t, (0, 0), ())

    def look(self, frame: Array, t: float) -> Scene:
        if frame.shape != self._shape:
            self._start(frame, t)
        motion, memory = self._motion, self._recall()
        if not (self._backlog.touched.any() or memory is not self._memory or motion.stirs(frame, t)):
            return replace(self._scene, t=t)
        picture = Pyramid(frame)
        changed, relit = motion.note(picture, t)
        self._backlog.touched |= changed
        if relit or memory is not self._memory:
            self._memory = memory
            self._backlog.owe_all()
        self._read(picture, t)
        if t - self._measured_at > REMEASURE_S and motion.moved_at.max() >= self._measured_at - STILL_S:
            self._check_scale(picture, t)
        self._scene = self._seen(frame, t)
        return self._scene

    def _check_scale(self, picture: Pyramid, t: float) -> None:
        """With few cards to be sure of, the camera may have moved, and their size with it."""
        survey = self._survey
        sure = [card.width for card in survey.cards if card.confidence >= SURE]
        width = median(sure) if sure else None
        if (prints := self._memory.prints) and not prints.beside_indices:  # the outliner knows playing cards only
            if not sure:
                self._measured_at, width = t, prints.measure(picture, survey.card_width)
        elif not sure or 2 * len(sure) < sum(card.face_up for card in survey.cards):
            self._measured_at, width = t, measure_cards(picture, usual_edge(survey.dice)) or width
        if width and 0.8 < width / survey.card_width < 1.25:
            width = survey.card_width  # outlines measure best
        if width and not 0.88 < width / survey.first_width < 1.14:
            self._measured_at = t
            self._survey = Survey(self._motion.grid, self._motion.square, width)
            self._survey.shown = survey.shown
            self._backlog.owe_all()
            self._read(picture, t)

    def _read(self, picture: Pyramid, t: float) -> None:
        new, busy = self._backlog.due(t)
        if new.any():
            self._survey.update(picture, new, busy, self._memory)
            self._backlog.done(new)
            self._crops = {}

    def _seen(self, frame: Array, t: float) -> Scene:
        motion, cards, dice = self._motion, self._survey.cards, self._survey.dice
        hands = self._hands(t)
        covered = self._backlog.touched | (cv2.resize(hands, motion.grid[::-1], interpolation=cv2.INTER_AREA) > 0.5)
        poses = [(c.at, c.axis * c.length, c.axis * c.width * 1j) for c in cards]
        poses += [(die.at, die.edge, die.edge * 1j) for die in dice]
        at, along, across = np.array(poses, complex).reshape(-1, 3).T[..., None]
        probes = at + along * _ALONG + across * _ACROSS
        cells = self._cells(probes, hands)
        rows, columns = (places // CELLS for places in cells)
        hidden = self._backlog.touched[rows, columns].any(1) | (hands[cells].mean(1) > HAND_SHARE)
        covered[rows[hidden], columns[hidden]] = True
        landed = np.maximum(motion.moved_at[rows, columns].max(1), self._started).tolist()
        cards[:] = map(_landed, cards, landed)
        dice[:] = map(_landed, dice, landed[len(cards) :])
        pieces = tuple(compress(cards, ~hidden))
        doubtful = (piece for piece in pieces if 0 < piece.confidence < SURE)
        self._crops = {piece: self._crops.get(piece) or _crop(frame, piece) for piece in doubtful}
        at_rest = tuple(compress(dice, ~hidden[len(cards) :]))
        return replace(motion.scene(t, pieces, covered, at_rest), crops=self._crops)

    def _hands(self, t: float) -> Array:
        """Patches of skin that have moved lately, and are too large to be a court card's face."""
        skin = (self._survey.skin > 0.6).astype(np.uint8)
        if not skin.any():
            return skin.astype(np.float32)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(skin)
        patches: Array = labels
        lately: Array = (t - self._motion.moved_at < HAND_RESTS_S).astype(np.uint8)
        lately = cv2.resize(lately, skin.shape[::-1], interpolation=cv2.INTER_NEAREST)
        alive = np.zeros(len(stats), np.float32)
        alive[patches[np.logical_and(lately, skin)]] = 1
        card = self._survey.card_width * skin.shape[1] / self._shape[1]
        hands: Array = (alive * (stats[:, cv2.CC_STAT_AREA] > 0.4 * card**2))[patches]
        return hands

    def _cells(self, places: Array, grid: Array) -> tuple[Array, Array]:
        """Where places fall on any grid that spans the picture."""
        rows = np.clip(places.imag * (grid.shape[0] / self._shape[0]), 0, grid.shape[0] - 1)
        columns = np.clip(places.real * (grid.shape[1] / self._shape[1]), 0, grid.shape[1] - 1)
        return rows.astype(int), columns.astype(int)


def _landed(thing: Thing, when: float) -> Thing:
    return thing if thing.landed == when else replace(thing, landed=when)


def _crop(frame: Array, piece: Piece) -> bytes:
    """The card alone, upright: nothing that lies beside it may reach a screen."""
    corners = np.array([(corner.real, corner.imag) for corner in piece.corners[:3]], np.float32)
    matrix = cv2.getAffineTransform(corners, np.array([(0, 0), (140, 0), (140, 200)], np.float32))
    return cv2.imencode(".jpg", cv2.warpAffine(frame, matrix, (140, 200)))[1].tobytes()
