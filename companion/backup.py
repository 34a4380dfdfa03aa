"""The games, taught pieces and settings as one ZIP file, and back."""

import json
import os
import shutil
import sqlite3
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from companion import folder
from companion.games.registry import GAMES
from companion.journal import JOURNAL_FILE, UNREADABLE, Journal, explained
from companion.options import taught_memory
from companion.records import InputError
from companion.referee import Referee
from companion.settings import load_settings
from vision.teach.store import TaughtError

LABEL, VERSION = "backup.json", 1
LARGEST = 2 * 1024**3  # unpacked


def write(data: Path, file: IO[bytes]) -> None:
    """A running table may play on meanwhile."""
    if not (paths := folder.kept_files(data)):
        raise InputError(f"there is nothing to back up in {data}")
    with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive, tempfile.TemporaryDirectory() as scratch:
        archive.writestr(LABEL, json.dumps({"version": VERSION}))
        for path in paths:
            name = path.name.lower()
            archive.write(_snapshot(path, Path(scratch) / name) if name in folder.DATABASES else path, name)


def _snapshot(path: Path, copy: Path) -> Path:
    if cause := folder.damage(path):
        raise InputError(f"{path} is damaged ({cause}), so a backup could not be restored; copy the folder instead")
    try:
        with folder.reading(path) as db, closing(sqlite3.connect(copy)) as target:
            db.backup(target)
    except sqlite3.Error as error:
        raise explained(copy, error) from None
    return copy


def _unpack(path: Path, into: Path) -> None:
    """Only files of known names, so that none can land elsewhere."""
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise InputError(f"{path} holds more than {LARGEST >> 30} GB")
            with archive.open(LABEL) as label:
                if (version := json.loads(label.read(1000))["version"]) > VERSION:
                    raise InputError(f"{path} is from a newer Bomb Companion (format {version}); upgrade this one")
            for name in set(folder.FILES).intersection(archive.namelist()):
                (into / name).touch(0o600)
                with archive.open(name) as packed, (into / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
                    file.flush()
                    os.fsync(file.fileno())
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError):
        raise InputError(f"{path} is not a whole backup of Bomb Companion") from None


def _try_out(data: Path) -> None:
    """Opens everything as a table would."""
    if cause := folder.trouble(data):
        raise InputError(cause)
    load_settings(data)
    taught_memory(data)
    games = {name: game(data) for name, game in GAMES.items()}
    with closing(Journal(data / JOURNAL_FILE)) as journal:
        try:
            Referee(journal, games, time.monotonic)
        except UNREADABLE as error:
            raise explained(data / JOURNAL_FILE, error) from None


def restore(path: Path, data: Path) -> Path | None:
    """Returns the folder that now holds what was there before. Nothing moves until the whole backup has opened."""
    with folder.held(data), tempfile.TemporaryDirectory(dir=data) as scratch:
        fresh = Path(scratch)
        _unpack(path, fresh)
        try:
            _try_out(fresh)
        except (InputError, TaughtError) as error:
            cause = str(error).replace(f"{fresh}/", "").partition("; it is untouched")[0]
            raise InputError(f"{path} cannot be restored: {cause}") from None
        kept = folder.set_aside(
            data, {*folder.FILES, *(path.name for path in folder.kept_files(data))}, "before-restore"
        )
        for file in fresh.iterdir():
            file.rename(data / file.name)
        return kept
