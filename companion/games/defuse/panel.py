"""How a bomb looks and sounds on the prop. The whole room sees it, so nothing here may depend on the code."""

from collections.abc import Sequence

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.state import Bomb
from hardware.panel import Lamp, Mood, Panel, Sound


def _mood(bomb: Bomb) -> Mood:
    if bomb.ending:
        return "idle" if bomb.ending.outcome == "abandoned" else bomb.ending.outcome
    if not bomb.begun or bomb.halted or bomb.dispute:
        return "ready"
    return "urgent" if bomb.fuse == 1 else "burning"


def _lamp(bomb: Bomb, wire: int) -> Lamp:
    if wire < bomb.wire:
        return "green"
    if wire == bomb.wire and bomb.begun and not bomb.ending:
        return "white"
    return "blue" if any(king.wire == wire and king not in bomb.exposed for king in bomb.kings) else "red"


def _digits(bomb: Bomb) -> str:
    """During its turn, the Pi's King: the suit's letter, dashes if it lies crosswise, and the wire."""
    if bomb.setup.pi_hints and bomb.hinted and not bomb.ending:
        king = bomb.kings[-1]
        return f"{king.suit}{'--' if king.lay == 'crosswise' else '__'}{king.wire}"
    return "" if bomb.fuse is None else str(bomb.fuse)


def panel(bomb: Bomb, seconds_left: float | None) -> Panel:
    level = bomb.setup.level
    mood = _mood(bomb)
    fuse = (seconds_left or 0) / level.seconds if bomb.fuse is None else bomb.fuse / level.fuse
    return Panel(
        mood,
        fuse=0 if mood == "exploded" else fuse,
        strikes=bomb.sparks,
        dial=1 if mood == "exploded" else bomb.sparks / level.explodes_on,
        digits=_digits(bomb),
        lamps=tuple(_lamp(bomb, wire) for wire in range(1, level.wires + 1)),
    )


def sound(events: Sequence[m.Event]) -> Sound | None:
    for event in reversed(events):
        match event:
            case m.Ending(outcome="defused" | "exploded" as outcome):
                return outcome
            case m.Verdict():
                return event.result
            case m.King():
                return "hint"
            case m.Wait():
                return "wait"
            case m.Begin():
                return "start"
            case m.Expose():
                return "question"
    return None
