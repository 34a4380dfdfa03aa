from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from companion.core import simulation
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.rulebook import decide, legal_plays
from companion.games.explosiv.rules.state import Board, Line, evolve
from companion.games.registry import GAMES
from errors import InputError, RefusalError
from tests.support import rounds
from tests.support.party import ANNA, KIOSK, Party

GAME = GAMES["explosiv"].load(None)


def play(board, *moves):
    for move in moves:
        board = reduce(evolve, decide(board, move), board)
    return board


def dealt(suits="HSD", **options):
    setup = GAME.lobby.setup({"suits": list(suits), "deck": "box"} | options, range(1, len(suits) + 1))
    return play(Board(setup), m.Deal(explosives=(6, 3, 8, 1, 2)[: len(suits) + 1]))


def laid(board, cards, line=1):
    return play(board, *(m.Play(card=card, line=line) for card in cards.split()))


def refusal(board, move):
    with pytest.raises(RefusalError) as refused:
        decide(board, move)
    return refused.value.rule


def test_a_colour_may_not_follow_itself():
    board = laid(laid(dealt("HS"), "3H"), "4S", line=2)
    assert decide(board, m.Play(card="5H", line=1)) == [m.Foul(turn=3, card="5H", line=1, rule="same_colour")]


def test_only_the_8_may_repeat_in_a_line():
    board = laid(dealt(), "3H 8S 8D 8H")
    assert board.lines[0].cards == ("3H", "8S", "8D", "8H")
    assert decide(board, m.Play(card="3S", line=1)) == [m.Foul(turn=5, card="3S", line=1, rule="same_number")]


def test_an_illegal_card_is_out_spends_the_turn_and_explodes_nothing():
    board = laid(dealt(), "AH 2S 3D 4H 5S 6D 7H 7S")
    assert (len(board.lines[0].cards), board.lines[0].exploded, board.suit) == (7, False, "D")
    assert refusal(laid(board, "AD 2H", line=2), m.Play(card="7S", line=3)) == "card_spent"


def test_the_eighth_card_explodes_a_line_which_takes_more_cards():
    board = laid(dealt(), "8H 2S 3D 4H 5S 6D 7H")
    assert decide(board, m.Play(card="AS", line=1))[1:] == [m.Explosion(line=1)]
    board = laid(board, "AS 8D")
    assert (board.lines[0].points, board.lines[0].totals) == (-3, {"H": 19, "S": 8, "D": 19})


@pytest.mark.parametrize("board", [dealt("HS"), dealt("HSD", variants=["longest_line"])])
def test_under_the_longest_line_rule_nothing_explodes_in_play(board):
    for rank in "A2345678":
        board = laid(board, rank + board.suit)
    assert (len(board.lines[0].cards), board.lines[0].exploded, GAME.views.panel(board, None).mood) == (
        8,
        False,
        "burning",
    )


@pytest.mark.parametrize(
    ("cards", "leader"),
    [
        ("", None),
        ("5H 4S", "S"),  # the last card counts 2 more
        ("6H 4S", "H"),  # but not in a tie
        ("8H 8S AH 3S 4H 2D", "H"),
        ("8H 8S 2H 3S AH 4D", "S"),  # the second card
        ("8H 8S AD", None),
    ],
)
def test_who_takes_a_line(cards, leader):
    assert Line(6, tuple(cards.split())).leader == leader


def test_turns_go_round_and_whoever_can_play_must():
    assert refusal(dealt(), m.Play(card="3S", line=1)) == "out_of_turn"
    assert refusal(dealt(), m.Discard(card="3H")) == "must_play"
    stuck = replace(dealt("HS"), lines=(Line(1, ("2H",)),) * 3)
    assert (legal_plays(stuck), play(stuck, m.Discard(card="3H")).suit) == ([], "S")


@pytest.mark.parametrize(("players", "each_game"), [(2, 5), (3, 4), (4, 3)])
@pytest.mark.parametrize("variants", [[], ["longest_line"]])
def test_a_match_scores_as_an_independent_scorer_does(players, each_game, variants):
    rng = Random(players)
    match = simulation.dealt(GAME, players, rng, {"games": 2, "variants": variants})
    while not match.status.is_over:
        match = match.play(GAME.bots.random_move(match.state, rng))
    suits, board, totals, starters, deals = match.setup.suits, Board(match.setup), {}, [], []
    for event in (event for step in match.steps for event in step.events):
        board = evolve(board, event)
        if isinstance(event, m.Scoring):
            pluses, lines = [line.plus for line in board.lines], [line.cards for line in board.lines]
            for suit, score in rounds.scores(suits, pluses, lines, players == 2 or bool(variants)).items():
                totals[suit] = totals.get(suit, 0) + score
            starters.append(board.turns[0].card[-1])
            deals.append(pluses)
    assert board.scores() == totals
    assert board.ending.winners == tuple(suit for suit in suits if totals[suit] == max(totals.values()))
    assert starters == list(suits * 5)[: 2 * each_game]
    for game in deals[:each_game], deals[each_game:]:
        assert max(map([plus for deal in game for plus in deal].count, range(1, 9))) == 2


@pytest.mark.parametrize(
    ("suits", "rule"),
    [("H out out", "two_to_four"), ("H S H", "a_colour_each"), ("S D C", "red_starts"), ("H S", "stale")],
)
def test_colours_that_make_no_game_are_refused(suits, rule):
    assert Party().tap(KIOSK, "start", game="explosiv", options={"suits": suits.split()}) == rule


def test_red_starts_wherever_it_sits_and_a_fifth_player_sits_out():
    assert GAME.lobby.setup({"suits": ["S", "out", "H", "C"]}, [1, 2, 3, 4]).players == (3, 4, 1)
    assert GAME.lobby.offer(None, [1, 2, 3, 4, 5])["options"]["suits"] == ("H", "S", "D", "C", "out")


def started(path=None, **options):
    party = Party(path)
    party.do(KIOSK, "start", game="explosiv", options={"suits": ["H", "S", "D"]} | options)
    return party


def test_a_corrected_card_leaves_the_later_ones_standing_and_is_there_after_a_restart(tmp_path):
    party = started(tmp_path / "journal")
    for card in "3H", "4S", "5D":
        party.move(ANNA, "play", card=card, line=1)
    first = party.view()["game"]["log"][0]["step"]
    assert party.tap(ANNA, "revise", step=first) == "later_turns"
    party.do(ANNA, "revise", step=first, move={"type": "play", "card": "5H", "line": 1})
    party.journal.close()
    assert Party(tmp_path / "journal").view()["game"]["lines"][0]["cards"] == ["5H", "4S", "5D"]


def test_undoing_past_a_deal_marks_the_game_and_deals_the_same_again():
    party, rng = started(), Random(1)
    while party.bomb.round < 2:
        party.table.referee.play(GAME.bots.random_move(party.bomb, rng), "test")
    second = party.bomb.lines
    party.undo()
    assert (party.bomb.round, party.bomb.marked, party.bomb.scorings) == (1, True, ())
    party.table.referee.play(GAME.bots.random_move(party.bomb, rng), "test")
    party.press()
    assert party.bomb.lines == second


def test_nobody_taps_in_a_deal_that_the_pi_makes():
    assert started().try_move(ANNA, "deal", explosives=[8, 8, 8, 8]) == "not_your_move"


def test_hidden_totals_reach_no_screen():
    party = started()
    party.move(ANNA, "play", card="3H", line=1)
    party.move(ANNA, "hide", hidden=True)
    line = party.view()["game"]["lines"][0]
    assert (line["cards"], line["totals"], line["leader"]) == (["3H"], [], None)


def test_the_fuse_burns_towards_the_eighth_card_and_the_prop_goes_off_at_it():
    board, panels = dealt(), []
    for card in ["AH", "2S", "3D", "4H", "5S", "6D", "7H", "8S"]:
        board = laid(board, card)
        panels.append(GAME.views.panel(board, None))
    assert [panel.fuse * 8 for panel in panels] == [7, 6, 5, 4, 3, 2, 1, 0]
    assert [panel.mood for panel in panels[5:]] == ["burning", "urgent", "exploded"]
    after = GAME.views.panel(laid(board, "AD", line=2), None)
    assert (after.mood, after.fuse, after.lamps) == ("burning", 7 / 8, ("red", "green", "green", "green"))


def test_the_pile_is_the_owners_to_edit(tmp_path):
    (tmp_path / "explosiv.toml").write_text("explosives = [1, 2, 3, 4, 5, 6]")
    assert GAMES["explosiv"].load(tmp_path).lobby.setup({"suits": ["H", "S"]}, [1, 2]).rounds == 2
    (tmp_path / "explosiv.toml").write_text("version = 1\nexplosives = [1, 2, 3, 4, 9]")
    with pytest.raises(InputError, match=r"explosiv\.toml.*8"):
        GAMES["explosiv"].load(tmp_path)
