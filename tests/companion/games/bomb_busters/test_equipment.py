"""Each row of rulings.md 3.1, by its card's number."""

from dataclasses import replace

import pytest

from companion.games.bomb_busters.rules import moves as m
from tests.support.bomb_busters.team import Team, place

FILLER = "11 12"


@pytest.mark.parametrize("card", range(1, 13))
def test_a_pair_unlocks_its_card_for_one_use(card):
    team = Team(players=4, way="box")
    team.bomb = replace(team.bomb, kit=m.Kit(equipment=[card]))
    team.play("use", card=0)
    use = {"card": card, "players": [1]}
    assert team.refusal("use", **use) == "equipment_not_ready"
    team.play("dual_cut", value=str(card), mate=2)
    team.play("use", **use)
    assert team.refusal("use", **use) == "equipment_not_ready"


def test_1_label_unequal():
    team = Team("3 4", "3 5 5 6.1 7.1 8.5 9.5", FILLER, cards=[1])
    for equal_neighbours in "1B", "1D", "1F":
        assert team.refusal("label", player=2, own=place(equal_neighbours), equal=False) == "label_must_be_true"
    team.aim("1A", "0A")
    team.play("label", player=2, own=place("1A"), equal=False)
    assert team.shown(1) == "3 ≠ ? ? ? ? ? ?"


def test_2_walkie_talkies():
    team = Team("3 4", "1 5.5 9", "6 8 10", cards=[2])
    team.play("offer", player=2, own=place("1B"), mate=3)
    assert team.choices == "2A 2B 2C"
    (swap,) = team.choose("2C")
    assert [[tile.wire for tile in stand] for stand in team.bomb.stands[1:]] == [["1", "9", "10"], ["5.5", "6", "8"]]
    assert (swap.left, swap.arrived, team.bomb.active) == (((1, 1), (2, 2)), ((1, 2), (2, 0)), 1)


def test_3_triple_detector():
    team = Team("5 6.1", "4 5 7 8.1", FILLER, cards=[3])
    assert team.refused_aim("1A 1B", "0A", 3) == "count_the_targets"
    assert team.refused_aim("1A 1B 2A", "0A", 3) == "one_stand"
    assert team.refused_aim("1B 1C 1D", "0B", 3) == "numbers_only"
    team.aim("1A 1B 1C", "0A", 3)
    team.choose("1B")
    assert (team.shown(0), team.shown(1)) == ("5 ?", "? 5 ? ?")


def test_4_post_it():
    team = Team("3 4", "5 6.1", FILLER, cards=[4])
    assert team.refusal("point", player=2, own=place("1B")) == "token_on_blue"
    assert team.refusal("point", player=2, own=place("0A")) == "token_on_blue"
    team.play("point", player=2, own=place("1A"))
    assert (team.shown(1), team.bomb.active) == ("(5) ?", 1)


def test_5_super_detector():
    team = Team("7 8.1", "1 2 3 7 9.1", FILLER, cards=[5])
    assert team.refused_aim("1A", "0B", 5) == "numbers_only"
    team.aim("1A", "0A", 5)
    assert team.choices == "1D"


def test_6_rewinder():
    team = Team("3 4", "5 7", FILLER, cards=[6])
    team.aim("1A", "0A")
    team.play("use", card=6)
    assert (team.bomb.dial, team.bomb.active) == (3, 2)


def test_7_emergency_batteries():
    team = Team(players=5, way="box", cards=[7])
    for value in "1", "2", "3":
        team.play("use", card=0)
        team.play("dual_cut", value=value, mate=5)
    for players in [], [1, 2, 3], [4]:
        assert team.refusal("use", card=7, players=players) == "one_or_two_spent"
    team.play("use", card=7, players=[1, 3])
    assert team.bomb.flat == {2}


def test_8_general_radar():
    team = Team("3 7", "3 4", "3 9", "7 9", players=2, cards=[8])
    team.aim("2A", "0A")
    assert team.play("use", card=8, number=3)[-1].stands == (False, True, False, False)


def test_9_stabilizer():
    team = Team("3 4", "5 7", FILLER, cards=[9])
    team.play("use", card=9)
    team.aim("1A", "0A")
    assert (team.bomb.dial, team.shown(1)) == (3, "(5) ?")
    team.aim("2A", "1A")
    assert team.bomb.dial == 2


@pytest.mark.parametrize(("target", "own"), [("1A", "3 ? ?"), ("1B", "? 4.1 ?"), ("1C", "? ? ?")])
def test_10_x_or_y_ray(target, own):
    team = Team("3 4.1 9", "3 6.1 9", FILLER, cards=[10])
    team.aim(target, "0A 0B")
    assert (team.shown(0), team.bomb.spent) == (own, {10})


def test_10_combines_with_a_detector_and_needs_two_values():
    team = Team("3 3 9", "5 9", FILLER, cards=[10])
    assert team.refused_aim("1A", "0A 0B") == "one_value"
    assert Team("3 9", "5 9", FILLER).refused_aim("1A", "0A 0B") == "one_value"
    team.aim("1A 1B", "0A 0C", 0)
    team.choose("1B")
    assert team.shown(0) == "? ? 9"


def test_11_coffee_mug():
    team = Team("3 4", "5 7", "3 8", "9 10", cards=[11])
    team.play("use", card=11, players=[3])
    assert team.bomb.active == 3
    team.aim("0A", "2A")
    assert team.bomb.active == 4


@pytest.mark.parametrize("own", ["1A", "1C", "1E"])
def test_12_label_equal(own):
    team = Team("3 4", "3 3 6.1 7.1 8.5 9.5", FILLER, cards=[12])
    team.aim("1A", "0A")
    assert team.refusal("label", player=2, own=place("1B"), equal=True) == "label_must_be_true"
    team.play("label", player=2, own=place(own), equal=True)
    assert team.shown(1).split().index("=") == place(own)[1] + 1


def test_a_label_needs_an_uncut_wire():
    team = Team("3 3 4", "5 7", FILLER, cards=[3, 12])
    team.play("cut_alone", player=1, own=place("0A"))
    assert team.refusal("label", player=1, own=place("0A"), equal=True) == "label_must_be_true"


def test_with_the_box_one_detector_goes_to_a_cut_and_finds_no_yellow():
    team = Team(players=3, way="box", cards=[3, 10], yellow=2)
    team.play("use", card=3)
    team.play("use", card=10)
    assert team.refusal("use", card=0) == "one_detector"
    assert team.refusal("dual_cut", value="yellow", mate=2) == "numbers_only"
