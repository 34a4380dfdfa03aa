"""How a game looks and sounds on the prop."""

from collections.abc import Sequence

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.setup import SECONDS
from companion.games.fuse.rules.state import State
from hardware.panel import Lamp, Mood, Panel, Sound

ENDINGS: dict[str, Mood] = {"won": "defused", "time_up": "exploded", "empty_bag": "exploded", "abandoned": "idle"}
SOUNDS: dict[type, Sound] = {  # the weightiest first
    m.Flagged: "spark",
    m.Spoiled: "spark",
    m.Defused: "cut",
    m.Fuse: "question",
    m.Unused: "wait",
    m.Clear: "wait",
    m.Begin: "start",
}


def _lamp(state: State, player: int) -> Lamp:
    if any(map(state.is_flagged, state.cards(player))):
        return "red"
    return "yellow" if state.owes.get(player) else "blue" if player == state.turn.player else "off"


def panel(state: State, seconds_left: float | None) -> Panel:
    mood = ENDINGS[state.outcome] if state.outcome else "burning" if state.begun else "ready"
    left = 0 if mood == "exploded" else 1 if seconds_left is None else seconds_left / SECONDS
    under_way = mood == "burning" and state.setup.way != "clock"
    return Panel(mood, fuse=left, dial=1 - left, lamps=tuple(_lamp(state, p) for p in state.setup.players if under_way))


def sound(events: Sequence[m.Event]) -> Sound | None:
    if isinstance(end := events[-1], m.End):
        return "defused" if end.outcome == "won" else None if end.outcome == "abandoned" else "exploded"
    kinds = [type(event) for event in events if not isinstance(event, m.Spoiled) or event.is_so]
    return next((sound for kind, sound in SOUNDS.items() if kind in kinds), None)
