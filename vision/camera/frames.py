"""A camera's frames. Most are skipped, so each is decoded only when it is first looked at."""

import io
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial

import cv2
import numpy as np
from PIL import Image

from errors import UnreadableError
from vision.camera.photo_files import MOST_PIXELS
from vision.pixels import resized, scaled
from vision.scene import Array

WIDTH, HEIGHT, FPS = 1920, 1080, 15  # that a camera is asked for
TIMEOUT_S = 5
LONGEST_SIDE = 4096  # at which a frame is read
LONGEST_JPEG = 8 << 20
THUMBNAIL = 32, 18
_REDUCED = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


class Frame:
    """`decode` gives None for a damaged one."""

    def __init__(self, decode: Callable[[], Array | None], jpeg: bytes = b"") -> None:
        self._decode = decode
        self.jpeg = jpeg  # if that is how it came

    @classmethod
    def of(cls, image: Array) -> "Frame":
        return cls(lambda: image)

    @classmethod
    def of_jpeg(cls, jpeg: bytes) -> "Frame":
        """Only its header is read now."""
        if not (size := jpeg_size(jpeg)):
            return cls(lambda: None)
        require_a_fit(*size)
        reduction = max(by for by in _REDUCED if by == 1 or 2 * max(size) / by > LONGEST_SIDE)
        return cls(partial(_decoded, jpeg, reduction), jpeg)

    @cached_property
    def image(self) -> Array | None:
        image = self._decode()
        return None if image is None else scaled(image, min(1, LONGEST_SIDE / max(image.shape)))

    def thumbnail(self) -> Array | None:
        image = _decoded(self.jpeg, 8) if self.jpeg else self.image
        return None if image is None else resized(image, *THUMBNAIL)


Frames = Generator[Frame, None, None]  # ends, or raises UnreadableError, when the camera is gone
Camera = Callable[[], Frames]


def _decoded(jpeg: bytes, reduction: int) -> Array | None:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), _REDUCED[reduction])


def jpeg_size(jpeg: bytes) -> tuple[int, int] | None:
    """None if it is no JPEG."""
    try:
        with suppress(OSError, ValueError), warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except Image.DecompressionBombError:
        return MOST_PIXELS, MOST_PIXELS
    return None


def require_a_fit(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise UnreadableError(f"the camera's frames have more than {MOST_PIXELS // 10**6} megapixels")


def newest_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Of an MJPEG stream: the last one that ends in each chunk, so that a slow reader does not fall behind."""
    pending = b""
    for chunk in chunks:
        whole, end, pending = (pending[-LONGEST_JPEG:] + chunk).rpartition(b"\xff\xd9")
        if (start := whole.rfind(b"\xff\xd8")) >= 0:
            yield whole[start:] + end
