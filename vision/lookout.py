"""Watches a table in the way that its game needs."""

from collections.abc import Callable
from typing import Final, Literal

from vision.mats.tracker import MatTracker
from vision.read.corrections import Memory
from vision.read.mats.mat import Deck
from vision.scene import Array, Scene
from vision.tile_tracker import TileTracker
from vision.tracker import Tracker

PLAYING_CARDS: Final = "playing cards"
WIRE_TILES: Final = "wire tiles"
Sought = Deck | Literal["playing cards", "wire tiles"]  # a deck is of cards that dice are put on


class Lookout:
    def __init__(self, memory: Callable[[], Memory], sought: Callable[[], Sought]) -> None:
        self._memory, self._ask = memory, sought
        self._sought: Sought = PLAYING_CARDS
        self._tracker: Tracker | MatTracker | TileTracker = Tracker(memory)

    def look(self, frame: Array, t: float) -> Scene:
        if (sought := self._ask()) != self._sought:
            self._sought = sought
            if isinstance(sought, str):
                self._tracker = (TileTracker if sought == WIRE_TILES else Tracker)(self._memory)
            else:
                self._tracker = MatTracker(sought, self._memory)
        return self._tracker.look(frame, t)
