"""Watches a table in the way that its game needs."""

from collections.abc import Callable

from vision.mats.mat import Deck
from vision.mats.tracker import MatTracker
from vision.memory import Memory
from vision.pixels import Array
from vision.scene import Scene
from vision.tracker import Tracker


class Lookout:
    """`mats` gives the deck that dice are put on, or None for a game of cards."""

    def __init__(self, memory: Callable[[], Memory], mats: Callable[[], Deck | None]) -> None:
        self._memory, self._mats = memory, mats
        self._deck: Deck | None = None
        self._tracker: Tracker | MatTracker = Tracker(memory)

    def look(self, frame: Array, t: float) -> Scene:
        if (deck := self._mats()) is not self._deck:
            self._deck, self._tracker = deck, MatTracker(deck, self._memory) if deck else Tracker(self._memory)
        return self._tracker.look(frame, t)
