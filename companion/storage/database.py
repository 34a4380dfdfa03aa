"""What the SQLite files share: a numbered format, checksums, and a way to look that changes nothing."""

import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from companion.storage import folder
from errors import DamagedError, InputError

Database = sqlite3.Connection
Row = TypeVar("Row")
# SQLite notices broken pages, but not changed bytes within a row.
CHECKSUMS = "CREATE TABLE checksums (part INTEGER PRIMARY KEY, crc INTEGER NOT NULL);"
UNREADABLE = sqlite3.Error, ValueError, LookupError, TypeError  # what reading a damaged file raises
NO_ROOM = "SQLITE_FULL", "SQLITE_IOERR"
NO_ACCESS = "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN"


def schema_of(*tables: str) -> str:
    """A query. What an owner's own tools have added to the file is no damage."""
    names = ", ".join(map(repr, tables))
    return f"SELECT name, sql FROM sqlite_master WHERE tbl_name IN ({names}) ORDER BY name"


@dataclass(frozen=True)
class Part:
    """Rows that share a checksum."""

    queries: Sequence[str]
    number: int = 0

    def _crc(self, db: Database) -> int:
        crc = 0
        rows = (row for query in self.queries for row in db.execute(query, {"part": self.number}))
        for cell in (cell for row in rows for cell in row):
            crc = zlib.crc32(cell if isinstance(cell, bytes) else f"{cell}\0".encode(), crc)
        return crc

    def seal(self, db: Database) -> None:
        db.execute("REPLACE INTO checksums VALUES (?, ?)", (self.number, self._crc(db)))

    def verify(self, db: Database) -> int:
        """Returns the checksum. A file from before there were any passes."""
        crc = self._crc(db)
        stored = db.execute("SELECT crc FROM checksums WHERE part = ?", (self.number,)).fetchone()
        if stored and stored[0] != crc:
            raise ValueError("a checksum is wrong")
        return crc


@dataclass(frozen=True)
class Format:
    file: str
    steps: Mapping[int, str]  # for each version, the script that leads to it. The first makes the file
    parts: Callable[[Database], Sequence[Part]]  # the first is vital; each of the others can be lost alone
    read: Callable[[Database], object]  # raises if the first part cannot be used

    @property
    def version(self) -> int:
        return max(self.steps)


def explained(path: Path | None, error: Exception) -> InputError:
    name = getattr(error, "sqlite_errorname", None) or ""
    if isinstance(error, OSError):
        return InputError(f"cannot use {path}: {error.strerror}")
    if name.startswith(NO_ROOM):
        return InputError(f"cannot use {path} ({error}); is the disk full?")
    if name.startswith(NO_ACCESS):
        return InputError(f"cannot use {path} ({error}); it must be this user's, and open in no other program")
    return DamagedError(path, error if name else "some of it is garbled")  # other errors may quote a secret


def _version(db: Database, path: Path | None, format_: Format) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > format_.version:
        raise InputError(f"{path} is marked as format {version}, which takes a newer Bomb Companion; upgrade this one")
    if version not in format_.steps:
        raise DamagedError(path, f"no release has written format {version}")
    return version


def _migrate(db: Database, format_: Format, version: int) -> None:
    if due := [script for step, script in format_.steps.items() if step > version]:
        with db:
            db.executescript(f"BEGIN; {''.join(due)} PRAGMA user_version = {format_.version};")
            for part in format_.parts(db):
                with suppress(sqlite3.OperationalError):  # text that cannot be decoded is found out without one
                    part.seal(db)


def _create(path: Path, format_: Format) -> None:
    """Whole or not at all, so that an empty file is always a damaged one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(opened(None, format_)) as fresh, folder.new_file(path) as file:
        file.write(fresh.serialize())


def opened(path: Path | None, format_: Format) -> Database:
    """For writing, in the newest format. No path means memory."""
    with ExitStack() as unless_it_opens:
        try:
            if path and not path.exists():
                _create(path, format_)
            db = sqlite3.connect(path or ":memory:", timeout=0.5, check_same_thread=False)
            unless_it_opens.callback(db.close)
            _migrate(db, format_, _version(db, path, format_) if path else 0)
        except (OSError, sqlite3.Error) as error:
            raise explained(path, error) from None
        unless_it_opens.pop_all()
    return db


def logs_of(path: Path) -> list[Path]:
    """The files beside it that hold what SQLite has yet to write into it, or to take back."""
    logs = (path.with_name(path.name + ending) for ending in ("-wal", "-journal"))
    return [log for log in logs if log.exists() and log.stat().st_size]


def _lost_writes(db: Database, log: Path) -> int:
    """Commits in a write-ahead log beyond its first bad frame, which SQLite drops in silence."""
    raw = log.read_bytes()
    frame = 24 + db.execute("PRAGMA page_size").fetchone()[0]
    good = db.execute("PRAGMA wal_checkpoint").fetchone()[1]
    heads = [raw[at : at + 24] for at in range(32 + max(0, good) * frame, len(raw) - frame + 1, frame)]
    own = [head for head in heads if head[8:12] == raw[16:20] or head[12:16] == raw[20:24]]  # by either salt
    return sum(any(head[4:8]) for head in own)


def _require_writable_format(path: Path) -> None:
    """With another number in this byte of its header, SQLite would read the file and refuse every write."""
    with path.open("rb") as file:
        if file.read(19)[18:] not in (b"\1", b"\2"):
            raise DamagedError(path, "its header is wrong")


@contextmanager
def _unchanged(path: Path) -> Iterator[tuple[Database, int]]:
    """With the number of writes that are lost."""
    with ExitStack() as stack:
        uri = path.resolve().as_uri()
        logs = logs_of(path)
        if folder.port_of_the_table(path.parent):
            uri = f"{uri}?mode=ro"
            logs = []
        elif logs:  # SQLite would work these into the file, or delete them
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            *logs, copy = (Path(shutil.copyfile(file, scratch / file.name)) for file in (*logs, path))
            uri = copy.as_uri()
            _require_writable_format(copy)
        else:
            uri += "?immutable=1"
            _require_writable_format(path)
        db = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
        yield db, sum(_lost_writes(db, log) for log in logs if log.name.endswith("-wal"))


@contextmanager
def looking(path: Path, format_: Format) -> Iterator[tuple[Database, int]]:
    """Changes no file, and holds up no running table. With the number of writes that a damaged log has lost."""
    try:
        if not (path.exists() and path.stat().st_size):
            raise DamagedError(path, "it is empty" if path.exists() else "it is missing, and its log is not")
        with _unchanged(path) as (db, lost):
            db.execute("BEGIN")  # so that all that is read is of one moment
            if _version(db, path, format_) < format_.version:
                db.execute(CHECKSUMS.replace("TABLE", "TEMP TABLE"))
            yield db, lost
    except (OSError, *UNREADABLE) as error:
        raise explained(path, error) from None


def read(data: Path | None, format_: Format, rows: Callable[[Database], list[Row]]) -> list[Row]:
    """Nothing, if there is no such file."""
    if not (data and (data / format_.file).exists()):
        return []
    with looking(data / format_.file, format_) as (db, _):
        return rows(db)


def copy(path: Path, format_: Format, to: Path) -> None:
    """As it is at one moment, in one file."""
    to.touch(0o600)
    with looking(path, format_) as (db, _), closing(sqlite3.connect(to)) as target:
        db.backup(target)
