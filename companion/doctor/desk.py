"""The checks, the report and the backups of a table, with the camera and the pins that it has open."""

import logging
import shutil
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from companion import backup, restore
from companion.doctor.bundle import RecentLog, bundle
from companion.doctor.checks import Sight, examine
from companion.doctor.words import for_anyone, in_words
from companion.game import View
from companion.records import InputError
from companion.service import Service
from companion.storage import backups
from companion.storage.settings import Settings
from hardware import health
from hardware.devices import Devices

log = logging.getLogger(__name__)

UPLOAD, LARGEST_UPLOAD = "uploaded.zip", 500 * 10**6


@dataclass
class Desk:
    """Fulfils `web.protocol.Doctor`."""

    data: Path
    settings: Settings
    devices: Devices
    service: Service
    log: RecentLog
    restart: Callable[[], object] = lambda: None
    _one_at_a_time: threading.Lock = field(default_factory=threading.Lock)  # each reads the whole journal

    def findings(self, at_table: bool) -> list[View]:
        frame, scene, of_tiles = self.service.sight()
        sight = Sight(frame, scene, of_tiles) if frame is not None and scene else None
        with self._one_at_a_time:
            found = examine(self.data, self.settings, self.devices, sight, self.service.panel.quiet)
        return found if at_table else [*map(for_anyone, found)]

    def lines(self, at_table: bool) -> list[View]:
        return [*map(in_words, self.findings(at_table))]

    def bundle(self, with_picture: bool) -> bytes | str:
        picture = self.service.picture() if with_picture else None
        if with_picture and not picture:
            return "no_picture_now"
        return bundle(self.data, self.settings, self.lines(at_table=False), list(self.log.lines), picture)

    def backup(self) -> IO[bytes] | str:
        """The journal holds what is dealt, so the game must not have moved on by the end."""
        if (before := self.service.last_game_if_all_is_known()) is None:
            return "no_backup_now"
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        try:
            with self._one_at_a_time:
                backup.write(self.data, file, with_passwords=False)
        except (InputError, OSError):
            return "cannot_back_up"
        file.seek(0)
        return file if self.service.last_game_if_all_is_known() == before else "no_backup_now"

    def backups(self) -> list[View]:
        return [{"name": path.stem} | label.model_dump() for path, label in backups.labels(self.data).items()]

    def upload(self, at: int, piece: bytes) -> str | None:
        path = self.data / UPLOAD
        try:
            if not at:
                path.unlink(missing_ok=True)
                path.touch(0o600)
            if at != path.stat().st_size:
                return "stale"
            if at + len(piece) > LARGEST_UPLOAD or shutil.disk_usage(self.data).free < backup.SPARE_BYTES:
                path.unlink()
                return "backup_too_large"
            with path.open("ab") as file:
                file.write(piece)
        except OSError:
            return "cannot_store"
        return None

    def restore(self, name: object) -> str | None:
        """An automatic backup or, with no name, the one that was uploaded. The table starts again with it."""
        own = {path.stem: path for path in backups.automatic(self.data)}
        if not (path := own.get(str(name)) if name else self.data / UPLOAD):
            return "stale"
        if self.service.is_under_way():
            return "game_is_on"
        try:
            with self._one_at_a_time:
                restore.stage(path, self.data)
        except (InputError, OSError) as error:
            log.warning("Nothing was restored: %s", getattr(error, "strerror", error))
            return "cannot_restore"
        finally:
            (self.data / UPLOAD).unlink(missing_ok=True)
        self.restart()
        return None

    @property
    def shut_down(self) -> Callable[[], None] | None:
        return self.service.shut_down if health.pi_model() else None
