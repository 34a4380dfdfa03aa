"""Referees a recording again, with the taps that people made but without their corrections."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.core.stored import StoredEntry, StoredGame
from companion.games.registry import load_games
from companion.storage.journal import Journal
from companion.storage.taught import taught_memory
from companion.table.referee import Referee
from companion.tools.recorder import INDEX, MOST_BYTES, VERSION
from errors import InputError, RefusalError
from vision.camera.photo_files import load_photo
from vision.track.tracker import Tracker

LARGEST_INDEX = 100 * 10**6  # two days of frames


@dataclass(frozen=True)
class Replayed:
    """The events of one game's turns."""

    game: str
    played: list[View]  # as people left them, after their corrections
    refereed: list[View]

    @property
    def agrees(self) -> bool:
        """A tap names less than the camera does, such as a cut's suit without its card."""
        pairs = zip(self.played, self.refereed, strict=False)
        return len(self.played) == len(self.refereed) and all(want.items() <= got.items() for want, got in pairs)


class _Header(BaseModel):
    version: int
    misread: bool = False


class _Line(Record):
    t: float = Field(ge=0, le=10**9)
    frame: str | None = Field(default=None, pattern=r"^[\w-]+\.\w+$")  # so that it lies in the folder
    tracks: list[View] | None = None
    game: StoredGame | None = None
    of: int | None = None
    entry: StoredEntry | None = None


def _texts(index: Path) -> tuple[_Header, list[str]]:
    try:
        if index.stat().st_size > LARGEST_INDEX:
            raise InputError(f"{index} is larger than {LARGEST_INDEX // 10**6} MB")
        # A power cut can leave half a line at the end.
        first, *texts = index.read_text("utf-8-sig").split("\n")[:-1]
        header = _Header.model_validate_json(first)
    except OSError as error:
        raise InputError(f"cannot read {index}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{index} is not a recording: it is UTF-8 text, and its first line has the version") from None
    if header.version > VERSION:
        raise InputError(f"{index.parent} was recorded by a newer Bomb Companion (format {header.version})")
    return header, texts


def _lines(index: Path, texts: list[str], games: Mapping[str, AnyGame]) -> list[_Line]:
    """All are checked first, so that a fault of the referee is never blamed on the file."""
    lines: list[_Line] = []
    stored: StoredGame | None = None
    for number, text in enumerate(texts, 2):
        try:
            lines.append(line := _Line.model_validate_json(text))
            stored = _extended(stored, line)
            if stored and not line.frame:
                Match.restore(stored, games[stored.game])
        except Exception as error:  # events that no game gave can upset its state in any way
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "no game goes like this"
            raise InputError(f"{index}, line {number}: {' '.join(cause.split())}") from None
    return lines


def _extended(stored: StoredGame | None, line: _Line) -> StoredGame | None:
    if stored and line.entry and line.of == stored.id:
        return replace(stored, entries=[*stored.entries, line.entry])
    return line.game or stored


def _turns(match: Match) -> list[View]:
    steps = (step for step in match.steps if match.game.undo.can_take_back(step.move))
    return [event.model_dump(exclude_none=True) for step in steps for event in step.events]


def _tap_again(referee: Referee, played: Match, entry: StoredEntry, with_turns: bool) -> None:
    """As in play, a tap counts only if the camera has not made that turn already."""
    if entry.source == "camera" or entry.takes_back:
        return
    for move in (played.game.rules.moves.validate_python(step["move"]) for step in entry.steps):
        is_wanted = with_turns or not played.game.undo.can_take_back(move)
        if is_wanted and played.game.rules.status(referee.current().state).turn == played.status.turn:
            with suppress(RefusalError):
                referee.play(move, entry.source)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """The folder of a recording, which may be in a ZIP file as the table hands it out."""
    if not zipfile.is_zipfile(path):
        yield path.parent if path.name == INDEX else path
        return
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES + LARGEST_INDEX:
                    raise InputError(f"{path} holds more than {MOST_BYTES // 10**9} GB")
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, OSError, RuntimeError, EOFError, ValueError) as error:
            raise InputError(f"cannot unpack {path}: {error}") from None
        if not (index := min(Path(scratch).rglob(INDEX), default=None)):
            raise InputError(f"{path} holds no {INDEX}, so it is no recording")
        yield index.parent


class _Replay:
    def __init__(self, folder: Path, data: Path | None) -> None:
        self._folder = folder
        self._games = load_games(None)
        self._t = 0.0
        self._referee = Referee(Journal(), self._games, lambda: self._t)
        self._stored: StoredGame | None = None
        memory_for = cache(partial(taught_memory, data))
        self._tracker = Tracker(lambda: memory_for(self._referee.request), lambda: self._referee.request.sought)

    def _played(self, stored: StoredGame) -> Match:
        return Match.restore(stored, self._games[stored.game])

    def _outcome(self) -> Iterator[Replayed]:
        if stored := self._stored:
            yield Replayed(stored.game, _turns(self._played(stored)), _turns(self._referee.current()))

    def _open(self, game: StoredGame) -> None:
        journal = Journal()
        journal.open_game(replace(game, id=1, closed=False), {})
        self._referee = Referee(journal, self._games, lambda: self._t)
        self._referee.pause(False)

    def games(self) -> Iterator[Replayed]:
        header, texts = _texts(self._folder / INDEX)
        lines = _lines(self._folder / INDEX, texts, self._games)
        # The last tap of a misreading is its right answer, which the camera has to find by itself.
        answer = next((line for line in reversed(lines) if line.entry), None) if header.misread else None
        load = lru_cache(1)(load_photo)
        for line in lines:
            if line.frame:
                self._t = line.t
                self._referee.see(self._tracker.look(load(self._folder / line.frame), line.t))
            elif line.game:
                yield from self._outcome()
                self._open(line.game)
            elif (stored := self._stored) and line.entry and line.of == stored.id:
                _tap_again(self._referee, self._played(stored), line.entry, with_turns=line is not answer)
            self._stored = _extended(self._stored, line)
        yield from self._outcome()


def replay(path: Path, data: Path | None = None) -> Iterator[Replayed]:
    """Each game that began during the recording, or that a misreading is of. `data` has the taught pieces."""
    with _unpacked(path) as folder:
        yield from _Replay(folder, data).games()
