"""Keeps a camera running and reads its newest frame, whatever happens to the cable."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Self

import cv2

from vision.camera.photo_files import UnreadableError
from vision.camera.sources import Camera
from vision.pixels import scaled
from vision.read.corrections import NOTHING, Memory
from vision.scene import Array, Scene
from vision.track.sought import PLAYING_CARDS, Sought
from vision.track.tracker import Tracker

log = logging.getLogger(__name__)


class Feed:
    """`report` gets each scene, and None when the camera is lost. Frames that are not `wanted` are not read."""

    def __init__(
        self,
        camera: Camera,
        report: Callable[[Scene | None], object],
        wanted: Callable[[], bool] = lambda: True,
        retry_s: float = 2,
        memory: Callable[[], Memory] = lambda: NOTHING,
        sought: Callable[[], Sought] = lambda: PLAYING_CARDS,
    ) -> None:
        self._camera, self._report, self._wanted, self._retry_s = camera, report, wanted, retry_s
        self._memory, self._sought = memory, sought
        self._newest: tuple[Array, float] | None = None
        self._fresh, self._stopped = threading.Event(), threading.Event()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._grab, self._read)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._fresh.set()
        for thread in self._threads:
            thread.join(timeout=10)

    def frame(self) -> Array | None:
        newest = self._newest
        return newest[0] if newest else None

    def picture(self) -> bytes | None:
        if (frame := self.frame()) is None:
            return None
        return cv2.imencode(".jpg", scaled(frame, min(1, 960 / frame.shape[1])))[1].tobytes()

    def _grab(self) -> None:
        """Drains the camera without pause, because OpenCV would otherwise hand out old frames."""
        told = False
        while not self._stopped.is_set():
            trouble = "the camera has stopped"
            try:
                with closing(self._camera()) as frames:
                    for frame in frames:
                        if self._stopped.is_set():
                            return
                        self._newest, told = (frame, time.monotonic()), False
                        self._fresh.set()
            except (UnreadableError, OSError, cv2.error) as error:
                trouble = str(error)
            if not told:
                log.warning("%s. Play goes on by touch until a camera answers.", trouble[:1].upper() + trouble[1:])
                self._newest, told = None, True
                self._fresh.set()
            self._stopped.wait(self._retry_s)

    def _read(self) -> None:
        tracker = Tracker(self._memory, self._sought)
        while self._fresh.wait() and not self._stopped.is_set():
            self._fresh.clear()
            newest = self._newest if self._wanted() else None
            try:
                self._report(tracker.look(*newest) if newest else None)
            except Exception:
                log.exception("A frame could not be read; starting afresh.")
                tracker = Tracker(self._memory, self._sought)
                self._stopped.wait(self._retry_s)
