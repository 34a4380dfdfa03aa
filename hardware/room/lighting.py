"""The room's colour: it reddens as the fuse burns, and plays a short show for a cue."""

from dataclasses import dataclass, field, replace
from typing import Self

from hardware.panel import Sound
from hardware.room.moment import Moment

Colour = tuple[int, int, int]

SHADES = 20  # from amber to red
LEFT_ALONE_S = 20 * 60  # after which a game that nobody plays lets go of the lamps

AMBER, RED, EMBERS = (255, 170, 60), (255, 0, 0), (120, 0, 0)
WHITE, YELLOW, ORANGE = (255, 255, 255), (255, 220, 0), (255, 90, 0)
GREEN, CYAN, BLUE, PINK = (0, 255, 60), (0, 220, 255), (30, 70, 255), (255, 40, 200)


@dataclass(frozen=True)
class Look:
    colour: Colour
    fade_s: float


Show = tuple[tuple[Look, float], ...]  # each with the seconds until the next


def _show(*steps: tuple[Colour, float, float]) -> Show:
    return tuple((Look(colour, fade_s), seconds) for colour, fade_s, seconds in steps)


PARTY = [(colour, 0.3, 0.5) for colour in (YELLOW, CYAN, PINK, GREEN)]
SHOWS: dict[Sound, Show] = {
    "start": _show((YELLOW, 0.2, 0.8)),
    "cut": _show((GREEN, 0.1, 1)),
    "spark": _show((WHITE, 0, 0.5), (RED, 0.2, 0.7)),
    "defused": _show((GREEN, 0.1, 1), *PARTY, *PARTY, (GREEN, 0.3, 3)),
    "exploded": _show(
        (WHITE, 0, 0.6), (ORANGE, 0.3, 0.6), (YELLOW, 0.2, 0.5), (ORANGE, 0.3, 0.6), (RED, 0.8, 1.7), (EMBERS, 2.5, 4)
    ),
}
QUIET_SHOWS: dict[Sound, Show] = {"defused": _show((GREEN, 2, 8)), "exploded": _show((EMBERS, 2, 8))}
HEARTBEAT = _show((RED, 0.4, 0.8), (EMBERS, 0.7, 0.8))
TEST = _show((BLUE, 0.5, 1), (AMBER, 0.5, 1), (RED, 1, 1.5), (GREEN, 0.5, 1))


def look_in(show: Show, age: float) -> Look | None:
    for look, seconds in show:
        if age < seconds:
            return look
        age -= seconds
    return None


def steady_colour(moment: Moment) -> Colour | None:
    """None where the room is to be as it was: around a game, and while it is paused."""
    panel = moment.panel
    if moment.outcome or moment.paused or panel.mood in ("idle", "ready", "defused"):
        return None
    if panel.mood != "burning":
        return RED if panel.mood == "urgent" else EMBERS
    burnt = round(SHADES * min(1, max(0, 1 - panel.fuse, panel.dial))) / SHADES
    red, green, blue = (round(safe + burnt * (deadly - safe)) for safe, deadly in zip(AMBER, RED, strict=True))
    return red, green, blue


@dataclass(frozen=True)
class Lighting:
    """Unchangeable, so that each lamp's thread can ask it."""

    moment: Moment = field(default_factory=Moment)
    changed_at: float = 0
    show: Show = ()
    show_at: float = 0

    def after(self, moment: Moment, now: float) -> Self:
        if moment == self.moment:
            return self
        shows = QUIET_SHOWS if moment.panel.quiet else SHOWS
        if (sound := moment.sound_since(self.moment)) and sound in shows:
            return replace(self, moment=moment, changed_at=now, show=shows[sound], show_at=now)
        is_hushed = moment.panel.quiet and not self.moment.panel.quiet
        is_taken_back = self.moment.outcome and moment.game and not moment.outcome
        return replace(self, moment=moment, changed_at=now, show=() if is_hushed or is_taken_back else self.show)

    def look(self, now: float) -> Look | None:
        """None is a lamp's own."""
        if look := look_in(self.show, now - self.show_at):
            return look
        if not (colour := steady_colour(self.moment)) or now - self.changed_at > LEFT_ALONE_S:
            return None
        if self.moment.panel.quiet:
            return Look(colour, 2)
        if self.moment.panel.mood == "urgent":
            return look_in(HEARTBEAT, now % sum(seconds for _, seconds in HEARTBEAT))
        return Look(colour, 1)
