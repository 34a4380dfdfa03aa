"""A Pi's ribbon camera. Through `rpicam-vid` and a pipe, because apt's picamera2 clashes with pip's numpy."""

import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from errors import UnreadableError
from vision.camera.frames import FPS, HEIGHT, TIMEOUT_S, WIDTH, Frame, Frames, newest_jpegs
from vision.camera.settling import Settling

PROGRAM = "rpicam-vid"
OPTIONS = f"-t 0 -n --codec mjpeg --quality 85 --width {WIDTH} --height {HEIGHT} --framerate {FPS} --flush -o -"
MODE = r"(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x\d+ crop\]"  # as --list-cameras prints one
NO_PICTURE = "no picture from the ribbon camera; check its cable"


def _listed() -> str:
    """What it says of the first camera. Nothing, if there is none."""
    try:
        said = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, text=True, timeout=2 * TIMEOUT_S)
    except FileNotFoundError:
        raise UnreadableError(f"the ribbon camera needs {PROGRAM}; run: sudo apt install rpicam-apps") from None
    except subprocess.TimeoutExpired:
        raise UnreadableError(NO_PICTURE) from None
    return "".join(re.split(r"(?m)^\d+ : ", said.stdout + said.stderr)[1:2])


def is_there() -> bool:
    return bool(shutil.which(PROGRAM) and _listed())


def _whole_view(listed: str) -> list[str]:
    """Left to choose, Modules 1 and 2 take a 1080p mode that sees only the middle of the sensor."""
    modes = [(int(seen), int(w), int(h)) for w, h, fps, seen in re.findall(MODE, listed) if float(fps) >= FPS]
    widest = max(modes, default=(0,))[0]
    whole = sorted((width, height) for seen, width, height in modes if seen == widest)
    chosen = [mode for mode in whole if mode[0] >= WIDTH][:1] or whole[-1:]
    return [f"--mode={width}:{height}" for width, height in chosen]


def _as_settled(metadata: str) -> list[str]:
    """The options that hold what the last whole frame was taken with."""
    last = dict(re.findall(r"(?m)^(\w+)=(.*)\n", metadata))
    options = []
    if "ExposureTime" in last and "AnalogueGain" in last:
        gain = float(last["AnalogueGain"]) * float(last.get("DigitalGain", 1))
        options += [f"--shutter={last['ExposureTime']}us", f"--gain={gain:.3f}"]
    if "ColourGains" in last:
        options.append("--awbgains=" + ",".join(re.findall(r"[\d.]+", last["ColourGains"])))
    if "LensPosition" in last:  # only a camera that can focus has one
        options += ["--autofocus-mode=manual", f"--lens-position={last['LensPosition']}"]
    return options


def _chunks(pipe: int) -> Iterator[bytes]:
    while select.select([pipe], [], [], TIMEOUT_S)[0] and (chunk := os.read(pipe, 1 << 20)):
        yield chunk


def _filmed(options: list[str]) -> Frames:
    command = [PROGRAM, *OPTIONS.split(), *options]
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=said) as process:
            assert process.stdout
            try:
                yield from map(Frame.of_jpeg, newest_jpegs(_chunks(process.stdout.fileno())))
            finally:
                process.kill()
        said.seek(0)
        errors = re.findall(r"(?m)^ERROR: [* ]*(.*?)[* ]*$", said.read())
    raise UnreadableError(f"{NO_PICTURE} ({PROGRAM} says: {errors[-1]})" if errors else NO_PICTURE)


def _while(is_held: bool, settling: Settling, options: list[str]) -> Frames:
    with closing(_filmed(options)) as filmed:
        while settling.is_held == is_held:
            frame = next(filmed)
            settling.look(frame, time.monotonic())
            yield frame


def frames(mains_hz: int) -> Frames:
    """Its controls are set only as it starts, so it is started again to hold them, and again to let them go."""
    options = [*_whole_view(_listed()), f"--flicker-period={round(1e6 / (2 * mains_hz))}us"]
    settling = Settling()
    with tempfile.TemporaryDirectory() as folder:
        (metadata := Path(folder, "metadata.txt")).touch()
        while True:
            yield from _while(False, settling, [*options, f"--metadata={metadata}", "--metadata-format=txt"])
            yield from _while(True, settling, options + _as_settled(metadata.read_text("ascii", "replace")))
