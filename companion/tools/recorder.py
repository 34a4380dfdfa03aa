"""Saves a camera's frames with the moves and corrections made meanwhile. See docs/develop/formats.md."""

import json
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import cv2

from companion.core.records import View
from companion.core.stored import StoredEntry, StoredGame
from errors import InputError
from vision.scene import Array
from vision.track.glance import Glance

log = logging.getLogger(__name__)

VERSION = 2
INDEX = "recording.jsonl"
MOST_BYTES = 2 * 10**9


class Recorder:
    """Fulfils `journal.Witness`. Trouble ends the recording, never the game."""

    def __init__(
        self, folder: Path, rendered: bool, now: Callable[[], float] = time.monotonic, quality: int = 85
    ) -> None:
        try:
            if folder.exists() and any(folder.iterdir()):
                raise InputError(f"{folder} is not empty; name a new folder to record into")
            folder.mkdir(0o700, parents=True, exist_ok=True)  # it will hold the code
        except OSError as error:
            raise InputError(f"cannot record into {folder}: {error.strerror}") from None
        self._folder = folder
        self._now = now
        self._began = now()
        self._quality = quality
        self._header: View | None = {"version": VERSION, "rendered": rendered}
        self._lock = threading.Lock()
        self._room = MOST_BYTES
        self._glance = Glance()
        self._frames = 0
        self._jpeg = b""

    def saw(self, frame: Array) -> None:
        """A frame in which nothing stirs is noted, but shares the file of the one before."""
        new = b""
        if self._room > 0 and self._glance.stirs(frame, self._now()):
            jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1].tobytes()
            if jpeg != self._jpeg:
                self._frames = self._frames + 1
                self._jpeg = jpeg
                new = jpeg
        self._write({"frame": f"{self._frames:06}.jpg"}, new)

    def opened(self, game: StoredGame) -> None:
        self._write({"game": asdict(game)})

    def appended(self, game: int, entry: StoredEntry) -> None:
        self._write({"of": game, "entry": asdict(entry)})

    def _write(self, line: View, jpeg: bytes = b"") -> None:
        with self._lock:
            if self._room <= 0:
                return
            lines = [*([self._header] if self._header else []), {"t": round(self._now() - self._began, 3)} | line]
            text = "".join(json.dumps(line) + "\n" for line in lines)
            self._header = None
            self._room -= len(text) + len(jpeg)
            try:
                if jpeg:
                    (self._folder / line["frame"]).write_bytes(jpeg)
                with (self._folder / INDEX).open("a", encoding="utf-8") as index:
                    index.write(text)
                if self._room <= 0:
                    log.warning("The recording has reached %d GB and has stopped. Play goes on.", MOST_BYTES // 10**9)
            except OSError as error:
                self._room = 0
                log.warning("The recording has stopped: %s. Play goes on.", error.strerror)
