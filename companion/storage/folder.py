"""The data folder: one table at a time holds it, and no file that is replaced is thrown away."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from errors import InputError

LOCK_FILE, PORT_FILE = "table.lock", "table.port"  # Windows lets nobody read a file that is locked
ASKED_S = 0.3  # for which another command may hold the lock, to see whether it is free
LOG_ENDINGS = "-wal", "-shm", "-journal"


@contextmanager
def held(data: Path) -> Iterator[Callable[[int], object]]:
    """The system lets go of the lock when its holder dies. Gives a function that tells other commands the port."""
    with ExitStack() as stack:
        try:
            data.mkdir(0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(data / LOCK_FILE, timeout=ASKED_S))
            (data / PORT_FILE).write_bytes(b"0")
        except Timeout:
            raise InputError(f"{data} is in use by a running table; stop that first, or pass --data") from None
        except OSError as error:
            cause = "the disk is full; free some space" if error.errno == errno.ENOSPC else error.strerror
            raise InputError(f"cannot open {data}: {cause}") from None
        stack.callback((data / PORT_FILE).unlink, missing_ok=True)
        yield lambda port: (data / PORT_FILE).write_bytes(b"%d" % port)


def port_of_the_table(data: Path) -> int | None:
    """If one is running on this folder. One that was killed has left its port behind, but not its lock."""
    with suppress(OSError, ValueError):
        port = int((data / PORT_FILE).read_bytes())
        try:
            FileLock(data / LOCK_FILE, blocking=False).acquire().lock.release()
        except Timeout:
            return port or None
    return None


def present(data: Path, names: Iterable[str]) -> list[Path]:
    """Those files that are there, in any letter case."""
    wanted = set(names)
    return sorted(path for path in data.glob("*") if path.name.lower() in wanted and path.is_file())


def with_logs(data: Path, names: Iterable[str]) -> list[Path]:
    """A database's logs must go wherever it goes."""
    return present(data, (name + ending for name in names for ending in ("", *LOG_ENDINGS)))


def new_folder(data: Path, label: str) -> Path:
    made = next(path for number in count(1) if not (path := data / f"{label}-{number}").exists())
    made.mkdir(0o700)
    return made


def set_aside(data: Path, names: Iterable[str], label: str) -> Path | None:
    """Into a new folder within the data folder."""
    if not (files := with_logs(data, names)):
        return None
    kept = new_folder(data, label)
    for file in files:
        file.rename(kept / file.name)
    return kept


@contextmanager
def new_file(path: Path, replacing: bool = False) -> Iterator[IO[bytes]]:
    """For its owner alone. It gets its name only once it is whole and on the disk."""
    if not replacing and os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    part = path.with_name(f".{path.name}.part")
    part.unlink(missing_ok=True)  # of a writer that was killed
    try:
        part.touch(0o600, exist_ok=False)
        with part.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
