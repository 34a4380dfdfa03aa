"""The data file, and the option that overrides it."""

from pathlib import Path

from pydantic import Field

from companion.core.lobby import Lobby
from companion.core.records import Record
from companion.storage import toml_file
from errors import require
from tests.fifth_game.rules import NUMBERS, Hide, Setup

FILE = "hunch.toml"


class Options(Record):
    tries: int = Field(ge=1, le=len(NUMBERS))


class Written(Options):
    version: toml_file.Version = 1


class HunchLobby(Lobby):
    def __init__(self, data):
        self._tries = toml_file.own_or_shipped(data, Path(__file__).with_name(FILE), Written).tries

    def offer(self, last, players):
        return {"options": {"tries": last.setup.tries if last else self._tries}, "playable": len(players) > 1}

    def setup(self, options, players):
        require(len(players) > 1, "needs_a_guesser")
        return Setup(players=tuple(players), tries=Options.model_validate(options).tries)

    def deal(self, setup, rng):
        return [Hide(number=rng.choice(NUMBERS))]
