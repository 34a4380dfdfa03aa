"""“That was misread”: keeps a game's last seconds in memory, and saves them as a recording when a player asks."""

import json
import logging
import shutil
import tempfile
import threading
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO

import cv2

from companion.core.records import View
from companion.core.stored import StoredEntry, StoredGame
from companion.tools.backup import SPARE_BYTES
from companion.tools.recorder import INDEX, VERSION
from errors import RefusalError, require
from vision.camera.frames import Frame
from vision.camera.framing import Framing
from vision.scene import Array, Die, Piece, Scene
from vision.track.glance import Glance
from vision.track.viewfinder import Shot

log = logging.getLogger(__name__)

FOLDER = "misreads"
KEPT_S, APART_S = 20, 0.095
MOST_BYTES = 24 * 10**6  # in memory. Past it, frames are thinned out
MOST_SAVED = 20
ANSWER_S = 60  # after the tap, in which people put the move right


@dataclass
class _Still:
    """A frame, for as long as nothing stirs."""

    jpeg: bytes
    framing: Framing  # that is yet to be applied
    scenes: deque[Scene] = field(default_factory=deque)

    def framed(self) -> bytes:
        image = None if self.framing == Framing() else Frame.of_jpeg(self.jpeg).image
        return self.jpeg if image is None else _encoded(self.framing.picture(image))


def _encoded(picture: Array) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _tracks(scene: Scene) -> list[View]:
    def track(thing: Piece | Die, is_covered: bool) -> View:
        at = scene.motion(thing.at)
        return {
            "id": thing.id,
            "at": (round(at.real), round(at.imag)),
            "readings": thing.readings,
            "covered": is_covered,
        }

    showing: tuple[Piece | Die, ...] = (*scene.pieces, *scene.dice)
    covered: tuple[Piece | Die, ...] = (*scene.hidden_pieces, *scene.hidden_dice)
    return [track(thing, False) for thing in showing] + [track(thing, True) for thing in covered]


def _is_an_answer(entry: StoredEntry) -> bool:
    return entry.source.split()[0] in ("kiosk", "phone", "button")


@dataclass
class Misread:
    game: StoredGame  # as it stood before the first frame
    stills: list[_Still]
    entries: list[tuple[float, StoredEntry]]
    is_rendered: bool
    tapped_at: float
    index: Path | None = None  # once it is saved

    @property
    def is_answered(self) -> bool:
        """An undo alone may yet be followed by the right move."""
        return any(_is_an_answer(entry) and entry.steps for _, entry in self.entries[-1:])

    def text(self) -> str:
        lines: list[View] = [
            {"t": scene.t, "frame": f"{number:06}.jpg", "tracks": _tracks(scene)}
            for number, still in enumerate(self.stills, 1)
            for scene in still.scenes
        ]
        lines += ({"t": t, "of": self.game.id, "entry": asdict(entry)} for t, entry in self.entries)
        lines.sort(key=lambda line: line["t"])
        began = lines[0]["t"]
        header = {"version": VERSION, "rendered": self.is_rendered, "misread": True}
        timed = (line | {"t": round(line["t"] - began, 3)} for line in lines)
        return "".join(json.dumps(line) + "\n" for line in (header, {"t": 0, "game": asdict(self.game)}, *timed))


class Misreads:
    """Fulfils `journal.Witness`."""

    def __init__(self, data: Path, now: Callable[[], float]) -> None:
        self._folder = data / FOLDER
        self._now = now
        self._lock = threading.Lock()
        self._saving = threading.Lock()
        self._glance = Glance()
        self._stills: list[_Still] = []
        self._entries = deque[tuple[float, int, StoredEntry]]()
        self._awaited: Misread | None = None  # whose answer is still to come

    # Keeping the last seconds

    def saw(self, frame: Frame, shot: Shot) -> None:
        t = shot.scene.t
        stills = self._stills
        if stills and t - stills[-1].scenes[-1].t < APART_S:
            return
        new = None
        if self._glance.stirs(shot.picture, t) or not stills:
            new = _Still(frame.jpeg, shot.framing) if frame.jpeg else _Still(_encoded(shot.picture), Framing())
        with self._lock:
            stills += [new] if new else []
            stills[-1].scenes.append(replace(shot.scene, covered=frozenset(), crops={}))
            while stills[0].scenes[0].t < t - KEPT_S:
                stills[0].scenes.popleft()
                stills[:1] = [still for still in stills[:1] if still.scenes]
            while len(stills) > 2 and sum(len(still.jpeg) for still in stills) > MOST_BYTES:
                gaps = {i: stills[i + 1].scenes[0].t - stills[i - 1].scenes[-1].t for i in range(1, len(stills) - 1)}
                del stills[min(gaps, key=gaps.__getitem__)]

    def forget(self) -> None:
        self._stills = []

    def opened(self, game: StoredGame) -> None:
        self.forget()
        self._awaited = None

    def appended(self, game: int, entry: StoredEntry) -> None:
        now = self._now()
        with self._lock:
            self._entries.append((now, game, entry))
            while self._entries[0][0] < now - KEPT_S:
                self._entries.popleft()
            misread = self._awaited
            if not misread or misread.is_answered or now - misread.tapped_at > ANSWER_S:
                self._awaited = None
            elif game == misread.game.id:
                self._answer(misread, now, entry)

    def _answer(self, misread: Misread, t: float, entry: StoredEntry) -> None:
        if not _is_an_answer(entry):  # play has gone on, in frames that it does not have
            self._awaited = None
            return
        misread.entries.append((t, entry))
        try:
            if misread.index:
                misread.index.write_text(misread.text(), "utf-8")
        except OSError as error:
            log.warning("The right answer could not be saved with the misreading: %s", error.strerror)

    # Saving them

    def take(self, game: StoredGame, is_rendered: bool) -> Misread:
        """On the table's thread, so that no move comes between."""
        now = self._now()
        with self._lock:
            stills = [replace(still, scenes=still.scenes.copy()) for still in self._stills]
            require(stills and now - stills[-1].scenes[-1].t < KEPT_S, "nothing_filmed")
            began = stills[0].scenes[0].t
            entries = [(t, entry) for t, id_, entry in self._entries if id_ == game.id and t > began]
            before = replace(
                game,
                entries=game.entries[: len(game.entries) - len(entries)],
                seconds_left=None if game.seconds_left is None else game.seconds_left + now - began,
            )
            self._awaited = Misread(before, stills, entries, is_rendered, now)
            return self._awaited

    def save(self, misread: Misread) -> None:
        try:
            with self._saving:
                self._write(misread)
        except OSError:
            raise RefusalError("cannot_store") from None
        misread.stills = [replace(still, jpeg=b"") for still in misread.stills]

    def _write(self, misread: Misread) -> None:
        require(len(self._numbers()) < MOST_SAVED, "too_many_misreads")
        self._folder.mkdir(0o700, exist_ok=True)  # it will hold the code
        require(shutil.disk_usage(self._folder).free > SPARE_BYTES, "cannot_store")
        folder = self._folder / str(max(self._numbers(), default=0) + 1)
        shutil.rmtree(folder, ignore_errors=True)  # of a table that was killed before it wrote the index
        folder.mkdir()
        for number, still in enumerate(misread.stills, 1):
            (folder / f"{number:06}.jpg").write_bytes(still.framed())
        with self._lock:
            (folder / INDEX).write_text(misread.text(), "utf-8")
            misread.index = folder / INDEX

    # Handing them out

    def _numbers(self) -> list[int]:
        names = (index.parent.name for index in self._folder.glob(f"*/{INDEX}"))
        return sorted(int(name) for name in names if name.isdecimal())

    def _saved(self, number: int) -> Path:
        require(number in self._numbers(), "stale")
        return self._folder / str(number)

    def listed(self) -> Iterator[View]:
        for number in self._numbers():
            size = sum(file.stat().st_size for file in self._saved(number).iterdir())
            yield {"number": number, "megabytes": -(-size // 10**6)}

    def packed(self, number: int) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for path in sorted(self._saved(number).iterdir()):
                archive.write(path, f"misread-{number}/{path.name}")
        file.seek(0)
        return file

    def delete(self, number: int) -> None:
        shutil.rmtree(self._saved(number))
