"""The SQLite file that holds the evening and every game. docs/architecture.md describes the format."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from companion import logbook
from companion.records import DamagedError, InputError

JOURNAL_FILE = "journal.sqlite"
FIRST_SCHEMA = """
CREATE TABLE evening (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    setup TEXT NOT NULL,
    names TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    seconds_left REAL,
    closed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    source TEXT NOT NULL,
    takes_back INTEGER NOT NULL,
    steps TEXT NOT NULL
);
CREATE INDEX entries_by_game ON entries (game);
"""
# Each leads from one format to the next.
MIGRATIONS = FIRST_SCHEMA, "ALTER TABLE games ADD COLUMN result TEXT;", logbook.SCHEMA, logbook.TALLIES
VERSION = len(MIGRATIONS)


@dataclass(frozen=True)
class StoredEntry:
    """Takes back the last `takes_back` steps, then adds `steps`."""

    source: str
    takes_back: int
    steps: list[dict[str, Any]]


@dataclass(frozen=True)
class StoredGame:
    id: int
    game: str
    setup: Any
    seconds_left: float | None
    closed: bool
    entries: list[StoredEntry]


class Witness(Protocol):
    """Is told what the journal has stored."""

    def opened(self, game: StoredGame) -> None: ...
    def appended(self, game: int, entry: StoredEntry) -> None: ...


# What reading a damaged journal raises: SQLite notices broken pages, but not broken text within them.
UNREADABLE = sqlite3.Error, ValueError, LookupError, TypeError


def explained(path: Path | None, error: Exception) -> InputError:
    cause = getattr(error, "sqlite_errorname", "")
    if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return InputError(f"cannot write to {path} ({error}); is the disk full?")
    if cause.startswith(("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return InputError(f"cannot write to {path} ({error}); it must be this user's, and open in no other program")
    return DamagedError(path, error if cause else "a game in it is garbled")  # the error may quote a secret


class Journal:
    """Each method that writes is one transaction, on disk when it returns. No path means memory."""

    def __init__(self, path: Path | None = None, witness: Witness | None = None) -> None:
        self._witness = witness
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                if not path.exists():
                    path.touch(0o600)  # it holds the code
            self._db = sqlite3.connect(path or ":memory:", timeout=0.5, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot open {path}: {getattr(error, 'strerror', error)}") from None
        self.logbook = logbook.Logbook(self._db)
        try:
            self._prepare(path)
        except sqlite3.Error as error:
            self._db.close()
            raise explained(path, error) from None

    def _prepare(self, path: Path | None) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            self._db.close()
            raise InputError(f"{path} was written by a newer Bomb Companion (format {version}); upgrade this one")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")  # anything less can lose the last moves to a power cut
        if due := MIGRATIONS[version:]:
            self._db.executescript(f"BEGIN; {''.join(due)} PRAGMA user_version = {VERSION}; COMMIT;")

    def close(self) -> None:
        self._db.close()

    def evening(self) -> str | None:
        row = self._db.execute("SELECT json FROM evening").fetchone()
        return row[0] if row else None

    def save_evening(self, evening: str) -> None:
        with self._db:
            self._db.execute("REPLACE INTO evening VALUES (1, ?)", (evening,))

    def last_game(self, name: str | None = None) -> StoredGame | None:
        query = ("SELECT max(id) FROM games WHERE game = ?", (name,)) if name else ("SELECT max(id) FROM games", ())
        return self.game(self._db.execute(*query).fetchone()[0])

    def game(self, id_: int) -> StoredGame | None:
        row = self._db.execute("SELECT game, setup, seconds_left, closed FROM games WHERE id = ?", (id_,)).fetchone()
        if not row:
            return None
        game, setup, seconds_left, closed = row
        rows = self._db.execute("SELECT source, takes_back, steps FROM entries WHERE game = ? ORDER BY id", (id_,))
        entries = [StoredEntry(source, takes_back, json.loads(steps)) for source, takes_back, steps in rows]
        return StoredGame(id_, game, json.loads(setup), seconds_left, bool(closed), entries)

    def catch_up(self, result_of: Callable[[StoredGame], logbook.Result | None]) -> None:
        """Gives the logbook the lines that an older format lacked."""
        with self._db:
            for id_ in self.logbook.unwritten():
                if (stored := self.game(id_)) and (result := result_of(stored)):
                    self.logbook.write(id_, result)

    def open_game(self, game: StoredGame, names: dict[int, str]) -> None:
        with self._db:
            self._db.execute("UPDATE games SET closed = 1 WHERE id = ?", (game.id - 1,))
            self._db.execute(
                "INSERT INTO games (id, game, setup, names, seconds_left) VALUES (?, ?, ?, ?, ?)",
                (game.id, game.game, json.dumps(game.setup), json.dumps(names), game.seconds_left),
            )
            for entry in game.entries:
                self._insert(game.id, entry)
        if self._witness:
            self._witness.opened(game)

    def close_game(self, game: int) -> None:
        with self._db:
            self._db.execute("UPDATE games SET closed = 1 WHERE id = ?", (game,))

    def append(
        self, game: int, entry: StoredEntry | None, seconds_left: float | None, result: logbook.Result | None = None
    ) -> None:
        """With no entry, this is a checkpoint of the clock."""
        with self._db:
            if entry:
                self._insert(game, entry)
                self.logbook.write(game, result)
            self._db.execute("UPDATE games SET seconds_left = ? WHERE id = ?", (seconds_left, game))
        if self._witness and entry:
            self._witness.appended(game, entry)

    def _insert(self, game: int, entry: StoredEntry) -> None:
        self._db.execute(
            "INSERT INTO entries (game, source, takes_back, steps) VALUES (?, ?, ?, ?)",
            (game, entry.source, entry.takes_back, json.dumps(entry.steps)),
        )
