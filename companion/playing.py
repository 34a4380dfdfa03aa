"""The commands that concern one game: `watch` and `print`."""

import json
from pathlib import Path
from typing import get_args

import click
from click.core import ParameterSource

from companion import reports
from companion.games.defuse.watch import watch as watch_defuse
from companion.games.explosiv.game import BOXES
from companion.games.explosiv.setup import Deck, load_pile
from companion.games.explosiv.watch import watch as watch_explosiv
from companion.games.fuse.deck import load_deck
from companion.options import FILE, data_option, json_option, own_data_option, paper_option, require_folder
from companion.records import InputError
from companion.storage.taught import taught_memory
from vision.camera.sources import film
from vision.track.tracker import Tracker

# Each game's own flags. `watch` needs the first.
FLAGS = {
    "defuse": ("code", "level"),
    "explosiv": ("suits", "explosives", "deck", "longest_line"),
}


def _check_flags(game: str) -> None:
    context = click.get_current_context()
    given = {name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT}
    if stray := [flag for other, flags in FLAGS.items() for flag in flags if other != game and flag in given]:
        raise click.UsageError(f"--{stray[0].replace('_', '-')} does not belong to {game}")
    if FLAGS[game][0] not in given:
        raise click.UsageError(f"{game} needs --{FLAGS[game][0]}")


@click.command()
@click.argument("path", metavar="FILM", type=FILE)
@click.option("--game", type=click.Choice(list(FLAGS), case_sensitive=False), required=True)
@click.option("--level", type=int, default=1, show_default=True, help="Defuse!")
@click.option("--code", help="Defuse!: the wires' suits from wire 1, such as DSHC.")
@click.option("--suits", help="Explosiv: the suits in turn order, such as HSD.")
@click.option("--explosives", help="Explosiv: the plus values from the left, such as 6,3,8,1.")
@click.option(
    "--deck",
    type=click.Choice(get_args(Deck), case_sensitive=False),
    default="ordinary",
    show_default=True,
    help="Explosiv.",
)
@click.option("--longest-line", is_flag=True, help="Explosiv: the two-player rule, with three or four.")
@own_data_option
@json_option
def watch(
    path: Path,
    game: str,
    level: int,
    code: str,
    suits: str,
    explosives: str | None,
    deck: Deck,
    longest_line: bool,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee a film of one bomb or one round."""
    _check_flags(game)
    require_folder(data)
    memory = taught_memory(data, BOXES.get(deck))
    if deck == "box" and not memory.prints:
        raise InputError("--deck box needs --data with a folder in which all the box's cards were taught")
    tracker = Tracker(lambda: memory)
    scenes = (tracker.look(frame, t) for t, frame in film(path))
    if game == "defuse":
        lines = watch_defuse(scenes, level, code, data)
    else:
        lines = watch_explosiv(scenes, suits, explosives, deck, longest_line, data)
    for line in lines:
        click.echo(json.dumps(line) if as_json else reports.move_in_words(line))


@click.command("print")
@click.argument("name", metavar="GAME", type=click.Choice(["explosiv", "fuse", "bomb-busters"], case_sensitive=False))
@click.argument("path", metavar="PDF", type=FILE)
@paper_option
@data_option
def print_(name: str, path: Path, paper: str, data: Path) -> None:
    """Write a game's print-and-play cards or tiles as a PDF."""
    require_folder(data)
    # The running table need not load a PDF library.
    from companion.games.bomb_busters.printing import tiles_pdf
    from companion.games.explosiv.printing import cards_pdf as explosiv_pdf
    from companion.games.fuse.printing import cards_pdf as fuse_pdf

    pdfs = {
        "explosiv": lambda: explosiv_pdf(load_pile(data), paper),
        "fuse": lambda: fuse_pdf(load_deck(data), paper),
        "bomb-busters": lambda: tiles_pdf(paper),
    }
    reports.save_pdf(pdfs[name](), path)
