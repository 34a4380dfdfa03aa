"""Referees a recording again, with the taps that people made but without their corrections."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from companion.game import View
from companion.games import GAMES
from companion.journal import Journal, StoredEntry, StoredGame
from companion.match import Match
from companion.recorder import INDEX, VERSION
from companion.records import InputError, RefusalError
from companion.referee import Referee
from vision.files import load_photo
from vision.lookout import Lookout
from vision.taught import Taught


@dataclass(frozen=True)
class Replayed:
    """The events of one game's turns."""

    played: list[View]  # as people left them, after their corrections
    refereed: list[View]

    @property
    def agrees(self) -> bool:
        """A tap names less than the camera does, such as a cut's suit without its card."""
        pairs = zip(self.played, self.refereed, strict=False)
        return len(self.played) == len(self.refereed) and all(want.items() <= got.items() for want, got in pairs)


def _lines(folder: Path) -> list[View]:
    try:
        # A power cut can leave half a line at the end.
        header, *lines = map(json.loads, (folder / INDEX).read_text("utf-8-sig").split("\n")[:-1])
        if header["version"] > VERSION:
            raise InputError(f"{folder} was recorded by a newer Bomb Companion (format {header['version']})")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / INDEX} is not a recording: {getattr(error, 'strerror', error)}") from None
    return lines


def _turns(match: Match) -> list[View]:
    steps = (step for step in match.steps if match.game.can_take_back(step.move))
    return [event.model_dump(exclude_none=True) for step in steps for event in step.events]


def _tap_again(referee: Referee, played: Match, entry: StoredEntry) -> None:
    """As in play, a tap counts only if the camera has not made that turn already."""
    if entry.source == "camera" or entry.takes_back:
        return
    for move in (played.game.parse_move(step["move"]) for step in entry.steps):
        if played.game.turn(referee.current().state) == played.game.turn(played.state):
            with suppress(RefusalError):
                referee.play(move, entry.source)


def replay(folder: Path) -> Iterator[Replayed]:
    """Each game that began during the recording."""
    games = {name: game(None) for name, game in GAMES.items()}
    t, untaught, load = 0.0, Taught(), lru_cache(1)(load_photo)
    referee = Referee(Journal(), games, lambda: t)
    lookout = Lookout(lambda: untaught.memory_for(referee.box()), lambda: referee.sought())
    stored: StoredGame | None = None
    for line in [*_lines(folder), {"t": 0, "end": True}]:
        if "frame" in line:
            t = line["t"]
            referee.see(lookout.look(load(folder / Path(line["frame"]).name), t))
        elif stored and line.get("of") == stored.id:
            entry = StoredEntry(**line["entry"])
            _tap_again(referee, Match.restore(stored, games[stored.game]), entry)
            stored = replace(stored, entries=[*stored.entries, entry])
        elif stored and "entry" not in line:
            yield Replayed(_turns(Match.restore(stored, games[stored.game])), _turns(referee.current()))
        if "game" in line:
            stored = StoredGame(**line["game"] | {"entries": [StoredEntry(**e) for e in line["game"]["entries"]]})
            (journal := Journal()).open_game(stored, {})
            referee = Referee(journal, games, lambda: t)  # noqa: B023 (the film's time, whenever it is asked)
