"""A phone as the camera: its invitation, a host's yes, and its frames. Its page is served only once someone asks."""

import logging
import secrets
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from companion.app.service import Service
from companion.core.records import View
from companion.games.registry import pages_of_games
from companion.storage import certificate
from companion.storage.settings import Settings
from companion.table.seats import fingerprint
from errors import RefusalError, require
from vision.camera.frames import Camera
from vision.camera.phone import Phone
from web.app import create_camera_app
from web.tls_server import serving_over_tls

log = logging.getLogger(__name__)

LOW_BATTERY = 0.2


class PhoneCamera:
    """Fulfils `web.protocol.PhoneCamera`."""

    def __init__(self, service: Service, settings: Settings, data: Path) -> None:
        self._service = service
        self._settings = settings
        self._data = data
        self._phone = Phone()
        self._secret = secrets.token_hex(16)
        self._lock = threading.Lock()
        self._server = ExitStack()
        self._port: int | None = None

    def _open(self) -> int:
        with self._lock:
            if not self._port:
                settings = self._settings
                app = create_camera_app(self, pages_of_games(), settings.hosts, settings.language)
                try:
                    serving = serving_over_tls(app, settings.phone_port, certificate.own(self._data))
                    self._port = self._server.enter_context(serving)
                except OSError as error:
                    log.warning("The page for a phone as the camera cannot be served: %s", error)
                    raise RefusalError("cannot_store") from None
            return self._port

    def close(self) -> None:
        self._server.close()

    def camera(self) -> Camera:
        """After a restart, the phone finds its page again by itself."""
        with suppress(RefusalError):
            self._open()
        return self._phone.frames

    def _key(self) -> str:
        """Not the join code, which would give more rights. It lapses with that code."""
        return fingerprint(self._secret + self._service.evening.code)[:16]

    def invitation(self) -> View:
        return {"port": self._open(), "key": self._key()}

    def is_approved(self, token: str) -> bool:
        return fingerprint(token) == self._service.evening.camera

    def ask(self, token: str, key: str) -> None:
        require(secrets.compare_digest(key.encode(), self._key().encode()), "not_invited")
        self._service.ask_to_film(token)

    def standing(self, token: str) -> View:
        if self.is_approved(token):
            return {"state": "approved"}
        claim = self._service.claim_of(token)
        return {"state": claim.state, "number": claim.number} if claim else {"state": "unasked"}

    def post(self, token: str, jpeg: bytes, battery: float | None) -> View:
        require(self.is_approved(token), "not_the_camera")
        self._phone.post(jpeg)
        is_low = battery is not None and battery <= LOW_BATTERY
        self._service.tell_of_the_battery(is_low)
        return {"blank": self._service.has_secrets(), "hold": self._phone.settling.is_held, "low": is_low}
