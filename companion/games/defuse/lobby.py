"""The levels, and the choices before a bomb."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field, ValidationError

from companion.core.lobby import Lobby
from companion.core.records import PI, Record, View
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.dealing import deal
from companion.games.defuse.rules.setup import FIRST_BOMB, GUIDED, OWN_LEVEL, Level, Options, Setup
from companion.games.defuse.rules.state import Bomb
from companion.storage import toml_file
from errors import RefusalError, require

LEVELS_FILE = "levels.toml"


class Levels(Record):
    version: toml_file.Version = 1
    level: tuple[Level, ...] = Field(min_length=1, max_length=12)


def load_levels(data: Path | None) -> tuple[Level, ...]:
    return toml_file.own_or_shipped(data, Path(__file__).with_name(LEVELS_FILE), Levels).level


def _first_expert(players: Sequence[int]) -> int:
    return players[0] if len(players) > 1 else PI


class DefuseLobby(Lobby[Setup, Bomb, m.Move]):
    deal = staticmethod(deal)

    def __init__(self, data: Path | None) -> None:
        self.levels = load_levels(data)
        self._shipped = load_levels(None)

    def _after(self, last: Bomb, players: Sequence[int]) -> Options:
        """The campaign: up a level after a win, and a new expert after every bomb that was played out."""
        was = last.setup
        outcome = last.ending.outcome if last.ending else "abandoned"
        number = was.number + (outcome == "defused" and was.number != OWN_LEVEL)
        # Defusers are stored from the expert's left, so this also works when the expert has gone home.
        expert = next((player for player in was.players if player in players), _first_expert(players))
        if len(players) < 2 or (was.pi_hints and was.number != FIRST_BOMB and len(was.defusers) > 1):
            expert = PI
        elif expert == was.expert and outcome != "abandoned":
            expert = players[(players.index(expert) + 1) % len(players)]
        kept = was.model_dump(include={"dealer", "variants", "coach"})
        return Options(number=number if number <= len(self.levels) else 1, expert=expert, **kept)

    def offer(self, last: Bomb | None, players: Sequence[int]) -> View:
        options = self._after(last, players) if last else Options(expert=_first_expert(players))
        own = last.setup.level if last and last.setup.number == OWN_LEVEL else self.levels[-1]
        return {
            "options": options.model_dump() | {"own": own.model_dump(exclude={"reconstructed"})},
            "levels": [level.model_dump() for level in self.levels],
            "playable": bool(players),
        }

    def _level(self, chosen: Options) -> Level:
        if chosen.number != OWN_LEVEL:
            require(FIRST_BOMB <= chosen.number <= len(self.levels), "stale")
            return (GUIDED, *self.levels)[chosen.number]
        try:
            return Level.model_validate(chosen.own)
        except ValidationError:
            raise RefusalError("cannot_be_won") from None

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        if chosen.number == FIRST_BOMB:
            chosen = Options(number=FIRST_BOMB, expert=PI, coach=chosen.coach)
        require(players, "nobody_here")
        require(chosen.expert in (PI, *players), "stale")
        seats = (PI, *players) if chosen.expert == PI else (*players[players.index(chosen.expert) :], *players)
        defusers = tuple(dict.fromkeys(seats))[1:]
        require(defusers, "needs_a_defuser")
        return Setup(
            **chosen.model_dump(include={"number", "expert", "coach"}),
            dealer="pi" if chosen.expert == PI else chosen.dealer,
            variants=tuple(sorted(set(chosen.variants))),
            level=self._level(chosen),
            final=chosen.number == len(self.levels),
            defusers=defusers,
        )

    def is_edited(self, setup: Setup) -> bool:
        shipped = self._shipped[setup.number - 1 : setup.number]
        return setup.number > FIRST_BOMB and shipped != (setup.level,)
