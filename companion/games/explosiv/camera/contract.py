"""The camera's part, as the table calls it."""

from companion.core.camera import Camera
from companion.games.explosiv.camera import boxes
from companion.games.explosiv.camera.follower import ExplosivFollower
from companion.games.explosiv.camera.simulated import lay_out
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.setup import Setup
from companion.games.explosiv.rules.state import Board
from vision.track.request import Request


class ExplosivCamera(Camera[Setup, Board, m.Move]):
    follower = staticmethod(ExplosivFollower)
    lay_out = staticmethod(lay_out)

    def request(self, setup: Setup) -> Request:
        if setup.deck == "box":
            return Request(lessons=tuple(boxes.LESSONS))
        return Request(prints=boxes.printed() if setup.deck == "printed" else None)

    def pictured(self, move: m.Move) -> str | None:
        return move.card if isinstance(move, m.Play | m.Discard) else None

    def round(self, state: Board) -> int:
        return state.round
