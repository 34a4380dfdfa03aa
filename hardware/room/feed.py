"""The feed's format. Other programs rely on it as docs/build/room.md describes it."""

from typing import Any, get_args

from hardware.panel import Sound
from hardware.room.lighting import steady_colour
from hardware.room.moment import Moment

VERSION = 1
EVENTS = "new_game", *get_args(Sound), "paused", "resumed", "game_over", "lobby", "test"

Message = dict[str, Any]


def state(moment: Moment) -> Message:
    panel = moment.panel
    return {
        "version": VERSION,
        "game": moment.game,
        "match": moment.match,
        "players": moment.players,
        "mood": panel.mood,
        "fuse": round(panel.fuse, 2),
        "dial": round(panel.dial, 2),
        "strikes": panel.strikes,
        "digits": panel.digits,
        "lamps": panel.lamps,
        "seconds": moment.seconds,
        "paused": moment.paused,
        "quiet": panel.quiet,
        "colour": steady_colour(moment),
        "outcome": moment.outcome,
        "winners": moment.winners,
    }


def event(kind: str, moment: Moment) -> Message:
    return {"event_type": kind} | state(moment)


def events(before: Moment, after: Moment) -> list[Message]:
    is_the_same_game = after.match == before.match
    goes_on = is_the_same_game and not after.outcome
    happened = {
        "new_game": after.game and not is_the_same_game and not after.outcome,
        after.sound_since(before): True,
        "paused": goes_on and after.paused and not before.paused,
        "resumed": goes_on and before.paused and not after.paused,
        "game_over": is_the_same_game and after.outcome and not before.outcome,
        "lobby": before.game and not after.game,
    }
    return [event(kind, after) for kind, has in happened.items() if kind and has]
