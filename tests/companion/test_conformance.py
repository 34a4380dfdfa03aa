"""What the table relies on in every game. A game in `GAMES` is tested here without being named."""

import json
from functools import partial
from itertools import product
from random import Random
from types import SimpleNamespace

import pytest

from companion import simulation
from companion.games.registry import GAMES
from companion.match import Match
from companion.records import RefusalError
from companion.views import table_view
from tests.party import KIOSK, Party
from web.render import LANGUAGES, _environment, render

NAMES = "Anna", "Ben", "Carla", "Dan"
MOST_MOVES = 1000
# Besides what the lobby offers first.
OPTIONS = {
    "defuse": [
        {"number": 4, "dealer": "expert", "variants": ["hard_mode", "safety_pin", "silent_defusers"]},
        {"expert": -1, "coach": True, "variants": ["hard_mode"]},
    ],
    "explosiv": [{"deck": "box", "games": 2, "variants": ["longest_line"]}, {"bots": 1, "strength": "easy"}],
    "fuse": [{"way": "referee", "variants": ["six_pointers", "must_take", "short_draw"]}, {"way": "clock"}],
    "bomb-busters": [
        {"number": 8, "bots": 1},
        {"way": "box", "number": 8},
        {"number": 0, "yellow": "3", "dial": 6, "minutes": 5},
    ],
}

EXTRAS = {
    "simulated": False,
    "recording": False,
    "address": "pi.test",
    "at_table": True,
    "wifi": None,
}

each_game = pytest.mark.parametrize("name", GAMES)


def parties(name):
    """Tables of each size, with the game just dealt."""
    for seed, (count, options) in enumerate(product((2, 3, 4), [{}, *OPTIONS.get(name, ())])):
        party = Party(None, NAMES[: count - options.get("bots", 0)], seed)
        party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"] | options)
        yield party, Random(seed)


def random_play(party, rng):
    """Yields the match before each move, and at its end."""
    referee = party.table.referee
    for _ in range(MOST_MOVES):
        yield (match := referee.match)
        if match.game.is_over(match.state):
            return
        referee.play(match.game.random_move(match.state, rng), "test")
    raise AssertionError("random play does not end")


@each_game
def test_random_legal_play_ends_and_a_rematch_follows(name):
    for party, rng in parties(name):
        *_, match = random_play(party, rng)
        assert set(match.game.winners(match.state)) <= set(match.game.players(match.state))
        party.do(KIOSK, "rematch")
        assert not match.game.is_over(party.table.referee.match.state)


@each_game
def test_replaying_the_journal_gives_the_state(name):
    for party, rng in parties(name):
        for match in random_play(party, rng):
            if rng.random() < 0.2 or match.game.is_over(match.state):
                restored = Match.restore(party.journal.last_game(), match.game)
                assert (restored.state, restored.steps) == (match.state, match.steps)


@each_game
def test_an_undo_restores_the_turn_and_the_same_move_then_does_the_same(name):
    undone = 0
    for party, rng in parties(name):
        before, *matches = random_play(party, rng)
        for after in matches:
            game, step = after.game, after.steps[-1]
            if game.can_take_back(step.move):
                back, undone = after.revise(step, None), undone + 1
                assert back.steps[: len(before.steps)] == before.steps
                assert game.turn(back.state) == game.turn(before.state)
                assert game.panel(back.state, None) == game.panel(before.state, None)
                assert back.play(step.move).steps[-1].events == step.events
            before = after
    assert undone > 20


@each_game
def test_a_refused_move_changes_nothing_and_names_a_rule_that_has_words(name):
    rules = set()
    for party, rng in parties(name):
        referee = party.table.referee
        for match in random_play(party, rng):
            move = rng.choice(match.steps).move if match.steps else match.game.abandon()
            try:
                match.game.decide(match.state, move)
            except RefusalError as refusal:
                rules.add(refusal.rule)
                before = party.view(), referee.panel(), party.journal.last_game() if len(match.steps) < 20 else None
                with pytest.raises(RefusalError):
                    referee.play(move, "test")
                assert (referee.match, party.view(), referee.panel()) == (match, *before[:2])
                assert before[2] in (None, party.journal.last_game())
    assert len(rules) > 2
    assert all(render("refusal.html", "en", rule=rule).strip() for rule in rules)


@each_game
def test_a_game_can_be_abandoned_at_any_moment(name):
    for party, rng in parties(name):
        *matches, _ = random_play(party, rng)
        for match in matches:
            game = match.game
            state = match.play(game.abandon()).state
            assert (game.is_over(state), list(game.winners(state))) == (True, [])


def public(match):
    game, state = match.game, match.state
    seats = {None, *game.players(state)} - set(game.keepers(state))
    return json.dumps([game.view(state, match.steps, seat) for seat in sorted(seats, key=str)]), game.panel(state, None)


@each_game
def test_another_shuffle_shows_the_same_until_the_rules_reveal_it(name):
    game, compared = GAMES[name](None), 0
    for seed in range(35):
        rng = Random(seed)
        match, other = (simulation.dealt(name, game, 3, rng, {}) for _ in range(2))
        twin = match._with([other.steps[0], *match.steps[1:]])  # the first step holds the shuffle
        while twin.state != match.state and not game.is_over(match.state):
            assert public(twin) == public(match)
            move, compared = game.random_move(match.state, rng), compared + 1
            try:
                match, twin = match.play(move), twin.play(move)
            except RefusalError:
                break
            if match.steps[-1].events != twin.steps[-1].events:
                break
    assert compared > 40


@each_game
def test_every_screen_is_drawn_in_every_phase(name, monkeypatch):
    for party, rng in parties(name):
        for number, match in enumerate(random_play(party, rng)):
            if number < 2 or rng.random() < 0.1 or match.game.is_over(match.state):
                for page, phone in ("kiosk", KIOSK), ("phone", "anna's phone"), ("phone", "ben's phone"):
                    view = table_view(party.table, phone) | EXTRAS
                    draw = partial(render, f"{page}.html", rng.choice(LANGUAGES), page=page, **view)
                    assert "<main" in (screen := draw())
                    with monkeypatch.context() as patch:  # the same with nothing remembered
                        patch.setattr("web.templating.pickle", SimpleNamespace(dumps=lambda _: object()))
                        patch.setattr(_environment(draw.args[1]), "_remembered", {})
                        assert draw() == screen
