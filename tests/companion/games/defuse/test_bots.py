"""The odds, the Pi as expert, the coach and the debrief."""

from collections import Counter
from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from companion.core import simulation
from companion.core.records import PI
from companion.games.defuse.bots import expert, trial
from companion.games.defuse.bots.odds import public_odds
from companion.games.defuse.bots.reference import likeliest, simple_hint
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.registry import GAMES
from tests.support.bombs import Players
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.traces import trace

GAME = GAMES["defuse"].load(None)


def with_the_pi(code="DSHC", hand="SSHHDDCC", names=("Anna",), **options):
    """The fuse is lit, and the hand tapped in."""
    party = Party(names=names)
    party.do(KIOSK, "start", game="defuse", options={"expert": PI} | options)
    referee = party.table.referee
    referee.revise(1, m.Code(suits=tuple(code)), "test")
    party.move(KIOSK, "begin")
    show(party, hand)
    return party


def show(party, tools):
    for tool in tools:
        party.move(ANNA, "show", tool=tool, unseen=party.bomb.unseen)


def think(party):
    party.after(0)
    party.after(1)
    return [(king.suit, king.wire, king.lay) for king in party.bomb.kings]


def by_brute_force(bomb):
    """Deals the code cards in every order, and keeps the codes that the table could not tell from the real one."""
    level = bomb.setup.level
    codes = Counter(permutations(SUITS * level.copies, level.wires))
    fitting = Counter()
    for code, count in codes.items():
        verdicts = all((code[v.wire - 1] == v.tool) == (v.result == "cut") for v in bomb.verdicts)
        if verdicts and all(map(replace(bomb, code=code).is_true, bomb.kings)):
            fitting[code[bomb.wire - 1]] += count
    return {suit: count / fitting.total() for suit, count in fitting.items()}


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_odds_are_those_of_every_shuffle(number):
    compared = 0
    for rng in map(Random, range(3)):
        match = simulation.dealt(GAME, 2, rng, {"number": number})
        while not match.state.ending:
            assert public_odds(match.state) == pytest.approx(by_brute_force(match.state))
            match, compared = match.play(GAME.bots.random_move(match.state, rng)), compared + 1
    assert compared > 20


def test_literal_defusers_cut_the_likeliest_suit_that_they_hold_and_wait_only_without_one():
    odds = {"S": 0.5, "H": 0.25, "D": 0.25}
    assert [likeliest(odds, held) for held in ("SHC", "HDC", "C", ["S", "JOKER"])] == [["S"], ["H", "D"], [], ["JOKER"]]
    assert likeliest({"S": 1}, ["S", "JOKER"]) == ["S"]


def test_the_planning_expert_wins_bombs_that_the_simple_one_loses():
    def wins(hint):
        matches = (simulation.dealt(GAME, 2, Random(seed), {"number": 4}) for seed in range(12))
        return sum(won(match, Random(seed), hint) for seed, match in enumerate(matches))

    def won(match, rng, hint):
        for move in trial.moves(match.state, rng, hint):
            match = match.play(move)
        return match.state.ending.outcome == "defused"

    assert wins(trial.planned_hint) > wins(simple_hint)


def test_the_pi_plans_with_the_hands_the_kings_and_the_fuse():
    seat = expert.seat_of(with_the_pi("SHDCSHDC", number=4).bomb)
    assert expert.best_king(seat) == m.King(suit="S", wire=1, lay="upright")
    assert expert.best_king(replace(seat, kings=frozenset("HDC"))) == m.King(suit="C", wire=1, lay="crosswise")
    assert expert.best_king(replace(seat, held=tuple("SSSSSSSS"))) is None  # they cannot go wrong
    seat = replace(seat, held=tuple("HHHDDDCC"))
    chances = [expert.chance(replace(seat, spare_turns=spare), expert.best_king(seat)) for spare in (0, 3, 6)]
    assert 0 == chances[0] < chances[1] < chances[2] < 1


def test_the_order_of_the_fuse_never_changes_a_hint():
    def first_hint(fuse):
        players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], fuse, 1)
        players.rest(4)
        party = with_the_pi(hand="")
        for scene in trace(players.film):
            party.table.referee.see(scene)
        return think(party), GAME.bots.puzzles(replace(party.bomb, kings=(), hinted=False, no_hint=False), ())

    assert first_hint(["6D", "4S"]) == first_hint(["4C", "6H"])
    assert first_hint(["6D", "4S"])[0]


def test_one_person_plays_alone_and_the_pi_waits_to_see_each_card():
    party = with_the_pi(hand="SSHHDDC")
    assert (think(party), party.view(ANNA)["game"]["secret"]) == ([], None)
    assert party.try_move(ANNA, "show", tool="C", unseen=2) == "stale"
    show(party, "C")
    assert think(party) == [("D", 1, "upright")]
    assert party.table.referee.panel().digits == "D__1"
    party.cut("D")
    assert (len(think(party)), party.table.referee.panel().digits) == (1, "7")
    for drawn, tool in zip("HHH", "SHC", strict=True):
        show(party, drawn)
        think(party)
        party.cut(tool)
    assert party.view()["offers"]["defuse"]["options"].items() >= {"number": 2, "expert": PI}.items()


def test_nobody_can_try_a_king_on_the_pis_code():
    party = with_the_pi()
    assert party.try_move(ANNA, "hint", suit="D", wire=1, lay="upright") == "not_your_move"
    assert party.try_move(KIOSK, "signal") == "not_your_move"
    assert party.tap(BEN, "sit", player=PI) == "stale"
    players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D"], 1)
    players.hint("KS", 3, "upright")
    players.rest(3)
    for scene in trace(players.film):
        party.table.referee.see(scene)
    assert (party.bomb.kings, party.view()["notices"][0]["rule"]) == ((), "pi_lays_the_kings")


def test_undoing_a_cut_takes_the_pis_next_king_back_with_it():
    party = with_the_pi()
    think(party)
    party.move(KIOSK, "wait")
    show(party, "S")
    party.table.referee.play(m.Signal(king=m.King(suit="C", wire=4, lay="upright")), "bot")
    for _ in range(2):
        party.buttons.press("undo")
        party.now += 2
    assert (party.bomb.turns, len(party.bomb.kings), party.bomb.blemishes) == (0, 1, {"hint_undone"})


def test_five_defuse_and_the_pi_of_hard_mode_keeps_to_three_kings():
    party = with_the_pi(names=("Anna", "Ben", "Carla", "Dan", "Eva"), variants=["hard_mode"])
    assert party.bomb.setup.defusers == (1, 2, 3, 4, 5)
    assert {king.suit for king in expert.true_kings(expert.seat_of(party.bomb))} == {*SUITS} - {party.bomb.missing_king}


def test_the_first_bomb_shows_each_kind_of_hint():
    party = with_the_pi(number=0, expert=1, names=("Anna", "Ben"))
    for tool in "DHSH":
        think(party)
        party.cut(tool)
        show(party, "C")
    assert think(party) == [("D", 1, "upright"), ("S", 2, "crosswise"), ("C", 4, "upright")]
    party.cut("C")
    assert party.view()["offers"]["defuse"]["options"].items() >= {"number": 1, "expert": 1}.items()


def test_the_coach_tells_the_defusers_their_odds_and_the_expert_alone_a_king():
    party = Party()
    party.do(KIOSK, "start", game="defuse", options={"expert": 1, "coach": True})
    party.move(KIOSK, "begin")
    show(party, "SSSHHDDC")
    assert party.view()["game"]["coach"] == {"odds": dict.fromkeys(SUITS, 0.25), "tools": list(SUITS)}
    assert party.bomb.is_true(m.King(**party.view(ANNA)["advice"]["king"]))
    assert party.view(BEN)["advice"] is party.view()["advice"] is None
    assert not think(party)


def debriefed(party):
    match = party.table.referee.last
    return GAME.bots.debrief(match.setup, match.steps).solved()


def test_the_debrief_tells_bad_luck_from_what_was_deducible():
    party = Party(names=("Anna", "Ben")).build("SHDCSHDC", 4)
    party.table.referee.play(m.Deal(cards=("3S", "4S", "3H", "4H", "3D", "4D", "3C", "4C")), "test")
    for tool, drawn in zip("HHSSH", ("5H", "6H", "5S", "6S", "7H"), strict=True):
        party.cut(tool)
        show(party, drawn[-1])
    party.move(ANNA, "hint", suit="D", wire=3, lay="upright")
    party.move(KIOSK, "wait")
    party.cut("D")
    debrief = debriefed(party)
    judgements = "bad_luck deducible good_guess long_shot good_guess needless_wait certain"
    assert [turn["judgement"] for turn in debrief["turns"]] == judgements.split()
    assert debrief["turns"][3]["odds"] == pytest.approx({"S": 1 / 7, "H": 2 / 7, "D": 2 / 7, "C": 2 / 7})
    best = debrief["most_help"]["better"]
    assert best["gain"] == max(turn["better"]["gain"] for turn in debrief["turns"] if turn["better"]) > 0.01
    assert party.bomb.is_true(m.King(**best["king"]))


def test_a_king_that_a_corrected_code_made_false_still_has_a_debrief():
    party = Party().build("DSHC")
    party.move(ANNA, "hint", suit="D", wire=1, lay="upright")
    party.cut("D")
    party.do(ANNA, "revise", step=1, move={"type": "code", "suits": list("SDHC")})
    assert debriefed(party)["turns"][0]["odds"] == dict.fromkeys("SHC", 1 / 3)


def test_the_pi_hints_to_a_table_that_only_the_camera_reports():
    party = with_the_pi("SHDCSHDC", "", number=4)
    fuse = [rank + suit for rank in "5678" for suit in SUITS][:14]
    players, rng = Players("SHDCSHDC", [rank + suit for rank in "34" for suit in SUITS], fuse, 4), Random(0)
    party.now = -1
    while True:
        players.rest(2.5)
        for scene in trace(players.film, since=party.now):
            party.now = scene.t
            party.table.referee.see(scene)
            party.table.tick()
        if (bomb := party.bomb).ending:
            break
        assert (bomb.hinted or bomb.no_hint, party.view()["notices"]) == (True, [])
        if tools := likeliest(public_odds(bomb), bomb.held):
            tool = rng.choice(tools)
            players.cut(min(card for card in bomb.hands if card[-1] == tool), turn_up=False)
            players.draw()
        else:
            players.wait()
    assert (bomb.ending.outcome, len(bomb.kings) > 1) == ("defused", True)


def test_the_debrief_names_a_king_that_would_have_spared_a_harmless_spark():
    party = Party(names=("Anna", "Ben")).build("DSHC", variants=["sand_timer"])
    party.table.referee.play(m.Deal(cards=("3S", "4S", "3H", "4H", "3D", "4D", "3C", "4C")), "test")
    party.cut("D", "S", "C")
    better = debriefed(party)["turns"][-1]["better"]
    assert (better["rules_out"], party.bomb.is_true(m.King(**better["king"]))) == (True, True)
