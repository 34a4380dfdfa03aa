"""The room's lamps and broker, in `room.toml`, and how borrowed lamps looked before, in `lamps.json`."""

import json
import logging
import threading
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from companion.core.records import Record
from companion.storage import folder, toml_file
from hardware.room.addresses import MqttSettings, WledSettings
from hardware.room.wled import State

log = logging.getLogger(__name__)

ROOM_FILE, LOANS_FILE = "room.toml", "lamps.json"


class RoomSettings(Record):
    version: toml_file.Version = 1
    wled: WledSettings = WledSettings()
    mqtt: MqttSettings = MqttSettings()

    def without_password(self) -> "RoomSettings":
        return self.model_copy(update={"mqtt": self.mqtt.model_copy(update={"password": ""})})


def load_room(data: Path) -> RoomSettings:
    path = toml_file.own(data, ROOM_FILE)
    return toml_file.load(path, RoomSettings) if path else RoomSettings()


def save_room(data: Path, settings: RoomSettings) -> None:
    lines = [f"version = {settings.version}"]
    for heading, values in settings.model_dump(exclude={"version"}).items():
        lines += ["", f"[{heading}]"]
        lines += [f"{name} = {json.dumps(value, ensure_ascii=False, indent=4)}" for name, value in values.items()]
    with folder.new_file(toml_file.own(data, ROOM_FILE) or data / ROOM_FILE, replacing=True) as file:
        file.write("".join(f"{line}\n" for line in lines).encode())


class _Stored(Record):
    version: Literal[1] = 1
    lamps: dict[str, State] = {}  # noqa: RUF012 (pydantic copies it)


class Loans:
    """Fulfils `hardware.room.lamp.Loans`. No trouble with this file is worth stopping a game for."""

    def __init__(self, data: Path) -> None:
        self._path = data / LOANS_FILE
        self._writing = threading.Lock()
        self._lamps: dict[str, State] = {}
        try:
            if self._path.is_file():
                self._lamps = _Stored.model_validate_json(self._path.read_bytes()).lamps
        except (OSError, ValidationError):
            log.warning("%s cannot be read, so the lamps stay as they are.", LOANS_FILE)

    def get(self, address: str) -> State | None:
        return self._lamps.get(address)

    def put(self, address: str, own: State | None) -> None:
        with self._writing:
            if own != self.get(address):
                self._lamps = {name: state for name, state in (self._lamps | {address: own}).items() if state}
                self._write()

    def _write(self) -> None:
        try:
            with folder.new_file(self._path, replacing=True) as file:
                file.write(_Stored(lamps=self._lamps).model_dump_json().encode())
        except OSError as error:
            log.warning("%s cannot be written: %s.", LOANS_FILE, error.strerror)
