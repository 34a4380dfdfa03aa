"""The `companion` command."""

import json
import logging
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import click
from tqdm import tqdm

from companion import hosting, pace, playing, reports
from companion.doctor.commands import back_up, doctor, restore
from companion.options import FILE, json_option, require_folder
from companion.records import InputError
from companion.simulate import simulate
from companion.storage.taught import taught_memory
from companion.workshop import hardware
from hardware.firmware import FirmwareError
from vision.bench import MisreadError, measure
from vision.camera.film_writer import FilmWriter
from vision.camera.photo_files import UnreadableError, load_photo, photos_in
from vision.camera.sources import film, frame_rate
from vision.read.annotate import annotated, tracked
from vision.read.photos import read_photo
from vision.track.rolls import Rolls
from vision.track.tracker import Tracker

taught_option = click.option("--data", type=FILE, help="A table's data folder, for the pieces taught there.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bomb-companion")
def companion() -> None:
    """A referee for bomb games played with real cards."""


for command in hosting.serve, hosting.record, hosting.allow, hardware, playing.watch, simulate, playing.print_:
    companion.add_command(command)
for command in doctor, back_up, restore:
    companion.add_command(command)


@companion.command()
@click.argument("photos", type=FILE, nargs=-1, required=True)
@click.option("--annotate", metavar="FOLDER", type=FILE, help="Write each photo there, marked with what was read.")
@taught_option
@json_option
def see(photos: tuple[Path, ...], annotate: Path | None, data: Path | None, as_json: bool) -> None:
    """Name the cards and dice in photographs, or in folders of them."""
    require_folder(data)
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
    require_folder(data)
    watcher = Rolls(taught_memory(data))
    for t, frame in film(path):
        if dice := reports.dice(watcher.look(frame, t)):
            line = {"dice": dice, "t": round(t, 2)}
            click.echo(json.dumps(line) if as_json else f"{t:6.1f} s  {reports.dice_in_words(dice)}")


@companion.command()
@click.argument("path", metavar="FILM", type=FILE)
@click.option(
    "--annotate", metavar="OUT", type=FILE, help="Write the film there (.mp4 or .avi), with its tracks drawn."
)
@taught_option
@json_option
def follow(path: Path, annotate: Path | None, data: Path | None, as_json: bool) -> None:
    """Follow the cards and dice in a film as a game would, and say whenever they change."""
    require_folder(data)
    memory, told = taught_memory(data), None
    tracker = Tracker(lambda: memory)
    with closing(FilmWriter(annotate, frame_rate(path))) if annotate else nullcontext() as writer:
        for t, frame in film(path):
            scene = tracker.look(frame, t)
            if writer:
                writer.write(tracked(frame, scene))
            if (belief := reports.belief(scene)) != told:
                told, line = belief, {"t": round(t, 3)} | belief
                click.echo(json.dumps(line) if as_json else f"{t:6.1f} s  {reports.pieces_in_words(line)}")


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
    logging.getLogger("companion").setLevel(logging.INFO)
    try:
        companion(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        click.echo(f"companion: {' '.join(error.format_message().split())}", err=True)
        sys.exit(2)
    except (InputError, UnreadableError, MisreadError, FirmwareError) as error:
        sys.exit(f"companion: {error}")
    except click.Abort:
        sys.exit(130)
