"""The dice that the table rolls, and the guided first game."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from companion.core import simulation
from companion.games.fuse.bots import coach, team
from companion.games.fuse.rules import chance
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import FACES, are_in_the_set
from companion.games.registry import GAMES
from tests.support.fuse.crew import Crew
from tests.support.pages import render
from tests.support.party import ANNA, KIOSK, Party

GAME = GAMES["fuse"].load(None)
CHI_SQUARED_29 = 58.3  # which fair dice exceed once in a thousand tries


def test_every_face_is_as_likely_as_any_other():
    ship = Crew([], [], [], [], [], way="screens").ship
    faces = Counter(
        die for seed in range(30) for n in range(20) for die in chance.draw(replace(ship, seed=seed, rolled=n))
    )
    assert sum((faces[face] - 100) ** 2 / 100 for face in FACES) < CHI_SQUARED_29


def test_only_dice_that_are_in_the_bag_are_drawn():
    crew = Crew(["_, _, _, _, _, _"] * 4, way="screens")
    crew.loaded({card: [f"{colour} 1"] * 5 for card, colour in enumerate(("red", "blue", "green", "black"), 1)})
    crew.play(m.Draw(after=0))
    assert [die.split()[0] for die in crew.ship.turn.roll] == ["yellow"] * 3


@pytest.mark.parametrize("players", [1, 2, 5])
def test_whole_games_need_no_die_from_outside(players):
    rng = Random(players)
    match = simulation.dealt(GAME, players, rng, {"way": "screens", "level": "insane", "variants": ["short_draw"]})
    while not match.status.is_over:
        match = match.play(team.move(match.state, rng))
        assert are_in_the_set(match.state.out_of_the_bag)
    assert match.state.defused and match.state.unused


def test_a_draw_waits_for_the_last_turn_and_no_die_can_be_named():
    crew = Crew([], way="screens")
    (rolled,) = crew.play(m.Draw(after=0))
    first, second, third = rolled.dice
    assert crew.refusal(m.Draw(after=0)) == crew.refusal(m.Draw(after=3)) == "stale"
    named = m.Roll(dice=["red 1"], after=3), m.Reroll(was=first, number=1), m.Misread(was=first, die=None), m.Redraw()
    assert {crew.refusal(move) for move in (*named, m.Pass(player=1))} == {"not_understood"}
    for card, die in enumerate((first, second, third), 1):
        crew.place(card, 0, die)
    assert crew.refusal(m.Draw(after=3)) == "take_first"


def rolling(seed=0):
    party = Party(seed=seed)
    party.do(KIOSK, "start", game="fuse", options={"way": "screens"})
    party.move(KIOSK, "begin")
    return party


def test_an_undo_never_rolls_again_but_marks_the_game():
    party = rolling()
    party.move(ANNA, "draw", after=0)
    roll = party.bomb.turn.roll
    party.undo()
    assert (party.bomb.turn.roll, party.bomb.marked) == ((), True)
    party.move(ANNA, "draw", after=0)
    assert party.bomb.turn.roll == roll

    def thrown_again(dice):
        for die in dice:
            party.move(ANNA, "roll_again", was=die)
        thrown = {step.events[0].die for step in party.table.referee.match.steps[-len(dice) :]}
        for _ in dice:
            party.undo()
        return thrown

    assert thrown_again(roll) == thrown_again(roll[::-1])


def test_each_game_has_its_own_rolls_which_nothing_shows_beforehand():
    match = rolling().table.referee.match
    twin = match._with([replace(match.steps[0], events=(m.Shuffle(pile=match.state.pile, seed=1),)), *match.steps[1:]])
    assert GAME.views.view(twin.state, twin.steps, 1) == GAME.views.view(match.state, match.steps, 1)
    games = twin, match, rolling(seed=1).table.referee.match
    assert len({game.play(m.Draw(after=0)).state.turn.roll for game in games}) == 3


def test_the_big_button_rolls_and_a_lost_camera_stops_no_clock():
    party = rolling()
    party.press()
    party.table.referee.fault(True)
    assert (len(party.bomb.turn.roll), party.table.referee.paused, party.buttons.glow()) == (3, False, "dark")


def taught(players, way, seed=0):
    rng, lessons = Random(seed), []
    match = simulation.dealt(GAME, players, rng, {"way": way, "level": "first"})
    while not match.status.is_over:
        lessons.append(coach.lesson(match.state))
        match = match.play(team.move(match.state, rng, shares_well=True))
    return match, list(dict.fromkeys(lessons))


@pytest.mark.parametrize("players", range(1, 6))
def test_a_first_game_teaches_each_rule_in_a_few_rolls_and_sets_no_record(players):
    match, lessons = taught(players, "screens")
    in_order = ["goal", "roll", "place", "unused", "penalty", "pass", "take", "fuse", "hurry"]
    assert [lesson for lesson in lessons if lesson in in_order] == in_order
    assert "stack" in lessons or "same_colour" in lessons
    assert (match.result.outcome, match.result.level, match.result.assisted) == ("won", "first", True)
    assert sum(isinstance(step.move, m.Draw) for step in match.steps) <= 6


@pytest.mark.parametrize("way", ["no_cards", "referee"])
@pytest.mark.parametrize("players", [1, 3, 5])
def test_a_first_game_with_real_dice_is_short_too(way, players):
    for seed in range(4):
        match, lessons = taught(players, way, seed)
        assert (match.state.outcome, len(match.state.fuses), match.result.details["parts"]["fuses"]) == ("won", 1, 2)
        assert ("turn_up" in lessons, match.state.turn.number < 13) == (way == "referee", True)


def test_a_first_game_has_no_variants_and_a_win_leads_on_to_training():
    setup = GAME.lobby.setup({"way": "clock", "level": "first", "variants": ["must_take"]}, [1])
    assert (setup.way, setup.variants, GAME.lobby.is_edited(setup)) == ("screens", (), False)
    match, _ = taught(1, "screens")
    lasts = match.state, replace(match.state, outcome="time_up")
    assert [GAME.lobby.offer(last, [1])["options"]["level"] for last in lasts] == ["training", "first"]


@pytest.mark.parametrize(
    ("card", "die", "rule"),
    [
        ("red, blue", "green 3", "does_not_fit"),
        ("# = #", "red 4", "same_number"),
        ("C = C", "blue 3", "same_colour"),
        ("#/C = #/C", "blue 4", "must_match"),
        ("C ≠ C", "red 4", "must_differ"),
        ("# < #", "red 3", "wrong_order"),
        ("# + # = 7", "red 3", "wrong_sum"),
        ("# - # > 1", "red 3", "wrong_sum"),
    ],
)
def test_a_die_that_does_not_fit_is_told_why(card, die, rule):
    crew = Crew([card]).loaded({1: ["red 3"]})
    crew.roll(die)
    assert crew.refusal(m.Place(card=1, space=1, die=die)) == rule
    assert render("refusal.html", "de", rule=rule).strip()
