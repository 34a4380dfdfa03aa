"""Writes frames as a film."""

import os
from pathlib import Path
from typing import cast

import cv2

from errors import UnreadableError
from vision.pixels import resized
from vision.scene import Array

CODECS = {".mp4": "mp4v", ".avi": "MJPG"}


class FilmWriter:
    """It never writes over a file, which might be the very film that is being read."""

    def __init__(self, path: Path, fps: float) -> None:
        if path.suffix.lower() not in CODECS:
            raise UnreadableError(f"cannot write {path}: a film's name ends in {' or '.join(CODECS)}")
        try:
            path.touch(exist_ok=False)
        except OSError as error:
            raise UnreadableError(f"cannot write {path}: {error.strerror}") from None
        self._path = path
        self._fps = fps
        self._writer: cv2.VideoWriter | None = None

    def write(self, frame: Array) -> None:
        if not self._writer:
            self._size = frame.shape[1], frame.shape[0]
            name = cast(str, os.fsencode(self._path.resolve()))  # OpenCV crashes on text that is not UTF-8
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            self._writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, self._fps, self._size)
        if not self._writer.isOpened():
            raise UnreadableError(f"cannot write {self._path}: no film of this size can be made")
        self._writer.write(resized(frame, *self._size))

    def close(self) -> None:
        if self._writer and self._writer.isOpened():
            self._writer.release()
        else:
            self._path.unlink(missing_ok=True)
