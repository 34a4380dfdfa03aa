"""How a mission looks and sounds on the prop. The whole room sees it, so nothing here may depend on a hidden wire."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import State
from hardware.panel import Mood, Panel, Sound

SOUNDS: dict[type, Sound] = {  # the weightiest first
    m.Missed: "spark",
    m.Foul: "spark",
    m.Cut: "cut",
    m.Aim: "question",
    m.Offer: "question",
    m.Used: "hint",
    m.Token: "hint",
    m.Begin: "start",
    m.Expected: "hint",
}


def _mood(state: State) -> Mood:
    if state.outcome:
        return "idle" if state.outcome == "abandoned" else "defused" if state.outcome == "defused" else "exploded"
    return "ready" if state.opening else "urgent" if state.dial == 1 else "burning"


def panel(state: State, seconds_left: float | None) -> Panel:
    mission = state.setup.mission
    mood = _mood(state)
    steps = 0 if mood == "exploded" else state.dial
    left = min(1, steps / state.setup.dial)  # the prop's dial has a ring for each start
    return Panel(
        mood,
        fuse=(seconds_left or 0) / 60 / mission.minutes if mission.minutes and steps else left,
        strikes=state.misses,
        dial=1 - left,
        digits="" if mission.minutes else str(steps),
        lamps=tuple("off" if state.uncut(str(number)) else "green" for number in range(1, mission.blue + 1)),
    )


def sound(events: Sequence[m.Event]) -> Sound | None:
    if isinstance(end := events[-1], m.End):
        return None if end.outcome == "abandoned" else "defused" if end.outcome == "defused" else "exploded"
    return next((sound for kind, sound in SOUNDS.items() if kind in map(type, events)), None)
