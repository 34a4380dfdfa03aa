import pytest

from tests.support import rounds
from tests.support.bombs import DISTURBANCES, faults, random_bomb
from tests.support.kills import survives_kills
from tests.support.traces import trace
from tests.support.watching import watch_bomb, watch_round

pytestmark = pytest.mark.accept


def test_two_hundred_kills_across_the_four_games_lose_no_acknowledged_move(tmp_path):
    moves = survives_kills(tmp_path, kills=200, seed=2)
    print(moves)
    assert (len(moves), min(moves.values()) > 200) == (4, True)


def test_a_hundred_disturbed_bombs_as_scene_traces():
    for seed in range(1000, 1100):
        players = random_bomb(seed, 1 + seed % 4, DISTURBANCES)
        assert faults(players, list(watch_bomb(trace(players.film, seed * 31), players.level, players.code))) == [], (
            seed
        )


def test_thirty_disturbed_rounds_as_scene_traces():
    for seed in range(1000, 1030):
        acted = rounds.random_round(seed, "HSDC"[: 2 + seed % 3], rounds.DISTURBANCES)
        lines = watch_round(trace(acted.film, seed * 31), acted.suits, str(acted.pluses)[1:-1])
        assert faults(acted, list(lines)) == [], seed
