"""The fifteen worked cases of later-missions.md, section 7. Ann, Ben and Cy are players 1, 2 and 3."""

from dataclasses import replace
from itertools import count

from companion.games.bomb_busters.rules import effects
from companion.games.bomb_busters.views.table import view
from tests.support.bomb_busters.team import Later, place

ALL = range(1, 13)


def test_1_a_later_card_of_the_row_is_refused_for_free_and_pointing_at_it_is_a_plain_miss():
    team = Later(9, "5 8", "8 9", "5 10", elsewhere=ALL, numbers=(10, 8, 2))
    assert (team.refused_aim("1A", "0B"), team.bomb.dial) == ("out_of_sequence", 3)
    team.aim("1A", "0A")
    assert (team.shown(1), team.bomb.dial) == ("(8) ?", 2)


def test_2_a_detector_treats_the_number_as_red():
    for stand, outcome, shown in ("6.0 7", None, "? (7)"), ("6.0 6.0", "red_wire", "6 6"):
        team = Later(11, "5 9", stand, "5 9", numbers=(6,))
        team.aim("1A 1B", "0A", 0)
        team.choose(team.choices[-2:])
        assert (team.bomb.outcome, team.shown(1), team.bomb.dial) == (outcome, shown, 2 if not outcome else 3)


def test_3_a_finished_number_is_skipped_and_earns_nothing():
    fresh = Later(15, "1", "1").bomb
    decks = (
        (seed, effects.number_deck(replace(fresh, hidden=fresh.hidden.model_copy(update={"seed": seed}))))
        for seed in count()
    )
    seed = next(seed for seed, deck in decks if deck[:3] == (9, 4, 2))
    team = Later(15, "2 9", "2 9", "1 1", seed=seed)
    assert (team.board.numbers, team.bomb.kit.equipment) == ((9,), ())
    team.aim("1B", "0B")
    (card,) = team.bomb.kit.equipment
    assert (team.bomb.is_ready(card), team.board.numbers, team.board.prize) == (True, (2,), 2)


def test_4_only_the_captains_tokens_are_false():
    team = Later(17, "1 3 9", "1 4 7", "3 7 9", "2 2")
    team.aim("1B", "0B")
    team.aim("0C", "1C")
    assert (team.shown(0), team.shown(1)) == ("? ? (not 7)", "? (4) ?")


def test_5_an_even_token_tells_no_more():
    teams = [Later(21, "6 7", f"{wire} 11", "6 7", elsewhere=ALL) for wire in (8, 10)]
    assert teams[0].aim("1A", "0A") == teams[1].aim("1A", "0A")
    assert (teams[0].shown(1), teams[0].bomb.dial) == ("(even) ?", 2)
    assert all(view(teams[0].bomb, [], seat) == view(teams[1].bomb, [], seat) for seat in (None, 1, 3))


def test_6_a_count_takes_in_cut_wires_and_not_the_other_stand():
    team = Later(24, "(5) 5 9", "5 11", "4 9", "4 11", players=3)
    team.aim("2B", "0C")
    team.aim("0B", "2A")
    assert team.shown(0) == "5 (x2) 9"


def test_7_a_trap_costs_a_step_only_if_its_value_is_cut():
    for target in "1A", "1B":
        team = Later(29, "8 9", "8 9", "3 3", elsewhere=ALL, hidden={"hands": {1: [1, 2], 2: [4, 5], 3: [6, 7, 8]}})
        team.act("trap", player=3, number=8)
        team.aim(target, "0A")
        assert (team.bomb.dial, team.bomb.hidden.hands[1], team.bomb.cut.count("8")) == (
            2,
            (1, 2, 8),
            2 * (target == "1A"),
        )


def test_8_the_radar_and_cuts_leave_a_locked_x_wire_alone():
    team = Later(35, "3 4.1 7x", "5.1 6 3x", "6 7 9x", cards=[8])
    team.play("use", card=8, number=3)
    assert team.bomb.echo.stands == (True, False, False)
    assert team.refused_aim("1C", "0A") == "x_is_locked"


def test_9_the_phone_allows_a_wrong_call_of_ones_own_outward_wire():
    team = Later(38, "7 4o", "4 5", "5 7")
    team.play("aim", **team.aiming("1B", "0B"), value="5")
    assert team.bomb.outcome == "wrong_call"


def test_10_a_single_yellow_gains_a_step_and_a_wrong_one_loses_it():
    team = Later(41, "2.1 6", "3.1 7", "6 7 8.1")
    team.group("yellow", "1A")
    assert (team.shown(0), team.shown(1), team.bomb.dial) == ("? ?", "3.1 ?", 2)
    team.group("yellow", "2A")
    assert (team.shown(2), team.bomb.dial) == ("(6) ? ?", 1)


def test_11_the_pool_runs_dry_and_fills_again():
    team = Later(44, "6 9 12", "6 7 9", "7 12")
    team.aim("1C", "0B")
    assert team.board.oxygen == {0: 3}
    team.aim("2A", "1A")
    assert (team.board.oxygen, team.bomb.dial, team.refused_aim("1B", "2A")) == ({0: 1}, 2, "too_little_oxygen")
    team.act("pass")
    assert (team.board.oxygen, team.bomb.dial, team.bomb.active) == ({0: 6}, 1, 1)


def test_12_a_wrong_group_of_yellows_cuts_nothing_and_shows_all_three():
    team = Later(48, "2.1 7", "5.1 9", "7 8.1 9")
    team.group("yellow", "0A 1A 2A")
    assert ([team.shown(n) for n in range(3)], team.bomb.dial) == (["(yellow) ?", "(yellow) ?", "(7) ? ?"], 2)


def test_13_a_picked_player_who_lacks_the_value_lays_a_token():
    team = Later(51, "2 9", "5 9", "2 5", numbers=(9,))
    assert (team.bomb.dial, [act.mate for act in team.acts()]) == (4, [1, 2, 3])
    team.act("pick", mate=3)
    assert [act.own for act in team.acts()] == [place("2A"), place("2B")]
    team.act("any_token", own=place("2B"))
    assert (team.shown(2), team.bomb.dial, team.bomb.active) == ("? (5)", 3, 2)


def test_14_the_robot_steps_back_only_from_the_value_that_is_cut():
    team, spaces = Later(53, "5 5 8", "5 5 9", "8 9", robot=5), []
    for aim in ("1A", "0A"), ("0B", "1B"), ("0C", "2B"):
        team.aim(*aim)
        spaces.append(team.board.robot)
    assert spaces == [4, 5, 7]


def test_15_the_pawn_moves_after_a_miss_too():
    for first, second in ("east", "west"), ("south", "north"):
        team = Later(66, "3 8", "4 8", "3 4", compass="ABCDE")
        team.aim("1A", "0A")
        assert (team.bomb.dial, [act.way for act in team.acts()]) == (2, ["east", "south"])
        team.act("move", way=first)
        team.aim("0B", "1B")
        assert [act.way for act in team.acts()] == [second]
