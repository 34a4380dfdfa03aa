"""Frames a camera's pictures for the tracker, and mends the framing when it finds the camera tilted or mirrored."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from vision.camera.framing import Framing
from vision.pixels import resized
from vision.read import slant
from vision.read.corrections import NOTHING, Memory
from vision.scene import Array, Scene
from vision.track.mirror import Mirror
from vision.track.request import PLAYING_CARDS, Sought
from vision.track.tracker import Tracker

UNKNOWN_S, KNOWN_S = 2, 10  # between two measurements of the tilt
DOTS, CHANGE, CHANGED = (48, 27), 24, 3  # a table is measured anew when so many dots differ by so many levels


@dataclass(frozen=True)
class Shot:
    picture: Array
    scene: Scene
    framing: Framing  # that made the picture


class Viewfinder:
    def __init__(
        self, memory: Callable[[], Memory] = lambda: NOTHING, sought: Callable[[], Sought] = lambda: PLAYING_CARDS
    ) -> None:
        self.framing = Framing()
        self.has_flipped = False  # by itself
        self._new_tracker = partial(Tracker, memory, sought, count(1))
        self._is_mirrored_by_hand = False
        self._tracked: Framing | None = None
        self._measure_at = -math.inf
        self._measured: Array = np.zeros((*DOTS[::-1], 3))
        self._mirror = Mirror(self._new_tracker)

    @property
    def looks_mirrored(self) -> bool:
        """As a host has chosen to have it."""
        return self._is_mirrored_by_hand and bool(self._mirror.is_mirrored)

    def choose(self, framing: Framing) -> None:
        if framing.mirrored != self.framing.mirrored:
            self._is_mirrored_by_hand = True
            self.has_flipped = False
        self.framing = framing

    def start_afresh(self, framing: Framing) -> None:
        """With another camera."""
        self.framing = framing
        self.has_flipped = self._is_mirrored_by_hand = False
        self._tracked = None
        self._measure_at = -math.inf
        self._measured = np.zeros_like(self._measured)

    def look(self, frame: Array, t: float) -> Shot:
        self._measure(frame, t)
        framing = self.framing
        if framing != self._tracked:
            self._tracked = framing
            self._tracker = self._new_tracker()
            self._mirror = Mirror(self._new_tracker)
        picture = framing.picture(frame)
        plumb = None if framing == Framing() else framing.plumb((frame.shape[1], frame.shape[0]))
        scene = self._tracker.look(picture, t, plumb)
        self._mirror.look(picture, scene)
        if self._mirror.is_mirrored and not self._is_mirrored_by_hand:
            self.framing = self.framing.flipped()
            self.has_flipped = self.framing.mirrored
        return Shot(picture, scene, framing)

    def _measure(self, frame: Array, t: float) -> None:
        if t < self._measure_at:
            return
        dots = resized(frame, *DOTS).astype(np.int16)
        tilt = None
        if np.count_nonzero(abs(dots - self._measured).max(2) > CHANGE) >= CHANGED:
            self._measured = dots
            tilt = slant.measured(frame, self.framing.tilt)
        self._measure_at = t + (KNOWN_S if tilt else UNKNOWN_S)
        if tilt and tilt != self.framing.tilt:
            self.framing = replace(self.framing, tilt=tilt)
