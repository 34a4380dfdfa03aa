"""Where frames come from: a film, a USB webcam, a Pi ribbon camera or a stream."""

import os
import re
import select
import shutil
import subprocess
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

import cv2
import numpy as np

from errors import UnreadableError
from vision.camera.photo_files import MOST_PIXELS
from vision.scene import Array

# OpenCV and FFmpeg print their own complaints, beside the one clear message that we give.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

WIDTH, HEIGHT, FPS = 1920, 1080, 15
TIMEOUT_S = 5
LONGEST_JPEG = 8 << 20
PRIVATE = r"[:@=?]"  # a source with one of these may hold a password, even if it is a mistyped URL
WEBCAMS = Path("/dev/v4l/by-id")

Frames = Generator[Array, None, None]  # ends, or raises UnreadableError, when the camera is gone
Camera = Callable[[], Frames]


def _opened(path: Path | str, backend: int, *options: int) -> cv2.VideoCapture:
    """By the name's bytes, because OpenCV crashes on text that is not UTF-8."""
    return cv2.VideoCapture(cast(str, os.fsencode(os.path.realpath(path))), backend, options)


def _captured(capture: cv2.VideoCapture, failure: str) -> Frames:
    """A camera can report that it is open and give nothing, so only a frame counts."""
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
    return _rate(_opened(path, cv2.CAP_FFMPEG))


def film(path: Path, threads: int = 0) -> Iterator[tuple[float, Array]]:
    """Each frame with its time in seconds. Each of the decoder's `threads` keeps frames; 0 is one for each core."""
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        raise UnreadableError(f"cannot read {path}: there is no such file")
    capture = _opened(path, cv2.CAP_FFMPEG, cv2.CAP_PROP_N_THREADS, threads)
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        raise UnreadableError(f"{path} has frames of more than {MOST_PIXELS // 10**6} megapixels")
    fps = _rate(capture)
    t = -1.0
    for frame in _captured(capture, f"{path} is not a film that can be played; try MP4, AVI or WebM"):
        # Phones film at a varying rate, and raw streams carry no times at all.
        stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        t = stamp if stamp > t else t + 1 / fps
        yield t, frame


def _replayed(path: Path) -> Frames:
    """A film at its own pace. Its last picture stays, as a table would."""
    start = time.monotonic()
    for t, frame in film(path, threads=1):
        time.sleep(max(0, start + t - time.monotonic()))
        yield frame
    while True:
        time.sleep(1 / FPS)
        yield frame


def _webcam(device: str) -> Frames:
    capture = _opened(device, cv2.CAP_V4L2)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed modes are slow
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FPS, FPS)
    return _captured(capture, f"no picture from the camera {device}; check that it is plugged in and not in use")


def _named(url: str) -> str:
    """By its host, if that is sure to be no part of a password."""
    try:
        host = urlsplit(url.encode().decode()).hostname
    except ValueError:
        raise UnreadableError("the camera's URL is malformed; write it like rtsp://192.168.1.20:554/video") from None
    return "the stream" if "@" in url else f"the stream at {host}"


def _stream(url: str) -> Frames:
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_S * 1000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_S * 1000]
    return _captured(cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts), f"no picture from {_named(url)}")


def newest_frames(chunks: Iterable[bytes]) -> Iterator[Array]:
    """Of an MJPEG stream: the last one that ends in each chunk, so that a slow reader does not fall behind."""
    pending = b""
    for chunk in chunks:
        whole, end, pending = (pending[-LONGEST_JPEG:] + chunk).rpartition(b"\xff\xd9")
        frame = None
        if (start := whole.rfind(b"\xff\xd8")) >= 0:
            with suppress(cv2.error):  # a damaged header can claim any size
                frame = cv2.imdecode(np.frombuffer(whole[start:] + end, np.uint8), cv2.IMREAD_COLOR)
        if frame is not None:
            yield frame


def _chunks(pipe: int) -> Iterator[bytes]:
    while select.select([pipe], [], [], TIMEOUT_S)[0] and (chunk := os.read(pipe, 1 << 20)):
        yield chunk


def _ribbon() -> Frames:
    """Through a pipe, because picamera2 from apt clashes with the numpy that pip's OpenCV needs."""
    program = shutil.which("rpicam-vid")
    if not program:
        raise UnreadableError("the ribbon camera needs rpicam-vid; install it with: sudo apt install rpicam-apps")
    options = f"-t 0 -n --codec mjpeg --quality 85 --width {WIDTH} --height {HEIGHT} --framerate {FPS} --flush -o -"
    with subprocess.Popen([program, *options.split()], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        try:
            yield from newest_frames(_chunks(process.stdout.fileno()))
        finally:
            process.kill()
    raise UnreadableError("no picture from the ribbon camera; check its cable")


def _whichever() -> Frames:
    # A Pi has many /dev/video nodes that are codecs; only USB cameras are listed by id.
    webcams = sorted(WEBCAMS.glob("*-video-index0"))
    cameras: list[Camera] = [partial(_webcam, str(device)) for device in webcams]
    for frames in (*cameras, _ribbon):
        try:
            yield from frames()
            return
        except UnreadableError:
            continue
    raise UnreadableError("no camera found")


def camera(source: str) -> Camera:
    """`source` is auto, ribbon, a webcam's number or device, a URL or a film."""
    if source == "auto":
        return _whichever
    if source == "ribbon":
        return _ribbon
    if source.isdecimal() or source.startswith("/dev/"):
        return partial(_webcam, f"/dev/video{source}" if source.isdecimal() else source)
    if "://" in source:
        _named(source)
        return partial(_stream, source)
    # pathlib would raise on an unknown ~user, and on a name that is too long.
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        shown = "the camera" if re.search(PRIVATE, source) else f"camera {source!r}"
        raise UnreadableError(
            f"{shown} is not auto, none, simulated, ribbon, a webcam's number, a URL or a film that exists"
        )
    next(film(path, threads=1))
    return partial(_replayed, path)
