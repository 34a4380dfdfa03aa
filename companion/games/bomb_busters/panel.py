"""How a mission looks and sounds on the prop. The whole room sees it, so nothing here may depend on a hidden wire."""

import math
from collections.abc import Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import STOPWATCH_S, is_timed
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import COPIES
from hardware.panel import Mood, Panel, Sound

SOUNDS: dict[type, Sound] = {  # the weightiest first
    m.Missed: "spark",
    m.Foul: "spark",
    m.Cut: "cut",
    m.Aim: "question",
    m.Offer: "question",
    m.Used: "hint",
    m.Token: "hint",
    m.Signed: "hint",
    m.Told: "question",
    m.Begin: "start",
    m.Expected: "hint",
}


def _mood(state: State) -> Mood:
    if state.outcome:
        return "idle" if state.outcome == "abandoned" else "defused" if state.outcome == "defused" else "exploded"
    return "ready" if state.opening else "urgent" if state.dial == 1 else "burning"


def _countdown(state: State, seconds_left: float) -> str:
    """A timed mission shows only what the table has been told."""
    ends_at = state.board.ends_at
    left = None if ends_at is None else max(0, math.ceil(ends_at - STOPWATCH_S + seconds_left))
    return str(state.dial) if left is None else "{}:{:02}".format(*divmod(left, 60))


def panel(state: State, seconds_left: float | None) -> Panel:
    mission = state.setup.mission
    mood = _mood(state)
    steps = 0 if mood == "exploded" else state.dial
    left = min(1, steps / state.setup.dial)  # the prop's dial has a ring for each start
    digits = _countdown(state, seconds_left or STOPWATCH_S) if is_timed(state) and steps else str(steps)
    finished = [number for number in state.setup.numbers if state.cut.count(str(number)) == COPIES]
    lit = () if "lamps" in state.board.forgotten else finished
    return Panel(
        mood,
        fuse=(seconds_left or 0) / 60 / mission.minutes if mission.minutes and steps else left,
        strikes=state.misses,
        dial=1 - left,
        digits="" if mission.minutes else digits,
        lamps=tuple("green" if number in lit else "off" for number in state.setup.numbers),
    )


def sound(events: Sequence[m.Event]) -> Sound | None:
    if end := next((event for event in events if isinstance(event, m.End)), None):
        return None if end.outcome == "abandoned" else "defused" if end.outcome == "defused" else "exploded"
    if any(isinstance(event, m.Told) and event.about == "lost" for event in events):
        return "spark"
    return next((sound for kind, sound in SOUNDS.items() if kind in map(type, events)), None)
