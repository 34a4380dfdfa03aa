"""The `simulate` command."""

import json
import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, get_args

import click
from tqdm import tqdm

from companion import simulation
from companion.game import Game, View
from companion.games.defuse import setup as defuse
from companion.games.explosiv import setup as explosiv
from companion.games.fuse import setup as fuse
from companion.games.registry import GAMES
from companion.match import Match
from companion.options import json_option, own_data_option, require_folder
from companion.records import InputError, RefusalError
from companion.simulation import Tally

VARIANTS = {"defuse": defuse.Variant, "explosiv": explosiv.Variant, "fuse": fuse.Variant}
BELONGS_TO = {
    "level": ("defuse", "fuse"),
    "mission": ("bomb-busters",),
    "variant": tuple(VARIANTS),
    "reference": ("defuse", "explosiv"),
}
MOST_GAMES, MOST_ROWS = 10**6, 200
BAR = 40  # characters


def _number(flag: str, text: str) -> int:
    if not (text.isdecimal() and len(text) < 4 and int(text)):
        raise InputError(f"--{flag} takes numbers from 1 to 999; got {text!r}")
    return int(text)


def _options(name: str, flag: str, text: str) -> View:
    """As the game's options name it."""
    if flag == "variant":
        variants = [] if text == "none" else text.replace("-", "_").split("+")
        if unknown := [variant for variant in variants if variant not in get_args(VARIANTS[name])]:
            raise InputError(f"there is no variant {unknown[0]!r}; {name} has {', '.join(get_args(VARIANTS[name]))}")
        return {"variants": list(dict.fromkeys(variants))}
    if name != "fuse":
        return {"number": _number(flag, text)}
    level = dict(zip("12345", get_args(fuse.Level), strict=True)).get(text, text)
    if level not in get_args(fuse.Level):
        raise InputError(f"there is no level {text}; FUSE has {', '.join(get_args(fuse.Level))}, or 1 to 5")
    return {"level": level}


def _dealt(name: str, game: Game[Any], row: dict[str, str], rng: Random, swap: int = 0) -> Match:
    """`swap` moves the first seat of Explosiv along."""
    players = _number("players", row["players"])
    options = {k: v for flag, text in row.items() if flag != "players" for k, v in _options(name, flag, text).items()}
    options |= {"starter": get_args(explosiv.Suit)[swap % players], "bots": 0} if name == "explosiv" else {}
    options |= {"expert": 1} if name == "defuse" and players > 1 else {}
    options |= {"bots": 0} if name == "bomb-busters" else {}
    missing = next((f"there is no {flag} {row[flag]}" for flag in ("level", "mission") if flag in row), "")
    causes = {"stale": missing, "deck_too_small": "the deck has too few bombs for that game"}
    most = explosiv.MOST_PLAYERS if name == "explosiv" else 5
    if players > most:
        raise InputError(f"{name} takes at most {most} players")
    try:
        return simulation.dealt(name, game, players, rng, options)
    except RefusalError as refusal:
        raise InputError(causes.get(refusal.rule, "it takes more --players")) from None


def _chart(lines: list[View]) -> Iterator[str]:
    """A bar is solid up to its interval, which is shaded."""
    labels = [", ".join(f"{flag} {text}" for flag, text in line["of"].items()) for line in lines]
    for label, line in zip(labels, lines, strict=True):
        low, high = round(line["low"] * BAR), round(line["high"] * BAR)
        bar = ("█" * low).ljust(high, "▒").ljust(BAR, "·")
        rates = f"{line['rate']:6.1%} ({line['low']:.1%} to {line['high']:.1%})"
        yield f"{label:{max(map(len, labels))}}  {bar} {rates}, {line['wins']} of {line['games']}"


@click.command()
@click.argument("name", metavar="GAME", type=click.Choice(list(GAMES), case_sensitive=False))
@click.option("--games", type=click.IntRange(1, MOST_GAMES), default=100, show_default=True, help="For each row.")
@click.option("--seed", type=click.IntRange(0, 2**64 - 1), default=0, show_default=True)
@click.option("--level", help="Defuse!: a number. FUSE: training to insane. Default: the easiest.")
@click.option("--mission", help="Bomb Busters. Default: 1.")
@click.option("--variant", help="Such as hard_mode, or hard_mode+sand_timer. Default: none.")
@click.option("--players", default="2", show_default=True)
@click.option("--reference", is_flag=True, help="Defuse!: a simple expert. Explosiv: greedy rivals, seats alternated.")
@own_data_option
@json_option
def simulate(name: str, games: int, seed: int, data: Path | None, as_json: bool, **flags: Any) -> None:
    """Let the strongest bots play, and chart the first seat's wins with 95% intervals.

    Level, mission, variant and players each take a list, such as --level 1,2,3,4. Every combination is a row.
    """
    if stray := [flag for flag, names in BELONGS_TO.items() if flags[flag] not in (None, False) and name not in names]:
        raise click.UsageError(f"--{stray[0]} does not belong to {name}")
    require_folder(data)
    game, reference, lines = GAMES[name](data), flags["reference"], list[View]()
    given = [flag for flag in ("level", "mission", "variant", "players") if flags[flag] is not None]
    lists = [dict.fromkeys("".join(flags[flag].lower().split()).split(",")) for flag in given]
    if (count := math.prod(map(len, lists))) > MOST_ROWS:
        raise InputError(f"those lists make {count} rows; a chart has at most {MOST_ROWS}")
    rows = [dict(zip(given, texts, strict=True)) for texts in product(*lists)]
    for row in rows:  # a mistake in the last row should not show only after the others
        _dealt(name, game, row, Random())
    with tqdm(total=games * len(rows), unit="game", disable=None, leave=False) as progress:
        for row in rows:
            wins = 0
            for number in range(games):
                rng = Random(f"{seed} {number}")
                match = simulation.played_out(_dealt(name, game, row, rng, number * reference), rng, reference)
                wins += 1 in game.winners(match.state)
                progress.update()
            lines.append(Tally(games, wins).view() | {"of": row})
    if as_json:
        total = Tally(games * len(rows), sum(line["wins"] for line in lines)).view()
        click.echo("\n".join(map(json.dumps, [*lines, total] if lines[1:] else lines)))
    else:
        click.echo("\n".join(_chart(lines)))
