"""FUSE: its parts, and what it declares."""

from pathlib import Path
from typing import get_args

from companion.core.game import Game
from companion.core.records import View
from companion.games.declaration import Bench, Declaration, Flag, Simulation, variant_flag
from companion.games.fuse.announcer import FuseAnnouncer
from companion.games.fuse.bots.contract import FuseBots
from companion.games.fuse.camera.contract import FuseCamera
from companion.games.fuse.extras.watch import GameWatch
from companion.games.fuse.files import box
from companion.games.fuse.files.deck import DECK_FILE, load_deck
from companion.games.fuse.lobby import FuseLobby
from companion.games.fuse.pages.routes import routes
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.contract import FuseControls, FuseRules, FuseUndo
from companion.games.fuse.rules.setup import Level, Setup, Variant
from companion.games.fuse.rules.state import State
from companion.games.fuse.views import FuseViews
from errors import InputError

NAME = "fuse"


def load(data: Path | None) -> Game[Setup, State, m.Move, m.Event]:
    return Game(
        name=NAME,
        lobby=FuseLobby(data),
        rules=FuseRules(),
        controls=FuseControls(),
        undo=FuseUndo(),
        views=FuseViews(),
        announcer=FuseAnnouncer(),
        bots=FuseBots(),
        camera=FuseCamera(data),
    )


def _pdf(data: Path, paper: str) -> bytes:
    from companion.games.fuse.extras import printing  # the running table need not load a PDF library

    return printing.cards_pdf(load_deck(data), paper)


def _level(text: str) -> View:
    levels = get_args(Level)
    level = dict(zip("12345", levels, strict=True)).get(text, text)
    if level not in levels:
        raise InputError(f"there is no level {text}; FUSE has {', '.join(levels)}, or 1 to 5")
    return {"level": level}


FUSE = Declaration(
    name=NAME,
    title="FUSE",
    load=load,
    pages=Path(__file__).with_name("pages"),
    files=[DECK_FILE],
    databases=[box.FORMAT],
    simulation=Simulation(
        flags={"level": Flag("training to insane.", _level), "variant": variant_flag(NAME, get_args(Variant))},
        refusals={"deck_too_small": "the deck has too few bombs for that game"},
    ),
    benches={
        f"the best sharing, {team}": Bench(people, {"hints": True, "variants": ["six_pointers"]}, games=5)
        for team, people in (("one player", 1), ("five players", 5))
    },
    watch=GameWatch,
    pdf=_pdf,
    routes=routes,
)
