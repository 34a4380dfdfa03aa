"""Its parts, and what it declares."""

from pathlib import Path

from companion.core.bots import Bots
from companion.core.game import Game
from companion.games.declaration import Declaration, Flag, Simulation, counted
from tests.fifth_game.announcer import HunchAnnouncer
from tests.fifth_game.camera import HunchCamera
from tests.fifth_game.lobby import FILE, HunchLobby
from tests.fifth_game.rules import Guess, HunchControls, HunchRules, HunchUndo
from tests.fifth_game.views import HunchViews

NAME = "hunch"


class HunchBots(Bots):
    def random_move(self, state, rng):
        return Guess(number=rng.choice(state.open))


def load(data):
    return Game(
        name=NAME,
        lobby=HunchLobby(data),
        rules=HunchRules(),
        controls=HunchControls(),
        undo=HunchUndo(),
        views=HunchViews(),
        announcer=HunchAnnouncer(),
        bots=HunchBots(),
        camera=HunchCamera(),
    )


HUNCH = Declaration(
    name=NAME,
    title="Hunch",
    load=load,
    pages=Path(__file__).with_name("pages"),
    files=[FILE],
    simulation=Simulation(flags={"tries": Flag("1 to 9.", lambda text: {"tries": counted("tries", text)})}),
)
