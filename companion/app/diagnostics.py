"""The checks, the report and the backups of a table, with the camera and the pins that it has open."""

import logging
import shutil
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from companion.app.cameras import Cameras
from companion.app.service import Service
from companion.core.records import View
from companion.storage import backups
from companion.storage.settings import Settings
from companion.tools import backup, restore
from companion.tools.doctor.bundle import RecentLog, bundle
from companion.tools.doctor.checks import examine
from companion.tools.doctor.findings import for_anyone, in_words
from errors import InputError, RefusalError, require
from hardware import health
from hardware.devices import Devices

log = logging.getLogger(__name__)

UPLOAD, LARGEST_UPLOAD = "uploaded.zip", 500 * 10**6


@dataclass
class Diagnostics:
    """Fulfils `web.protocol.Doctor`."""

    data: Path
    settings: Settings
    devices: Devices
    service: Service
    cameras: Cameras
    log: RecentLog
    restart: Callable[[], object] = lambda: None
    _one_at_a_time: threading.Lock = field(default_factory=threading.Lock)  # each reads the whole journal

    def findings(self, at_table: bool) -> list[View]:
        sight = self.service.sight() or self.cameras.unseen()
        with self._one_at_a_time:
            found = examine(self.data, self.settings, self.devices, sight, self.service.evening)
        return found if at_table else [*map(for_anyone, found)]

    def lines(self, at_table: bool) -> list[View]:
        return [*map(in_words, self.findings(at_table))]

    def bundle(self, with_picture: bool) -> bytes:
        picture = self.service.picture() if with_picture else None
        require(picture or not with_picture, "no_picture_now")
        return bundle(self.data, self.settings, self.lines(at_table=False), list(self.log.lines), picture)

    def backup(self) -> IO[bytes]:
        """The journal holds what is dealt, so the game must not have moved on by the end."""
        before = self.service.last_game_if_all_is_known()
        require(before, "no_backup_now")
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        try:
            with self._one_at_a_time:
                backup.write(self.data, file, with_passwords=False)
        except (InputError, OSError):
            raise RefusalError("cannot_back_up") from None
        require(self.service.last_game_if_all_is_known() == before, "no_backup_now")
        file.seek(0)
        return file

    def backups(self) -> list[View]:
        return [{"name": path.stem} | label.model_dump() for path, label in backups.labels(self.data).items()]

    def upload(self, at: int, piece: bytes) -> None:
        path = self.data / UPLOAD
        try:
            if not at:
                path.unlink(missing_ok=True)
                path.touch(0o600)
            require(at == path.stat().st_size, "stale")
            if at + len(piece) > LARGEST_UPLOAD or shutil.disk_usage(self.data).free < backup.SPARE_BYTES:
                path.unlink()
                raise RefusalError("backup_too_large")
            with path.open("ab") as file:
                file.write(piece)
        except OSError:
            raise RefusalError("cannot_store") from None

    def restore(self, name: object) -> None:
        """An automatic backup or, with no name, the one that was uploaded. The table starts again with it."""
        own = {path.stem: path for path in backups.automatic(self.data)}
        if not (path := own.get(str(name)) if name else self.data / UPLOAD):
            raise RefusalError("stale")
        require(not self.service.is_under_way(), "game_is_on")
        try:
            with self._one_at_a_time:
                restore.stage(path, self.data)
        except (InputError, OSError) as error:
            log.warning("Nothing was restored: %s", getattr(error, "strerror", error))
            raise RefusalError("cannot_restore") from None
        finally:
            (self.data / UPLOAD).unlink(missing_ok=True)
        self.restart()

    @property
    def shut_down(self) -> Callable[[], None] | None:
        return self.service.shut_down if health.pi_model() else None
