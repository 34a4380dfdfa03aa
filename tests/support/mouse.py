"""The simulated table in front of the real recogniser and referee, on a clock that the test moves."""

from random import Random

from companion.games.registry import GAMES
from companion.storage.journal import Journal
from companion.table.referee import Referee
from vision.camera.simulated import SimulatedTable
from vision.track.tracker import Tracker


class Mouse:
    def __init__(self, game, options, players, seed=0):
        self.t, self.table = 0.0, SimulatedTable(Random(seed))
        self.referee = Referee(Journal(), {game: GAMES[game].load(None)}, lambda: self.t)
        self.referee.start(game, options, dict.fromkeys(range(1, players + 1), ""), Random(seed))
        self.lay_out(seed)

    @property
    def state(self):
        return self.referee.match.state

    def lay_out(self, seed):
        camera = self.referee.match.game.camera
        self.table.lay_out(camera.lay_out(self.state, Random(seed)), camera.pictures(self.state.setup))
        self.tracker, self.referee.follower = Tracker(sought=lambda: self.referee.request.sought), camera.follower()
        self.wait(2)

    def told(self, kind):
        return [event for step in self.referee.match.steps for event in step.events if isinstance(event, kind)]

    def tap(self, move):
        self.referee.play(move, "test")

    def wait(self, seconds):
        for _ in range(round(5 * seconds)):
            self.t += 0.2
            self.referee.see(self.tracker.look(self.table.frame(), self.t))

    def pieces(self, name=""):
        """From the top down."""
        cards = (card | {"at": complex(card["x"], card["y"])} for card in self.table.view()["cards"][::-1])
        return [card for card in cards if card["name"].startswith(name)]

    def drag(self, piece, to, seconds=1.2, face_up=True):
        """Returns it as it then lies."""
        self.table.move(piece["id"], to.real, to.imag, 0, face_up)
        self.wait(seconds)
        return next(card for card in self.pieces() if card["id"] == piece["id"])
