"""How a mission looks and sounds on the prop. The whole room sees it, so nothing here may depend on a hidden wire."""

from collections.abc import Sequence

from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.state import Bomb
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


def _mood(bomb: Bomb) -> Mood:
    if bomb.outcome:
        return "idle" if bomb.outcome == "abandoned" else "defused" if bomb.outcome == "defused" else "exploded"
    return "ready" if bomb.opening else "urgent" if bomb.dial == 1 else "burning"


def panel(bomb: Bomb, seconds_left: float | None) -> Panel:
    mission, mood = bomb.setup.mission, _mood(bomb)
    steps = 0 if mood == "exploded" else bomb.dial
    left = min(1, steps / bomb.setup.dial)  # the prop's dial has a ring for each start
    return Panel(
        mood,
        fuse=(seconds_left or 0) / 60 / mission.minutes if mission.minutes and steps else left,
        strikes=bomb.misses,
        dial=1 - left,
        digits="" if mission.minutes else str(steps),
        lamps=tuple("off" if bomb.uncut(str(number)) else "green" for number in range(1, mission.blue + 1)),
    )


def sound(events: Sequence[m.Event]) -> Sound | None:
    if isinstance(end := events[-1], m.End):
        return None if end.outcome == "abandoned" else "defused" if end.outcome == "defused" else "exploded"
    return next((sound for kind, sound in SOUNDS.items() if kind in map(type, events)), None)
