"""The `.local` name. It is the machine's own name, which avahi announces and the table's pages accept."""

from pathlib import Path

from hardware.pi.machine import Machine

FILE = Path("/etc/hostname")
CLOUD_INIT = Path("/etc/cloud/cloud.cfg.d/99-keep-hostname.cfg")
# myhostname lets sudo resolve a new name without a line in /etc/hosts, which cloud-init would write over.
PACKAGES = "avahi-daemon", "libnss-myhostname"


def current(machine: Machine) -> str:
    return machine.read(FILE).strip().partition(".")[0] or "localhost"


def announce(machine: Machine, name: str | None) -> None:
    machine.run("systemctl", "--quiet", "enable", "avahi-daemon.service")
    if name in (None, current(machine)):
        machine.run_if_booted("systemctl", "start", "avahi-daemon.service")
        return
    if machine.at(CLOUD_INIT.parent).is_dir():
        machine.copy(CLOUD_INIT)
    machine.write(FILE, f"{name}\n")
    machine.run_if_booted("hostname", "--file", str(FILE))
    machine.run_if_booted("systemctl", "restart", "avahi-daemon.service")
