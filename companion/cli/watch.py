"""The `watch` command. Each game brings its own flags."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from companion.cli import output
from companion.cli.options import FILE, json_option, own_data_option, require_folder
from companion.games.declaration import Watch
from companion.games.registry import GAMES
from companion.storage.taught import taught_memory
from companion.tools.film_referee import refereed
from errors import InputError
from vision.camera.films import film
from vision.track.viewfinder import Viewfinder


def _own_flags(game: str, own: Sequence[click.Option], flags: dict[str, Any]) -> dict[str, Any]:
    context = click.get_current_context()
    options = {str(option.name): option for option in own}
    given = [name for name in flags if context.get_parameter_source(name) != ParameterSource.DEFAULT]
    if stray := [name for name in given if name not in options]:
        raise click.UsageError(f"--{stray[0].replace('_', '-')} does not belong to {game}")
    if own[0].name not in given:
        raise click.UsageError(f"{game} needs --{own[0].name}")
    values = {name: option.to_info_dict()["default"] for name, option in options.items()}
    return values | {name: options[name].type_cast_value(context, flags[name]) for name in given}


def _shared_flags(watches: Mapping[str, type[Watch[Any, Any]]]) -> Iterator[click.Option]:
    """Several games may have a flag of one name, so it is taken as text and read by the chosen game's own."""
    uses = defaultdict(list)
    for name, watch in watches.items():
        for option in watch.flags:
            uses[option.opts[0], option.is_flag].append(f"{GAMES[name].title}: {option.help}")
    return (click.Option([flag], is_flag=is_flag, help=" ".join(helps)) for (flag, is_flag), helps in uses.items())


def watch_command() -> click.Command:
    watches = {name: game.watch for name, game in GAMES.items() if game.watch}

    @click.command()
    @click.argument("path", metavar="FILM", type=FILE)
    @click.option("--game", "name", type=click.Choice(list(watches), case_sensitive=False), required=True)
    @own_data_option
    @json_option
    def watch(path: Path, name: str, data: Path | None, as_json: bool, **flags: Any) -> None:
        """Referee a film of one bomb, round, game or mission."""
        own = _own_flags(name, watches[name].flags, flags)
        require_folder(data)
        players = watches[name](GAMES[name].load(data), **own)
        request = players.request
        memory = taught_memory(data, request)
        if request.lessons and not memory.prints:
            raise InputError("a box needs --data with a folder in which all the box's cards were taught")
        viewfinder = Viewfinder(lambda: memory, lambda: request.sought)
        for line in refereed(players, (viewfinder.look(frame, t).scene for t, frame in film(path))):
            click.echo(json.dumps(line) if as_json else output.move_in_words(line))

    watch.params += _shared_flags(watches)
    return watch
