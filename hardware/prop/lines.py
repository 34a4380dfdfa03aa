"""The lines that host and prop exchange. docs/build/protocol.md describes them."""

import binascii
import re
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from hardware.panel import MOST_LAMPS, Glow, Lamp, Mood, Panel, Sound

VERSION = 1
BAUD = 57600  # a 16 MHz chip makes it to within 1%, and 115200 only to within 2.1%
LONGEST_LINE = 64  # between the $ and the line feed
SILENCE_MS = 2000  # after which the prop falls asleep
MOST_PIXELS = 144
FEWEST_MILLIAMPS, MOST_MILLIAMPS = 200, 5000
SHORTEST_PULSE, LONGEST_PULSE = 500, 2500  # microseconds
WHOLE_FUSE = 999

MOODS: dict[Mood, str] = {"idle": "i", "ready": "r", "burning": "b", "urgent": "u", "defused": "d", "exploded": "x"}
LAMPS: dict[Lamp, str] = {"off": ".", "red": "r", "green": "g", "blue": "b", "yellow": "y", "white": "w"}
GLOWS: dict[Glow, str] = {"dark": "0", "lit": "1", "blinking": "2"}
CUES: dict[Sound, str] = {
    "start": "s",
    "hint": "h",
    "cut": "c",
    "spark": "k",
    "wait": "w",
    "question": "q",
    "tick": "t",
    "defused": "d",
    "exploded": "x",
}

_LINE = re.compile(rb"\$([ -#%-~]*)\*([0-9A-F]{4})[\r\n]")
Pulse = Annotated[int, Field(ge=SHORTEST_PULSE, le=LONGEST_PULSE, strict=True)]


def _port(name: str) -> str:
    return name.lower() if name.lower() in ("auto", "none") else name


class PropSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    port: Annotated[str, Field(min_length=1), AfterValidator(_port)] = "auto"
    pixels: int = Field(default=60, ge=1, le=MOST_PIXELS, strict=True)
    lamp_pixels: int = Field(default=12, ge=0, strict=True)
    brightness: int = Field(default=50, ge=1, le=100, strict=True)
    milliamps: int = Field(default=900, ge=FEWEST_MILLIAMPS, le=MOST_MILLIAMPS, strict=True)
    needle_safe: Pulse = 2000
    needle_boom: Pulse = 1000

    @model_validator(mode="after")
    def _leaves_a_fuse(self) -> Self:
        if self.lamp_pixels >= self.pixels:
            raise ValueError(f"lamp_pixels = {self.lamp_pixels} leaves none of the {self.pixels} pixels for the fuse")
        return self


@dataclass(frozen=True)
class Greeting:
    version: int


@dataclass(frozen=True)
class Acknowledgement:
    line: int
    presses: int  # since the prop woke, modulo 100


def framed(text: str) -> bytes:
    return b"$%s*%04X\n" % (text.encode(), binascii.crc_hqx(text.encode(), 0xFFFF))


def setup_fields(settings: PropSettings) -> str:
    return f"{settings.pixels} {settings.lamp_pixels} {settings.brightness} {settings.milliamps}"


def _share(value: float) -> float:
    return min(max(value, 0), 1)


def panel_fields(panel: Panel, settings: PropSettings, cues: int) -> str:
    """`cues` counts those so far."""
    fuse = max(int(_share(panel.fuse) * WHOLE_FUSE), int(panel.fuse > 0))  # down, because the prop rounds up to pixels
    pulse = round(settings.needle_safe + _share(panel.dial) * (settings.needle_boom - settings.needle_safe))
    digits = panel.digits.rjust(4 + (":" in panel.digits), "_")
    lamps = "".join(LAMPS[lamp] for lamp in panel.lamps[:MOST_LAMPS]) or LAMPS["off"]
    cue = CUES[panel.cue.sound] if panel.cue else "-"
    return f"{MOODS[panel.mood]} {fuse} {pulse} {digits} {lamps} {GLOWS[panel.button]} {panel.quiet:d} {cue}{cues % 10}"


class Listener:
    """Picks the prop's lines out of whatever arrives."""

    def __init__(self) -> None:
        self._rest = b""

    def hear(self, data: bytes) -> list[Greeting | Acknowledgement]:
        data = self._rest + data
        self._rest = re.split(rb"[\r\n]", data[-LONGEST_LINE - 1 :])[-1]
        heard: list[Greeting | Acknowledgement] = []
        for text, checksum in _LINE.findall(data):
            if binascii.crc_hqx(text, 0xFFFF) != int(checksum, 16):
                continue
            # A later version may say more, and must still be told from a stranger.
            if words := re.fullmatch(rb"BOMB (\d{1,4})( .{0,40})?", text):
                heard.append(Greeting(int(words[1])))
            elif words := re.fullmatch(rb"A (\d\d?) (\d\d?)", text):
                heard.append(Acknowledgement(int(words[1]), int(words[2])))
        return heard
