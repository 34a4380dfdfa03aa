"""A phone as the camera. Its page posts frames, and only the newest is kept."""

import threading
import time
from collections import deque
from collections.abc import Callable

from errors import UnreadableError, require
from vision.camera.frames import LONGEST_SIDE, Frame, Frames, jpeg_size
from vision.camera.settling import Settling

MOST_A_SECOND = 20
GONE_S = 3


class Phone:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._arrived = threading.Condition()
        self._newest: Frame | None = None
        self._times = deque[float](maxlen=MOST_A_SECOND)
        self.settling = Settling()

    def post(self, jpeg: bytes) -> None:
        with self._arrived:
            now = self._now()
            require(len(self._times) < MOST_A_SECOND or now - self._times[0] >= 1, "too_many_frames")
            self._times.append(now)
            size = jpeg_size(jpeg)
            require(size and max(size) <= LONGEST_SIDE, "not_a_frame")
            self._newest = Frame.of_jpeg(jpeg)
            self._arrived.notify_all()

    def _next(self) -> Frame | None:
        with self._arrived:
            frame = self._arrived.wait_for(lambda: self._newest, GONE_S)
            self._newest = None
            return frame

    def frames(self) -> Frames:
        while frame := self._next():
            self.settling.look(frame, self._now())
            yield frame
        self.settling = Settling()
        raise UnreadableError("the phone that is the camera sends no picture")
