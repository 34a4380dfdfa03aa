"""Referees a recording again, with the taps that people made but without their corrections."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.core.stored import StoredEntry, StoredGame
from companion.games.registry import load_games
from companion.storage.journal import Journal
from companion.storage.taught import Taught
from companion.table.referee import Referee
from companion.tools.recorder import INDEX, VERSION
from errors import InputError, RefusalError
from vision.camera.photo_files import load_photo
from vision.track.tracker import Tracker

LARGEST_INDEX = 100 * 10**6  # two days of frames


@dataclass(frozen=True)
class Replayed:
    """The events of one game's turns."""

    played: list[View]  # as people left them, after their corrections
    refereed: list[View]

    @property
    def agrees(self) -> bool:
        """A tap names less than the camera does, such as a cut's suit without its card."""
        pairs = zip(self.played, self.refereed, strict=False)
        return len(self.played) == len(self.refereed) and all(want.items() <= got.items() for want, got in pairs)


class _Header(BaseModel):
    version: int


class _Line(Record):
    t: float = Field(ge=0, le=10**9)
    frame: str | None = Field(default=None, pattern=r"^[\w-]+\.\w+$")  # so that it lies in the folder
    game: StoredGame | None = None
    of: int | None = None
    entry: StoredEntry | None = None


def _texts(index: Path) -> list[str]:
    try:
        if index.stat().st_size > LARGEST_INDEX:
            raise InputError(f"{index} is larger than {LARGEST_INDEX // 10**6} MB")
        # A power cut can leave half a line at the end.
        header, *texts = index.read_text("utf-8-sig").split("\n")[:-1]
        version = _Header.model_validate_json(header).version
    except OSError as error:
        raise InputError(f"cannot read {index}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{index} is not a recording: it is UTF-8 text, and its first line has the version") from None
    if version > VERSION:
        raise InputError(f"{index.parent} was recorded by a newer Bomb Companion (format {version})")
    return texts


def _lines(index: Path, games: Mapping[str, AnyGame]) -> list[_Line]:
    """All are checked first, so that a fault of the referee is never blamed on the file."""
    lines: list[_Line] = []
    stored: StoredGame | None = None
    for number, text in enumerate(_texts(index), 2):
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


def _tap_again(referee: Referee, played: Match, entry: StoredEntry) -> None:
    """As in play, a tap counts only if the camera has not made that turn already."""
    if entry.source == "camera" or entry.takes_back:
        return
    for move in (played.game.rules.moves.validate_python(step["move"]) for step in entry.steps):
        if played.game.rules.status(referee.current().state).turn == played.status.turn:
            with suppress(RefusalError):
                referee.play(move, entry.source)


def replay(folder: Path) -> Iterator[Replayed]:
    """Each game that began during the recording."""
    games = load_games(None)
    t, untaught, load = 0.0, Taught(), lru_cache(1)(load_photo)
    referee = Referee(Journal(), games, lambda: t)
    tracker = Tracker(lambda: untaught.memory_for(referee.request), lambda: referee.request.sought)
    stored: StoredGame | None = None

    def played() -> Match:
        assert stored
        return Match.restore(stored, games[stored.game])

    for line in _lines(folder / INDEX, games):
        if line.frame:
            t = line.t
            referee.see(tracker.look(load(folder / line.frame), t))
        elif stored and line.entry and line.of == stored.id:
            _tap_again(referee, played(), line.entry)
        elif line.game:
            if stored:
                yield Replayed(_turns(played()), _turns(referee.current()))
            (journal := Journal()).open_game(replace(line.game, id=1, closed=False), {})
            referee = Referee(journal, games, lambda: t)  # noqa: B023 (the film's time, whenever it is asked)
        stored = _extended(stored, line)
    if stored:
        yield Replayed(_turns(played()), _turns(referee.current()))
