"""The `companion hardware` commands, for whoever builds the prop."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from companion.cli import output
from companion.cli.options import FILE, data_option, paper_option
from companion.storage.boards import load_boards, remember_board
from companion.storage.settings import load_settings
from errors import InputError
from hardware.devices import Devices, connected
from hardware.panel import Panel, Press
from hardware.prop import firmware, ports
from hardware.walk import Check

ABSENT = {
    "breadboard": "the GPIO pins cannot be used; if the table is running, use its page /hardware instead",
    "prop": "no prop has answered; plug it in and flash it, or if the table is running, use its page /hardware",
}


@click.group()
def hardware() -> None:
    """Build and test the lights, the buttons and the prop."""


class Walk:
    def __init__(self) -> None:
        self.panel = Panel()
        self.presses: Counter[Press] = Counter()

    def pressed(self, press: Press) -> None:
        self.presses[press] += 1

    def passes(self, check: Check) -> bool:
        self.panel = check.panel
        self.presses.clear()
        if not check.press:
            return click.confirm(f"{check.ask % check.facts} Right?", default=True)
        click.prompt(f"{check.ask} Then Enter", default="", show_default=False)
        click.echo(f"  Presses counted: {self.presses[check.press]}")
        return self.presses[check.press] > 0


def _ask_which_is_the_prop(data: Path) -> None:
    found = ports.nano_ports()
    for port, board in found.items() if {*found.values()}.isdisjoint(load_boards(data)) else ():
        if click.confirm(f"Is the board at {port} the prop? Opening it restarts it.", default=False):
            remember_board(data, board)
            return


def _builds(devices: Devices, wanted: str | None) -> list[str]:
    if wanted != "breadboard" and devices.prop.state != "off":
        click.echo("Looking for the prop...")
        devices.wait_for_the_prop()
    states = devices.states()
    if wanted == "breadboard" and states[wanted] == "mock":
        click.echo("These pins are mocks, so nothing real will light up.")
        return [wanted]
    if builds := [build for build, state in states.items() if state == "linked" and wanted in (None, build)]:
        return builds
    raise InputError(ABSENT[wanted] if wanted else f"there are no GPIO pins to test, and {ABSENT['prop']}")


@hardware.command()
@click.argument("build", type=click.Choice(list(ABSENT)), required=False)
@data_option
def test(build: str | None, data: Path) -> None:
    """Walk through each lamp, tone and button, and the needle."""
    settings = load_settings(data)
    walk = Walk()
    failed = 0
    if build != "breadboard" and settings.prop.port == "auto":
        _ask_which_is_the_prop(data)
    boards = load_boards(data)
    with connected(settings.pins, settings.prop, boards, lambda: walk.panel, walk.pressed) as devices:
        for name in _builds(devices, build):
            if not build and not click.confirm(f"Test the {name}?", default=True):
                continue
            for check in devices.checks[name]:
                if not walk.passes(check):
                    click.echo(f"  {check.remedy % check.facts}")
                    failed += 1
    click.echo(f"Checks that failed: {failed}.")
    sys.exit(int(failed > 0))


@hardware.command()
@click.option("--port", help="Default: the one in the settings, or else the only Nano on USB.")
@data_option
def flash(port: str | None, data: Path) -> None:
    """Build the prop's firmware, and write it to the Nano."""
    configured = load_settings(data).prop.port
    named = port or (None if configured in ("auto", "none") else configured)
    port = firmware.port_to_flash(named)
    # Other gadgets use the same USB chips, and what they hold would be lost.
    if not named:
        click.confirm(f"Replace the program on the board at {port}?", default=True, abort=True)
    with tempfile.TemporaryDirectory() as folder:
        image = firmware.build(Path(folder))
        click.echo(f"Writing {image.stat().st_size} bytes to {port}...")
        click.echo(f"Written and verified, through the {firmware.flash(image, port)} bootloader.")
    if board := ports.identity_of(port):
        remember_board(data, board)


@hardware.command("print")
@click.argument("path", metavar="PDF", type=FILE)
@paper_option
@data_option
def print_(path: Path, paper: str, data: Path) -> None:
    """Write the wiring for your settings, the dial face and the box as a PDF."""
    from hardware.drawings.booklet import booklet  # the running table need not load a PDF library

    output.save_pdf(booklet(load_settings(data).pins, paper), path)
