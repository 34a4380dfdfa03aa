"""The commands `doctor`, `backup` and `restore`."""

import json
import logging
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import click
import cv2

from companion.app.cameras import camera_for, first_source
from companion.cli.options import FILE, camera_option, data_option, json_option
from companion.cli.running_table import ask_the_table
from companion.core.records import View
from companion.storage import folder
from companion.storage.aim import Aim, load_aim
from companion.storage.boards import load_boards
from companion.storage.settings import Settings, load_settings
from companion.tools import backup
from companion.tools.doctor.bundle import bundle
from companion.tools.doctor.checks import Sight, Unseen, examine
from companion.tools.doctor.findings import for_anyone, in_words
from companion.tools.recovery import losses
from companion.tools.restore import restore as restore_backup
from errors import InputError, UnreadableError
from hardware.devices import connected
from hardware.panel import Panel
from vision.camera.frames import FPS
from vision.track.viewfinder import Viewfinder

WARM_UP = 20  # frames, in which a camera finds its exposure
FEWEST_LOOKS, MOST_LOOKS = 8, 6 * FPS  # the tracker takes some seconds to say why it sees nothing
MARKS = {"ok": "ok", "absent": "--", "failed": "FAIL"}


def _sight(settings: Settings, aim: Aim) -> Sight | Unseen:
    source = first_source(settings, aim)
    sight: Sight | Unseen = Unseen(source)
    viewfinder = Viewfinder()
    viewfinder.start_afresh(aim.framing_for(source))
    try:
        if not (camera := camera_for(source, settings)):
            return sight
        with closing(camera()) as frames:
            images = (frame.image for frame in islice(frames, WARM_UP, WARM_UP + MOST_LOOKS))
            for looks, image in enumerate((image for image in images if image is not None), 1):
                shot = viewfinder.look(image, looks / FPS)
                sight = Sight(shot.picture, shot.scene)
                if looks >= FEWEST_LOOKS and (shot.scene.pieces or shot.scene.dice or shot.scene.troubles):
                    break
    except (UnreadableError, OSError, cv2.error) as error:
        return sight if isinstance(sight, Sight) else Unseen(source, str(error))
    return sight


def _by_itself(data: Path, source: str | None, with_picture: bool) -> tuple[list[View], Callable[[], bytes]]:
    logging.disable(logging.WARNING)  # the checks say it better
    settings = Settings()
    boards = tuple[str, ...]()
    aim = Aim()
    with suppress(InputError):  # which is a check of its own
        settings = load_settings(data)
        boards = load_boards(data)
        aim = load_aim(data)
    settings = Settings.model_validate(settings.model_dump() | {"camera": source or settings.camera})
    with connected(settings.pins, settings.prop, boards, Panel, lambda _: None) as devices:
        sight = _sight(settings, aim)
        devices.wait_for_the_prop()
        found = examine(data, settings, devices, sight)
    if with_picture and isinstance(sight, Unseen):
        raise InputError("there is no picture to put in the bundle")
    picture = cv2.imencode(".jpg", sight.frame)[1].tobytes() if with_picture and isinstance(sight, Sight) else None
    return [*map(in_words, found)], lambda: bundle(
        data, settings, [in_words(for_anyone(f)) for f in found], [], picture
    )


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    try:
        with folder.new_file(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@click.command()
@data_option
@camera_option
@click.option("--bundle", "path", metavar="ZIP", type=FILE, help="Also write a report to send with a call for help.")
@click.option("--with-picture", is_flag=True, help="Put the camera's picture into that report.")
@json_option
def doctor(data: Path, camera: str | None, path: Path | None, with_picture: bool, as_json: bool) -> None:
    """Check the camera, the hardware, the network and the saved games."""
    if with_picture and not path:
        raise click.UsageError("--with-picture belongs to --bundle")
    if not (port := folder.port_of_the_table(data)):
        lines, report = _by_itself(data, camera, with_picture)
    elif camera:
        raise InputError("a running table is checked with its own camera; stop it, or leave --camera out")
    else:  # it has the camera, the pins and the prop open
        lines = json.loads(ask_the_table(port, "/doctor/checks.json"))
        route = "/doctor/bundle.zip" + "?picture=on" * with_picture
        report = partial(ask_the_table, port, route, refused="has no picture, or its game has secrets")
    for line in lines:
        remedy = textwrap.indent(f"\n{line['remedy']}", " " * 17).rstrip()
        click.echo(
            json.dumps(line) if as_json else f"{MARKS[line['state']]:6}{line['check']:11}{line['found']}{remedy}"
        )
    if path:
        with _writing(path) as file:
            file.write(report())
        click.echo(f"Wrote {path}.", err=True)
    sys.exit(int(any(line["state"] == "failed" for line in lines)))


@click.command("backup")
@click.argument("path", metavar="ZIP", type=FILE)
@data_option
def back_up(path: Path, data: Path) -> None:
    """Save the games, taught pieces and settings in one file."""
    with _writing(path) as file:
        report = backup.write(data, file)
    for finding in losses(report):
        click.echo(in_words(finding)["found"], err=True)
    click.echo(f"Wrote {path}.")


@click.command()
@click.argument("path", metavar="ZIP", type=FILE)
@data_option
def restore(path: Path, data: Path) -> None:
    """Put a backup in place. What was there is kept."""
    try:
        kept = restore_backup(path, data)
    except OSError as error:
        raise InputError(f"cannot restore {path}: {error.strerror}") from None
    click.echo(f"Restored {path}." + (f" What was there before is in {kept}." if kept else ""))
