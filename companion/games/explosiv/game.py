"""Explosiv: its parts, and what it declares."""

from pathlib import Path
from typing import get_args

from companion.core.game import Game
from companion.games.declaration import Bench, Course, Declaration, Simulation, variant_flag
from companion.games.explosiv.announcer import ExplosivAnnouncer
from companion.games.explosiv.bots.contract import ExplosivBots
from companion.games.explosiv.camera.boxes import LESSONS
from companion.games.explosiv.camera.contract import ExplosivCamera
from companion.games.explosiv.extras.watch import RoundWatch
from companion.games.explosiv.lobby import PILE_FILE, ExplosivLobby, load_pile
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.contract import ExplosivControls, ExplosivRules, ExplosivUndo
from companion.games.explosiv.rules.setup import MOST_PLAYERS, Setup, Suit, Variant
from companion.games.explosiv.rules.state import Board
from companion.games.explosiv.views import ExplosivViews

NAME = "explosiv"


def load(data: Path | None) -> Game[Setup, Board, m.Move, m.Event]:
    return Game(
        name=NAME,
        lobby=ExplosivLobby(data),
        rules=ExplosivRules(),
        controls=ExplosivControls(),
        undo=ExplosivUndo(),
        views=ExplosivViews(),
        announcer=ExplosivAnnouncer(),
        bots=ExplosivBots(),
        camera=ExplosivCamera(),
    )


def _pdf(data: Path, paper: str) -> bytes:
    from companion.games.explosiv.extras import printing  # the running table need not load a PDF library

    return printing.cards_pdf(load_pile(data), paper)


EXPLOSIV = Declaration(
    name=NAME,
    title="Explosiv",
    load=load,
    pages=Path(__file__).with_name("pages"),
    files=[PILE_FILE],
    simulation=Simulation(
        flags={"variant": variant_flag(NAME, get_args(Variant))},
        reference="greedy rivals, seats alternated.",
        most_players=MOST_PLAYERS,
        seating=lambda players, places: {"starter": get_args(Suit)[places % players], "bots": 0},
    ),
    benches={
        "a hard bot's card, two players": Bench(1, {"bots": 1, "strength": "hard"}, games=2),
        "a hard bot's card, four players": Bench(1, {"bots": 3, "strength": "hard"}, games=1),
    },
    watch=RoundWatch,
    pdf=_pdf,
    course=Course("prints", LESSONS),
)
