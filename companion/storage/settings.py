"""The owner's settings, from `settings.toml` in the data folder."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from companion.core.records import Record
from companion.storage import toml_file
from hardware.pins import Pins
from hardware.prop.lines import PropSettings

CAMERA_WORDS = "auto", "none", "simulated", "ribbon"
MOST_HOSTS = 16
SETTINGS_FILE = "settings.toml"


def _source(value: object) -> object:
    return str(value).lower() if type(value) is int or str(value).lower() in CAMERA_WORDS else value


def _hertz(value: object) -> object:
    text = str(value).lower().removesuffix("hz").strip()
    return int(text) if text in ("50", "60") else text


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
    version: toml_file.Version = 1
    port: int = Field(default=8000, ge=0, le=65535)
    camera: Annotated[str, BeforeValidator(_source)] = "auto"
    mains_hz: Annotated[Literal["auto", 50, 60], BeforeValidator(_hertz)] = "auto"
    phone_port: int = Field(default=8443, ge=0, le=65535)
    language: Annotated[Literal["auto", "en", "de"], BeforeValidator(lambda name: str(name).lower())] = "auto"
    hosts: tuple[Annotated[str, AfterValidator(_host)], ...] = Field(default=(), max_length=MOST_HOSTS)
    pins: Pins = Pins()
    prop: PropSettings = PropSettings()

    @property
    def camera_is_private(self) -> bool:
        """A URL may hold a password anywhere, even one that is mistyped."""
        return bool(re.search(r"[:@=?]", self.camera))


class _Written(Settings):
    camera: Annotated[str, BeforeValidator(_source), AfterValidator(_plausible)] = "auto"


def load_settings(data: Path) -> Settings:
    path = toml_file.own(data, SETTINGS_FILE)
    return Settings(**dict(toml_file.load(path, _Written))) if path else Settings()
