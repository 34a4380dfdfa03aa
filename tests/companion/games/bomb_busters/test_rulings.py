"""Each row of rulings.md 3.6 (`faq`) and 3.9 (by its number), and the rulebook's actions."""

from dataclasses import replace

import pytest

from companion.games.bomb_busters import panel
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.views import table as views
from tests.support.bomb_busters.team import Team, begun, place, play_on
from tests.support.pages import render
from tests.support.party import ANNA, BEN, KIOSK, Party

FILLER = "11 12"


def test_a_dual_cut_lays_both_wires_open_and_passes_the_turn():
    team = Team("3 4", "1 3", FILLER)
    team.aim("1B", "0A")
    assert (team.shown(0), team.shown(1), team.bomb.active, team.bomb.dial) == ("3 ?", "? 3", 2, 3)
    assert team.refusal("aim", player=1, targets=[place("1A")], own=[place("0B")]) == "out_of_turn"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_with_n_players_the_nth_miss_explodes(players):
    team, needle = Team(players=players, way="box"), []
    while not team.bomb.outcome:
        team.play("miss")
        needle.append(panel.panel(team.bomb, None).dial)
    assert (team.bomb.outcome, needle) == ("detonator", pytest.approx([n / players for n in range(1, players + 1)]))


def test_the_fourth_wire_of_a_value_lights_its_lamp():
    team = Team(players=3, way="box", blue=5)
    team.play("dual_cut", value="2", mate=2)
    assert "green" not in panel.panel(team.bomb, None).lamps
    team.play("solo_cut", value="2")
    assert panel.panel(team.bomb, None).lamps == ("off", "green", "off", "off", "off")


def test_empty_stands_are_skipped():
    team = Team("3 4", "3", "4 5")
    team.aim("1A", "0A")
    assert team.bomb.active == 3


def test_faq_a_detector_names_neither_yellow_nor_red():
    team = Team("3 4.1 5.5", "3 6.1", FILLER)
    assert team.refused_aim("1A 1B", "0B", 0) == "numbers_only"
    assert team.refused_aim("1A 1B", "0C", 0) == "red_is_never_cut"


def test_faq_the_double_detectors_targets_share_a_stand_and_need_not_be_neighbours():
    team = Team("3", "4", "1 2 3", "3", players=2)
    assert team.refused_aim("2A 3A", "0A", 0) == "one_stand"
    team.aim("2A 2C", "0A", 0)
    assert team.choices == "2C"


def test_faq_if_both_match_the_owner_picks_and_nothing_more_shows():
    team = Team("3 4", "3 3", FILLER)
    team.aim("1A 1B", "0A", 0)
    assert team.refusal("choose", player=1, own=place("1A")) == "stale"
    team.choose("1B")
    assert team.shown(1) == "? 3"


def test_faq_and_12_one_matches_and_the_other_is_red():
    team = Team("3 4", "3 3.5 9", FILLER)
    team.aim("1A 1B", "0A", 0)
    assert team.refusal("choose", player=2, own=place("1B")) == "not_that_wire"
    team.choose("1A")
    assert (team.shown(1), team.bomb.dial) == ("3 ? ?", 3)


def test_faq_and_12_a_miss_with_one_red():
    team = Team("3 4", "3.5 5", FILLER)
    team.aim("1A 1B", "0A", 0)
    assert team.choices == "1B"
    team.choose("1B")
    assert (team.shown(1), team.bomb.dial, team.bomb.outcome) == ("? (5)", 2, None)


def test_faq_a_miss_with_both_red_explodes_once_the_owner_has_answered():
    team = Team("3 4", "3.5 4.5 5", FILLER)
    team.aim("1A 1B", "0A", 0)
    assert not team.bomb.outcome
    team.choose("1A")
    assert team.bomb.outcome == "red_wire"


def test_faq_a_miss_on_yellow_gets_a_token_without_its_decimal():
    team = Team("3 4", "3.1 5.1", FILLER)
    team.aim("1A", "0A")
    assert team.shown(1) == "(yellow) ?"


@pytest.mark.parametrize("detector", [3, 5])
@pytest.mark.parametrize(
    ("stand", "choices", "outcome"), [("4.5 6 7", "1B 1C", None), ("4.5 6.5 7.5", "1A 1B 1C", "red_wire")]
)
def test_faq_a_triple_or_super_miss(detector, stand, choices, outcome):
    team = Team("1 2", stand, FILLER, cards=[detector])
    team.aim("1A 1B 1C", "0A", detector)
    assert team.choices == choices
    team.choose("1C")
    assert (team.bomb.outcome, team.bomb.dial) == (outcome, 3 if outcome else 2)


def test_faq_the_stabilizer_on_red_places_no_token():
    team, box = Team("3 4", "3.5 5", FILLER, cards=[9]), Team(players=3, way="box", cards=[9], red=1)
    team.play("use", card=9), box.play("use", card=9)
    team.aim("1A", "0A"), box.play("hit_red")
    assert team.shown(1) == "? ?"
    assert [(t.bomb.dial, t.bomb.outcome, t.bomb.active) for t in (team, box)] == [(3, None, 2)] * 2


def test_faq_the_radar_says_yes_or_no_and_counts_no_red_or_yellow():
    team = Team("7", "7 7", "7.1 7.5", cards=[8])
    assert team.play("use", card=8, number=7)[-1] == m.Echo(number=7, stands=(True, True, False))


def test_faq_a_token_travels_with_its_wire():
    team = Team("3 4", "5 9", FILLER, cards=[2])
    team.aim("1A", "0A")
    team.play("offer", player=2, own=place("1A"), mate=3)
    team.choose("2B")
    assert (team.shown(1), team.shown(2)) == ("? ?", "(5) ?")


def test_faq_and_21_tokens_never_run_out():
    team = Team("3", "3 5", "4 5", "4 5", "6 7")
    for target in "1B", "2B", "3B":
        team.aim(target, f"{team.bomb.active - 1}A")
    assert [team.shown(stand) for stand in (1, 2, 3)] == ["? (5)"] * 3


def test_faq_and_6_a_solo_cut_takes_all_that_remain_from_both_stands():
    assert Team("3 3 3", "3", FILLER).refusal("cut_alone", player=1, own=place("0A")) == "solo_takes_all"
    assert Team("3 3", "3 3", FILLER).refusal("cut_alone", player=1, own=place("0A")) == "solo_takes_all"
    team = Team("3 3 3", "3 4", "5", "6", players=2)
    team.play("cut_alone", player=1, own=place("0A"))
    assert (team.shown(0), team.shown(1)) == ("3 3 3", "3 ?")


def test_faq_a_yellow_solo_cut_takes_all_four_or_the_last_two():
    team = Team("1.1 2.1 3.1 9", "4.1 5", "5 6")
    assert team.refusal("cut_alone", player=1, own=place("0A")) == "solo_takes_all"
    team.aim("1A", "0A"), team.aim("2A", "1B"), team.aim("0D", "2B")
    team.play("cut_alone", player=1, own=place("0B"))
    assert team.shown(0) == "1.1 2.1 3.1 (9)"
    four = Team("1.1 2.1 3.1 4.1", "5", "6")
    assert sum(isinstance(event, m.Cut) for event in four.play("cut_alone", player=1, own=place("0A"))) == 4


def test_faq_5_and_25_reds_are_revealed_unasked_on_that_players_turn():
    team = Team("3 4", "5 6", "3 4.5 7.5", "5 6")
    team.aim("2A", "0A")
    assert team.shown(2) == "3 ? ?"
    team.aim("3A", "1A")
    assert (team.shown(2), team.bomb.active, team.bomb.left[3]) == ("3 4.5 7.5", 4, 0)


def test_5_revealed_reds_leave_the_stand_and_so_the_mission_is_won():
    team = Team("3 4.5", "3", "5.5")
    team.aim("1A", "0A")
    assert team.bomb.outcome == "defused"


def test_faq_with_only_yellows_and_reds_there_is_no_pass():
    team = Team("3.1 4.5", "5.1 6", FILLER)
    assert team.refused_aim("1A", "0B") == "red_is_never_cut"
    assert team.refusal("by_hand", player=2) == "not_understood"
    team.aim("1A", "0A")
    assert team.shown(0) == "3.1 ?"


def test_faq_two_stands_are_sorted_apart_and_take_one_opening_token():
    party = play_on(begun(Party(names=("Anna", "Ben")), number=4), 2)
    assert not party.bomb.opening
    assert all([tile.wire for tile in s] == sorted((tile.wire for tile in s), key=float) for s in party.bomb.stands)
    assert [sum(tile.token for s in party.bomb.stands[n : n + 2] for tile in s) for n in (0, 2)] == [1, 1]


def test_faq_and_20_a_deliberate_miss_on_a_marked_wire_moves_the_dial():
    team = Team("3", "4", "5 6", "7")
    team.aim("2A", "0A"), team.aim("2A", "1A")
    assert (team.shown(2), team.bomb.dial) == ("(5) ?", 2)


def test_faq_naming_a_value_that_is_not_held_costs_a_step_and_the_turn_goes_on():
    assert Team("3", "4 5", FILLER).refused_aim("1A", "1B") == "name_your_own"
    team = Team(players=3, way="box")
    team.play("foul")
    assert (team.bomb.dial, team.bomb.active) == (2, 1)


def test_1_the_second_label_is_unequal_and_no_ampersand():
    game = views.view(Team("3 4", "5 6", cards=[1]).bomb, [], None)
    assert "Label ≠" in render("bomb-busters/gear.html", "en", page="phone", game=game)


def test_2_a_wrong_yellow_call_marks_the_true_value():
    team = Team("3.1 4", "5 6.1", FILLER)
    team.aim("1A", "0A")
    assert team.shown(1) == "(5) ?"


def test_3_a_yellow_call_on_red_explodes():
    team = Team("3.1 4", "5.5 6.1", FILLER)
    team.aim("1A", "0A")
    assert team.bomb.outcome == "red_wire"


def test_7_a_dual_cut_needs_a_teammate():
    assert Team("3", "3", "4", "5", players=2).refused_aim("1A", "0A") == "aim_at_a_teammate"
    assert Team(players=2, way="box").refusal("dual_cut", value="3", mate=1) == "aim_at_a_teammate"


def test_8_which_of_ones_own_wires_is_cut_is_ones_choice_and_is_recorded():
    team = Team("3 3 3", "3 4", FILLER)
    assert m.Cut(player=1, value="3", place=place("0B")) in team.aim("1A", "0B")


def test_9_spare_tiles_are_dealt_from_the_captain_and_any_even_split_is_accepted():
    assert [len(stand) for stand in begun(Party(), number=3).bomb.stands] == [11, 10, 10, 10]
    party = begun(Party(), number=3, way="box")
    assert party.try_move(KIOSK, "begin", counts=[12, 9, 10, 10]) == "uneven_deal"
    party.move(KIOSK, "begin", counts=[10, 10, 10, 11])
    assert party.bomb.left == {1: 20, 2: 10, 3: 11}


def test_10_blue_sorts_before_its_yellow_and_that_before_its_red():
    team = Team("9.1 12", "1 9 9.5 10", "3.1", cards=[2])
    team.play("offer", player=1, own=place("0A"), mate=2)
    team.choose("1A")
    assert [tile.wire for tile in team.bomb.stands[1]] == ["9", "9.1", "9.5", "10"]


def test_11_yellows_unlock_nothing_and_a_solo_cut_of_four_does():
    team = Team("4.1 9", "4.1 6 6 6 6", FILLER)
    team.bomb = replace(team.bomb, kit=m.Kit(equipment=[4, 6]))
    team.aim("1A", "0A")
    team.play("cut_alone", player=2, own=place("1B"))
    assert (team.bomb.is_ready(4), team.bomb.is_ready(6)) == (False, True)


def test_13_the_double_detector_needs_two_wires_and_the_triple_takes_what_remains():
    team = Team("4 5", "4", "4 6", cards=[3])
    assert team.refused_aim("1A", "0A", 0) == "count_the_targets"
    team.aim("2A 2B", "0A", 3)
    assert team.choices == "2A"


def test_14_the_ray_with_a_detector_names_no_yellow_and_the_owner_picks_between_two_hits():
    team = Team("3 4 5.1", "3 4 6.1", FILLER, cards=[10])
    assert team.refused_aim("1A 1B", "0A 0C", 0) == "numbers_only"
    team.aim("1A 1B", "0A 0B", 0)
    assert team.choices == "1A 1B"
    team.choose("1B")
    assert team.shown(0) == "? 4 ?"


def test_15_any_time_is_between_actions_and_the_explosion_is_immediate():
    team = Team("3 4", "5 7", FILLER, cards=[6], dial=1)
    team.aim("1A 1B", "0A", 0)
    assert team.refusal("use", card=6) == "teammate_chooses"
    team.choose("1A")
    assert team.refusal("use", card=6) == "game_over"


def test_16_the_rewinder_goes_back_past_the_start_up_to_six_steps():
    team = Team(players=5, way="box", cards=[6])
    team.play("use", card=6)
    assert team.bomb.dial == 6
    assert Team(players=5, way="box", cards=[6], dial=6).refusal("use", card=6) == "dial_is_back"


def test_17_a_label_goes_on_ones_own_wires_on_one_stand():
    team = Team("3 4", "5 6", "7 8", "9", players=2, cards=[1])
    for own in "2A", "0B":
        assert team.refusal("label", player=1, own=place(own), equal=False) == "label_must_be_true"


@pytest.mark.parametrize(
    ("given", "taken", "shown"),
    [("0A", "1A", "? ? ?"), ("0B", "1B", "? ? ?"), ("0C", "1A", "? ? ?"), ("0C", "1B", "? ≠ ? ?")],
)
def test_18_a_swap_that_separates_two_wires_removes_their_label(given, taken, shown):
    team = Team("3 6 8", "4 9", FILLER, cards=[1, 2])
    team.play("label", player=1, own=place("0A"), equal=False)
    team.play("offer", player=1, own=place(given), mate=2)
    team.choose(taken)
    assert team.shown(0) == shown


def test_19_equipment_without_wires():
    team = Team("3 4", "3", "4 5", cards=[2, 11])
    team.aim("1A", "0A")
    assert team.refusal("use", card=11, players=[2]) == "needs_wires"
    assert team.refusal("offer", player=3, own=place("2A"), mate=2) == "needs_wires"
    game = Party().table.referee.games["bomb-busters"]
    assert [card for card in (6, 7, 8, 9, 11) if game.controls.may_tap(team.bomb, m.Use(card=card), 2)] == [6, 7, 8]


def test_22_earlier_turns_show_only_with_the_assist_which_the_log_records():
    party = play_on(begun(Party()), 7)
    assert party.view(ANNA)["game"]["history"] == []
    party.move(BEN, "assist", on=True)
    assert len(party.view()["game"]["history"]) == 7
    party.move(BEN, "assist", on=False)
    assert party.view()["game"]["history"] == []
    assert play_on(party).logged("bomb-busters")[0]["assisted"]


def test_23_the_captain_passes_left_after_each_attempt():
    party = play_on(begun(Party()))
    party.do(KIOSK, "rematch")
    assert (party.bomb.setup.players, party.bomb.setup.number) == ((2, 3, 1), 2)
    party.table.referee.play(m.End(outcome="detonator"), "test")
    party.do(KIOSK, "rematch")
    assert (party.bomb.setup.players, party.bomb.setup.number) == ((3, 1, 2), 2)


def test_24_whoever_has_no_blue_wire_places_no_opening_token():
    team = Team("3.1", "4 5", "5.1 6.5", "7 8", players=3)
    team.bomb = replace(team.bomb, opening=True)
    assert team.refusal("point", player=3, own=place("3A")) == "out_of_turn"
    assert team.play("point", player=1, own=place("1A"))[-1] == m.Turn(player=3, opening=True)
    assert team.play("point", player=3, own=place("3A"))[-1] == m.Turn(player=1)
