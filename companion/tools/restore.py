"""Puts a backup in place. Nothing moves until all of it has opened, and a restore that is cut off is finished later."""

import os
import shutil
import tempfile
from pathlib import Path

from companion.storage import backups, database, folder
from companion.storage.journal import JOURNAL_FILE
from companion.tools.data_check import Report, check, check_own_files, databases, stored_files
from errors import InputError

# Folders in the data folder: a backup that has been checked, and the same once the old files are out of its way.
CHECKED, MOVING_IN = "restoring", "restoring-half-done"


def unpack_whole(path: Path, into: Path) -> Report:
    """Opens everything as a table would."""
    backups.unpack(path, stored_files(), into)
    try:
        check_own_files(into)
        if (report := check(into)).garbled:
            raise InputError(f"game {report.garbled[0]} in it is garbled")
    except InputError as error:
        raise InputError(f"{path} cannot be restored: {str(error).replace(f'{into}/', '')}") from None
    return report


def stage(path: Path, data: Path) -> None:
    """For `finish`, which takes a table that is stopped."""
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        (unpacked := Path(scratch, CHECKED)).mkdir(0o700)
        unpack_whole(path, unpacked)
        if (data / JOURNAL_FILE).exists() and not (unpacked / JOURNAL_FILE).exists():
            raise InputError(
                f"{path} cannot be restored: it holds no {JOURNAL_FILE}, and would replace the saved games"
            )
        for format_ in databases().values():  # or one that it lacks would be reported as missing
            database.opened(unpacked / format_.file, format_).close()
        shutil.rmtree(data / CHECKED, ignore_errors=True)
        unpacked.rename(data / CHECKED)


def finish(data: Path) -> Path | None:
    """Returns the folder that now holds what was there before."""
    kept = None
    if (data / CHECKED).exists():
        kept = folder.set_aside(data, stored_files(), "before-restore")
        (data / CHECKED).rename(data / MOVING_IN)
    if (data / MOVING_IN).exists():
        for file in list((data / MOVING_IN).iterdir()):
            file.rename(data / file.name)
        (data / MOVING_IN).rmdir()
    return kept


def restore(path: Path, data: Path) -> Path | None:
    with folder.held(data):
        finish(data)
        stage(path, data)
        return finish(data)


def finish_if_staged(data: Path) -> None:
    if os.path.exists(data / CHECKED) or os.path.exists(data / MOVING_IN):  # noqa: PTH110 (pathlib may raise)
        with folder.held(data):
            finish(data)
