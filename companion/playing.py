"""The commands that concern one game: `watch`, `simulate` and `print`."""

import json
from pathlib import Path
from random import Random
from typing import get_args

import click
from click.core import ParameterSource
from tqdm import trange

from companion import reports, simulation
from companion.games import GAMES
from companion.games.defuse.watch import watch as watch_defuse
from companion.games.explosiv.game import BOXES
from companion.games.explosiv.setup import Deck, load_pile
from companion.games.explosiv.watch import watch as watch_explosiv
from companion.games.fuse.bot import TURN_S
from companion.games.fuse.deck import load_deck
from companion.games.fuse.setup import Level
from companion.options import FILE, data_option, json_option, paper_option, taught_memory
from companion.records import InputError, RefusalError
from vision.cameras import film
from vision.tracker import Tracker

# Each game's own flags. `watch` needs the first.
FLAGS = {
    "defuse": ("code", "level"),
    "explosiv": ("suits", "explosives", "deck", "longest_line"),
}
own_data_option = click.option("--data", type=FILE, help="A table's data folder, for its files and taught pieces.")


def _check_flags(game: str) -> None:
    context = click.get_current_context()
    given = {name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT}
    if stray := [flag for other, flags in FLAGS.items() for flag in flags if other != game and flag in given]:
        raise click.UsageError(f"--{stray[0].replace('_', '-')} does not belong to {game}")
    if FLAGS[game][0] not in given:
        raise click.UsageError(f"{game} needs --{FLAGS[game][0]}")


@click.command()
@click.argument("path", metavar="FILM", type=FILE)
@click.option("--game", type=click.Choice(list(FLAGS)), required=True)
@click.option("--level", type=int, default=1, show_default=True, help="Defuse!")
@click.option("--code", help="Defuse!: the wires' suits from wire 1, such as DSHC.")
@click.option("--suits", help="Explosiv: the suits in turn order, such as HSD.")
@click.option("--explosives", help="Explosiv: the plus values from the left, such as 6,3,8,1.")
@click.option("--deck", type=click.Choice(get_args(Deck)), default="ordinary", show_default=True, help="Explosiv.")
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


def _level(name: str, level: str | None) -> dict[str, object]:
    """As the game's options name it."""
    if level is None:
        return {}
    if name not in ("defuse", "fuse"):
        raise click.UsageError(f"--level does not belong to {name}")
    level = level.strip().lower()
    if name == "defuse":
        return {"number": int(level) if level.isdecimal() and len(level) < 9 else -1}
    named = dict(zip("12345", get_args(Level), strict=True)).get(level, level)
    if named not in get_args(Level):
        raise InputError(f"there is no level {level}; FUSE has {', '.join(get_args(Level))}, or 1 to 5")
    return {"level": named}


@click.command()
@click.argument("name", metavar="GAME", type=click.Choice(list(GAMES)))
@click.option("--games", type=click.IntRange(1, 10**6), default=100, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--players", type=click.IntRange(1, 5), default=2, show_default=True)
@click.option("--level", help="Defuse!: a number. FUSE: training to insane. Default: the easiest.")
@click.option("--mission", type=click.IntRange(1, 99), help="Bomb Busters. Default: 1.")
@own_data_option
@json_option
def simulate(
    name: str,
    games: int,
    seed: int,
    players: int,
    level: str | None,
    mission: int | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Play whole games, and count the first seat's wins. FUSE and Bomb Busters have plain bots."""
    if mission and name != "bomb-busters":
        raise click.UsageError(f"--mission does not belong to {name}")
    game, rng, wins = GAMES[name](data), Random(seed), 0
    options = _level(name, level) | ({"number": mission} if mission else {})
    missing = f"there is no mission {mission}" if mission else f"there is no level {level}"
    causes = {"stale": missing, "deck_too_small": "the deck has too few bombs for that game"}
    for _ in trange(games, unit="game", disable=None, leave=False):
        try:
            match = simulation.dealt(name, game, players, rng, options)
        except RefusalError as refusal:
            raise InputError(causes.get(refusal.rule, "it takes more --players")) from None
        if len(game.players(match.state)) < players:
            raise InputError(f"{name} takes at most {len(game.players(match.state))} players")
        wins += 1 in game.winners(simulation.played_out(match, rng).state)
    if name == "fuse":
        play, words = "plain", f"The team won {wins} of {games} games, at {TURN_S} seconds a turn."
    elif name == "bomb-busters":
        play, words = "plain", f"The team won {wins} of {games} missions."
    else:
        play, words = "random", f"The first seat won {wins} of {games} games of random legal moves."
    click.echo(json.dumps({"games": games, "wins": wins, "play": play}) if as_json else words)


@click.command("print")
@click.argument("name", metavar="GAME", type=click.Choice(["explosiv", "fuse", "bomb-busters"]))
@click.argument("path", metavar="PDF", type=FILE)
@paper_option
@data_option
def print_(name: str, path: Path, paper: str, data: Path) -> None:
    """Write a game's print-and-play cards or tiles as a PDF."""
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
