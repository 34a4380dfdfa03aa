"""Keeps a camera running and reads its newest frame, whatever happens to the cable."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Self

import cv2

from errors import UnreadableError
from vision.camera.frames import Camera, Frame
from vision.camera.framing import Framing
from vision.pixels import scaled
from vision.read.corrections import NOTHING, Memory
from vision.scene import Scene
from vision.track.request import Request
from vision.track.tracker import FRAME_S
from vision.track.viewfinder import Shot, Viewfinder

log = logging.getLogger(__name__)

WANTED_S = 0.1  # between two looks at whether it is


class Feed:
    """`report` gets each scene with the request that it answers, or None when the camera is lost.

    Before that, `witness` gets the frame and what was made of it. The camera is opened only while `wanted`.
    """

    def __init__(
        self,
        camera: Camera | None,
        report: Callable[[Scene | None, Request], object],
        wanted: Callable[[], bool] = lambda: True,
        retry_s: float = 2,
        request: Callable[[], Request] = Request,
        memory_for: Callable[[Request], Memory] = lambda _: NOTHING,
        witness: Callable[[Frame, Shot], object] = lambda *_: None,
    ) -> None:
        self._camera = camera
        self._report = report
        self._wanted = wanted
        self._retry_s = retry_s
        self._request = request
        self._witness = witness
        self._answering = Request()
        self.viewfinder = Viewfinder(lambda: memory_for(self._answering), lambda: self._answering.sought)
        self.shot: Shot | None = None
        self.trouble: str | None = None  # why there is none
        self._newest: tuple[Frame, float] | None = None
        self._reading = threading.Lock()
        self._fresh = threading.Event()
        self._changed = threading.Event()
        self._is_stopped = False
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._grab, self._read)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopped = True
        self._changed.set()
        self._fresh.set()
        for thread in self._threads:
            thread.join(timeout=10)

    def use(self, camera: Camera | None, framing: Framing) -> None:
        """Once this returns, nothing more is reported of the camera before."""
        with self._reading:
            self._camera = camera
            self._newest = self.shot = self.trouble = None
            self.viewfinder.start_afresh(framing)
        self._changed.set()

    def reframe(self, change: Callable[[Framing], Framing]) -> None:
        with self._reading:
            self.viewfinder.choose(change(self.viewfinder.framing))

    def picture(self) -> bytes | None:
        if not (shot := self.shot):
            return None
        return cv2.imencode(".jpg", scaled(shot.picture, min(1, 960 / max(shot.picture.shape))))[1].tobytes()

    def _grab(self) -> None:
        while not self._is_stopped:
            self._changed.clear()
            if not ((camera := self._camera) and self._wanted()):
                self._changed.wait(WANTED_S)
                continue
            trouble = self._drain(camera)
            trouble = trouble if camera is self._camera else None
            if trouble and not self.trouble:
                log.warning("%s. Play goes on by touch until a camera answers.", trouble[:1].upper() + trouble[1:])
            if self._newest or not self.trouble:
                self._newest = None
                self._fresh.set()
            self.trouble = trouble
            self._changed.wait(self._retry_s if trouble else 0)

    def _drain(self, camera: Camera) -> str | None:
        """Takes frames without pause, because a camera would otherwise hand out old ones. Returns what went wrong."""
        try:
            with closing(camera()) as frames:
                for frame in frames:
                    if self._is_stopped or camera is not self._camera or not self._wanted():
                        return None
                    self._newest = frame, time.monotonic()
                    self.trouble = None
                    self._fresh.set()
        except (UnreadableError, OSError, cv2.error) as error:
            return str(error)
        return "the camera has stopped"

    def _read(self) -> None:
        read_at = -math.inf
        while self._fresh.wait() and not self._is_stopped:
            self._fresh.clear()
            with self._reading:
                newest = self._newest
                if newest and newest[1] - read_at < FRAME_S:
                    continue
                read_at = newest[1] if newest else -math.inf
                try:
                    self._look(newest)
                    continue
                except Exception:
                    log.exception("A frame could not be read; starting afresh.")
                    self.viewfinder.start_afresh(self.viewfinder.framing)
            self._changed.wait(self._retry_s)

    def _look(self, newest: tuple[Frame, float] | None) -> None:
        self._answering = self._request()
        if not newest:
            self.shot = None
            self._report(None, self._answering)
        elif (image := newest[0].image) is not None:
            self.shot = self.viewfinder.look(image, newest[1])
            self._witness(newest[0], self.shot)
            self._report(self.shot.scene, self._answering)
