"""The `companion` command."""

import json
import logging
import os
import signal
import sys
import threading
import webbrowser
from pathlib import Path

import click
from tqdm import tqdm

from companion import pace, playing, reports
from companion.options import FILE, data_option, json_option, taught_memory
from companion.recorder import Recorder
from companion.records import InputError
from companion.serve import running
from companion.settings import Settings, load_settings
from companion.simulate import simulate
from companion.workshop import hardware
from hardware.firmware import FirmwareError
from vision.annotate import annotated
from vision.bench import MisreadError, measure
from vision.cameras import film
from vision.files import UnreadableError, load_photo, photos_in
from vision.photos import read_photo
from vision.rolls import Rolls
from vision.taught import TaughtError

port_option = click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000.")
taught_option = click.option("--data", type=FILE, help="A table's data folder, for the pieces taught there.")
camera_option = click.option(
    "--camera", help="auto, none, simulated, ribbon, a webcam's number or device, a stream URL or a film."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bomb-companion")
def companion() -> None:
    """A referee for bomb games played with real cards."""


for command in hardware, playing.watch, simulate, playing.print_:
    companion.add_command(command)


@companion.command()
@port_option
@data_option
@camera_option
@click.option("--open", "show", is_flag=True, help="Open the kiosk in a browser, if there is a screen.")
def serve(port: int | None, data: Path, camera: str | None, show: bool) -> None:
    """Run the table."""
    _run(_settings(data, port, camera), data, show)


@companion.command()
@click.argument("folder", type=FILE)
@port_option
@data_option
@camera_option
def record(folder: Path, port: int | None, data: Path, camera: str | None) -> None:
    """Run the table, and save the camera's frames with the moves and corrections."""
    settings = _settings(data, port, camera)
    if settings.camera == "none":
        raise InputError("there is nothing to record with the camera set to none; name one with --camera")
    _run(settings, data, show=False, recorder=Recorder(folder, rendered=settings.camera == "simulated"))


def _settings(data: Path, port: int | None, camera: str | None) -> Settings:
    flags = {name: value for name, value in (("port", port), ("camera", camera or None)) if value is not None}
    return Settings.model_validate(load_settings(data).model_dump() | flags)


def _run(settings: Settings, data: Path, show: bool, recorder: Recorder | None = None) -> None:
    stopped = threading.Event()
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, lambda *_: stopped.set())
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


@companion.command()
@click.argument("photos", type=FILE, nargs=-1, required=True)
@click.option("--annotate", metavar="FOLDER", type=FILE, help="Write each photo there, marked with what was read.")
@taught_option
@json_option
def see(photos: tuple[Path, ...], annotate: Path | None, data: Path | None, as_json: bool) -> None:
    """Name the cards and dice in photographs, or in folders of them."""
    paths, memory, failed = photos_in(photos), taught_memory(data), False
    for path in tqdm(paths, unit="photo", disable=None if len(paths) > 1 else True, leave=False):
        try:
            image = load_photo(path)
        except UnreadableError as error:  # the other photos are still read
            tqdm.write(f"companion: {error}", sys.stderr)
            failed = True
            continue
        reading = read_photo(image, memory)
        line = reports.photo(path, reading)
        if annotate:
            line["annotated"] = str(reports.save(annotated(image, reading), annotate, path))
        with tqdm.external_write_mode():
            click.echo(json.dumps(line) if as_json else reports.photo_in_words(line))
    sys.exit(int(failed))


@companion.command()
@click.argument("path", metavar="FILM", type=FILE)
@taught_option
@json_option
def rolls(path: Path, data: Path | None, as_json: bool) -> None:
    """Read each roll of dice in a film, once it has come to rest."""
    watcher = Rolls(taught_memory(data))
    for t, frame in film(path):
        if dice := reports.dice(watcher.look(frame, t)):
            line = {"dice": dice, "t": round(t, 2)}
            click.echo(json.dumps(line) if as_json else f"{t:6.1f} s  {reports.dice_in_words(dice)}")


@companion.command()
@click.option("--bots", is_flag=True, help="Time the bots and the odds instead.")
@json_option
def bench(bots: bool, as_json: bool) -> None:
    """Time the camera's work on this machine, against decoding a frame."""
    if bots:
        for line in pace.measure():
            click.echo(json.dumps(line) if as_json else reports.pace_in_words(line))
        return
    times = measure()
    click.echo(json.dumps(times) if as_json else reports.times_in_words(times))


def main() -> None:
    logging.basicConfig(format="%(message)s")
    try:
        companion(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        click.echo(f"companion: {' '.join(error.format_message().split())}", err=True)
        sys.exit(2)
    except (InputError, UnreadableError, TaughtError, MisreadError, FirmwareError) as error:
        sys.exit(f"companion: {error}")
    except click.Abort:
        sys.exit(130)
