"""The score, as it goes into the team's log."""

import math
from collections.abc import Sequence

from companion.game import Step, View
from companion.games.fuse import moves as m
from companion.games.fuse.score_sheet import defused_by_points, untallied
from companion.games.fuse.setup import FUSES
from companion.games.fuse.state import Ship

FOR_WINNING, FOR_A_FUSE = 10, 2
SECONDS_A_POINT = 10


def score(ship: Ship, seconds_left: float) -> dict[str, int]:
    won = ship.outcome == "won"
    # Every fuse card is drawn before the centre can be emptied, whether or not the camera saw it.
    fuses = FUSES if won else len(ship.fuses) + ship.tally.get(0, 0)
    return {
        "win": FOR_WINNING * won,
        "time": int(seconds_left // SECONDS_A_POINT) * won,
        "bombs": sum(defused_by_points(ship).elements()),
        "fuses": FOR_A_FUSE * fuses,
    }


def result(ship: Ship, steps: Sequence[Step]) -> View | None:
    if not ship.outcome:
        return None
    ended = next(step for step in reversed(steps) if isinstance(step.events[-1], m.End))
    left = math.ceil(ended.seconds_left or 0)  # as the clock shows it
    parts = score(ship, left)
    return {
        "way": ship.setup.way,
        "level": ship.setup.level,
        "players": list(ship.setup.players),
        "outcome": ship.outcome,
        "seconds_left": left,
        "defused": defused_by_points(ship).total(),
        "untallied": untallied(ship),
        "unverified": sum(not defused.verified for defused in ship.defused),
        "marked": ship.marked,
        "parts": parts,
        "score": sum(parts.values()),
    }
