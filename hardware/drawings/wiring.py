"""The two wiring pictures, drawn from the pins that the code uses."""

from hardware.drawings.pen import AMBER, BLUE, GREEN, GREY, INK, PALE, PAPER, RED, VIOLET, Pen
from hardware.pins import Pins
from hardware.wiring import HEADER, LED_OHMS, NANO, PIEZO_OHMS, position

BANDS = INK, "#7b4a21", RED, "#f07818", "#f5d71e", GREEN, BLUE, VIOLET, GREY, PAPER  # a resistor's colour code
PITCH = 3.4  # between a breadboard's holes, enlarged
GROUND_PIN, POWER_PIN = 39, 1
NANO_LEFT = "D13 3V3 REF A0 A1 A2 A3 A4 A5 A6 A7 5V RST GND VIN".split()
NANO_RIGHT = "D12 D11 D10 D9 D8 D7 D6 D5 D4 D3 D2 GND RST RX0 TX1".split()


def _resistor(pen: Pen, left: complex, right: complex, ohms: int) -> None:
    middle = (left + right) / 2
    digits = str(ohms)
    pen.line(left, right, colour=GREY, width=0.5)
    pen.box(middle - 3.6 - 1.2j, 7.2 + 2.4j, "#e6cf9f", round_=1)
    for place, band in enumerate((int(digits[0]), int(digits[1]), len(digits) - 2)):
        pen.box(middle - 2.5 + 1.4 * place - 1.2j, 0.8 + 2.4j, BANDS[band], None)
    pen.text(middle - 2.8j, f"{ohms} ohm", 2.4, anchor="middle")


def _header(pen: Pen, at: complex, users: dict[int, tuple[str, str]]) -> None:
    pen.text(at + 3.5 - 13j, "Raspberry Pi", 3.6, anchor="middle", bold=True)
    pen.text(at + 3.5 - 8j, "SD card end; even pins at the board's edge", 2.4, GREY, "middle")
    pen.text(at + 3.5 + 141j, "USB end", 2.4, GREY, "middle")
    pen.box(at - 4 - 4j, 15 + 141j, PALE, round_=1.5)
    for number, name in HEADER.items():
        row, outer = divmod(number - 1, 2)
        pin = at + 7 * outer + 7j * row
        user, colour = users.get(number, ("", PAPER))
        pen.dot(pin, 2.8, colour, GREY)
        pen.text(pin, str(number), 2.8, PAPER if user else GREY, "middle", bold=bool(user))
        beside = pin + (5.5 if outer else -5.5)
        pen.text(beside - 1.4j * bool(user), name, 2.3, GREY, "start" if outer else "end")
        if user:
            pen.text(beside + 1.4j, user, 2.8, colour, "start" if outer else "end", bold=True)


def breadboard(pins: Pins) -> Pen:
    parts = [(f"Fuse {n}", pin, "#c47f00", "led") for n, pin in enumerate(pins.fuse, 1)]
    parts += [(f"Spark {n}", pin, RED, "led") for n, pin in enumerate(pins.sparks, 1)]
    parts += [("Status", pins.status, GREEN, "led"), ("Buzzer", pins.buzzer, VIOLET, pins.buzzer_type)]
    parts += [
        (name, pin, BLUE, "button") for name, pin in (("Main", pins.button), ("Undo", pins.undo), ("Pause", pins.pause))
    ]
    rows = 2 + sum(3 if kind == "led" else 4 for *_, kind in parts)
    pen = Pen(190, max(225, 26 + rows * PITCH))
    users = {position(pin): (name, colour) for name, pin, colour, _ in parts} | {GROUND_PIN: ("Ground", INK)}
    pen.text(4 + 7j, "The breadboard", 6, bold=True)
    _header(pen, 30 + 32j, users | ({POWER_PIN: ("Buzzer +", RED)} if pins.buzzer_type == "active" else {}))
    pen.paragraph(
        4 + 183j,
        "Switch the Pi off first.",
        "Each wire runs from the numbered",
        "pin to the row that names it.",
        "Five holes in a row are joined.",
        "An LED's long leg goes in the row,",
        "and its short leg in the blue rail.",
        "Buttons straddle the middle.",
        "Never use pins 2 and 4 (5 V).",
        *["Go by the buzzer module's own labels."] * (pins.buzzer_type == "active"),
    )

    def hole(column: int, row: float) -> complex:
        return 112 + 20j + PITCH * complex(column, row)

    def jumper(to: complex, pin: int, colour: str) -> None:
        pen.line(complex(100, to.imag), to, colour=colour, width=1.1)
        pen.text(complex(98, to.imag), f"pin {pin}", 3.2, colour, "end", bold=True)

    pen.box(hole(-1, -1.5), PITCH * complex(18, rows + 2), PALE, round_=2)
    pen.box(hole(5, -1.5) + PITCH / 4, PITCH * complex(0.5, rows + 2), "#d8d5cc", None)
    pen.line(hole(16, -0.5), hole(16, rows - 0.5), colour=BLUE, width=0.5)
    for row in range(rows):
        for column in *range(5), *range(7, 12), 15:
            pen.dot(hole(column, row), 0.55, "#aaa69c")
    jumper(hole(15, rows - 1), GROUND_PIN, INK)
    row = 1
    for name, pin, colour, kind in parts:
        jumper(hole(0, row), position(pin), colour)
        pen.text(hole(18, row), name, 3.2, colour, bold=True)
        if kind == "button":
            pen.box(hole(4, row) - 0.8 - 0.8j, PITCH * (3 + 2j) + 1.6 + 1.6j, GREY, round_=1)
            pen.dot(hole(4, row) + PITCH * (1.5 + 1j), 2.8, colour, INK)
            pen.line(hole(11, row + 2), hole(15, row + 2), width=1.1)
        elif kind == "active":
            pen.line(hole(4, row), hole(7, row), colour=colour, width=1.1)
            jumper(hole(7, row + 1), POWER_PIN, RED)
            pen.line(hole(11, row + 2), hole(15, row + 2), width=1.1)
            pen.box(hole(8, row - 0.6), PITCH * (2.6 + 3.2j), colour, round_=1)
            for leg, label in enumerate(("I/O", "VCC", "GND")):
                pen.text(hole(8, row + leg) + 1, label, 2.6, PAPER)
        else:
            _resistor(pen, hole(3, row), hole(8, row), LED_OHMS if kind == "led" else PIEZO_OHMS)
            pen.line(hole(11, row), hole(15, row), colour=GREY, width=0.5)
            pen.dot(hole(13, row), 2.8 if kind == "led" else 4.2, colour, INK)
            pen.text(hole(11, row) - 2j, "+", 3, anchor="middle", bold=True)
        row += 3 if kind == "led" else 4
    return pen


# Where each part's other wires go: one of the lever connectors, or a pin of the Nano.
OTHER_WIRES = {
    "Piezo": {"-": "B"},
    "Servo": {"red": "P", "brown": "A"},
    "Button's lamp": {"-": "B"},
    "Big button": {"COM": "B"},
    "LED strip": {"5V": "P", "GND": "A"},
    "Display": {"VCC": "5V", "GND": "B"},
}
JOINTS = {
    "P": ("+5 V, from the supply", RED),
    "A": ("Ground, heavy", INK),
    "B": ("Ground, light", GREY),
    "5V": ("", VIOLET),
}


def _flag(pen: Pen, start: complex, end: complex, joint: str) -> None:
    pen.line(start, end, colour=JOINTS[joint][1], width=1.1)
    pen.dot(end, 3, JOINTS[joint][1])
    pen.text(end, joint, 3.2, PAPER, "middle", bold=True)


def prop() -> Pen:
    pen = Pen(190, 225)
    pen.text(4 + 7j, "The prop", 6, bold=True)
    pen.box(31 + 27j, 16 + 14j, "#c9c9c9")
    pen.text(39 + 22j, "USB, to the Pi", anchor="middle")
    pen.box(20 + 36j, 38 + 106j, "#16629b", round_=2)
    pen.text(39 + 88j, "Nano", 4, PAPER, "middle", bold=True)
    terminals = {}
    for names, x, anchor, inwards in (NANO_LEFT, 23, "start", 3), (NANO_RIGHT, 55, "end", -3):
        for row, name in enumerate(names):
            terminals[name, x > 40] = at = complex(x, 43 + 6.6 * row)
            pen.dot(at, 1.7, AMBER, INK)
            pen.text(at + inwards, name, 2.8, PAPER, "start" if anchor == "start" else "end")
    for name, right, joint in ("5V", False, "5V"), ("GND", False, "A"), ("GND", True, "B"):
        _flag(pen, terminals[name, right], terminals[name, right] + (9 if right else -14), joint)

    wires = sorted(NANO.values(), key=lambda wire: -wire.pin)
    colours = dict(zip(wires, (VIOLET, "#f07818", "#c47f00", BLUE, GREEN, "#0e8f9c", "#b0308c"), strict=True))
    for number, part in enumerate(dict.fromkeys(wire.part for wire in wires)):
        top = 20 + 23 * number
        own = [wire for wire in wires if wire.part == part]
        pen.box(complex(122, top), 46 + 19j, PALE, round_=2)
        pen.text(complex(145, top + 3.5), part, 3.6, anchor="middle", bold=True)
        for place, wire in enumerate(own):
            start = terminals[f"D{wire.pin}", True]
            end = complex(122, top + 9.5 + 6 * place)
            bend = complex(98, end.imag)
            pen.line(start, start + 14, bend, end, colour=colours[wire], width=1.1)
            pen.text(end + 1.5, wire.terminal)
            if wire.ohms:
                _resistor(pen, bend + 6, end - 6, wire.ohms)
        for place, (terminal, joint) in enumerate(OTHER_WIRES[part].items()):
            start = complex(168, top + 9.5 + 6 * place)
            pen.text(start - 1.5, terminal, anchor="end")
            _flag(pen, start, start + 8 + 7 * place, joint)

    pen.box(4 + 163j, 50 + 19j, PALE, round_=2)
    pen.text(29 + 166.5j, "5 V supply's socket", 3.6, anchor="middle", bold=True)
    for place, (terminal, joint) in enumerate((("+", "P"), ("-", "A"))):
        pen.text(52.5 + 172.5j + 6j * place, terminal, anchor="end")
        _flag(pen, 54 + 172.5j + 6j * place, 72 + 7 * place + 172.5j + 6j * place, joint)
    pen.box(58 + 172.5j, 5 + 6j, BLUE, round_=1)
    pen.box(58 + 176.8j, 5 + 1.7j, PAPER)
    pen.text(60.5 + 183j, "1000 µF, stripe to -", 2.6)
    for place, joint in enumerate("PAB"):
        at = 112 + 167j + 7.5j * place
        _flag(pen, at, at, joint)
        pen.text(at + 5, f"Lever connector {joint}: {JOINTS[joint][0]}")
    pen.paragraph(
        4 + 194j,
        "Unplug the supply and the USB cable first. Wires with the same round label meet in one lever connector.",
        "The display alone takes its 5 V from the Nano. Never join P to the Nano's 5V or VIN.",
        "Use the end of the strip that its arrows point away from. Its 5V is usually red, DIN green and GND white.",
        "Tape up each spare wire of the strip by itself, at both ends: they are live, and can short the supply.",
        "If the button's lamp is made for 5 V, it has a resistor already: leave ours out.",
        "The capacitor's legs go in the socket's screw terminals, beside the wires. The wrong way round, it can burst.",
    )
    return pen
