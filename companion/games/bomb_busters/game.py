"""Bomb Busters: its parts, and what it declares."""

from pathlib import Path

from companion.core.game import Game
from companion.games.bomb_busters.announcer import BombBustersAnnouncer
from companion.games.bomb_busters.bots.contract import BombBustersBots
from companion.games.bomb_busters.camera.contract import BombBustersCamera
from companion.games.bomb_busters.extras.watch import MissionWatch
from companion.games.bomb_busters.files.missions import MISSIONS_FILE, MIXES_FILE
from companion.games.bomb_busters.lobby import BombBustersLobby
from companion.games.bomb_busters.pages.routes import routes
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import BombBustersControls, BombBustersRules, BombBustersUndo
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.views.table import BombBustersViews
from companion.games.declaration import Bench, Course, Declaration, Simulation, number_flag
from vision.scene import TILES, TOKENS

NAME = "bomb-busters"
TIMED = 13, 20, 24, 43, 58, 64  # the later missions whose odds cost most


def load(data: Path | None) -> Game[Setup, State, m.Move, m.Event]:
    return Game(
        name=NAME,
        lobby=BombBustersLobby(data),
        rules=BombBustersRules(),
        controls=BombBustersControls(),
        undo=BombBustersUndo(),
        views=BombBustersViews(),
        announcer=BombBustersAnnouncer(),
        bots=BombBustersBots(),
        camera=BombBustersCamera(),
    )


def _pdf(data: Path, paper: str) -> bytes:
    from companion.games.bomb_busters.extras import printing  # the running table need not load a PDF library

    return printing.tiles_pdf(paper)


BOMB_BUSTERS = Declaration(
    name=NAME,
    title="Bomb Busters",
    load=load,
    pages=Path(__file__).with_name("pages"),
    files=[MISSIONS_FILE, MIXES_FILE],
    simulation=Simulation(flags={"mission": number_flag("mission", "a number.")}, seating=lambda *_: {"bots": 0}),
    benches={
        "a move, five players": Bench(1, {"number": 8, "bots": 4}, games=10),
        **{f"a move in mission {number}": Bench(1, {"number": number, "bots": 3}, games=2) for number in TIMED},
        "odds, five players' opening": Bench(5, {"number": 8}, games=10, only_after=m.Assist(on=True)),
        "the same with seven coloured wires": Bench(
            5, {"number": 0, "red": "2 of 3", "yellow": "2 of 4"}, games=5, only_after=m.Assist(on=True)
        ),
    },
    watch=MissionWatch,
    pdf=_pdf,
    routes=routes,
    course=Course("tiles", {"tiles": TILES, "tokens": TOKENS}),
)
