"""The checks, the bundle and the backup of a table, with the camera and the pins that it has open."""

import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from companion import backup
from companion.doctor.bundle import RecentLog, bundle
from companion.doctor.checks import Sight, examine
from companion.doctor.words import for_anyone, in_words
from companion.game import View
from companion.records import InputError
from companion.service import Service
from companion.settings import Settings
from hardware import health, power
from hardware.devices import Devices


@dataclass
class Desk:
    """Fulfils `web.protocol.Doctor`."""

    data: Path
    settings: Settings
    devices: Devices
    service: Service
    log: RecentLog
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
        """Any guest may ask. The journal holds what is dealt, so the game must not have moved on by the end."""
        if any(sign in self.settings.camera for sign in "@?"):
            return "backup_holds_a_password"
        if (before := self.service.last_game_if_all_is_known()) is None:
            return "no_backup_now"
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        try:
            with self._one_at_a_time:
                backup.write(self.data, file)
        except (InputError, OSError):
            return "cannot_back_up"
        file.seek(0)
        return file if self.service.last_game_if_all_is_known() == before else "no_backup_now"

    @property
    def shut_down(self) -> Callable[[], None] | None:
        return power.shut_down if health.pi_model() else None
