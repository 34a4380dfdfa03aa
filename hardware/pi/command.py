"""The command line of `./install`."""

import argparse
import fcntl
import os
import re
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import NoReturn

from hardware.pi import steps
from hardware.pi.choices import remembered
from hardware.pi.machine import InstallError, Machine

LOCK = "/run/bomb-companion-install.lock"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"install: {' '.join(message.splitlines())}\n")


def _text(pattern: str, rule: str, tidy: Callable[[str], str] = str) -> Callable[[str], str]:
    def checked(given: str) -> str:
        if not re.fullmatch(pattern, tidy(given)):
            raise argparse.ArgumentTypeError(rule)
        return tidy(given)

    return checked


def _ssid(given: str) -> str:
    if not (given.isprintable() and given == given.strip() and 1 <= len(given.encode()) <= 32):
        raise argparse.ArgumentTypeError("it takes 1 to 32 bytes of printable text, with no space at either end")
    return given


def parser() -> Parser:
    flags = Parser(
        prog="sudo ./install",
        description="Installs or upgrades Bomb Companion on this Raspberry Pi. Saved games are never touched.",
        epilog="Choices are remembered, so an upgrade is: git pull && sudo ./install. More is in docs/build/pi.md.",
        allow_abbrev=False,
    )
    either = argparse.BooleanOptionalAction
    name = _text(
        "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?",
        "it takes up to 63 of a-z, 0-9 and inner hyphens",
        lambda given: given.lower().removesuffix(".local"),
    )
    password = _text("[!-~][ -~]{6,61}[!-~]", "it takes 8 to 63 ASCII characters, with no space at either end")
    country = _text("[A-Z]{2}", "it takes two letters, such as DE", str.upper)
    flags.add_argument("--dry-run", action="store_true", help="show each step, and change nothing")
    flags.add_argument("--uninstall", action="store_true", help="remove all but the saved games")
    flags.add_argument("--name", type=name, help="rename the Pi, which then answers to NAME.local")
    flags.add_argument("--kiosk", action=either, help="show the table on the Pi's screen (at first: yes)")
    flags.add_argument("--hotspot", action=either, help="open a Wi-Fi when no known one is near (at first: no)")
    flags.add_argument("--hotspot-name", type=_ssid, metavar="TEXT", help="at first: Bomb Companion")
    flags.add_argument("--hotspot-password", type=password, metavar="TEXT", help="at first: a random one")
    flags.add_argument("--country", type=country, metavar="XX", help="the Wi-Fi country, if the Pi has none yet")
    return flags


def carry_out(flags: argparse.Namespace, machine: Machine) -> list[str]:
    given = {name: value for name, value in vars(flags).items() if value is not None}
    if flags.uninstall:
        if given.keys() - {"uninstall", "dry_run"}:
            raise InstallError("--uninstall goes with no other choice than --dry-run")
        return steps.uninstall(machine)
    earlier = remembered(machine)
    choices = replace(earlier, **{name: given[name] for name in given.keys() & asdict(earlier)})
    if (flags.hotspot_name or flags.hotspot_password) and not choices.hotspot:
        raise InstallError("the hotspot is off; add --hotspot")
    return steps.install(machine, choices, flags.name, flags.country)


def _take_over() -> None:
    if os.geteuid():
        raise InstallError("run this with sudo, or add --dry-run to see what it would do")
    os.umask(0o022)  # the table's user must be able to read the program
    try:
        fcntl.flock(os.open(LOCK, os.O_CREAT, 0o600), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InstallError("another install is running; wait for it") from None


def main() -> None:
    flags = parser().parse_args()
    try:
        if not flags.dry_run:
            _take_over()
        news = carry_out(flags, Machine(flags.dry_run))
    except InstallError as error:
        sys.exit(f"install: {error}")
    except OSError as error:
        advice = "; run this with sudo" if isinstance(error, PermissionError) and os.geteuid() else ""
        sys.exit(f"install: {error.filename or 'cannot go on'}: {error.strerror}{advice}")
    except KeyboardInterrupt:
        sys.exit("install: stopped; run it again to finish")
    print("", *(["That was a dry run, so nothing has changed."] if flags.dry_run else news), sep="\n")
