"""What `companion watch` sets up before the film begins."""

import pytest

from companion.games.bomb_busters.extras.watch import MissionWatch
from companion.games.bomb_busters.rules.equipment import POST_IT
from companion.games.registry import GAMES
from tests.support.bomb_busters.acting import Mission


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("number", range(1, 9))
def test_every_mission_can_be_watched(number, players):
    kit = Mission(1, players, number, turns=0).match.state.kit
    reds, yellows = (",".join(map(str, wires)) for wires in (kit.reds, kit.yellows))
    watched = MissionWatch(GAMES["bomb-busters"].load(None), players, number, reds, yellows).match.state.kit
    assert (watched.reds, watched.yellows) == (kit.reds, kit.yellows)
    assert POST_IT not in watched.equipment
