"""The commands that run the table."""

import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from companion.options import FILE, camera_option, data_option
from companion.recorder import Recorder
from companion.records import InputError
from companion.serve import running, standing_in
from companion.settings import Settings, load_settings
from vision.camera.photo_files import UnreadableError
from vision.teach.store import TaughtError

RETRY_S = 3

port_option = click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000.")


@click.command()
@port_option
@data_option
@camera_option
@click.option("--open", "show", is_flag=True, help="Open the kiosk in a browser, if there is a screen.")
@click.option("--stay", is_flag=True, help="If the table cannot start, say why on its page and keep trying.")
def serve(port: int | None, data: Path, camera: str | None, show: bool, stay: bool) -> None:
    """Run the table."""
    stopped, told = _stop_signal(), None
    while not stopped.is_set():
        try:
            _run(_settings(data, port, camera), data, stopped, show)
        except (InputError, UnreadableError, TaughtError) as error:
            if not stay:
                raise
            retry = threading.Event()
            with standing_in(_likely_port(data) if port is None else port, data, error, retry.set) as shown_at:
                if told != (told := str(error)):
                    click.echo(f"The table at http://localhost:{shown_at}/ cannot start: {error}")
                port = shown_at if port == 0 else port  # the page that waits must find it again
                retry.wait(RETRY_S)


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
    _run(settings, data, _stop_signal(), recorder=Recorder(folder, rendered=settings.camera == "simulated"))


def _settings(data: Path, port: int | None, camera: str | None) -> Settings:
    flags = {name: value for name, value in (("port", port), ("camera", camera or None)) if value is not None}
    return Settings.model_validate(load_settings(data).model_dump() | flags)


def _likely_port(data: Path) -> int:
    with suppress(InputError):
        return load_settings(data).port
    return Settings().port


def _stop_signal() -> threading.Event:
    stopped = threading.Event()
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, lambda *_: stopped.set())
    return stopped


def _run(
    settings: Settings, data: Path, stopped: threading.Event, show: bool = False, recorder: Recorder | None = None
) -> None:
    with running(settings, data, recorder=recorder) as table:
        url = f"http://localhost:{table.port}/"
        click.echo(f"The table is at {url} (join code {table.service.view(None)['code']}). Ctrl+C stops it.")
        if show and not stopped.wait(2):  # time to find a camera, which decides the first page
            threading.Thread(target=_open_browser, args=(url,), daemon=True).start()
        stopped.wait()


def _open_browser(url: str) -> None:
    # Without a screen, `webbrowser` would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(url)
