"""All that the room is told. Whatever reaches a lamp or a broker follows from these, and from the time."""

from dataclasses import dataclass, field
from typing import Literal

from hardware.panel import Panel, Sound


@dataclass(frozen=True)
class Moment:
    panel: Panel = field(default_factory=Panel)
    game: str | None = None  # on the table
    match: int | None = None
    players: tuple[str, ...] = ()
    seconds: int | None = None
    paused: bool = False
    outcome: Literal["won", "lost", "abandoned"] | None = None
    winners: tuple[str, ...] = ()

    def sound_since(self, before: "Moment") -> Sound | None:
        cue = self.panel.cue
        return cue.sound if cue and cue != before.panel.cue else None
