"""The hardware test: for each part, a panel to show, what to look for, and what to do if it is not so.

The command prints these texts and the page translates them, so their blanks are filled in late.
"""

from dataclasses import dataclass, field

from hardware.panel import MOST_LAMPS, Cue, Lamp, Panel, Press, Sound
from hardware.pins import Pins
from hardware.prop.lines import PropSettings
from hardware.wiring import NANO, position


@dataclass(frozen=True)
class Check:
    part: str
    ask: str
    remedy: str
    panel: Panel = field(default_factory=Panel)
    facts: dict[str, object] = field(default_factory=dict)
    press: Press | None = None  # that it waits for


CUES: dict[Sound, str] = {
    "start": "The fuse is lit: four rising notes, and light runs outwards.",
    "hint": "A hint: two high notes, and light runs inwards.",
    "cut": "A cut: three quick notes, and everything lights up.",
    "spark": "A spark: three low buzzes, and the lights crackle.",
    "wait": "A wait: two slow notes.",
    "question": "A question: a long note and a short one.",
    "tick": "The last seconds: one high beep.",
    "defused": "Defused: a fanfare, and the lights dance.",
    "exploded": "The explosion: falling notes, and a blaze.",
}
PRESSES: dict[Press, str] = {
    "button": "Press the main button.",
    "undo": "Press the undo button.",
    "pause": "Press the pause button, briefly.",
}
COLOURS: dict[Lamp, str] = {
    "red": "The first %(count)d pixels show red lamps.",
    "green": "The first %(count)d pixels show green lamps.",
    "blue": "The first %(count)d pixels show blue lamps.",
}


def _cues(remedy: str, facts: dict[str, object]) -> list[Check]:
    return [Check("Sounds", ask, remedy, Panel(cue=Cue(cue, n)), facts) for n, (cue, ask) in enumerate(CUES.items())]


def breadboard(pins: Pins) -> list[Check]:
    def at(gpio: int, count: int = 0) -> dict[str, object]:
        return {"gpio": gpio, "pin": position(gpio), "count": count}

    led = "Follow the wire from pin %(pin)d (GPIO %(gpio)d). The LED's short leg goes to ground."
    switch = "Follow the wire from pin %(pin)d (GPIO %(gpio)d). The button's opposite corner goes to ground."
    buzzer = "Follow the wire from pin %(pin)d (GPIO %(gpio)d). If the buzzer only clicks or rasps, change buzzer_type."
    return [
        Check("Status", "The status LED blinks.", led, Panel(status="blinking"), at(pins.status)),
        *(
            Check("Fuse", "The fuse is lit up to LED %(count)d.", led, Panel(fuse=n / len(pins.fuse)), at(pin, n))
            for n, pin in enumerate(pins.fuse, 1)
        ),
        *(
            Check("Sparks", "The sparks are lit up to LED %(count)d.", led, Panel(strikes=n), at(pin, n))
            for n, pin in enumerate(pins.sparks, 1)
        ),
        *_cues(buzzer, at(pins.buzzer)),
        *(Check("Buttons", ask, switch, facts=at(getattr(pins, name)), press=name) for name, ask in PRESSES.items()),
    ]


def prop(settings: PropSettings) -> list[Check]:
    def at(wire: str, count: int = 0) -> dict[str, object]:
        return {"pin": f"D{NANO[wire].pin}", "count": count}

    strip = "Check the 5 V supply, the shared ground, and that %(pin)s leads to DIN. If only part is right, set pixels."
    order = "If the colours are swapped, the strip is not a WS2812B."
    servo = "Follow the orange wire from %(pin)s. To shift or reverse the needle, set needle_safe and needle_boom."
    wire = "Follow the wire from %(pin)s, and the one to ground."
    display = "CLK goes to %(clock)s and DIO to %(pin)s. VCC goes to the Nano's 5V."
    digits = at("data") | {"clock": at("clock")["pin"]}
    fuse = at("strip", settings.pixels - settings.lamp_pixels)
    return [
        Check("Strip", "The last %(count)d pixels glow like a rope.", strip, Panel("ready", fuse=1), fuse),
        Check("Strip", "Half the fuse is left, and its end flickers.", strip, Panel("burning", fuse=0.5), fuse),
        *(
            Check("Strip", ask, order, Panel(lamps=(colour,) * MOST_LAMPS), at("strip", settings.lamp_pixels))
            for colour, ask in COLOURS.items()
            if settings.lamp_pixels
        ),
        Check("Needle", "The needle points at the dial's green end.", servo, Panel(dial=0), at("servo")),
        Check("Needle", "The needle points straight up.", servo, Panel(dial=0.5), at("servo")),
        Check("Needle", "The needle points at the explosion.", servo, Panel(dial=1), at("servo")),
        Check("Display", "The display shows 88:88.", display, Panel(digits="88:88"), digits),
        Check("Display", "The display shows 1234.", display, Panel(digits="1234"), digits),
        *_cues(wire, at("piezo")),
        Check("Button", "The big button blinks.", wire, Panel(button="blinking"), at("lamp")),
        Check("Button", "Press the big button.", wire, Panel(button="lit"), at("button"), "button"),
    ]
