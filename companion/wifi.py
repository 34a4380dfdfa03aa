"""The Wi-Fi that guests should join, from `wifi.toml` in the data folder."""

from pathlib import Path

from pydantic import Field

from companion import datafile
from companion.records import Record


class Wifi(Record):
    version: datafile.Version = 1
    name: str = Field(min_length=1, max_length=32)
    password: str = Field(default="", max_length=64)


def load_wifi(data: Path) -> dict[str, str] | None:
    path = datafile.own(data, "wifi.toml")
    return datafile.load(path, Wifi).model_dump(exclude={"version"}) if path else None
