"""Defuse!: its parts, and what it declares."""

from pathlib import Path
from typing import get_args

from companion.core.game import Game
from companion.core.records import PI
from companion.games.declaration import Bench, Declaration, Simulation, number_flag, variant_flag
from companion.games.defuse.announcer import DefuseAnnouncer
from companion.games.defuse.bots.contract import DefuseBots
from companion.games.defuse.camera.contract import DefuseCamera
from companion.games.defuse.extras.watch import BombWatch
from companion.games.defuse.lobby import LEVELS_FILE, DefuseLobby
from companion.games.defuse.pages.routes import routes
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.contract import DefuseControls, DefuseRules, DefuseUndo
from companion.games.defuse.rules.setup import Setup, Variant
from companion.games.defuse.rules.state import Bomb
from companion.games.defuse.views import DefuseViews

NAME = "defuse"


def load(data: Path | None) -> Game[Setup, Bomb, m.Move, m.Event]:
    return Game(
        name=NAME,
        lobby=DefuseLobby(data),
        rules=DefuseRules(),
        controls=DefuseControls(),
        undo=DefuseUndo(),
        views=DefuseViews(),
        announcer=DefuseAnnouncer(),
        bots=DefuseBots(),
        camera=DefuseCamera(),
    )


DEFUSE = Declaration(
    name=NAME,
    title="Defuse!",
    load=load,
    pages=Path(__file__).with_name("pages"),
    files=[LEVELS_FILE],
    simulation=Simulation(
        flags={"level": number_flag("level", "a number."), "variant": variant_flag(NAME, get_args(Variant))},
        reference="a simple expert.",
        seating=lambda players, _: {"expert": 1} if players > 1 else {},
    ),
    benches={f"a King at level {number}": Bench(2, {"number": number, "expert": PI}, games=20) for number in (3, 4)},
    watch=BombWatch,
    routes=routes,
)
