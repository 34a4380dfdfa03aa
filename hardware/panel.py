"""Everything that lights and sound show, whatever the game."""

from dataclasses import dataclass
from typing import Literal

Sound = Literal["start", "hint", "cut", "spark", "wait", "question", "tick", "defused", "exploded"]
Mood = Literal["idle", "ready", "burning", "urgent", "defused", "exploded"]  # a ready fuse is laid, or paused
Lamp = Literal["off", "red", "green", "blue", "yellow", "white"]
Glow = Literal["dark", "lit", "blinking"]
Press = Literal["button", "undo", "pause", "shut_down"]

MOST_LAMPS = 12
FLASH_S = 0.36  # between two flashes of any light, so that no second holds more than three

# (hertz, seconds), where 0 Hz is a rest. Buzzer, prop and kiosk play the same tunes, in steps of 20 ms.
# Each has its own rhythm, because an active buzzer has only one note.
TUNES: dict[Sound, tuple[tuple[int, float], ...]] = {
    "start": ((440, 0.1), (554, 0.1), (660, 0.1), (880, 0.24)),
    "hint": ((988, 0.08), (1319, 0.16)),
    "cut": ((784, 0.08), (1047, 0.08), (1568, 0.18)),
    "spark": ((220, 0.1), (0, 0.06), (185, 0.1), (0, 0.06), (147, 0.4)),
    "wait": ((392, 0.24), (330, 0.24)),
    "question": ((587, 0.3), (0, 0.06), (740, 0.1)),
    "tick": ((1760, 0.1),),
    "defused": ((523, 0.14), (659, 0.14), (784, 0.14), (1047, 0.28), (784, 0.14), (1047, 0.6)),
    "exploded": ((330, 0.1), (262, 0.12), (196, 0.16), (147, 0.24), (110, 0.4), (82, 0.7)),
}


@dataclass(frozen=True)
class Cue:
    """Plays once. A new `number` makes it a new cue."""

    sound: Sound
    number: int


@dataclass(frozen=True)
class Panel:
    mood: Mood = "idle"
    fuse: float = 0  # the share that is left
    strikes: int = 0
    dial: float = 0  # the needle, from safe at 0 to the explosion at 1
    digits: str = ""  # up to four, such as "14", "1:30" or "H--3"; _ is a blank
    lamps: tuple[Lamp, ...] = ()  # up to MOST_LAMPS, side by side on the strip
    button: Glow = "dark"
    status: Glow = "dark"
    quiet: bool = False  # no sound, and gentler light
    cue: Cue | None = None
