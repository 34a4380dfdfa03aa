"""Each row of rulings.md 3.4, which also settles 3.9's fourth; free play, progress and the missions' file."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

import pytest
from click.testing import CliRunner

from companion.cli.simulate import simulate_command
from companion.core import simulation
from companion.games.bomb_busters.files.missions import load_own
from companion.games.registry import GAMES
from errors import InputError
from tests.support.bomb_busters.team import Team, begun, place, play_on
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.places import FIXTURES

ALL = set(range(1, 13))
# Blue; red and yellow as (used, shown), then the same for two players; the equipment.
MISSIONS = {
    1: (6, (0, 0), (0, 0), (0, 0), (0, 0), set()),
    2: (8, (0, 0), (2, 2), (0, 0), (2, 2), set()),
    3: (10, (1, 1), (0, 0), (1, 1), (0, 0), ALL - {2, 11, 12}),
    4: (12, (1, 1), (2, 2), (1, 1), (4, 4), ALL),
    5: (12, (1, 1), (2, 3), (2, 2), (2, 3), ALL),
    6: (12, (1, 1), (4, 4), (2, 2), (4, 4), ALL),
    7: (12, (1, 2), (0, 0), (1, 3), (0, 0), ALL),
    8: (12, (1, 2), (2, 3), (1, 3), (4, 4), ALL),
}
OWNERS = {2: (1, 1, 2, 2), 3: (1, 1, 2, 3), 4: (1, 2, 3, 4), 5: (1, 2, 3, 4, 5)}


@pytest.mark.parametrize("number", MISSIONS)
@pytest.mark.parametrize("players", OWNERS)
def test_a_mission_is_dealt_as_its_card_says(number, players):
    (blue, *draws, equipment), game, rng = MISSIONS[number], GAMES["bomb-busters"].load(None), Random(number)
    red, yellow = draws[2:] if players == 2 else draws[:2]
    bombs = [simulation.dealt(game, players, rng, {"number": number}).state for _ in range(80)]
    for bomb in bombs:
        wires, kit = [tile for stand in bomb.stands for tile in stand], bomb.kit
        blues = {str(value): 4 for value in range(1, blue + 1)}
        assert Counter(tile.value for tile in wires) == Counter(blues | {"red": red[0], "yellow": yellow[0]})
        assert (len(kit.reds), len(kit.yellows)) == (red[1], yellow[1])
        shown = {*blues, *(f"{n}.5" for n in kit.reds), *(f"{n}.1" for n in kit.yellows)}
        assert {tile.wire for tile in wires} <= shown
        assert (len(kit.equipment), bomb.dial, bomb.setup.owners) == (
            players * bool(equipment),
            players,
            OWNERS[players],
        )
    assert {card for bomb in bombs for card in bomb.kit.equipment} == equipment
    assert {n for bomb in bombs for n in bomb.kit.reds + bomb.kit.yellows} == set(range(1, blue) if number > 1 else ())


@pytest.mark.parametrize("number", [1, *(pytest.param(n, marks=pytest.mark.accept) for n in range(2, 8)), 8])
def test_simulate_plays_it_at_every_player_count(number):
    for players in OWNERS:
        flags = f"bomb-busters --games 3 --mission {number} --players {players} --json"
        assert (
            json.loads(CliRunner().invoke(simulate_command(), flags.split(), catch_exceptions=False).stdout)["games"]
            == 3
        )


def test_any_candidate_may_be_the_one_in_play():
    game, rng = GAMES["bomb-busters"].load(None), Random(0)
    bombs = [simulation.dealt(game, 4, rng, {"number": 7}).state for _ in range(200)]
    lower = sum(any(tile.wire == f"{b.kit.reds[0]}.5" for stand in b.stands for tile in stand) for b in bombs)
    assert 70 < lower < 130


def test_progress_outlives_another_game_and_a_restart(tmp_path):
    party = play_on(begun(Party(tmp_path / "journal"), number=3))
    party.do(KIOSK, "lobby")
    party.build().move(KIOSK, "abandon")
    party.journal.close()
    offer = Party(tmp_path / "journal").view()["offers"]["bomb-busters"]
    won = [entry["number"] for entry in offer["boxes"][0] if entry["wins"]]
    assert (won, offer["options"]["number"], offer["options"]["captain"]) == ([3], 4, 2)


def test_free_play_sets_wires_equipment_dial_and_clock():
    party = begun(Party(), number=0, blue="7", red="2 of 3", yellow="4", equipment=["6", "9"], dial="1", minutes="5")
    bomb = party.bomb
    assert (sum(bomb.counts), len(bomb.kit.reds), bomb.kit.equipment, bomb.dial) == (34, 3, (6,), 1)
    party.after(400)
    assert party.view()["clock"]["seconds"] == 300  # it waits for the opening tokens
    play_on(party, 3).after(301)
    assert party.bomb.outcome == "time_up"


def test_a_special_rule_is_applied_by_hand():
    team = Team("3.1 4", "5 6", "7 8", number=0)
    team.play("by_hand", steps=1), team.play("by_hand", player=3), team.play("by_hand", player=1, own=place("0A"))
    assert (team.bomb.dial, team.bomb.active, team.shown(0)) == (4, 3, "3.1 ?")


def test_with_the_box_people_tap_in_what_they_drew():
    party = begun(Party(), way="box", number=7)
    assert party.try_move(ANNA, "kit", equipment=[1, 2, 3], reds=[4]) == "count_the_kit"
    party.move(BEN, "kit", equipment=[9, 2, 3], reds=[4, 11])
    assert (party.bomb.kit.equipment, party.bomb.kit.reds) == ((2, 3, 9), (4, 11))


def test_the_big_button_confirms_the_set_up_and_then_means_a_miss():
    party = begun(Party(), way="box")
    for _ in range(3):
        party.after(6)
        party.press()
    assert (party.bomb.misses, party.bomb.active, party.table.referee.panel().cue.sound) == (1, 2, "spark")


def test_a_cut_that_went_to_the_wrong_teammate_is_recounted():
    team = Team(players=4, way="box")
    team.play("dual_cut", value="3", mate=2)
    team.play("recount", more=2, fewer=3)
    assert team.bomb.left == {1: 11, 2: 12, 3: 11, 4: 12}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('red = "3 of 2"', "line 2: red = '3 of 2': more wires are used"),
        ('yellow = "some"', "line 2: yellow = 'some': write a count"),
        ("red = 4", "at most 3 red"),
        ("blue = 13", "line 2: blue = 13"),
        ("dail = 2", "did you mean 'dial'"),
    ],
)
def test_a_mistake_in_the_missions_is_named(tmp_path, line, cause):
    (tmp_path / "missions.toml").write_text(f"[[mission]]\n{line}\n")
    with pytest.raises(InputError, match=cause):
        load_own(tmp_path)


def test_stored_missions_open(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal")) as db:
        db.executescript((FIXTURES / "journal-4-bomb-busters.sql").read_text())
    party = Party(tmp_path / "journal")
    assert (party.bomb.setup.won, party.bomb.misses, len(party.bomb.cut)) == ((1,), 1, 4)
    assert [logged["outcome"] for logged in party.logged("bomb-busters")] == ["defused"]
    assert play_on(party).bomb.outcome == "defused"
