"""A game as the table is handed it. The table knows no game's rules, only these parts."""

from dataclasses import dataclass, replace
from typing import Any, Generic, Self

from companion.core.announcer import Announcer
from companion.core.bots import Bots
from companion.core.camera import Camera
from companion.core.lobby import Lobby
from companion.core.rules import Controls, Event, Move, Rules, Setup, State, Undo
from companion.core.views import Views


@dataclass(frozen=True)
class Game(Generic[Setup, State, Move, Event]):
    name: str
    lobby: Lobby[Setup, State, Move]
    rules: Rules[Setup, State, Move, Event]
    controls: Controls[State, Move]
    undo: Undo[State, Move, Event]
    views: Views[State, Move, Event]
    announcer: Announcer[State, Move, Event]
    bots: Bots[Setup, State, Move, Event]
    camera: Camera[Setup, State, Move] | None = None

    def without_camera(self) -> Self:
        """For the bots' process, which must not load OpenCV."""
        return replace(self, camera=None)


AnyGame = Game[Any, Any, Any, Any]
