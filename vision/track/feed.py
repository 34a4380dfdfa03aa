"""Keeps a camera running and reads its newest frame, whatever happens to the cable."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Self

import cv2

from errors import UnreadableError
from vision.camera.sources import Camera
from vision.pixels import scaled
from vision.read.corrections import NOTHING, Memory
from vision.scene import Array, Scene
from vision.track.request import Request
from vision.track.tracker import Tracker

log = logging.getLogger(__name__)

WANTED_S = 0.1  # between two looks at whether it is


class Feed:
    """`report` gets each scene with the request that it answers, or None when the camera is lost.

    It is opened only while `wanted`.
    """

    def __init__(
        self,
        camera: Camera,
        report: Callable[[Scene | None, Request], object],
        wanted: Callable[[], bool] = lambda: True,
        retry_s: float = 2,
        request: Callable[[], Request] = Request,
        memory_for: Callable[[Request], Memory] = lambda _: NOTHING,
    ) -> None:
        self._camera = camera
        self._report = report
        self._wanted = wanted
        self._retry_s = retry_s
        self._request = request
        self._memory_for = memory_for
        self._newest: tuple[Array, float] | None = None
        self._fresh = threading.Event()
        self._stopped = threading.Event()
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
        told = False
        while not self._stopped.is_set():
            if not self._wanted():
                self._stopped.wait(WANTED_S)
                continue
            trouble = self._drain()
            if trouble and (self._newest or not told):
                log.warning("%s. Play goes on by touch until a camera answers.", trouble[:1].upper() + trouble[1:])
            if self._newest or not told:
                self._newest = None
                told = True
                self._fresh.set()
            self._stopped.wait(self._retry_s if trouble else 0)

    def _drain(self) -> str | None:
        """Takes frames without pause, because OpenCV would otherwise hand out old ones. Returns what went wrong."""
        try:
            with closing(self._camera()) as frames:
                for frame in frames:
                    if self._stopped.is_set() or not self._wanted():
                        return None
                    self._newest = frame, time.monotonic()
                    self._fresh.set()
        except (UnreadableError, OSError, cv2.error) as error:
            return str(error)
        return "the camera has stopped"

    def _read(self) -> None:
        request = self._request()
        new_tracker = partial(Tracker, lambda: self._memory_for(request), lambda: request.sought)
        tracker = new_tracker()
        while self._fresh.wait() and not self._stopped.is_set():
            self._fresh.clear()
            newest = self._newest
            request = self._request()
            try:
                self._report(tracker.look(*newest) if newest else None, request)
            except Exception:
                log.exception("A frame could not be read; starting afresh.")
                tracker = new_tracker()
                self._stopped.wait(self._retry_s)
