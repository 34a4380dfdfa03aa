"""The owner's settings, from `settings.toml` in the data folder."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from companion import datafile
from companion.records import Record
from hardware.lines import PropSettings
from hardware.pins import Pins

CAMERA_WORDS = "auto", "none", "simulated", "ribbon"
MOST_HOSTS = 16


def _source(value: object) -> object:
    return str(value).lower() if type(value) is int or str(value).lower() in CAMERA_WORDS else value


def _host(name: str) -> str:
    if len(name) > 253 or not re.fullmatch(r"[\w-]+(\.[\w-]+)*", name):
        raise ValueError('write the bare name, such as "bomb.fritz.box", with no http:// and no port')
    return name


def _plausible(source: str) -> str:
    """Whether a device or film is there is left to its use, since --camera may replace it."""
    if not (source in CAMERA_WORDS or source.isdecimal() or re.search(r"/|\.\w", source)):
        raise ValueError(f"write {', '.join(CAMERA_WORDS)}, a webcam's number or device, a URL or a film's path")
    return source


class Settings(Record):
    version: datafile.Version = 1
    port: int = Field(default=8000, ge=0, le=65535)
    camera: Annotated[str, BeforeValidator(_source)] = "auto"
    language: Annotated[Literal["auto", "en", "de"], BeforeValidator(lambda name: str(name).lower())] = "auto"
    hosts: tuple[Annotated[str, AfterValidator(_host)], ...] = Field(default=(), max_length=MOST_HOSTS)
    pins: Pins = Pins()
    prop: PropSettings = PropSettings()


class _Written(Settings):
    camera: Annotated[str, BeforeValidator(_source), AfterValidator(_plausible)] = "auto"


def load_settings(data: Path) -> Settings:
    path = datafile.own(data, "settings.toml")
    return Settings(**dict(datafile.load(path, _Written))) if path else Settings()
