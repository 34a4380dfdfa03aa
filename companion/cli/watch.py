"""The `watch` command. Each game brings its own flags."""

import json
from copy import copy
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from companion.cli import output
from companion.cli.options import FILE, json_option, own_data_option, require_folder
from companion.games.registry import GAMES
from companion.storage.taught import taught_memory
from companion.tools.film_referee import refereed
from errors import InputError
from vision.camera.sources import film
from vision.track.tracker import Tracker


def _own_flags(game: str, own: list[click.Option], flags: dict[str, Any]) -> dict[str, Any]:
    context = click.get_current_context()
    names = [str(option.name) for option in own]
    given = [name for name in flags if context.get_parameter_source(name) != ParameterSource.DEFAULT]
    if stray := [name for name in given if name not in names]:
        raise click.UsageError(f"--{stray[0].replace('_', '-')} does not belong to {game}")
    if missing := [name for name in names[:1] if name not in given]:
        raise click.UsageError(f"{game} needs --{missing[0]}")
    return {name: flags[name] for name in names}


def _titled(option: click.Option, title: str) -> click.Option:
    titled = copy(option)
    titled.help = f"{title}: {option.help}"
    return titled


def watch_command() -> click.Command:
    watches = {name: game.watch for name, game in GAMES.items() if game.watch}

    @click.command()
    @click.argument("path", metavar="FILM", type=FILE)
    @click.option("--game", "name", type=click.Choice(list(watches), case_sensitive=False), required=True)
    @own_data_option
    @json_option
    def watch(path: Path, name: str, data: Path | None, as_json: bool, **flags: Any) -> None:
        """Referee a film of one bomb or one round."""
        own = _own_flags(name, list(watches[name].flags), flags)
        require_folder(data)
        players = watches[name](GAMES[name].load(data), **own)
        request = players.request
        memory = taught_memory(data, request)
        if request.lessons and not memory.prints:
            raise InputError("a box needs --data with a folder in which all the box's cards were taught")
        tracker = Tracker(lambda: memory, lambda: request.sought)
        for line in refereed(players, (tracker.look(frame, t) for t, frame in film(path))):
            click.echo(json.dumps(line) if as_json else output.move_in_words(line))

    watch.params += [_titled(option, GAMES[name].title) for name in watches for option in watches[name].flags]
    return watch
