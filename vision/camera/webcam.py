"""A USB or built-in webcam, on Linux, Windows or macOS."""

import struct
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from errors import UnreadableError
from vision.camera.frames import FPS, HEIGHT, WIDTH, Frame, Frames
from vision.camera.settling import Settling, change, levels
from vision.scene import Array

BY_ID = Path("/dev/v4l/by-id")
# Windows' other backend takes many seconds to open a camera.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
VIDIOC_S_CTRL, POWER_LINE_FREQUENCY = 0xC008561C, 0x00980918  # of linux/videodev2.h and v4l2-controls.h
TRIAL_S, SPOILT = 0.6, 0.12  # after which a held control has taken effect; and by how much it may change the picture


@dataclass(frozen=True)
class Control:
    """OpenCV's properties for its switch and its value, and the switch's two settings."""

    switch: int
    value: int
    automatic: int = 1
    manual: int = 0


def _controls() -> list[Control]:
    """macOS lets OpenCV set none, and DirectShow's white balance has no switch there."""
    focus = Control(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
    if BACKEND != cv2.CAP_V4L2:
        return [focus, Control(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE)]
    exposure = Control(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, automatic=3, manual=1)
    return [focus, exposure, Control(cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE)]


class Controls:
    """Holds them one by one. Some cameras jump to an old value when told to hold, and that control is then let go."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._settling = Settling()
        self._untried: list[Control] = []
        self._trial: tuple[Control, Array] | None = None  # with the picture's levels before it
        self._next_at = 0.0
        self.release()

    def release(self) -> None:
        """A camera keeps its controls when it is closed, and its next user expects them to be automatic."""
        self._untried = _controls()
        self._trial = None
        for control in self._untried:
            self._capture.set(control.switch, control.automatic)

    def look(self, frame: Frame, t: float) -> None:
        was_held = self._settling.is_held
        self._settling.look(frame, t)
        if was_held and not self._settling.is_held:
            self.release()
        is_due = self._settling.is_held and (self._trial or self._untried) and t >= self._next_at
        if is_due and (now := levels(frame)) is not None:
            self._next_at = t + TRIAL_S
            self._go_on(now)

    def _go_on(self, now: Array) -> None:
        trial = self._trial
        self._trial = None
        if trial and change(trial[1], now) > SPOILT:
            self._capture.set(trial[0].switch, trial[0].automatic)
        elif self._untried:
            control = self._untried.pop(0)
            value = self._capture.get(control.value)
            if self._capture.set(control.switch, control.manual):
                self._capture.set(control.value, value)
                self._trial = control, now


def _tell_of_the_mains(device: str, hertz: int) -> None:
    """OpenCV has no property for it. Elsewhere than on Linux, the system's own setting holds."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), Path(device).open("rb", buffering=0) as node:
            fcntl.ioctl(node, VIDIOC_S_CTRL, struct.pack("Ii", POWER_LINE_FREQUENCY, {50: 1, 60: 2}[hertz]))


def webcams() -> dict[str, str]:
    """The name of each one that is plugged in, by its source."""
    if BACKEND != cv2.CAP_V4L2:
        return {str(found.index): found.name for found in enumerate_cameras(BACKEND)}
    # A Pi has many /dev/video nodes that are codecs. Only USB cameras are listed by id, which survives replugging.
    ids = sorted(BY_ID.glob("*-video-index0"))
    return {str(id_): id_.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ") for id_ in ids}


def _opened(source: str, mains_hz: int) -> cv2.VideoCapture:
    if BACKEND != cv2.CAP_V4L2:
        return cv2.VideoCapture(int(source), BACKEND) if source.isdecimal() else cv2.VideoCapture()
    device = str(Path(f"/dev/video{source}" if source.isdecimal() else source).resolve())
    _tell_of_the_mains(device, mains_hz)
    return cv2.VideoCapture(device, BACKEND) if device.isascii() else cv2.VideoCapture()


def frames(source: str, mains_hz: int) -> Frames:
    """`source` is its number, or on Linux its device."""
    capture = _opened(source, mains_hz)
    capture.set(cv2.CAP_PROP_FPS, FPS)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)  # uncompressed modes are slow. DirectShow forgets it at a later change
    has_jpegs = BACKEND == cv2.CAP_V4L2 and capture.get(cv2.CAP_PROP_FOURCC) == MJPG
    if has_jpegs:
        # V4L2 has chosen the size and the rate among the uncompressed modes.
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        capture.set(cv2.CAP_PROP_FPS, FPS)
        has_jpegs = capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    controls = Controls(capture)
    try:
        # A camera can report that it is open and give nothing, so only a frame counts.
        while (data := capture.read()[1]) is not None:
            frame = Frame.of_jpeg(data.tobytes()) if has_jpegs else Frame.of(data)
            controls.look(frame, time.monotonic())
            yield frame
    finally:
        controls.release()
        capture.release()
    raise UnreadableError(f"no picture from the camera {source}; check that it is plugged in, allowed and not in use")
