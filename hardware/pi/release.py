"""Each version gets a virtual environment of its own, beside the one that is running."""

import hashlib
import sys
import tomllib

from hardware.pi.machine import InstallError, Machine
from hardware.pi.places import CHECKOUT, CURRENT, RELEASES

PYTHON = "/usr/bin/python3"  # the one that apt's lgpio is built for
CONSTRAINTS = "constraints.txt"


def fingerprint() -> str:
    """Of all that goes into the wheel. An environment does not survive a new Python either."""
    project = CHECKOUT / "pyproject.toml"
    packages = tomllib.loads(project.read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = (file for package in packages for file in (CHECKOUT / package).rglob("*") if file.is_file())
    digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
    for file in sorted([project, CHECKOUT / CONSTRAINTS, *files]):
        if "__pycache__" not in file.parts:
            digest.update(bytes(file.relative_to(CHECKOUT)) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:12]


def current(machine: Machine) -> str | None:
    link = machine.at(CURRENT)
    return link.readlink().name if link.exists() else None


def build(machine: Machine) -> str:
    """The version in use needs no network, so choices can be changed away from home."""
    if (name := fingerprint()) == current(machine):
        return name
    folder = RELEASES / name
    pip = folder / "bin/pip", "install", "--quiet", "--no-cache-dir", "--prefer-binary", "--disable-pip-version-check"
    machine.remove(folder)
    try:
        machine.run(PYTHON, "-m", "venv", folder)
        failure = "pip could not install the program; check the network and the free space"
        machine.run(*pip, "--constraint", CHECKOUT / CONSTRAINTS, CHECKOUT, failure=failure)
        # Only now, so that lgpio comes from apt while pip has taken nothing else there for granted.
        machine.run(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", folder)
        machine.run(folder / "bin/companion", "--version", failure="the new version does not run")
    except InstallError as error:
        machine.remove(folder)
        raise InstallError(f"{error}. The installed version is untouched" if current(machine) else error) from None
    machine.run("sync")  # a power cut must not find the link on the card before the files
    return name


def use(machine: Machine, name: str) -> None:
    machine.link(CURRENT, f"{RELEASES.name}/{name}")


def remove_all_but(machine: Machine, name: str) -> None:
    machine.remove(*(RELEASES / folder.name for folder in machine.at(RELEASES).glob("*") if folder.name != name))
