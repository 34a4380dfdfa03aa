"""The rules of later-missions.md that its worked cases leave out."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from companion.core import simulation
from companion.games.bomb_busters.rules import challenges, limits, rulebook
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.stands import Tile
from companion.games.bomb_busters.rules.wires import YELLOW
from companion.games.bomb_busters.views.table import view
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import Later, place

ALL = range(1, 13)
GAME = GAMES["bomb-busters"].load(None)


def dealt(number, players, seed=0, **options):
    return simulation.dealt(GAME, players, Random(seed), {"number": number} | options).play(m.Ready())


def opened(match, seed=0):
    rng = Random(seed)
    while match.state.opening:
        match = match.play(GAME.bots.random_move(match.state, rng))
    return match


# Dealing and tokens


@pytest.mark.parametrize(
    ("number", "colour", "shares"),
    [
        (13, "red", [2, 1]),
        (13, "red", [1, 1, 1, 0, 0]),
        (48, YELLOW, [1, 1, 1, 0]),
        (41, YELLOW, [1, 1, 1]),
        (41, YELLOW, [0, 1, 1, 1, 1]),
    ],
)
def test_who_is_dealt_a_coloured_wire_first(number, colour, shares):
    for seed in range(8):
        bomb = dealt(number, len(shares), seed).state
        assert [len(limits.twins(bomb, player, colour)) for player in bomb.setup.players] == shares
        assert max(sum(tile.value == colour for tile in stand) for stand in bomb.stands) == 1


def test_marked_wires_stand_at_the_ends():
    for seed in range(10):
        assert all(stand[-1].marking == "x" and stand[-1].wire.isdecimal() for stand in dealt(35, 4, seed).state.stands)
        bomb = dealt(64, 2, seed).state
        left, right = (at for at in bomb.hand(1) if bomb.tile(at).marking)
        assert (left, right) == ((0, 0), (1, len(bomb.stands[1]) - 1))
        assert float(bomb.tile(left).wire) <= float(bomb.tile(right).wire)


def test_an_outward_wire_is_seen_by_every_seat_but_its_owners_and_not_by_the_kiosk():
    bomb = Later(56, "3 7o", "3 9o", "7 9 4o").bomb
    assert [view(bomb, [], seat)["seats"][0]["stands"][0][1]["wire"] for seat in (None, 1, 2, 3)] == [
        None,
        None,
        "7",
        "7",
    ]


def test_a_teammates_outward_wire_costs_a_step_and_must_be_called_rightly():
    team = Later(56, "3 9 7o", "3 9o", "7 4o")
    assert team.refused_aim("1B", "0A") == "call_what_you_see"
    assert team.refused_aim("1A 1B", "0A", 0) == "no_equipment_there"
    team.aim("1B", "0B")
    assert (team.bomb.dial, team.shown(1)) == (2, "? 9")


def test_whoever_can_match_only_the_captains_outward_wire_passes_for_a_step():
    team = Later(38, "5 5 4o", "4", "6 6")
    team.alone("0A")
    assert team.refused_aim("0C", "1A") == "only_the_outward_wire"
    team.act("pass")
    assert team.bomb.dial == 2


@pytest.mark.parametrize(("wire", "outcome"), [("2.5", None), ("4", "wrong_call")])
def test_reds_that_face_outward_are_claimed(wire, outcome):
    team = Later(38, f"7.5 {wire}o", "3.5 4 5", "4 5")
    team.act("reds")
    assert (team.bomb.outcome, team.bomb.left[1]) == (outcome, 2 * bool(outcome))


@pytest.mark.parametrize(
    ("number", "players", "tokens"),
    [(18, 3, 0), (58, 3, 0), (11, 2, 1), (52, 3, 6), (17, 3, 4), (13, 4, 4), (50, 3, 3)],
)
def test_how_many_opening_tokens(number, players, tokens):
    bomb = opened(dealt(number, players)).state
    assert sum(bomb.tile(at).has_a_token for at in bomb.places()) + len(bomb.board.beside) == tokens


def test_absent_tokens_are_true_of_the_whole_hand():
    bomb = opened(dealt(22, 4)).state
    assert len(bomb.board.beside) == 8
    assert not any(value in bomb.held(bomb.setup.owners[stand]) for stand, value in bomb.board.beside)


def test_the_first_yellow_pair_brings_each_a_gift_from_the_right():
    team = Later(22, "2.1 5 8.1", "3.1 6 9.1", "5 6")
    team.aim("1A", "0A")
    for giver, value, about in (1, "6", "token"), (2, "yellow", "lay_beside"), (3, "5", "token"):
        team.act("gift", player=giver, value=value)
        team.act(about)
    assert ([team.shown(n) for n in range(2)], team.board.beside) == (["2.1 (5) ?", "3.1 (6) ?"], ((2, "yellow"),))
    team.aim("0C", "1C")
    assert team.acts() == []


def test_from_memory_a_token_does_not_stay_and_nothing_is_marked():
    match = opened(dealt(50, 4))
    seen = GAME.views.view(match.state, match.steps, 1)
    assert (seen["reds"], seen["yellows"], seen["has_lamps"]) == ((), (), False)
    assert [len(seat["beside"]) for seat in seen["seats"]] == [1] * 4
    assert not any(match.state.tile(at).token for at in match.state.places())


def test_without_tokens_the_double_detector_lasts():
    team = Later(58, "3 4", "5 6", "3 4")
    team.aim("1A 1B", "0A", 0)
    team.choose("1A")
    assert (team.shown(1), team.bomb.dial, team.bomb.flat) == ("? ?", 2, set())


# What may be cut


def test_whoever_is_stuck_behind_the_sequence_explodes_the_bomb():
    team = Later(9, "8 8", "2 10", "2 10", elsewhere=ALL, numbers=(10, 8, 2))
    team.act("pass")
    assert team.bomb.outcome == "stuck"


def test_whoever_clears_a_card_picks_an_end():
    team = Later(36, "1 7", "1 5", "5 7", elsewhere=ALL, numbers=(1, 5, 7))
    assert team.acts() == []
    team.aim("1A", "0A")
    team.act("end", player=1, number=7)
    assert team.refused_aim("2A", "1B") == "out_of_sequence"


def test_reds_are_pointed_at_and_never_revealed():
    team = Later(13, "2.5", "4 4 6.5", "5 5 8.5")
    assert (team.bomb.active, team.acts()) == (1, [])
    team.group("red", "0A 1C 2B")
    assert team.bomb.outcome == "wrong_call"


def test_the_sevens_wait_for_a_player_who_has_nothing_else():
    team = Later(46, "3 7", "3 7", "7 7")
    assert (team.refused_aim("1B", "0B"), team.refusal("group", player=1, value="7")) == (
        "only_as_a_group",
        "no_group_now",
    )
    team.aim("1A", "0A")
    team.group("7", "0B 1B 2A 2B")
    assert team.bomb.outcome == "defused"


def test_the_prize_shrinks_each_round_and_the_rest_is_ready():
    team = Later(23, "1 2 5", "1 3 5", "2 3 5 5", numbers=(5,), seed=1)
    for aim in ("1A", "0A"), ("2B", "1B"), ("0B", "2A"):
        team.aim(*aim)
    team.group("5", "0C 1C 2C 2D")
    assert len([card for card in team.bomb.kit.equipment if team.bomb.is_ready(card)]) == 6


def test_a_number_card_is_turned_down_by_a_miss_too():
    team = Later(26, "3 4", "3 5", "4 5", numbers=(3, 4, 5))
    team.aim("1B", "0A")
    assert team.refused_aim("0A", "1A") == "no_number_card"


def test_a_sum_is_paid_before_the_cut_shows():
    team = Later(47, "7 9", "7 9", "3 3", down=(1, 3, 4, 6, 7, 8, 10, 11))
    team.aim("1A", "0A")
    assert (team.shown(1), [(act.number, act.other) for act in team.acts()]) == ("? ?", [(5, 2), (9, 2), (12, 5)])
    team.act("sum", number=9)
    assert (team.shown(1), team.bomb.active, team.refused_aim("0B", "1B")) == ("7 ?", 2, "no_such_sum")


def test_a_player_who_goes_out_with_a_card_loses_the_mission():
    team = Later(65, "3", "3 4 5", "4 5", owned={1: (3, 4, 5), 2: (), 3: ()})
    team.aim("1A", "0A")
    team.act("give", number=4, mate=2)
    assert team.bomb.outcome == "special_rule"


def test_after_the_radar_only_a_holder_is_picked_and_the_turn_goes_on_from_the_picker():
    team = Later(18, "2 9", "2 5", "5 9", numbers=(9,))
    assert [act.mate for act in team.acts()] == [1, 3]
    team.act("pick", mate=3)
    assert team.refused_aim("1B", "2A") == "not_the_called_number"
    team.aim("0B", "2B")
    assert team.bomb.active == 2


def test_a_claim_without_the_value_costs_a_step_and_the_card_stays():
    team = Later(45, "2 9", "2 5", "5 9", numbers=(9,))
    team.act("claim", player=2)
    assert (team.bomb.dial, team.board.numbers, len(team.acts("claim"))) == (2, (9,), 3)


def test_picking_a_player_with_only_reds_explodes():
    team = Later(51, "2 9", "2 9", "4.5", numbers=(9,))
    team.act("pick", mate=3)
    assert team.bomb.outcome == "special_rule"


def test_nobody_claims_two_turns_in_a_row_unless_two_are_left():
    team = Later(10, "1 2 3", "1 3", "2")
    team.aim("1A", "0A")
    assert [act.player for act in team.acts()] == [2, 3]
    team.act("claim", player=3)
    team.aim("0B", "2A")
    assert [act.player for act in team.acts()] == [1, 2]


def test_the_captains_miss_is_fatal_and_a_miss_on_the_captain_is_not():
    team = Later(28, "3 4 6", "4 5 6", "3 5", cards=[6])
    assert (team.refusal("use", card=6, by=1), team.refused_aim("1A 1B", "0A", 0)) == ("handicapped",) * 2
    team.aim("1C", "0C")
    team.aim("0A", "1A")
    team.aim("1B", "2B")
    team.aim("1A", "0A")
    assert (team.bomb.outcome, team.bomb.misses) == ("detonator", 2)


def test_the_captain_is_drawn_by_lot():
    assert {dealt(14, 4, seed).state.setup.captain for seed in range(25)} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("letter", "aim", "rule"),
    [
        ("A", ("1B", "0A"), "constraint_on_values"),
        ("F", ("1B", "0B"), "constraint_on_values"),
        ("G", ("1B 1C", "0A", 0), "constraint_on_equipment"),
        ("I", ("1C", "0A"), "constraint_on_ends"),
        ("J", ("1B", "0A"), "constraint_on_ends"),
    ],
)
def test_what_a_constraint_bars(letter, aim, rule):
    assert Later(32, "3 4", "(2) 3 4 (5)", "6 6", constraints={0: letter}).refused_aim(*aim) == rule


def test_constraints_h_k_and_l():
    teams = {letter: Later(32, "3 7 7", "3 4", "4 6 6", constraints={0: letter}) for letter in "HKL"}
    assert teams["K"].refusal("cut_alone", player=1, own=place("0B")) == "constraint_on_solos"
    for letter in "HL":
        teams[letter].aim("1B", "0A")
    assert [(teams[letter].shown(1), teams[letter].bomb.dial) for letter in "HL"] == [("? ?", 2), ("? (4)", 1)]


def test_a_drafted_constraint_goes_once_its_player_is_stuck():
    team = Later(31, "3", "3 4", "4", constraints={1: "A", 2: "B", 3: "C"})
    team.act("pass")
    team.aim("1A", "0A")
    assert (team.board.constraints, team.bomb.dial) == ({2: "B", 3: "C"}, 3)


@pytest.mark.parametrize(("number", "dial", "outcome"), [(32, 3, None), (37, 2, None), (57, 3, "stuck")])
def test_when_all_pass(number, dial, outcome):
    team = Later(number, "3", "3 5", "5", constraints={0: "A"}, seed=2)
    for _ in range(3):
        team.act("pass")
    assert (team.bomb.dial, team.bomb.outcome, team.board.constraints == {0: "A"}) == (dial, outcome, bool(outcome))


def test_the_ring_moves_through_its_spare_card_once():
    team = Later(61, "3", "3 5", "5", constraints={1: "A", 2: "B", 3: "C"}, spares=("D",))
    team.act("rotate", way="left")
    assert (team.board.constraints, team.board.spares, team.acts("rotate")) == ({1: "C", 2: "D", 3: "B"}, ("A",), [])


def test_only_a_right_guess_frees_the_bound_player_and_brings_characters():
    team = next(t for seed in range(9) if (t := Later(34, "3 4", "3 4", "5 5", seed=seed)).acts("guess"))
    secrets = {seat: view(team.bomb, [], seat)["mechanisms"][0] for seat in (1, 2, 3)}
    (bound,) = (seat for seat in secrets if secrets[seat]["is_bound"])
    assert team.refused_aim("1A 1B", "0A", 0) == "no_character_yet"
    fresh = team.bomb
    team.act("guess", mate=5 - bound, letter=secrets[bound]["letter"])
    assert (team.bomb.dial, team.acts("guess"), team.bomb.active) == (2, [], 1)
    team.bomb = fresh
    team.act("guess", mate=bound, letter=secrets[bound]["letter"])
    assert (team.bomb.dial, limits.values(team.bomb, bound), len(limits.cards(team.bomb, 1))) == (3, ["3", "4", "5"], 1)


def test_oxygen_is_given_away_and_comes_with_finished_values():
    team = Later(49, "5 9", "5 9", "2 2")
    team.aim("1A", "0A")
    team.act("give", mate=3)
    assert team.board.oxygen == {1: 1, 2: 6, 3: 11}
    team = Later("oxygen_own", "5 9", "5 9", "2 2")
    assert team.acts("pass") == []
    team.aim("1B", "0B")
    assert team.board.oxygen == {1: 4, 2: 7, 3: 7}


# Equipment, dial, robot and map


def test_a_second_lock_takes_its_own_pair():
    team = Later(12, "6 7", "6 7", "(6) (6) 8 8", cards=[6], elsewhere=ALL, seed=0)
    ((_, lock),) = view(team.bomb, [], None)["mechanisms"][0]["locks"]
    assert (lock != 6, team.bomb.is_ready(6)) == (True, False)
    assert replace(team.bomb, cut=(*team.bomb.cut, str(lock), str(lock))).is_ready(6)


def test_the_cards_that_work_at_once():
    team = Later(22, "2.1 5", "3.1 5", "6 6", cards=[e.FALSE_BOTTOM])
    team.aim("1A", "0A")
    assert len(team.bomb.kit.equipment) == 3
    team = Later(58, "3 5", "3 5", "7 7", cards=[e.REWINDER, e.EMERGENCY_DROP])
    team.play("use", card=e.REWINDER)
    team.aim("1A", "0A")
    assert (team.bomb.is_ready(e.REWINDER), team.bomb.is_ready(e.EMERGENCY_DROP)) == (True, False)
    drawn = Counter()
    for seed in range(40):
        team = Later(58, "5 10", "5 10", "5 5 7 7", cards=[e.DISINTEGRATOR], seed=seed)
        (number,) = (event.number for event in team.aim("1B", "0B") if isinstance(event, m.Told))
        drawn[number == 5, team.bomb.uncut("5")] += 1
    assert set(drawn) == {(True, 0), (False, 4)}


def test_the_fast_pass_the_hook_and_the_single_wire_label():
    team = Later(58, "4 4 6", "4 5 6", "4 5", cards=[e.FAST_PASS, e.GRAPPLING_HOOK, e.SINGLE_LABEL])
    assert team.refusal("point", player=1, own=place("0A"), card=e.SINGLE_LABEL) == "no_twin_on_the_stand"
    team.play("point", player=2, own=place("1B"), card=e.SINGLE_LABEL)
    assert team.shown(1) == "? (x1) ?"
    team.play("grab", player=1, target=place("1B"), stand=0)
    team.alone("0A", is_a_pair=True)
    assert ([tile.wire for tile in team.bomb.stands[0]], team.shown(0), team.bomb.left) == (
        [*"4456"],
        "4 4 ? ?",
        {1: 2, 2: 2, 3: 2},
    )


def test_a_character_works_once_without_unlocking_and_only_for_its_player():
    match = simulation.dealt(GAME, 3, Random(0), {"number": 33}).play(m.Character(player=2, card=e.RADAR))
    assert {rulebook.refusal(match.state, m.Character(player=p, card=e.RADAR)) for p in (1, 3)} == {"character_taken"}
    match = opened(match.play(m.Ready()))
    assert rulebook.refusal(match.state, m.Use(card=e.RADAR, number=3, by=3)) == "equipment_not_ready"
    match = match.play(use := m.Use(card=e.RADAR, number=3, by=2))
    assert (match.state.flat, rulebook.refusal(match.state, use)) == ({2}, "equipment_not_ready")


@pytest.mark.parametrize(
    ("card", "met", "not_met"),
    [(3, "11-11", "11-111"), (6, "1-1-1-1-1", "1-1-1-1-11"), (9, "135r791", "135r792"), (10, "1-------1", "1--------")],
)
def test_the_challenges_on_a_stand(card, met, not_met):
    stands = [
        tuple(Tile({"-": "2", "r": "5.5"}.get(sign, sign), cut=sign == "-") for sign in signs)
        for signs in (met, not_met)
    ]
    assert [challenges.is_on(card, stand) for stand in stands] == [True, False]


def test_a_challenge_gains_its_step_once():
    team = Later(55, "3 3 6 6", "4 4 9 9", "5 5 8 8", challenges=(5, 7))
    dials = [team.alone(own) and team.bomb.dial for own in ("0A", "1A", "2A", "0C")]
    assert dials == [1, 2, 3, 3]


def test_the_robot_hands_out_a_wire_and_must_be_empty():
    team = Later(43, "5 9", "5", "2 2", elsewhere=[9], robot=5, robot_wires=2, hidden={"aside": ["1.5", "9"]})
    team.aim("1A", "0A")
    assert ([tile.wire for tile in team.bomb.stands[0]], team.board.robot, team.board.robot_wires) == ([*"599"], 6, 1)
    team = Later(43, "5", "5", robot=12, facing=-1, robot_wires=1, hidden={"aside": ["1.5"]})
    team.aim("1A", "0A")
    assert team.bomb.outcome == "special_rule"


def test_the_robot_of_the_line_is_turned_by_a_pass():
    team = Later(59, "2", "2 9", "9", numbers=(2, 7, 9), facing=1)
    team.act("pass")
    team.aim("0A", "1A")
    assert (team.bomb.dial, team.board.robot, [act.way for act in team.acts()]) == (2, 2, ["west", "east"])


def test_on_the_key_only_an_action_cut_counts_and_four_alone_count_twice():
    team = Later(66, "2 5", "2 5", "7 7 7 7", compass="ABCDE", pawn=(0, 1, 2))
    team.aim("1A", "0A")
    team.aim("2A", "1B")
    assert (team.board.task, team.board.pawn, team.bomb.active) == (1, (0, 1, 2), 3)
    team.alone("2A")
    assert (team.board.task, [act.way for act in team.acts()]) == (2, ["east", "west"])


def test_the_lever_puts_the_laser_out_and_a_trap_costs_a_step():
    team = Later(66, "2 3.1", "2 5.1", "7 7", compass="ABCDE", pawn=(1, 3, 2), task=4)
    assert team.refused_aim("1B", "0B") == "yellows_at_the_lever"
    team.group(YELLOW, "0B 1B")
    team.act("exchange", letter="A", way="E")
    team.act("keep")
    assert (team.board.task, team.board.compass) == (6, "EBCDA")
    team = Later(66, "2 3", "2 3", "7 7", compass="ABCDE", pawn=(1, 3, 2), task=6)
    team.aim("1A", "0A")
    team.act("move", way="north")
    assert team.bomb.dial == 2
