"""Which cameras there are, and the one that a source names."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from errors import UnreadableError
from vision.camera import films, ribbon, stream, webcam
from vision.camera.frames import Camera, Frames

PRIVATE = r"[:@=?]"  # a source with one of these may hold a password, even if it is a mistyped URL


def found() -> dict[str, str]:
    """The name of each camera that is plugged in, by its source."""
    with suppress(UnreadableError):
        if ribbon.is_there():
            return webcam.webcams() | {"ribbon": "Raspberry Pi"}
    return webcam.webcams()


def _whichever(mains_hz: int) -> Frames:
    trouble = UnreadableError("no camera found")
    for source in found():
        try:
            yield from camera(source, mains_hz)()
        except UnreadableError as error:
            trouble = error
    raise trouble


def camera(source: str, mains_hz: int = 50) -> Camera:
    """`source` is auto, ribbon, a webcam's number or device, a URL or a film."""
    if source == "auto":
        return partial(_whichever, mains_hz)
    if source == "ribbon":
        return partial(ribbon.frames, mains_hz)
    if source.isdecimal() or source.startswith("/dev/"):
        return partial(webcam.frames, source, mains_hz)
    if "://" in source:
        stream.named(source)
        return partial(stream.frames, source)
    # pathlib would raise on an unknown ~user, and on a name that is too long.
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        shown = "the camera" if re.search(PRIVATE, source) else f"camera {source!r}"
        raise UnreadableError(
            f"{shown} is not auto, none, simulated, ribbon, a webcam's number, a URL or a film that exists"
        )
    next(films.film(path, threads=1))
    return partial(films.replayed, path)
