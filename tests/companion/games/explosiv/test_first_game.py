"""The guided first game."""

from random import Random

import pytest

from companion.core.records import BOTS
from companion.games.explosiv.bots import opponent
from companion.games.explosiv.bots.coach import LESSONS
from companion.games.explosiv.camera.simulated import card_at, discard_at
from companion.games.explosiv.rules import moves as m
from tests.support.mouse import Mouse
from tests.support.party import KIOSK, Party

NAMES = "Anna", "Ben", "Carla", "Dirk", "Eva"


def first_game(people, **options):
    party = Party(names=NAMES[:people])
    options = party.view()["offers"]["explosiv"]["options"] | {"first": True} | options
    party.do(KIOSK, "start", game="explosiv", options=options)
    return party


def as_told(party):
    """Taps what the screen suggests, or what the bot names."""
    party.after(0)
    party.after(1)
    view = party.view()
    party.do(KIOSK, "play", move=view["game"]["named"] or view["advice"])


@pytest.mark.parametrize(("people", "turns"), [(1, 10), (2, 10), (3, 15), (4, 20), (5, 20)])
def test_it_teaches_every_lesson_in_one_short_round_and_sets_no_record(people, turns):
    party, lessons = first_game(people, games=3), []
    while not party.bomb.ending:
        lessons.append(party.view()["game"]["lesson"]["name"])
        as_told(party)
    assert (len(lessons), tuple(dict.fromkeys(lessons))) == (turns, LESSONS)
    assert not any(isinstance(turn, m.Foul) for turn in party.bomb.turns)
    result = party.table.referee.match.result
    assert (result.level, result.outcome, result.merit) == ("first", "finished", None)
    party.do(KIOSK, "rematch")
    assert (party.bomb.setup.first, len(party.bomb.hand("H")), party.view()["game"]["lesson"]) == (False, 8, None)
    party.after(1)
    assert party.view()["advice"] is None


def test_a_line_explodes_at_its_fifth_card_for_the_rules_the_prop_and_the_bots():
    party = first_game(3)
    for card, left in zip(("4H", "5S", "6D", "7H", "8S"), "54321", strict=True):
        assert (party.table.referee.panel().digits, party.bomb.lines[0].points) == (left, 8)
        party.move(KIOSK, "play", card=card, line=1)
    assert (party.table.referee.panel().mood, party.bomb.lines[0].points) == ("exploded", -1)
    assert opponent.Round(opponent.seat_of(party.bomb, "easy")).scores() == [0, 0, -1]


def test_an_abandoned_one_is_offered_again():
    party = first_game(2)
    party.move(KIOSK, "abandon")
    assert party.view()["offers"]["explosiv"]["options"]["first"]


def test_real_explosive_cards_head_its_lines_too():
    party = first_game(2, deck="printed")
    party.move(KIOSK, "deal", explosives=[2, 7, 7])
    for _ in range(10):
        as_told(party)
    assert party.bomb.ending.outcome == "finished"


@pytest.mark.accept
def test_it_is_played_through_on_the_simulated_table():
    mouse, rng = Mouse("explosiv", {"suits": ["H"], "bots": 1, "first": True}, players=1), Random(0)
    bots = mouse.referee.match.game.bots
    for turn in range(1, 11):
        if mouse.state.player in BOTS:
            mouse.tap(bots.random_move(mouse.state, rng))
        move = bots.random_move(mouse.state, rng)
        is_laid = isinstance(move, m.Play)
        to = card_at(move.line, len(mouse.state.lines[move.line - 1].cards)) if is_laid else discard_at(3, turn)
        mouse.drag(mouse.pieces(move.card)[0], to, seconds=2)
        assert (len(mouse.state.turns), mouse.state.turns[-1].card) == (turn, move.card)
    assert mouse.state.ending.outcome == "finished"
