"""Against a fake `rpicam-vid`, which lists modes, writes metadata and fails in the words of the real one."""

import os
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from errors import UnreadableError
from tests.vision.test_cameras import GREY, jpeg_of
from vision.camera import ribbon, webcam
from vision.camera.sources import camera

# Each mode's size, rate and the part of the sensor that it sees.
MODULES = {
    "ov5647": "640x480 58.92 2560x1920, 1296x972 43.25 2592x1944, 1920x1080 30.62 1928x1080, 2592x1944 15.63 2592x1944",
    "imx219": "1640x1232 41.85 3280x2464, 1920x1080 47.57 1920x1080, 3280x2464 21.19 3280x2464",
    "imx708": "1536x864 120.13 3072x1728, 2304x1296 56.03 4608x2592, 4608x2592 14.35 4608x2592",
}
FAKE = """#!{python}
import os, sys
if "--list-cameras" in sys.argv:
    sys.exit(print({listed!r}))
print(*sys.argv[1:], file=open({log!r}, "a"), flush=True)
if {error!r}:
    sys.exit("[0:00:31.0] [812]  INFO Camera camera_manager.cpp\\nERROR: *** " + {error!r} + " ***")
for path in (word.split("=")[1] for word in sys.argv if word.startswith("--metadata=")):
    open(path, "w").write("ExposureTime=900\\n\\n" + {metadata!r} + "\\nExposureTime=1")
while True:
    for byte in b"noise" + {jpeg!r}:
        os.write(1, bytes([byte]))
"""
METADATA = "ExposureTime=19994\nAnalogueGain=2.000000\nDigitalGain=1.010000\nColourGains=[ 1.500000, 2.250000 ]\n"


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def module(name, error=""):
        modes = ("{} [{} fps - (0, 0)/{} crop]".format(*mode.split()) for mode in MODULES[name].split(", "))
        listed = f"Available cameras\n-----------------\n0 : {name} [9x9]\n    Modes: 'SRGGB10' : " + "\n ".join(modes)
        metadata = METADATA + "LensPosition=1.250000\n" * (name == "imx708")
        facts = {"listed": listed, "error": error, "metadata": metadata, "jpeg": jpeg_of(GREY)}
        (tmp_path / "rpicam-vid").write_text(FAKE.format(python=sys.executable, log=str(tmp_path / "log"), **facts))
        (tmp_path / "rpicam-vid").chmod(0o755)
        return lambda: [set(run.split()) for run in (tmp_path / "log").read_text().splitlines()]

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(webcam, "BY_ID", tmp_path)
    monkeypatch.setattr(ribbon, "time", SimpleNamespace(monotonic=count().__next__))
    return module


@pytest.mark.parametrize(("name", "mode"), [("ov5647", "2592:1944"), ("imx219", "3280:2464"), ("imx708", "2304:1296")])
def test_it_sees_with_the_whole_sensor_and_is_held_as_it_has_settled(plug_in, name, mode):
    runs = plug_in(name)
    frames = camera("auto", mains_hz=60)()
    assert [next(frames).image.shape for _ in range(8)] == [GREY.shape] * 8
    frames.close()
    settling, held = runs()
    assert {f"--mode={mode}", "--flicker-period=8333us"} <= settling & held
    focus = {"--autofocus-mode=manual", "--lens-position=1.250000"} if name == "imx708" else set()
    assert held - settling == {"--shutter=19994us", "--gain=2.020", "--awbgains=1.500000,2.250000", *focus}


@pytest.mark.parametrize("source", ["ribbon", "auto"])
def test_its_error_is_passed_on(plug_in, source):
    plug_in("imx219", error="failed to acquire camera /base/soc")
    with pytest.raises(UnreadableError, match=r"rpicam-vid says: failed to acquire camera /base/soc\)$"):
        next(camera(source)())
