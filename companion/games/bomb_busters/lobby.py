"""The missions, and the choices before one."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from companion.core.lobby import Lobby
from companion.core.records import BOTS, Record, View, bots_again
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.dealing import deal
from companion.games.bomb_busters.rules.missions import Listed, Mission
from companion.games.bomb_busters.rules.setup import FEWEST_PLAYERS, FREE_PLAY, MOST_PLAYERS, Options, Setup
from companion.games.bomb_busters.rules.state import State
from companion.storage import toml_file
from errors import require

MISSIONS_FILE = "missions.toml"


class Missions(Record):
    version: toml_file.Version = 1
    mission: tuple[Listed, ...] = Field(min_length=1, max_length=99)


def load_missions(data: Path | None) -> tuple[Listed, ...]:
    return toml_file.own_or_shipped(data, Path(__file__).with_name(MISSIONS_FILE), Missions).mission


class BombBustersLobby(Lobby[Setup, State, m.Move]):
    deal = staticmethod(deal)

    def __init__(self, data: Path | None) -> None:
        self.missions = load_missions(data)
        self._shipped = load_missions(None)

    def _after(self, last: State, players: Sequence[int]) -> Options:
        """On to the next mission after a win, and a new captain after every attempt."""
        was = last.setup
        number = last.setup.number
        order = was.players if last.outcome in (None, "abandoned") else was.after(was.players[0])
        won = {*was.won, *[number] * (last.outcome == "defused")} - {FREE_PLAY}
        bots = bots_again(was.players, players)
        return Options(
            **(was.mission if number == FREE_PLAY else Mission()).model_dump(),
            way=was.way,
            number=min(number + (number in won and last.outcome == "defused"), len(self.missions)),
            captain=next((player for player in order if player in players), players[0] if players else 0),
            bots=bots,
            won=tuple(sorted(won)),
        )

    def offer(self, last: State | None, players: Sequence[int]) -> View:
        first = Options(**Mission().model_dump(), captain=players[0] if players else 0)
        options = (self._after(last, players) if last else first).model_dump()
        return {
            "options": options | ({"way": "phones", "bots": options["bots"] or 3} if len(players) == 1 else {}),
            "missions": len(self.missions),
            "playable": bool(players),
        }

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        players = [*players, *list(BOTS)[: chosen.bots if chosen.way == "phones" else 0]]  # they cannot hold tiles
        require(FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS, "player_count")
        require(chosen.captain in players and 0 <= chosen.number <= len(self.missions), "stale")
        free = Mission.model_validate(chosen.model_dump(include=set(Mission.model_fields)))
        seat = players.index(chosen.captain)
        return Setup(
            **chosen.model_dump(include={"way", "number", "won"}),
            mission=free if chosen.number == FREE_PLAY else self.missions[chosen.number - 1].played_by(len(players)),
            players=(*players[seat:], *players[:seat]),
        )

    def is_edited(self, setup: Setup) -> bool:
        listed = self._shipped[setup.number - 1 : setup.number]
        shipped = [mission.played_by(len(setup.players)) for mission in listed]
        return setup.number != FREE_PLAY and shipped != [setup.mission]
