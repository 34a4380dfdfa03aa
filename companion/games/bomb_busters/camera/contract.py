"""The camera's part, as the table calls it."""

from companion.core.camera import Camera
from companion.games.bomb_busters.camera.follower import BombBustersFollower
from companion.games.bomb_busters.camera.simulated import lay_out
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State
from vision.track.request import WIRE_TILES, Request


class BombBustersCamera(Camera[Setup, State, m.Move]):
    follower = staticmethod(BombBustersFollower)
    lay_out = staticmethod(lay_out)

    def request(self, setup: Setup) -> Request:
        return Request(WIRE_TILES)

    def is_watched(self, setup: Setup) -> bool:
        return not setup.pi_deals

    def round(self, state: State) -> int:
        """Other red or yellow wires call for another deal."""
        return hash((state.kit.reds, state.kit.yellows))
