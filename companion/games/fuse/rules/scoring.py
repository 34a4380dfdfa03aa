"""The score, as it goes into the team's log."""

import math
from collections.abc import Sequence

from companion.core.records import View
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.moves import Step
from companion.games.fuse.rules.score_sheet import defused_by_points, untallied
from companion.games.fuse.rules.state import State

FOR_WINNING, FOR_A_FUSE = 10, 2
SECONDS_A_POINT = 10


def score(state: State, seconds_left: float) -> dict[str, int]:
    won = state.outcome == "won"
    # Every fuse card is drawn before the centre can be emptied, whether or not the camera saw it.
    fuses = state.setup.fuse_cards if won else len(state.fuses) + state.tally.get(0, 0)
    return {
        "win": FOR_WINNING * won,
        "time": int(seconds_left // SECONDS_A_POINT) * won,
        "bombs": sum(defused_by_points(state).elements()),
        "fuses": FOR_A_FUSE * fuses,
    }


def result(state: State, steps: Sequence[Step]) -> View | None:
    if not state.outcome:
        return None
    ended = next(step for step in reversed(steps) if isinstance(step.events[-1], m.End))
    left = math.ceil(ended.seconds_left or 0)  # as the clock shows it
    parts = score(state, left)
    return {
        "way": state.setup.way,
        "level": state.setup.level,
        "players": list(state.setup.players),
        "outcome": state.outcome,
        "seconds_left": left,
        "defused": defused_by_points(state).total(),
        "untallied": untallied(state),
        "unverified": sum(not defused.verified for defused in state.defused),
        "marked": state.marked,
        "parts": parts,
        "score": sum(parts.values()),
    }
