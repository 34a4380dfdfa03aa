"""The `simulate` command. Each game brings its own flags."""

import json
import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import click
from tqdm import tqdm

from companion.cli.options import json_option, own_data_option, require_folder
from companion.core import simulation
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import View
from companion.core.simulation import Tally
from companion.games.declaration import counted
from companion.games.registry import GAMES
from errors import InputError, RefusalError

MOST_GAMES, MOST_ROWS = 10**6, 200
BAR = 40  # characters

Row = dict[str, str]  # a value for each flag


def _rows(lists: dict[str, str]) -> list[Row]:
    values = [dict.fromkeys("".join(text.lower().split()).split(",")) for text in lists.values()]
    if (count := math.prod(map(len, values))) > MOST_ROWS:
        raise InputError(f"those lists make {count} rows; a chart has at most {MOST_ROWS}")
    return [dict(zip(lists, texts, strict=True)) for texts in product(*values)]


def _dealt(game: AnyGame, row: Row, rng: Random, places: int = 0) -> Match:
    """The first seat is moved along by so many places."""
    declared = GAMES[game.name].simulation
    players = counted("players", row["players"])
    own = [flag for flag in row if flag in declared.flags]
    options = {key: value for flag in own for key, value in declared.flags[flag].read(row[flag]).items()}
    if players > declared.most_players:
        raise InputError(f"{game.name} takes at most {declared.most_players} players")
    try:
        return simulation.dealt(game, players, rng, options | declared.seating(players, places))
    except RefusalError as refusal:
        if refusal.rule == "stale" and own:
            raise InputError(f"there is no {own[0]} {row[own[0]]}") from None
        raise InputError(declared.refusals.get(refusal.rule, "it takes more --players")) from None


def _wins(game: AnyGame, row: Row, games: int, seed: int, reference: bool) -> Iterator[bool]:
    for number in range(games):
        rng = Random(f"{seed} {number}")
        match = _dealt(game, row, rng, number if reference else 0)
        yield 1 in simulation.played_out(match, rng, reference).status.winners


def _chart(lines: list[View]) -> Iterator[str]:
    """A bar is solid up to its interval, which is shaded."""
    labels = [", ".join(f"{flag} {text}" for flag, text in line["of"].items()) for line in lines]
    for label, line in zip(labels, lines, strict=True):
        low, high = round(line["low"] * BAR), round(line["high"] * BAR)
        bar = ("█" * low).ljust(high, "▒").ljust(BAR, "·")
        rates = f"{line['rate']:6.1%} ({line['low']:.1%} to {line['high']:.1%})"
        yield f"{label:{max(map(len, labels))}}  {bar} {rates}, {line['wins']} of {line['games']}"


def _options_of_games() -> list[click.Option]:
    helps: dict[str, list[str]] = {}
    for game in GAMES.values():
        for name, flag in game.simulation.flags.items():
            helps.setdefault(name, []).append(f"{game.title}: {flag.help}")
    references = [f"{game.title}: {game.simulation.reference}" for game in GAMES.values() if game.simulation.reference]
    options = [click.Option([f"--{name}"], help=" ".join(lines)) for name, lines in helps.items()]
    return [*options, click.Option(["--reference"], is_flag=True, help=" ".join(references))]


def simulate_command() -> click.Command:
    @click.command(params=list(_options_of_games()))
    @click.argument("name", metavar="GAME", type=click.Choice(list(GAMES), case_sensitive=False))
    @click.option("--games", type=click.IntRange(1, MOST_GAMES), default=100, show_default=True, help="For each row.")
    @click.option("--seed", type=click.IntRange(0, 2**64 - 1), default=0, show_default=True)
    @click.option("--players", default="2", show_default=True)
    @own_data_option
    @json_option
    def simulate(
        name: str, games: int, seed: int, players: str, reference: bool, data: Path | None, as_json: bool, **flags: Any
    ) -> None:
        """Let the strongest bots play, and chart the first seat's wins with 95% intervals.

        The players and a game's own flags each take a list, such as --players 2,3. Every combination is a row.
        """
        declared = GAMES[name].simulation
        stray = [flag for flag in flags if flags[flag] is not None and flag not in declared.flags]
        if stray := stray + ["reference"] * (reference and not declared.reference):
            raise click.UsageError(f"--{stray[0]} does not belong to {name}")
        require_folder(data)
        game = GAMES[name].load(data)
        rows = _rows({flag: flags[flag] for flag in declared.flags if flags[flag] is not None} | {"players": players})
        for row in rows:  # a mistake in the last row should not show only after the others
            _dealt(game, row, Random())
        lines: list[View] = []
        for row in rows:
            wins = tqdm(_wins(game, row, games, seed, reference), total=games, unit="game", disable=None, leave=False)
            lines.append(Tally(games, sum(wins)).view() | {"of": row})
        if as_json:
            total = Tally(games * len(rows), sum(line["wins"] for line in lines)).view()
            click.echo("\n".join(map(json.dumps, [*lines, total] if lines[1:] else lines)))
        else:
            click.echo("\n".join(_chart(lines)))

    return simulate
