"""Makes backups: when asked, and by itself whenever a game has been finished or something has been taught."""

import json
import logging
import math
import shutil
import tempfile
from collections.abc import Callable, Hashable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO

from companion.storage import backups, database, folder
from companion.storage.journal import JOURNAL_FILE, Journal
from companion.storage.room import ROOM_FILE, load_room, save_room
from companion.storage.settings import SETTINGS_FILE, load_settings
from companion.tools.data_check import Report, check, check_own_files, databases, stored_files
from errors import InputError

log = logging.getLogger(__name__)

NEWEST, TENTHS = 3, 2  # automatic backups that are kept
FIRST_S = 60  # after the start, so that it holds up nobody who is joining
APART_S = 60  # between two, since checking one holds up the next moves
SPARE_BYTES = 200 * 10**6  # that it leaves free for the game


def _without_passwords(path: Path) -> None:
    """Writes the settings anew: a camera's URL may hold one anywhere, and so may a comment."""
    settings = load_settings(path.parent)
    values = settings.model_dump(exclude_unset=True, exclude={"camera"} if settings.camera_is_private else set())
    headings = {name: values.pop(name) for name in list(values) if isinstance(values[name], dict)}
    values |= {f"{heading}.{name}": value for heading, own in headings.items() for name, value in own.items()}
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in values.items())
    path.write_text("".join(lines), "utf-8")


def _checked(copies: Path) -> Report:
    """A garbled game is left out, so that the rest can be restored."""
    check_own_files(copies)
    if not (garbled := check(copies).garbled):
        return check(copies)
    with closing(Journal(copies / JOURNAL_FILE)) as journal:
        for id_ in garbled:
            journal.delete_game(id_)
    return replace(check(copies), garbled=garbled)


def write(data: Path, file: IO[bytes], with_passwords: bool = True) -> Report:
    """Only what `restore` would take. A running table may play on meanwhile."""
    if not (paths := folder.present(data, stored_files())):
        raise InputError(f"there is nothing to back up in {data}")
    with tempfile.TemporaryDirectory() as scratch:
        copies = Path(scratch)
        try:
            for path in paths:
                if format_ := databases().get(path.name):
                    database.copy(path, format_, copies / path.name)
                else:
                    shutil.copyfile(path, copies / path.name.lower())
            report = _checked(copies)
        except InputError as error:
            raise InputError(f"a backup could not be restored: {str(error).replace(scratch, str(data))}") from None
        if not with_passwords and (copies / SETTINGS_FILE).exists():
            _without_passwords(copies / SETTINGS_FILE)
        if not with_passwords and (copies / ROOM_FILE).exists():
            save_room(copies, load_room(copies).without_password())
        backups.pack(folder.present(copies, stored_files()), file, report.games, report.latest)
    return report


class Automatic:
    """Call `tick` from a thread of its own."""

    def __init__(self, data: Path, journal: Journal, now: Callable[[], float]) -> None:
        self._data = data
        self._journal = journal
        self._now = now
        self._first_at: float | None = now() + FIRST_S
        self._saved = self._state()
        self._saved_at = -math.inf

    def _state(self) -> Hashable:
        others = folder.present(self._data, set(databases()) - {JOURNAL_FILE})
        return self._journal.results_written, *(path.stat().st_mtime_ns for path in others)

    def _is_first_due(self) -> bool:
        """For what was stored without one."""
        return self._first_at is not None and self._now() > self._first_at and not backups.automatic(self._data)

    def tick(self, is_last: bool = False) -> Report | None:
        """The report of a backup, if it has made one."""
        if self._now() - self._saved_at < APART_S and not is_last:
            return None
        if (state := self._state()) == self._saved and not self._is_first_due():
            return None
        self._saved = state
        self._saved_at = self._now()
        self._first_at = None
        try:
            return self._save()
        except (InputError, OSError) as error:
            log.warning("No automatic backup: %s", getattr(error, "strerror", error))
            return None

    def _save(self) -> Report:
        size = sum(path.stat().st_size for path in folder.present(self._data, stored_files()))
        if shutil.disk_usage(self._data).free < SPARE_BYTES + 2 * size:
            raise InputError("the disk is nearly full")
        number = 1 + max((int(path.stem) for path in backups.automatic(self._data)), default=0)
        (self._data / backups.AUTOMATIC).mkdir(0o700, exist_ok=True)
        with folder.new_file(self._data / backups.AUTOMATIC / f"{number}.zip") as file:
            report = write(self._data, file)
        paths = backups.automatic(self._data)
        # A few older ones, in case something was wrong for a while before it showed.
        tenths = [path for path in paths[NEWEST:] if int(path.stem) % 10 == 0][:TENTHS]
        for path in set(paths[NEWEST:]) - set(tenths):
            path.unlink()
        return report
