"""The commands that run the camera's work on files: `see`, `rolls`, `follow`, `replay` and `bench`."""

import json
import sys
from contextlib import closing, nullcontext
from dataclasses import asdict
from pathlib import Path

import click
from tqdm import tqdm

from companion.cli import output
from companion.cli.options import FILE, json_option, require_folder
from companion.storage.taught import taught_memory
from companion.tools import bot_bench
from companion.tools.replay import replay as replayed
from errors import InputError, UnreadableError
from vision.bench.measure import measure
from vision.camera.film_writer import FilmWriter
from vision.camera.films import film, frame_rate
from vision.camera.photo_files import load_photo, photos_in
from vision.read.annotate import annotated, tracked
from vision.read.photos import read_photo, read_tiles_photo
from vision.track.request import WIRE_TILES, Request
from vision.track.rolls import Rolls
from vision.track.viewfinder import Viewfinder

taught_option = click.option("--data", type=FILE, help="A table's data folder, for the pieces taught there.")


@click.command()
@click.argument("photos", type=FILE, nargs=-1, required=True)
@click.option("--annotate", metavar="FOLDER", type=FILE, help="Write each photo there, marked with what was read.")
@click.option("--tiles", is_flag=True, help="Name the wire tiles and tokens of Bomb Busters instead.")
@taught_option
@json_option
def see(photos: tuple[Path, ...], annotate: Path | None, tiles: bool, data: Path | None, as_json: bool) -> None:
    """Name the cards and dice in photographs, or in folders of them."""
    require_folder(data)
    paths = photos_in(photos)
    memory = taught_memory(data, Request(WIRE_TILES) if tiles else Request())
    read, as_line = (read_tiles_photo, output.tiles_photo) if tiles else (read_photo, output.photo)
    failed = False
    for path in tqdm(paths, unit="photo", disable=None if len(paths) > 1 else True, leave=False):
        try:
            image = load_photo(path)
        except UnreadableError as error:  # the other photos are still read
            tqdm.write(f"companion: {error}", sys.stderr)
            failed = True
            continue
        reading = read(image, memory)
        line = as_line(path, reading)
        if annotate:
            line["annotated"] = str(output.save(annotated(image, reading), annotate, path))
        with tqdm.external_write_mode():
            click.echo(json.dumps(line) if as_json else output.photo_in_words(line))
    sys.exit(int(failed))


@click.command()
@click.argument("path", metavar="FILM", type=FILE)
@taught_option
@json_option
def rolls(path: Path, data: Path | None, as_json: bool) -> None:
    """Read each roll of dice in a film, once it has come to rest."""
    require_folder(data)
    watcher = Rolls(taught_memory(data))
    for t, frame in film(path):
        if dice := output.dice(watcher.look(frame, t)):
            line = {"dice": dice, "t": round(t, 2)}
            click.echo(json.dumps(line) if as_json else f"{t:6.1f} s  {output.dice_in_words(dice)}")


@click.command()
@click.argument("path", metavar="FILM", type=FILE)
@click.option(
    "--annotate", metavar="OUT", type=FILE, help="Write the film there (.mp4 or .avi), with its tracks drawn."
)
@taught_option
@json_option
def follow(path: Path, annotate: Path | None, data: Path | None, as_json: bool) -> None:
    """Follow the cards and dice in a film as a game would, and say whenever they change."""
    require_folder(data)
    memory = taught_memory(data)
    told = None
    viewfinder = Viewfinder(lambda: memory)
    with closing(FilmWriter(annotate, frame_rate(path))) if annotate else nullcontext() as writer:
        for t, frame in film(path):
            shot = viewfinder.look(frame, t)
            if writer:
                writer.write(tracked(shot.picture, shot.scene))
            if (belief := output.belief(shot.scene)) != told:
                told = belief
                line = {"t": round(t, 3)} | belief
                click.echo(json.dumps(line) if as_json else f"{t:6.1f} s  {output.pieces_in_words(line)}")


@click.command()
@click.argument("path", metavar="RECORDING", type=FILE)
@taught_option
@json_option
def replay(path: Path, data: Path | None, as_json: bool) -> None:
    """Referee a recording again, and say whether the camera now agrees with the players."""
    require_folder(data)
    if not (games := list(replayed(path, data))):
        raise InputError(f"{path} holds no game")
    for game in games:
        line = asdict(game) | {"agrees": game.agrees}
        click.echo(json.dumps(line) if as_json else output.replay_in_words(line))
    sys.exit(int(not all(game.agrees for game in games)))


@click.command()
@click.option("--bots", is_flag=True, help="Time the bots and the odds instead.")
@json_option
def bench(bots: bool, as_json: bool) -> None:
    """Time the camera's work on this machine, against decoding a frame."""
    if bots:
        for line in bot_bench.measure():
            click.echo(json.dumps(line) if as_json else output.pace_in_words(line))
        return
    times = measure()
    click.echo(json.dumps(times) if as_json else output.times_in_words(times))
