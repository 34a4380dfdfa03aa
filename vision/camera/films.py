"""Reads film files, and plays one as if it were a camera."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2

from errors import UnreadableError
from vision.camera.frames import FPS, Frame, Frames
from vision.camera.photo_files import MOST_PIXELS
from vision.scene import Array

# OpenCV and FFmpeg print their own complaints, beside the one clear message that we give.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def _opened(path: Path, *options: int) -> cv2.VideoCapture:
    """By the name's bytes, because OpenCV crashes on text that is not UTF-8."""
    return cv2.VideoCapture(cast(str, os.fsencode(os.path.realpath(path))), cv2.CAP_FFMPEG, options)


def _captured(capture: cv2.VideoCapture, failure: str) -> Iterator[Array]:
    try:
        ok, frame = capture.read()
        if not ok:
            raise UnreadableError(failure)
        while ok:
            yield frame
            ok, frame = capture.read()
    finally:
        capture.release()


def _rate(capture: cv2.VideoCapture) -> float:
    return fps if (fps := capture.get(cv2.CAP_PROP_FPS)) > 0 else FPS


def frame_rate(path: Path) -> float:
    """Of a film, which must be one that can be played."""
    next(film(path))
    return _rate(_opened(path))


def film(path: Path, threads: int = 0) -> Iterator[tuple[float, Array]]:
    """Each frame with its time in seconds. Each of the decoder's `threads` keeps frames; 0 is one for each core."""
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        raise UnreadableError(f"cannot read {path}: there is no such file")
    capture = _opened(path, cv2.CAP_PROP_N_THREADS, threads)
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        raise UnreadableError(f"{path} has frames of more than {MOST_PIXELS // 10**6} megapixels")
    fps = _rate(capture)
    t = -1.0
    for frame in _captured(capture, f"{path} is not a film that can be played; try MP4, AVI or WebM"):
        # Phones film at a varying rate, and raw streams carry no times at all.
        stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        t = stamp if stamp > t else t + 1 / fps
        yield t, frame


def replayed(path: Path) -> Frames:
    """A film at its own pace. Its last picture stays, as a table would."""
    start = time.monotonic()
    for t, frame in film(path, threads=1):
        time.sleep(max(0, start + t - time.monotonic()))
        yield Frame.of(frame)
    while True:
        time.sleep(1 / FPS)
        yield Frame.of(frame)
