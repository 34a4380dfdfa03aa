"""Goes on after damage: at once where little is lost, and from a backup or afresh where a whole file is."""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

from companion.core.records import View
from companion.storage import backups, database, folder
from companion.storage.journal import JOURNAL_FILE, Journal
from companion.tools import restore
from companion.tools.data_check import Report, check, databases
from companion.tools.doctor.findings import FINDINGS, in_words
from errors import InputError

log = logging.getLogger(__name__)

LAST_GAMES = 20  # that start-up opens. Each automatic backup opens the rest


def losses(report: Report) -> Iterator[View]:
    if report.garbled:
        yield FINDINGS["garbled"](games=", ".join(map(str, report.garbled[:10])) + ", …" * bool(report.garbled[10:]))
    if report.missing:
        yield FINDINGS["missing"](files=", ".join(report.missing))
    if report.lost_writes:
        yield FINDINGS["lost_writes"](count=report.lost_writes)


def _folder_for_the_damaged(data: Path) -> Path:
    """With the newest backup in it, which later ones would otherwise push out."""
    kept = folder.new_folder(data, "damaged")
    for path in backups.automatic(data)[:1]:
        shutil.copy(path, kept / f"backup-{path.name}")
    return kept


def _told(report: Report, kept: Path) -> list[View]:
    found = [*losses(report), FINDINGS["kept"](folder=kept.name)]
    log.warning("%s", " ".join(in_words(finding)["found"] for finding in found))
    return found


def _drop(path: Path, games: Sequence[int]) -> None:
    with closing(Journal(path)) as journal:
        for id_ in games:
            journal.delete_game(id_)


def _rehearse_the_drop(path: Path, games: Sequence[int]) -> None:
    """Some damage shows only when SQLite writes, and then the file must still be as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        database.copy(path, databases()[JOURNAL_FILE], copy := Path(scratch, JOURNAL_FILE))
        _drop(copy, games)


def prepare(data: Path) -> list[View]:
    """For a table that holds the folder, and has opened nothing yet. Returns what people must be told."""
    found = []
    try:
        restore.finish(data)
        report = check(data, LAST_GAMES)
        if report.garbled:
            _rehearse_the_drop(data / JOURNAL_FILE, report.garbled)
        if not report.is_whole:
            kept = _folder_for_the_damaged(data)
            for path in folder.with_logs(data, [JOURNAL_FILE, *report.missing]):
                shutil.copy(path, kept)
            found = _told(report, kept)
        _drop(data / JOURNAL_FILE, report.garbled)
    except (OSError, *database.UNREADABLE) as error:
        raise database.explained(data / JOURNAL_FILE, error) from None
    for name, format_ in databases().items():
        database.opened(data / name, format_).close()
    return found


def drop_the_garbled(data: Path, journal: Journal, report: Report) -> list[View]:
    """As `prepare` does, at a table that is running."""
    kept = _folder_for_the_damaged(data)
    database.copy(data / JOURNAL_FILE, databases()[JOURNAL_FILE], kept / JOURNAL_FILE)
    for id_ in report.garbled:
        journal.delete_game(id_)
    return _told(report, kept)


@lru_cache(16)  # a table that cannot start asks every few seconds
def _holds(path: Path, _changed_at: int, name: str) -> Report | None:
    with suppress(InputError, OSError), tempfile.TemporaryDirectory() as scratch:
        report = restore.unpack_whole(path, Path(scratch))
        return report if Path(scratch, name).exists() else None
    return None


def newest_good_backup(damaged: Path) -> tuple[Path, Report] | None:
    found = ((path, _holds(path, path.stat().st_mtime_ns, damaged.name)) for path in backups.automatic(damaged.parent))
    return next(((path, report) for path, report in found if report), None)


def replace(damaged: Path, backup: Path | None) -> None:
    """That file alone: with the backup's, or with an empty one."""
    data = damaged.parent
    with folder.held(data), tempfile.TemporaryDirectory(dir=data) as scratch:
        if backup:
            restore.unpack_whole(backup, Path(scratch))
        database.opened(fresh := Path(scratch, damaged.name), databases()[damaged.name]).close()
        kept = _folder_for_the_damaged(data)
        for path in folder.with_logs(data, [damaged.name]):
            path.rename(kept / path.name)
        fresh.rename(damaged)
