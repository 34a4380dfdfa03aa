"""Builds the prop's firmware with avr-gcc, and writes it to a Nano with avrdude."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from errors import CompanionError
from hardware.panel import MOST_LAMPS, TUNES
from hardware.prop import lines, ports
from hardware.wiring import NANO

SOURCES = Path(__file__).parents[2] / "firmware"
FLAGS = "-mmcu=atmega328p -DF_CPU=16000000UL -std=gnu11 -O2 -fshort-enums -Wall -Wextra".split()
BOOTLOADERS = {"new": 115200, "old": 57600}  # baud
LIMITS = "BAUD LONGEST_LINE SILENCE_MS MOST_PIXELS FEWEST_MILLIAMPS MOST_MILLIAMPS SHORTEST_PULSE LONGEST_PULSE"
CHIPS = "atmega328p", "atmega328pb"  # the second, on many clones, runs the same program but has its own signature
PATIENCE_S = 90


class FirmwareError(CompanionError):
    """The message says what to do."""


def _definitions() -> Iterator[tuple[str, object]]:
    yield from ((name, getattr(lines, name)) for name in LIMITS.split())
    yield from (("WHOLE_FUSE", lines.WHOLE_FUSE), ("MOST_LAMPS", MOST_LAMPS), ("GREETING", f'"BOMB {lines.VERSION}"'))
    for kind, letters in ("mood", lines.MOODS), ("lamp", lines.LAMPS), ("button", lines.GLOWS), ("cue", lines.CUES):
        yield f"{kind}_letters", f'"{"".join(letters.values())}"'
        yield from ((f"{kind}_{name}", f"'{letter}'") for name, letter in letters.items())
    for name, wire in NANO.items():
        port = "DB"[wire.pin // 8]
        parts = {
            "pin": wire.pin,
            "bit": wire.pin % 8,
            "port": f"PORT{port}",
            "ddr": f"DDR{port}",
            "input": f"PIN{port}",
        }
        yield from ((f"{name}_{part}", value) for part, value in parts.items())
    notes = (
        f"{{CUE_{sound.upper()}, {hertz}, {round(1000 * end)}}}"
        for sound, tune in TUNES.items()
        for (hertz, _), end in zip(tune, accumulate(seconds for _, seconds in tune), strict=True)
    )
    yield "TUNES", ", ".join(notes)


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    if not shutil.which(command[0]):
        raise FirmwareError(f"{command[0]} is missing; run: sudo apt install gcc-avr avr-libc avrdude")
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise FirmwareError(f"{command[0]} did not finish; plug the Nano in again, and try once more") from None


def build(folder: Path, *flags: str) -> Path:
    """Returns the image: the flash memory's bytes."""
    (folder / "tables.h").write_text("".join(f"#define {name.upper()} {value}\n" for name, value in _definitions()))
    program = folder / "prop.elf"
    image = folder / "prop.bin"
    commands: list[list[str | Path]] = [
        ["avr-gcc", *FLAGS, *flags, "-I", folder, *sorted(SOURCES.glob("*.c")), "-o", program],
        ["avr-objcopy", "-O", "binary", program, image],
    ]
    for command in commands:
        if (done := _run(*command)).returncode:
            cause = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr.strip())
            raise FirmwareError(f"the firmware does not build (is avr-libc installed?): {cause}")
    return image


def port_to_flash(named: str | None) -> str:
    """Never a guess between two: the other one would lose its own program."""
    found = [named] if named else list(ports.nano_ports())
    if not found or not (Path(found[0]).exists() or found[0] in ports.nano_ports()):  # COM3 is no file
        raise FirmwareError(f"there is no {named or 'Nano on USB'}; plug it in, with a cable that carries data")
    if len(found) > 1:
        raise FirmwareError(f"{' and '.join(found)} could each be the Nano; unplug the others, or name it with --port")
    if Path(found[0]).exists() and not os.access(found[0], os.R_OK | os.W_OK):
        raise FirmwareError(f"cannot open {found[0]}; join the dialout group, and log in again")
    if ports.is_in_use(found[0]):
        raise FirmwareError(f"{found[0]} is in use; stop the table, or the program that has it open")
    return found[0]


def _written(image: Path, port: str, baud: int) -> bool:
    """False if no bootloader answers at that speed. avrdude reads everything back."""
    for chip in CHIPS:
        options = "-q", "-p", chip, "-c", "arduino", "-x", "attempts=3", "-D", "-b", str(baud), "-P", port
        done = _run("avrdude", *options, "-U", f"flash:w:{image}:r")
        if not done.returncode or "signature" not in done.stderr.lower():
            return not done.returncode
    cause = next((line for line in done.stderr.splitlines() if "error" in line.lower()), "avrdude failed")
    raise FirmwareError(f"could not write to {port} ({cause.strip()}); the Nano needs an ATmega328P or 328PB")


def flash(image: Path, port: str) -> str:
    """Tries each bootloader, and returns the one that answered."""
    for bootloader, baud in BOOTLOADERS.items():
        if _written(image, port, baud):
            return bootloader
    raise FirmwareError(f"neither bootloader answered on {port}; is it a Nano? Try another cable")
