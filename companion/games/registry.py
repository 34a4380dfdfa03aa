"""The games that the table can referee."""

from typing import Any

from companion.game import Game
from companion.games.bomb_busters.game import BombBusters
from companion.games.defuse.game import Defuse
from companion.games.explosiv.game import Explosiv
from companion.games.fuse.game import Fuse

GAMES: dict[str, type[Game[Any]]] = {"defuse": Defuse, "explosiv": Explosiv, "fuse": Fuse, "bomb-busters": BombBusters}
