"""Draws a screen once for all the devices that see the same. Fifty onlookers then cost as much as one."""

import threading
from collections.abc import Callable, Hashable


class ScreenCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version = -1
        self._screens: dict[Hashable, str] = {}

    def __call__(self, viewer: Callable[[], tuple[int, Hashable]], draw: Callable[[], str]) -> str:
        with self._lock:
            version, who = viewer()
            if version != self._version:
                self._version = version
                self._screens = {}
            if who in self._screens:
                return self._screens[who]
            screen = draw()
            if viewer() == (version, who):  # or it may show a seat that this device has only just taken
                self._screens[who] = screen
            return screen
