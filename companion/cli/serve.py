"""The commands that run the table."""

import os
import signal
import sys
import threading
import uuid
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from companion.app.assembly import running, standing_in
from companion.cli.options import FILE, camera_option, data_option
from companion.cli.running_table import ask_the_table
from companion.storage.folder import port_of_the_table
from companion.storage.settings import Settings, load_settings
from companion.tools import recovery, restore
from companion.tools.recorder import Recorder
from errors import CompanionError, DamagedError, InputError

RETRY_S = 3


class Stop:
    """Waits until the table is to stop for good, or to start again."""

    def __init__(self) -> None:
        self.woken = threading.Event()
        self._is_for_good = False
        self.wake, self.wait = self.woken.set, self.woken.wait
        for ending in signal.SIGINT, signal.SIGTERM:
            signal.signal(ending, self._for_good)

    def _for_good(self, *_: object) -> None:
        self._is_for_good = True
        self.wake()

    def goes_on(self) -> bool:
        self.woken.clear()
        return not self._is_for_good


port_option = click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000.")


@click.command()
@port_option
@data_option
@camera_option
@click.option("--open", "show", is_flag=True, help="Open the kiosk in a browser, if there is a screen.")
@click.option("--stay", is_flag=True, help="If the table cannot start, say why on its page and keep trying.")
def serve(port: int | None, data: Path, camera: str | None, show: bool, stay: bool) -> None:
    """Run the table."""
    stop = Stop()
    told = None
    while stop.goes_on():
        try:
            restore.finish_if_staged(data)  # first, since it may bring other settings
            served_at = _run(_settings(data, port, camera), data, stop, show)
            port, show = port if port is None else served_at, False  # after a restore, the pages must find it again
        except CompanionError as error:
            if not stay:
                raise _with_remedy(error) from None
            with standing_in(_likely_port(data) if port is None else port, error, stop.woken) as shown_at:
                if told != (told := str(error)):
                    click.echo(f"The table at http://localhost:{shown_at}/ cannot start: {error}")
                port = shown_at if port == 0 else port  # the page that waits must find it again
                stop.wait(RETRY_S)


@click.command()
@click.argument("folder", type=FILE)
@port_option
@data_option
@camera_option
def record(folder: Path, port: int | None, data: Path, camera: str | None) -> None:
    """Run the table, and save the camera's frames with the moves and corrections."""
    settings = _settings(data, port, camera)
    if settings.camera == "none":
        raise InputError("there is nothing to record with the camera set to none; name one with --camera")
    _run(settings, data, Stop(), recorder=Recorder(folder, rendered=settings.camera == "simulated"))


@click.command()
@click.argument("number", type=click.IntRange(0, 999))
@data_option
def allow(number: int, data: Path) -> None:
    """Say yes to the phone that shows this number, on a table without a screen."""
    if not (port := port_of_the_table(data)):
        raise InputError(f"no table is running on {data}")
    tap = {"id": uuid.uuid4().hex, "type": "allow", "claim": number, "yes": True}
    ask_the_table(port, "/kiosk/tap", tap, refused=f"has no phone waiting with the number {number}")
    click.echo("Allowed.")


def _with_remedy(error: Exception) -> Exception:
    if not (isinstance(error, DamagedError) and error.path):
        return error
    good = recovery.newest_good_backup(error.path)
    way = f"take it from the backup {good[0]}" if good else "put it aside and start afresh"
    return InputError(f"{error}; it is untouched; with --stay, the table's page offers to {way}")


def _settings(data: Path, port: int | None, camera: str | None) -> Settings:
    flags = {name: value for name, value in (("port", port), ("camera", camera or None)) if value is not None}
    return Settings.model_validate(load_settings(data).model_dump() | flags)


def _likely_port(data: Path) -> int:
    with suppress(InputError):
        return load_settings(data).port
    return Settings().port


def _run(settings: Settings, data: Path, stop: Stop, show: bool = False, recorder: Recorder | None = None) -> int:
    """Returns the port that it had."""
    with running(settings, data, recorder=recorder, restart=stop.wake) as table:
        url = f"http://localhost:{table.port}/"
        click.echo(f"The table is at {url} (join code {table.service.view(None)['code']}). Ctrl+C stops it.")
        if show and not stop.wait(2):  # time to find a camera, which decides the first page
            threading.Thread(target=_open_browser, args=(url,), daemon=True).start()
        while not stop.wait(1):  # on Windows, Ctrl+C cannot end an endless wait
            pass
    return table.port


def _open_browser(url: str) -> None:
    # Without a screen, `webbrowser` would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(url)
