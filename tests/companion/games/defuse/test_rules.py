from functools import reduce
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS, decide, refusal, true_hints
from companion.games.defuse.rules.state import Bomb, evolve
from companion.games.registry import GAMES

VARIANTS = "sand_timer", "safety_pin", "silent_defusers", "hard_mode"
GAME = GAMES["defuse"].load(None)


def play(bomb, *moves):
    for move in moves:
        bomb = reduce(evolve, decide(bomb, move), bomb)
    return bomb


def unbuilt(number=1, variants=(), players=(1, 2, 3)):
    return Bomb(GAME.lobby.setup({"number": number, "expert": 1, "dealer": "expert", "variants": variants}, players))


def built(code="DSHC", number=1, variants=(), players=(1, 2, 3)):
    missing = [m.MissingKing(suit="C")] * ("hard_mode" in variants)
    return play(unbuilt(number, variants, players), m.Code(suits=tuple(code)), *missing, m.Begin())


def cuts(bomb, tools):
    for tool in tools:
        bomb = play(bomb, m.Cut(wire=bomb.wire, tool=tool))
    return bomb


def hint(suit, wire, lay="upright"):
    return m.Hint(suit=suit, wire=wire, lay=lay)


def test_the_worked_example():
    bomb = play(built("DSHC"), hint("S", 2), m.Cut(wire=1, tool="H", card="4H"))
    assert (bomb.sparks, bomb.wire, bomb.fuse) == (1, 1, 7)
    bomb = play(bomb, hint("D", 1, "crosswise"), m.Cut(wire=1, tool="D", card="QD"))
    assert (bomb.wire, bomb.fuse) == (2, 6)
    bomb = play(bomb, m.NoHint(), m.Cut(wire=2, tool="S", card="3S"))
    assert (bomb.wire, bomb.fuse) == (3, 5)
    bomb = play(bomb, hint("C", 4), m.Cut(wire=3, tool="H", card="8H"))
    assert (bomb.wire, bomb.fuse, bomb.ending) == (4, 4, None)
    bomb = play(bomb, m.Cut(wire=4, tool="C", card="JC"))
    assert (bomb.ending.outcome, bomb.sparks, len(bomb.kings), bomb.fuse) == ("defused", 1, 3, 4)


def test_the_levels_are_those_of_the_rulings():
    table = [
        (level.wires, level.explodes_on, level.fuse, level.seconds, level.reconstructed) for level in GAME.lobby.levels
    ]
    assert table == [(4, 3, 8, 120, False), (5, 5, 11, 120, True), (6, 5, 12, 120, True), (8, 5, 14, 180, False)]


@pytest.mark.parametrize(("players", "dealt"), [(2, 8), (3, 8), (4, 9), (5, 8)])
def test_only_three_defusers_are_dealt_nine(players, dealt):
    assert unbuilt(players=range(1, players + 1)).setup.dealt == dealt


def test_level_four_survives_four_sparks_on_any_wires_and_not_a_fifth():
    bomb = cuts(built("SSHHDDCC", 4), "HHSHSS")
    assert (bomb.sparks, bomb.ending) == (4, None)
    assert cuts(bomb, "C").ending == m.Ending(outcome="exploded", cause="sparks")


def test_the_last_fuse_card_loses_unless_that_turn_cuts_the_last_wire():
    bomb = play(cuts(built(), "DSH"), *[m.Wait()] * 4)
    assert (bomb.fuse, bomb.ending) == (1, None)
    assert cuts(bomb, "C").ending.outcome == "defused"
    assert play(bomb, m.Wait()).ending == cuts(bomb, "H").ending == m.Ending(outcome="exploded", cause="fuse")
    assert cuts(play(cuts(built(), "DS"), *[m.Wait()] * 5), "H").ending.cause == "fuse"


@pytest.mark.parametrize(
    ("before", "move", "rule"),
    [
        ([], hint("H", 1), "hint_must_be_true"),
        ([], hint("S", 1, "crosswise"), "hint_must_be_true"),
        ([], hint("H", 1, "crosswise"), None),
        ([], hint("D", 1, "crosswise"), None),
        ([], hint("D", 0), "hint_uncut_wire"),
        ([], hint("D", 5), "hint_uncut_wire"),
        ([hint("D", 1)], hint("S", 2), "one_king_a_turn"),
        ([hint("D", 1), m.Wait()], hint("H", 1, "crosswise"), None),
        ([hint("D", 1), m.Wait()], hint("D", 3, "crosswise"), "king_used"),
        ([m.Cut(wire=1, tool="D")], hint("D", 1), "hint_uncut_wire"),
        ([], m.Cut(wire=2, tool="S"), "cut_in_order"),
        ([], m.Cut(wire=1, tool="JOKER"), "no_joker"),
        ([m.Cut(wire=1, tool="H", card="4H")], m.Cut(wire=1, tool="H", card="4H"), "card_spent"),
        ([], m.Draw(card="4H"), "no_draw_owed"),
        ([m.Wait()], m.Draw(card="4H"), None),
        ([], m.Code(suits=tuple("SHDC")), "already_begun"),
        ([], m.TimeUp(), "stale"),
        ([m.Abandon()], m.Wait(), "game_over"),
    ],
)
def test_what_is_allowed(before, move, rule):
    assert refusal(play(built("DSHC"), *before), move) == rule


@pytest.mark.parametrize(
    ("number", "code", "rule"),
    [(1, "SHD", "code_length"), (1, "SSHD", "code_copies"), (2, "SSHHD", None), (3, "SSSHHD", "code_copies")],
)
def test_a_code_must_fit_the_code_cards(number, code, rule):
    assert refusal(unbuilt(number), m.Code(suits=tuple(code))) == rule


def test_the_sand_timer_makes_waiting_free():
    bomb = play(built(variants=["sand_timer"]), *[m.Wait()] * 40)
    assert (bomb.fuse, bomb.ending) == (None, None)
    assert play(bomb, m.TimeUp()).ending.cause == "time"


def test_the_safety_pin_cuts_any_wire_once():
    bomb = cuts(built(variants=["safety_pin"]), ["JOKER"])
    assert (bomb.wire, bomb.sparks) == (2, 0)
    assert refusal(bomb, m.Cut(wire=2, tool="JOKER")) == "card_spent"


def test_silent_defusers_wait_when_all_have_passed():
    bomb = built(variants=["silent_defusers"])
    assert refusal(bomb, m.Wait()) == "everyone_passes"
    bomb = play(bomb, m.Pass(player=2))
    assert (bomb.fuse, refusal(bomb, m.Pass(player=2)), refusal(bomb, m.Pass(player=1))) == (8, "stale", "stale")
    assert play(bomb, m.Pass(player=3)).fuse == 7
    assert cuts(bomb, "D").passed == frozenset()


def test_hard_mode_withholds_a_king():
    bomb = play(unbuilt(variants=["hard_mode"]), m.Code(suits=tuple("DSHC")))
    assert refusal(bomb, m.Begin()) == "missing_king_first"
    bomb = play(bomb, m.MissingKing(suit="C"), m.Begin())
    assert refusal(bomb, hint("C", 4)) == "king_missing"
    assert {hint.suit for hint in true_hints(bomb)} == {"S", "H", "D"}


def test_nobody_pays_for_trusting_a_false_king():
    bomb = cuts(play(built("DSHC"), m.King(suit="H", wire=1, lay="upright")), "H")
    assert (bomb.sparks, bomb.fuse, bomb.halted, bomb.blemishes) == (0, 8, True, {"false_king"})
    assert refusal(bomb, m.Wait()) == "false_king_first"
    assert cuts(play(bomb, m.PlayOn()), "D").wire == 2


def test_a_code_card_counts_as_revealed_only_when_a_tool_accounts_for_it():
    bomb = cuts(built("DSHC"), "DH")
    assert play(bomb, m.Reveal(wire=1, suit="D")).dispute is None
    assert play(bomb, m.Reveal(wire=1, suit="S")).dispute.wire == 1
    assert play(bomb, m.Reveal(wire=2, suit="H")).dispute.wire == 2
    assert refusal(bomb, m.Reveal(wire=2, suit="S")) == refusal(bomb, m.Reveal(wire=3, suit="H")) == "stale"


@pytest.mark.parametrize("variants", [mix for size in range(5) for mix in combinations(VARIANTS, size)])
@given(rng=st.randoms(use_true_random=True), number=st.integers(1, 4), players=st.integers(2, 5))
def test_every_mix_of_variants_plays_to_the_right_end(variants, rng, number, players):
    level = GAME.lobby.levels[number - 1]
    code = rng.sample(SUITS * level.copies, level.wires)
    bomb = built(code, number, variants, range(1, players + 1))
    cut = sparks = turns = 0
    while cut < level.wires and sparks < level.explodes_on and (turns < level.fuse or "sand_timer" in variants):
        assert not bomb.ending
        if (hints := true_hints(bomb)) and rng.random() < 0.3:
            bomb = play(bomb, rng.choice(hints))
        turns += 1
        if rng.random() < 0.2:
            passes = [m.Pass(player=player) for player in bomb.setup.defusers]
            bomb = play(bomb, *(passes if "silent_defusers" in variants else [m.Wait()]))
        else:
            tool = code[cut] if rng.random() < 0.6 else rng.choice(SUITS)
            cut, sparks = cut + (tool == code[cut]), sparks + (tool != code[cut])
            bomb = cuts(bomb, [tool])
    assert bomb.ending.outcome == ("defused" if cut == level.wires else "exploded")
