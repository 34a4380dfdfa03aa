"""The table as a system service, with its user, its rights and the `companion` command."""

import time
from http import HTTPStatus
from pathlib import Path

from hardware.pi import release
from hardware.pi.listening import health, table_port
from hardware.pi.machine import InstallError, Machine
from hardware.pi.places import DATA, PROGRAM, UNITS, USER

UNIT = "bomb-companion.service"
GROUPS = "video", "render", "gpio", "dialout", "audio"
FILES = (
    Path("/etc/udev/rules.d/70-bomb-companion.rules"),
    Path("/etc/polkit-1/rules.d/50-bomb-companion.rules"),
    Path("/usr/local/bin/companion"),
)
PATIENCE_S = 90


def packages(machine: Machine) -> list[str]:
    pins = ["python3-lgpio"] if "Raspberry Pi" in machine.read("/proc/device-tree/model") else []
    return ["python3-venv", "polkitd", "gcc-avr", "avr-libc", "avrdude", *pins]


def prepare(machine: Machine) -> None:
    machine.add_user(USER, DATA, GROUPS)
    machine.run("install", "--directory", "--mode=700", f"--owner={USER}", f"--group={USER}", DATA)
    for file in FILES:
        machine.copy(file)
    if machine.at("/run/udev/control").exists():
        machine.run("udevadm", "control", "--reload")
        machine.run("udevadm", "trigger", "--subsystem-match=tty")


def _trouble(machine: Machine) -> str | None:
    """Waits for a table that has just been started."""
    if machine.dry or not machine.is_booted:
        return None
    deadline = time.monotonic() + PATIENCE_S
    while not (status := health(table_port())) and time.monotonic() < deadline:
        time.sleep(0.5)
    if status == HTTPStatus.OK:
        return None
    last_words = machine.ask("journalctl", f"_SYSTEMD_UNIT={UNIT}", "--boot", "--lines=1", "--output=cat")
    return last_words.removeprefix("The table cannot start: ") or "it does not answer"


def switch_to(machine: Machine, name: str) -> str | None:
    """Returns why the table does not start, unless an earlier version did: that one is then put back."""
    earlier = release.current(machine)
    earlier_unit = machine.read(UNITS / UNIT)
    worked = machine.is_booted and health(table_port()) == HTTPStatus.OK
    release.use(machine, name)
    machine.copy(UNITS / UNIT)
    machine.start(UNIT)
    trouble = _trouble(machine)
    if trouble and worked and earlier and earlier != name:
        release.use(machine, earlier)
        machine.write(UNITS / UNIT, earlier_unit)
        machine.start(UNIT)
        release.remove_all_but(machine, earlier)
        raise InstallError(f"the new version does not start, so the old one is back: {trouble}")
    release.remove_all_but(machine, name)
    return trouble


def remove(machine: Machine) -> None:
    """The user stays, since the saved games are its own."""
    machine.remove_unit(UNIT)
    machine.remove(*FILES, PROGRAM)
