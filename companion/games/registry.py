"""The games that the table can referee. Outside a game's own folder, only this list names it."""

from pathlib import Path

from companion.core.game import AnyGame
from companion.games.bomb_busters.game import BOMB_BUSTERS
from companion.games.defuse.game import DEFUSE
from companion.games.explosiv.game import EXPLOSIV
from companion.games.fuse.game import FUSE

GAMES = {game.name: game for game in (DEFUSE, EXPLOSIV, FUSE, BOMB_BUSTERS)}


def load_games(data: Path | None) -> dict[str, AnyGame]:
    return {name: game.load(data) for name, game in GAMES.items()}


def pages_of_games() -> dict[str, Path]:
    return {name: game.pages for name, game in GAMES.items()}
