"""The searching opponent, and its seat at a real table."""

from dataclasses import replace
from random import Random

import pytest

from companion.core import simulation
from companion.games.explosiv.bots import opponent
from companion.games.explosiv.bots.reference import greedy
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules import rulebook
from companion.games.explosiv.rules.state import Line, value_of
from companion.games.registry import GAMES
from tests.companion.games.explosiv.test_follower import Watched
from tests.support.pages import EXTRAS, render
from tests.support.party import ANNA, KIOSK, Party
from tests.support.rounds import Round

GAME = GAMES["explosiv"].load(None)


def with_bots(bots=1, names=("Anna",), **options):
    party = Party(names=names)
    options = party.view()["offers"]["explosiv"]["options"] | {"bots": bots, "strength": "easy"} | options
    party.do(KIOSK, "start", game="explosiv", options=options)
    return party


def named(party):
    party.after(0)
    party.after(1)
    return party.view()["game"]["named"]


@pytest.mark.parametrize(("players", "variants"), [(2, []), (3, []), (4, []), (4, ["longest_line"])])
def test_the_search_plays_by_the_rules(players, variants):
    set_aside = 0
    for rng in map(Random, range(12)):
        match = simulation.dealt(GAME, players, rng, {"variants": variants})
        seat = opponent.seat_of(match.state, "easy")
        quick = opponent.Round(seat)
        while match.state.in_round:
            plays = {(play.line - 1, value_of(play.card)) for play in rulebook.legal_plays(match.state)}
            assert {turn for turn in quick.turns() if turn[0] != opponent.ASIDE} == plays
            assert opponent.Round(opponent.seat_of(match.state, "easy")).turns() == quick.turns()
            move = GAME.bots.random_move(match.state, rng)
            quick.play((move.line - 1 if plays else opponent.ASIDE, value_of(move.card)))
            match, set_aside = match.play(move), set_aside + (not plays)
        assert (quick.turns(), dict(zip(seat.suits, quick.scores(), strict=True))) == ([], match.state.scores())
    assert set_aside or players == 4


def test_the_greedy_player_takes_the_best_margin_of_the_moment():
    board = simulation.dealt(GAME, 3, Random(0), {}).state
    board = replace(board, lines=(Line(2), Line(6, ("7S",)), Line(8), Line(1)))
    # Taking +6 from the leader beats +8 beside them. Only an 8 does it, with the last card's bonus or without.
    assert {greedy(board, Random(seed)) for seed in range(20)} == {m.Play(card=c, line=2) for c in ("6H", "8H")}


def test_even_the_fair_bot_beats_the_greedy_player():
    wins = 0
    for rng in map(Random, range(4)):
        match = simulation.dealt(GAME, 2, rng, {})
        while not (board := match.state).ending:
            if board.in_round and board.player == 2:
                match = match.play(opponent.name_a_card(opponent.seat_of(board, "fair")).laid)
            else:
                match = match.play(greedy(board, rng) if board.in_round else m.Deal())
        wins += GAME.rules.status(board).winners == [2]
    assert wins == 4


def test_the_cards_still_in_the_pile_never_change_a_bots_card():
    party, rng, compared = with_bots(2), Random(1), 0
    while (board := party.bomb).in_round:
        piles = tuple(tuple(rng.sample(pile, len(pile))) for pile in board.piles)
        for puzzle, twin in zip(*(GAME.bots.puzzles(b, ()) for b in (board, replace(board, piles=piles))), strict=True):
            assert (puzzle, puzzle.solved()) == (twin, twin.solved())
            compared += 1
        party.table.referee.play(GAME.bots.random_move(board, rng), "test")
    assert compared == 16


def test_a_bot_names_its_card_and_only_that_one_may_be_laid():
    party = with_bots()
    assert not named(party)
    party.move(ANNA, "play", card="3H", line=1)
    assert party.try_move(ANNA, "play", card="3S", line=2) == "lay_what_it_names"
    assert party.try_move(ANNA, "name", card="3S", line=2) == "not_your_move"
    move = named(party)
    assert party.try_move(ANNA, "play", card=move["card"], line=move["line"] % 3 + 1) == "lay_what_it_names"
    party.now += 1
    party.press()
    assert (party.bomb.places[move["card"]], party.bomb.suit, party.bomb.named) == (move["line"], "H", None)


def test_undoing_a_card_makes_the_bot_think_again():
    party = with_bots()
    party.move(ANNA, "play", card="3H", line=1)
    assert named(party)
    party.undo()
    assert (party.bomb.named, party.bomb.suit) == (None, "H")


def test_bots_fill_the_free_colours_and_stay_for_a_rematch():
    party = with_bots(2, ("Anna", "Ben"), suits=["S", "C"])
    assert dict(zip(party.bomb.setup.players, party.bomb.setup.suits, strict=True)) == {
        -1: "H",
        -2: "D",
        1: "S",
        2: "C",
    }
    party.move(KIOSK, "abandon")
    party.do(KIOSK, "rematch")
    assert (party.bomb.setup.players, party.bomb.setup.strength) == ((-1, -2, 1, 2), "easy")
    party.move(KIOSK, "abandon")
    party.do(KIOSK, "lobby")
    assert party.tap(KIOSK, "start", game="explosiv", options={"suits": ["H", "S"], "bots": 3}) == "two_to_four"


def test_the_camera_calls_out_another_card_than_the_bot_named_and_takes_the_right_one():
    party = Watched(Round("HS", [6, 3, 8]))
    party.move(KIOSK, "abandon")
    party.do(KIOSK, "lobby")
    party.do(KIOSK, "start", game="explosiv", options={"suits": ["H", "out"], "bots": 1, "strength": "easy"})
    party.plays(("3H", 1))
    move = named(party)
    party.now -= 1
    wrong = next(card for card in ("4S", "5S") if card != move["card"])
    party.acted.lay(wrong, 2)
    assert "Not that one" in render("kiosk.html", "en", page="kiosk", **party.on() | EXTRAS)
    assert (party.calls, len(party.bomb.turns)) == ([("not_as_named", wrong, 2)], 1)
    party.acted.take_back(wrong)
    party.plays((move["card"], move["line"]))
    assert (party.calls, party.bomb.places[move["card"]]) == ([], move["line"])
