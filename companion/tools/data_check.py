"""The one check of the data folder, for start-up, the doctor, backup and restore. It changes no file."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from companion.core.game import AnyGame
from companion.core.match import Match
from companion.games.registry import GAMES, load_games
from companion.storage import backups, database, folder, journal, taught
from companion.storage.aim import load_aim
from companion.storage.boards import load_boards
from companion.storage.database import Database, Format
from companion.storage.results import Results
from companion.storage.room import ROOM_FILE, load_room
from companion.storage.settings import SETTINGS_FILE, load_settings
from companion.storage.wifi import load_wifi
from companion.table.seats import Evening
from errors import DamagedError

EVERY_GAME = -1
QUICKLY_READ = 32 * 10**6  # bytes

_opened: set[int] = set()  # the checksums of games that have, so that a running table opens each once


@dataclass(frozen=True)
class Report:
    """With the losses that the table can go on from."""

    games: int = 0  # finished ones
    latest: str | None = None
    garbled: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    lost_writes: int = 0

    @property
    def is_whole(self) -> bool:
        return not (self.garbled or self.missing or self.lost_writes)


def databases() -> dict[str, Format]:
    of_games = (format_ for game in GAMES.values() for format_ in game.databases)
    return {format_.file: format_ for format_ in (journal.FORMAT, taught.FORMAT, *of_games)}


def stored_files() -> list[str]:
    """Those of a backup."""
    return [*databases(), SETTINGS_FILE, ROOM_FILE, *(name for game in GAMES.values() for name in game.files)]


@cache
def _rules(name: str) -> AnyGame:
    return GAMES[name].load(None)  # a stored game carries its own level


def _opens(db: Database, id_: int) -> bool:
    try:
        if (crc := journal.game_part(id_).verify(db)) not in _opened:
            if stored := journal.read_game(db, id_):
                match = Match.restore(stored, _rules(stored.game))
                match.game.views.view(match.state, match.steps, None)
                Results(db).names(id_)
            if Results(db).has(id_):
                Results(db).line(id_)
            _opened.add(crc)
    except Exception:  # events that no game gave can upset its state in any way
        return False
    return True


def _games(db: Database, last: int) -> Report:
    if evening := journal.read_evening(db):
        Evening.model_validate_json(evening)
    ids = journal.game_ids(db, last)
    if garbled := tuple(id_ for id_ in reversed(ids) if not _opens(db, id_)):
        return Report(garbled=garbled)
    if len(ids) != last and not Results(db).adds_up():
        raise ValueError("the tallies are wrong")
    return Report(*Results(db).extent())


def _read_through(db: Database, path: Path) -> None:
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise DamagedError(path, verdict.splitlines()[-1])


def check(data: Path, last: int = EVERY_GAME) -> Report:
    """Raises if a database cannot be used. Start-up has time only for the `last` games, and small files."""
    report = Report()
    missing = []
    backed_up = [name for label in list(backups.labels(data).values())[:1] for name in label.files]
    for name, format_ in databases().items():
        path = data / name
        if not (path.exists() or database.logs_of(path)):
            missing += [name] * bool(name in backed_up or folder.with_logs(data, [name]))
            continue
        with database.looking(path, format_) as (db, lost_writes):
            if last == EVERY_GAME or path.stat().st_size < QUICKLY_READ:
                _read_through(db, path)
            format_.read(db)
            if format_ is journal.FORMAT:
                report = replace(_games(db, last), lost_writes=lost_writes)
    return replace(report, missing=tuple(missing))


def check_own_files(data: Path) -> None:
    """Raises at the first mistake in a file that people edit."""
    load_settings(data)
    load_wifi(data)
    load_boards(data)
    load_aim(data)
    load_room(data)
    load_games(data)
