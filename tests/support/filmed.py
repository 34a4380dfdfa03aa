from tests.support.bombs import Players
from tests.support.party import Party
from tests.support.traces import Tracer

HANDS = ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"]
FUSE = ["6D", "5H", "10S", "9C", "3D", "4C", "QS", "7H"]


class Filmed(Party):
    """A party under a camera. `on` plays whatever `players` have done since it was last called."""

    def __init__(self, code="DSHC", tapped=None, variants=(), hands=HANDS, path=None, fuse=FUSE, level=1, **tracer):
        super().__init__(path)
        self.players, self.now = Players(code, hands, fuse, level), -1
        self.tracer = Tracer(self.players.film, **tracer)
        self.readings = self.tracer.readings
        self.build(tapped or code, level, variants).on()

    def on(self, seconds=0.5, blind=False):
        self.players.rest(seconds)
        self.tracer.blind = blind
        for scene in self.tracer.scenes():
            self.now = scene.t
            self.table.referee.see(scene)
            self.table.tick()
        return self.view()

    def restart(self):
        """As after a power cut: neither the tracker nor the follower remembers anything."""
        self.tracer.restart()
        self.table.referee.follower = self.table.referee.current().game.camera.follower()

    @property
    def log(self):
        return [entry.get("result", entry["type"]) for entry in self.view()["game"]["log"]]
