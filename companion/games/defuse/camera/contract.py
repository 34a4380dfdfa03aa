"""The camera's part, as the table calls it."""

from companion.core.camera import Camera
from companion.games.defuse.camera.follower import DefuseFollower
from companion.games.defuse.camera.simulated import lay_out
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.setup import Setup
from companion.games.defuse.rules.state import Bomb


class DefuseCamera(Camera[Setup, Bomb, m.Move]):
    follower = staticmethod(DefuseFollower)
    lay_out = staticmethod(lay_out)

    def pictured(self, move: m.Move) -> str | None:
        match move:
            case m.Cut():
                return move.card or move.tool
            case m.King() | m.Hint():
                return f"K{move.suit}"
            case m.Draw(card=card) | m.Wait(drawn=card) | m.Deal(cards=[card]):
                return card
        return None
