"""Keeps the Pi's Wi-Fi awake. It counts from the next start, since the installer may be running over it."""

from pathlib import Path

from hardware.pi.machine import Machine

SETTING = Path("/etc/NetworkManager/conf.d/99-bomb-companion.conf")


def install(machine: Machine) -> None:
    if machine.has("nmcli"):
        machine.copy(SETTING)


def remove(machine: Machine) -> None:
    machine.remove(SETTING)
