"""Puts the kiosk on the screen: within the desktop if the Pi boots into one, and otherwise under cage."""

from pathlib import Path

from hardware.pi.kiosk import BROWSERS
from hardware.pi.machine import Machine
from hardware.pi.places import UNITS

UNIT = "bomb-companion-kiosk.service"
USER = "bomb-companion-kiosk"  # not the table's, so that the browser cannot read the journal
HOME = Path("/var/lib/bomb-companion-kiosk")
LAUNCHERS = (
    Path("/etc/xdg/autostart/bomb-companion.desktop"),
    Path("/usr/local/share/applications/bomb-companion.desktop"),
)


def has_desktop(machine: Machine) -> bool:
    manager = machine.at(UNITS / "display-manager.service")
    return manager.is_symlink() and machine.ask("systemctl", "get-default") == "graphical.target"


def packages(machine: Machine) -> list[str]:
    browser = [] if any(map(machine.has, BROWSERS)) else ["chromium"]
    cage = [] if has_desktop(machine) else ["cage", "xwayland", "libgl1-mesa-dri", "libpam-systemd", "kbd"]
    return [*browser, *cage, "fonts-dejavu-core"]


def install(machine: Machine) -> None:
    if has_desktop(machine):
        _remove_cage(machine)
        for launcher in LAUNCHERS:
            machine.copy(launcher)
        if machine.has("raspi-config"):
            machine.run("raspi-config", "nonint", "do_blanking", "1")  # 1 is off
    else:
        machine.remove(*LAUNCHERS)
        machine.add_user(USER, HOME, ("video", "render", "audio"))
        machine.copy(UNITS / UNIT)
        machine.start(UNIT)


def _remove_cage(machine: Machine) -> None:
    machine.remove_unit(UNIT)
    if machine.ask("getent", "passwd", USER):
        machine.run("userdel", "--force", USER)  # its session lingers for some seconds
    machine.remove(HOME)


def remove(machine: Machine) -> None:
    _remove_cage(machine)
    machine.remove(*LAUNCHERS)
