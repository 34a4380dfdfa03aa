"""The SQLite file that holds the evening and every game. docs/develop/formats.md describes it."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from companion.core.stored import StoredEntry, StoredGame
from companion.core.views import Result
from companion.storage import database, results
from companion.storage.database import Database, Format, Part

log = logging.getLogger(__name__)

SCHEMA = """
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
CREATE INDEX games_by_name ON games (game);
"""
OPEN_GAMES = "CREATE INDEX open_games ON games (id) WHERE NOT closed;"
TABLES = "evening", "games", "entries", "results", "seats", "tallies", "checksums"
EVENING = Part((database.schema_of(*TABLES), "SELECT json FROM evening"))
GAME_ROWS = (
    "SELECT game, setup, names, started, seconds_left FROM games WHERE id = :part",
    "SELECT source, takes_back, steps FROM entries WHERE game = :part ORDER BY id",
    "SELECT * FROM results WHERE id = :part",
    "SELECT * FROM seats WHERE id = :part ORDER BY place",
)
DELETED = ""  # where a game's name would stand. Its row stays, so that no id is used twice


class Witness(Protocol):
    """Is told what the journal has stored."""

    def opened(self, game: StoredGame) -> None: ...
    def appended(self, game: int, entry: StoredEntry) -> None: ...


def game_ids(db: Database, last: int = -1) -> list[int]:
    """The latest first. A game whose row has gone is still known by its checksum."""
    query = "SELECT id FROM games UNION SELECT part FROM checksums WHERE part > 0 ORDER BY 1 DESC LIMIT ?"
    return [id_ for (id_,) in db.execute(query, (last,))]


def game_part(id_: int) -> Part:
    return Part(GAME_ROWS, id_)


def read_game(db: Database, id_: int) -> StoredGame | None:
    """Raises one of `database.UNREADABLE` if it is garbled."""
    game_part(id_).verify(db)
    row = db.execute("SELECT game, setup, seconds_left, closed FROM games WHERE id = ?", (id_,)).fetchone()
    if not row or row[0] == DELETED:
        return None
    game, setup, seconds_left, closed = row
    rows = db.execute(GAME_ROWS[1], {"part": id_})
    entries = [StoredEntry(source, takes_back, json.loads(steps)) for source, takes_back, steps in rows]
    return StoredGame(id_, game, json.loads(setup), seconds_left, bool(closed), entries)


def read_evening(db: Database) -> str | None:
    EVENING.verify(db)
    row = db.execute("SELECT json FROM evening").fetchone()
    return row[0] if row else None


FORMAT = Format(
    "journal.sqlite",
    {4: SCHEMA + results.SCHEMA, 5: database.CHECKSUMS + OPEN_GAMES},
    lambda db: [EVENING, *map(game_part, game_ids(db))],
    read_evening,
)
JOURNAL_FILE = FORMAT.file


class Journal:
    """Each method that writes is one transaction, on disk when it returns. No path means memory."""

    def __init__(self, path: Path | None = None, witnesses: Sequence[Witness] = ()) -> None:
        self._witnesses = witnesses
        self._db = database.opened(path, FORMAT)
        self.results = results.Results(self._db)
        self.is_failing = False  # whether the last write did
        self.results_written = 0
        self._is_flushed = False
        try:
            self._db.execute("PRAGMA journal_mode = WAL")  # so that a backup holds up no move
            self._db.execute("PRAGMA synchronous = FULL")  # anything less can lose the last moves to a power cut
        except sqlite3.Error as error:
            self._db.close()
            raise database.explained(path, error) from None
        self.flush()

    def close(self) -> None:
        self._db.close()

    def flush(self) -> None:
        """Moves all that is in the log into the main file. While a backup is reading, that is left for later."""
        if not self._is_flushed:
            self._db.execute("PRAGMA busy_timeout = 0")
            with suppress(sqlite3.Error):
                self._is_flushed = not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            self._db.execute("PRAGMA busy_timeout = 500")

    @contextmanager
    def _writing(self, part: Part) -> Iterator[None]:
        try:
            with self._db:
                yield
                part.seal(self._db)
        except sqlite3.Error as error:
            if not self.is_failing:
                log.error("Cannot save to the journal: %s", error)
            self.is_failing = True
            raise
        self.is_failing = self._is_flushed = False
        self.flush()

    def try_writing(self) -> None:
        with suppress(sqlite3.Error), self._writing(EVENING):
            pass

    def evening(self) -> str | None:
        return read_evening(self._db)

    def save_evening(self, evening: str) -> None:
        with self._writing(EVENING):
            self._db.execute("REPLACE INTO evening VALUES (1, ?)", (evening,))

    def game(self, id_: int) -> StoredGame | None:
        return read_game(self._db, id_)

    def last_game(self, name: str | None = None) -> StoredGame | None:
        """Of that game. Without a name, the one on the table, or else the latest."""
        queries = ["SELECT max(id) FROM games WHERE game = :name"]
        if not name:
            latest = "SELECT id FROM games WHERE game != :deleted ORDER BY id DESC LIMIT 1"
            queries = ["SELECT max(id) FROM games WHERE NOT closed", latest]
        found = (id_ for query in queries for (id_,) in self._db.execute(query, {"name": name, "deleted": DELETED}))
        return self.game(id_) if (id_ := next(filter(None, found), None)) else None

    def next_id(self) -> int:
        return 1 + max(game_ids(self._db, 1), default=0)

    def _close_all(self) -> None:
        self._db.execute("UPDATE games SET closed = 1 WHERE NOT closed")

    def open_game(self, game: StoredGame, names: dict[int, str]) -> None:
        with self._writing(game_part(game.id)):
            self._close_all()
            self._db.execute(
                "INSERT INTO games (id, game, setup, names, seconds_left) VALUES (?, ?, ?, ?, ?)",
                (game.id, game.game, json.dumps(game.setup), json.dumps(names), game.seconds_left),
            )
            for entry in game.entries:
                self._insert(game.id, entry)
        for witness in self._witnesses:
            witness.opened(game)

    def reopen_game(self, game: int) -> None:
        with self._writing(game_part(game)):
            self._close_all()
            self._db.execute("UPDATE games SET closed = 0 WHERE id = ?", (game,))

    def close_game(self, game: int) -> None:
        with self._writing(game_part(game)):
            self._close_all()

    def delete_game(self, game: int) -> None:
        with self._writing(game_part(game)):
            self.results.write(game, None)
            self.results.recount()  # since the seats that have gone may have been garbled
            self._db.execute("DELETE FROM entries WHERE game = ?", (game,))
            row = "REPLACE INTO games (id, game, setup, names, closed) VALUES (?, ?, '', '', 1)"
            self._db.execute(row, (game, DELETED))
        self.results_written += 1

    def append(
        self, game: int, entry: StoredEntry | None, seconds_left: float | None, result: Result | None = None
    ) -> None:
        """With no entry, this is a checkpoint of the clock."""
        with self._writing(game_part(game)):
            if entry:
                self._insert(game, entry)
                self.results.write(game, result)
            self._db.execute("UPDATE games SET seconds_left = ? WHERE id = ?", (seconds_left, game))
        self.results_written += bool(result)
        if entry:
            for witness in self._witnesses:
                witness.appended(game, entry)

    def _insert(self, game: int, entry: StoredEntry) -> None:
        self._db.execute(
            "INSERT INTO entries (game, source, takes_back, steps) VALUES (?, ?, ?, ?)",
            (game, entry.source, entry.takes_back, json.dumps(entry.steps)),
        )
