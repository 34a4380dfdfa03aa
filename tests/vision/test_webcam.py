"""Against a fake of OpenCV's capture, with a V4L2 camera's controls as the kernel documents them."""

import fcntl
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.vision.test_cameras import jpeg_of
from vision.camera import sources, webcam

EXPOSURE, FOCUS, BALANCE = cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB
HELD, FREE = {EXPOSURE: 1, FOCUS: 0, BALANCE: 0}, {EXPOSURE: 3, FOCUS: 1, BALANCE: 1}


class Camera:
    """Its controls are as the last program left them. One that is not `truthful` hides its automatic exposure."""

    def __init__(self):
        self.t, self.light, self.sleeve, self.truthful, self.opened = 0, 1, False, True, None
        self.values = HELD | {cv2.CAP_PROP_EXPOSURE: 30, cv2.CAP_PROP_CONVERT_RGB: 1}

    def __call__(self, *opened):
        self.opened = opened
        return self

    @property
    def switches(self):
        return {switch: self.values[switch] for switch in HELD}

    def get(self, name):
        is_told = name == cv2.CAP_PROP_EXPOSURE and self.values[EXPOSURE] == 3 and self.truthful
        return 120 / self.light if is_told else self.values.get(name, 0)

    def set(self, name, value):
        if name == cv2.CAP_PROP_EXPOSURE and self.values[EXPOSURE] != 1:  # the control is inactive
            return False
        self.values[name] = value
        return True

    def read(self):
        self.t += 0.1
        level = 120 if self.values[EXPOSURE] == 3 else self.light * self.values[cv2.CAP_PROP_EXPOSURE]
        picture = np.full((90, 160, 3), level, np.uint8)
        picture[:, : 50 * self.sleeve] = 0
        return True, picture if self.values[cv2.CAP_PROP_CONVERT_RGB] else np.frombuffer(jpeg_of(picture), np.uint8)

    def release(self):
        pass


@pytest.fixture
def fake(monkeypatch):
    camera = Camera()
    monkeypatch.setattr(cv2, "VideoCapture", camera)
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: camera.t))
    return camera


def level_after(frames, seconds):
    return [next(frames) for _ in range(round(10 * seconds))][-1].image.max()


def test_it_settles_is_held_and_settles_again_only_when_the_light_has_changed_for_good(fake):
    frames = sources.camera("/dev/fake")()
    assert (level_after(frames, 2), fake.switches) == (120, FREE)
    assert (level_after(frames, 5), fake.switches) == (120, HELD)
    fake.sleeve = True
    assert (level_after(frames, 20), fake.switches) == (120, HELD)
    fake.light = 0.5
    assert (level_after(frames, 4), fake.switches) == (60, HELD)
    assert (level_after(frames, 2), fake.switches) == (120, FREE)
    assert (level_after(frames, 7), fake.switches) == (120, HELD)
    frames.close()
    assert fake.switches == FREE


def test_an_exposure_that_jumps_when_it_is_held_is_let_go(fake):
    fake.truthful = False
    frames = sources.camera("/dev/fake")()
    assert (level_after(frames, 20), fake.switches) == (120, HELD | {EXPOSURE: 3})


def test_its_jpegs_come_undecoded_and_it_is_told_of_the_mains(fake, tmp_path, monkeypatch):
    (device := tmp_path / "video0").touch()
    told = []
    monkeypatch.setattr(fcntl, "ioctl", lambda _, request, data: told.append((request, struct.unpack("Ii", data))))
    assert next(webcam.frames(str(device), 60)).jpeg
    assert told == [(0xC008561C, (0x00980900 + 24, 2))]


@pytest.mark.parametrize("backend", [cv2.CAP_DSHOW, cv2.CAP_AVFOUNDATION])
def test_windows_and_macos_list_their_cameras_and_open_one_by_its_number(fake, monkeypatch, backend):
    monkeypatch.setattr(webcam, "BACKEND", backend)
    monkeypatch.setattr(webcam, "enumerate_cameras", {backend: [SimpleNamespace(index=1, name="FaceTime")]}.get)
    assert sources.found() == {"1": "FaceTime"}
    assert next(sources.camera("auto")()).image.shape == (90, 160, 3)
    assert fake.opened == (1, backend)
