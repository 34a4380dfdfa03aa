"""The data folder: one table at a time holds it, and nothing in it is ever thrown away."""

import errno
import fcntl
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from companion import journal
from companion.games.fuse import box
from companion.records import InputError
from vision.teach import store

DATABASES = {journal.JOURNAL_FILE: journal.VERSION, store.TAUGHT_FILE: store.VERSION, box.BOX_FILE: box.VERSION}
FILES = *DATABASES, "settings.toml", "levels.toml", "explosiv.toml", "fuse.toml", "missions.toml"
LOCK_FILE = "table.lock"


@contextmanager
def held(data: Path, port: int = 0) -> Iterator[None]:
    """The system lets go of the lock when its holder dies. The file tells other commands the table's port."""
    with ExitStack() as stack:
        try:
            data.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context((data / LOCK_FILE).open("ab", buffering=0))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            lock.truncate(0)
            lock.write(b"%d" % port)
        except BlockingIOError:
            raise InputError(f"{data} is in use by a running table; stop that first, or pass --data") from None
        except OSError as error:
            cause = "the disk is full; free some space" if error.errno == errno.ENOSPC else error.strerror
            raise InputError(f"cannot open {data}: {cause}") from None
        yield


def port_of_the_table(data: Path) -> int | None:
    """If one is running on this folder."""
    with suppress(OSError, ValueError), (data / LOCK_FILE).open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(lock.read()) or None
    return None


def kept_files(data: Path) -> list[Path]:
    """Those of `FILES` that are there, in any letter case."""
    return sorted(path for path in data.glob("*") if path.name.lower() in FILES and path.is_file())


def reading(path: Path) -> closing[sqlite3.Connection]:
    """Holds up no move of a running table."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def damage(path: Path) -> str | None:
    """Reads the whole database, which start-up has no time for."""
    try:
        with reading(path) as db:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


def trouble(data: Path) -> str | None:
    """With the first database that is damaged or too new."""
    for name, newest in DATABASES.items():
        if (path := data / name).exists():
            if cause := damage(path):
                return f"{name} is damaged ({cause})"
            with reading(path) as db:
                if db.execute("PRAGMA user_version").fetchone()[0] > newest:
                    return f"{name} is from a newer Bomb Companion"
    return None


def set_aside(data: Path, names: Iterable[str], label: str) -> Path | None:
    """Into a new folder within the data folder. A database's log must go with it."""
    files = (data / f"{name}{ending}" for name in names for ending in ("", "-wal", "-shm", "-journal"))
    if not (present := [file for file in files if file.exists()]):
        return None
    kept = next(folder for number in count(1) if not (folder := data / f"{label}-{number}").exists())
    kept.mkdir(0o700)
    for file in present:
        file.rename(kept / file.name)
    return kept
