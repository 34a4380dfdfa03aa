"""The choices before a mission."""

from collections.abc import Sequence
from pathlib import Path

from companion.core.lobby import Lobby, Past
from companion.core.records import BOTS, View, bots_again
from companion.games.bomb_busters.files import missions
from companion.games.bomb_busters.files.campaign import BOXES, Log
from companion.games.bomb_busters.rules import lessons
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.dealing import deal
from companion.games.bomb_busters.rules.listed import Listed
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.mixing import kind_of, mechanisms_of
from companion.games.bomb_busters.rules.setup import FIRST_GAME, FREE_PLAY, MOST_PLAYERS, TRAINING, Options, Setup
from companion.games.bomb_busters.rules.state import State
from errors import RefusalError, require

FREE = {"blue", "red", "yellow", "equipment", "dial", "minutes"}  # what free play sets


def _bots(chosen: Options, people: int) -> int:
    """They cannot hold tiles. The first game takes as few as it can, so that people have the turns."""
    if chosen.way == "box":
        return 0
    return int(people == 1) if chosen.number == FIRST_GAME else chosen.bots


class BombBustersLobby(Lobby[Setup, State, m.Move]):
    has_a_campaign = True
    deal = staticmethod(deal)

    def __init__(self, data: Path | None) -> None:
        self.own = missions.load_own(data)
        self.mixes = missions.load_mixes(data)

    def _listed(self, number: int, is_shipped: bool) -> Listed | None:
        return (missions.shipped() | ({} if is_shipped else self.own | self.mixes)).get(number)

    def _after(self, last: State, players: Sequence[int]) -> Options:
        """On to the next mission after a win, and a new captain after every attempt."""
        was = last.setup
        order = was.players if last.outcome in (None, "abandoned") else was.after(was.captain)
        is_shipped = was.number in self.own and not (was.is_own or self.is_edited(was))
        may_follow = not was.is_own or was.number + 1 in {*self.own, *TRAINING}  # an own mission breaks no seal
        goes_on = last.outcome == "defused" and was.is_numbered and may_follow
        numbers = [was.number + 1] * goes_on + [was.number] if {*was.players} & {*players} else []
        return Options(
            **(was.mission if was.number == FREE_PLAY else Mission()).model_dump(include=FREE),
            way=was.way,
            number=next((number for number in numbers if not number or self._listed(number, is_shipped)), 1),
            shipped=is_shipped,
            captain=next((player for player in order if player in players), players[0] if players else 0),
            bots=0 if was.is_guided else bots_again(was.players, players),
        )

    def offer(self, last: State | None, players: Sequence[int]) -> View:
        first = Options(**Mission().model_dump(include=FREE), captain=players[0] if players else 0)
        options = (self._after(last, players) if last else first).model_dump(exclude=Mission.model_fields.keys() - FREE)
        return {
            "options": options | ({"way": "phones", "bots": options["bots"] or 3} if len(players) == 1 else {}),
            "playable": bool(players),
            "follows_the_first_game": bool(last and last.setup.is_guided),
        }

    def for_group(self, offer: View, past: Past) -> View:
        log = Log(past)
        options = offer["options"]
        if past.results and (offer["follows_the_first_game"] or not past.played_last):
            options = options | {"number": log.next, "shipped": False}
        number = options["number"]
        is_own = number in self.own | self.mixes and not options["shipped"]
        reached = max(log.reached, TRAINING[-1], 0 if is_own else number)

        def entry(listed: Listed, number: int, is_own: bool) -> View:
            is_sealed = not is_own and number > reached
            kinds = [] if is_sealed else list(map(kind_of, listed.mechanisms))
            told = {"name": listed.name, "mechanisms": kinds, "is_sealed": is_sealed}
            return log.entry(number, is_own) | told | {"has_a_twin": number in self.own}

        return offer | {
            "options": options,
            "is_own": is_own,
            "reached": reached,
            "next": log.next,
            "boxes": [[entry(missions.shipped()[number], number, False) for number in box] for box in BOXES],
            "own": [entry(listed, number, True) for number, listed in (self.own | self.mixes).items()],
        }

    def is_sealed(self, setup: Setup, offer: View) -> bool:
        return not setup.is_own and setup.number > offer["reached"]

    def _mission(self, chosen: Options, players: int) -> Mission:
        if chosen.number == FIRST_GAME:
            return lessons.MISSION
        if chosen.number == FREE_PLAY:
            return Mission.model_validate(chosen.model_dump(include=FREE))
        if not (listed := self._listed(chosen.number, chosen.shipped)):
            raise RefusalError("stale")
        return listed.played_by(players)

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        players = [*players, *list(BOTS)[: _bots(chosen, len(players))]]
        mission = self._mission(chosen, len(players))
        require(Mission().fewest_players <= len(players) <= MOST_PLAYERS, "player_count")
        require(mission.fewest_players <= len(players), "too_few_for_the_mission")
        require(chosen.captain in players, "stale")
        seat = players.index(chosen.captain)
        setup = Setup(
            way=chosen.way,
            number=chosen.number,
            mission=mission,
            players=(*players[seat:], *players[:seat]),
            is_own=chosen.number in self.own | self.mixes and not chosen.shipped,
        )
        for each in mechanisms_of(mission):
            setup = each.arranged(setup)
        return setup

    def is_edited(self, setup: Setup) -> bool:
        listed = missions.shipped().get(setup.number)
        return setup.is_numbered and not (listed and listed.played_by(len(setup.players)) == setup.mission)
