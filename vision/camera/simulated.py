"""A table for people without a camera. They drag its cards, and its pictures go through the real recogniser."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import cv2
import numpy as np

from vision.camera.sources import Frames
from vision.render.cloth import cloth
from vision.render.layout import BACK, CARD_WIDTH, SIZE, Card
from vision.render.table import draw_cards, own_deck
from vision.scene import CARDS, Array

FPS = 10
IN_USE_S = 5  # after its page last asked for the cards


@cache
def _felt() -> Array:
    return cloth(np.random.default_rng(3), *SIZE, "felt", (70, 105, 30))


class SimulatedTable:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cards: dict[int, Card] = {}  # from the bottom up
        self._drawn: tuple[list[Card], Array] | None = None
        self._asked_at = -np.inf

    @property
    def in_use(self) -> bool:
        return time.monotonic() - self._asked_at < IN_USE_S

    def lay_out(self, cards: Sequence[Card]) -> None:
        with self._lock:
            self._cards = dict(enumerate(cards, max(self._cards, default=0) + 1))

    def view(self) -> dict[str, Any]:
        """A face-down card's name stays here."""
        with self._lock:
            self._asked_at = time.monotonic()
            cards = [
                {"id": id_, "name": c.name if c.face_up else BACK, "x": c.at.real, "y": c.at.imag, "degrees": c.degrees}
                for id_, c in self._cards.items()
            ]
        return {"size": SIZE, "card_width": CARD_WIDTH, "cards": cards}

    def move(self, card: int, x: float, y: float, degrees: float, face_up: bool) -> None:
        with self._lock:
            if moved := self._cards.pop(card, None):
                self._cards[card] = replace(moved, at=complex(x, y), degrees=degrees, face_up=face_up)

    def art(self, name: str) -> bytes | None:
        return cv2.imencode(".png", own_deck(name))[1].tobytes() if name in (*CARDS, BACK) else None

    def frame(self) -> Array:
        with self._lock:
            cards = list(self._cards.values())
        if not self._drawn or self._drawn[0] != cards:
            table = _felt().copy()
            draw_cards(table, cards)
            self._drawn = cards, cv2.GaussianBlur(table, (3, 3), 0.6)
        return self._drawn[1]

    def frames(self) -> Frames:
        while True:
            yield self.frame()
            time.sleep(1 / FPS)
