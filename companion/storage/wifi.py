"""The Wi-Fi that guests should join, from `wifi.toml` in the data folder."""

from pathlib import Path

from pydantic import Field

from companion.core.records import Record
from companion.storage import toml_file


class Wifi(Record):
    version: toml_file.Version = 1
    name: str = Field(min_length=1, max_length=32)
    password: str = Field(default="", max_length=64)


def load_wifi(data: Path) -> dict[str, str] | None:
    path = toml_file.own(data, "wifi.toml")
    return toml_file.load(path, Wifi).model_dump(exclude={"version"}) if path else None
