"""What the table relies on in every game. A game in `GAMES` is tested here without being named."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count, islice, product
from random import Random

import pytest

from companion.core import simulation
from companion.core.match import Match
from companion.games.registry import GAMES
from companion.storage import database
from companion.table.views import table_view
from companion.tools import backup
from companion.tools.data_check import check_own_files
from companion.tools.restore import restore
from errors import InputError, RefusalError
from tests.fifth_game.game import HUNCH
from tests.support.pages import EXTRAS, german_in, render, texts_in
from tests.support.party import KIOSK, Party
from vision.scene import CARDS, COLOURS, TILES, TOKENS, Die, Piece, Scene
from web.rendering.renderer import LANGUAGES, WEB

NAMES = "Anna", "Ben", "Carla", "Dan"
MOST_MOVES = 1000
# Besides what the lobby offers first.
OPTIONS = {
    "defuse": [
        {"number": 4, "dealer": "expert", "variants": ["hard_mode", "safety_pin", "silent_defusers"]},
        {"expert": -1, "coach": True, "variants": ["hard_mode"]},
    ],
    "explosiv": [
        {"deck": "box", "games": 2, "variants": ["longest_line"]},
        {"bots": 1, "strength": "easy"},
        {"first": True},
    ],
    "hunch": [{"tries": 9}] * 7,
    "fuse": [
        {"way": "referee", "variants": ["six_pointers", "must_take", "short_draw"]},
        {"way": "clock"},
        {"way": "screens", "level": "first"},
    ],
    "bomb-busters": [
        {"number": 8, "bots": 1},
        {"way": "box", "number": 8},
        {"number": 0, "yellow": "3", "dial": 6, "minutes": 5},
        {"number": 42},
        {"number": -1},
    ],
}


pytestmark = pytest.mark.usefixtures("with_the_fifth_game")
each_game = pytest.mark.parametrize("name", [*GAMES, HUNCH.name])


def parties(name):
    """Tables of each size, with the game just dealt."""
    for seed, (players, options) in enumerate(product((2, 3, 4), [{}, *OPTIONS.get(name, ())])):
        party = Party(None, NAMES[: players - options.get("bots", 0)], seed)
        party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"] | options)
        yield party, Random(seed)


def random_play(party, rng):
    """Yields the match before each move, and at its end."""
    referee = party.table.referee
    for _ in range(MOST_MOVES):
        yield (match := referee.match)
        if match.status.is_over:
            return
        referee.play(match.game.bots.random_move(match.state, rng), "test")
    raise AssertionError("random play does not end")


@each_game
def test_random_legal_play_ends_and_a_rematch_follows(name):
    for party, rng in parties(name):
        *_, match = random_play(party, rng)
        assert set(match.status.winners) <= set(match.status.players)
        party.do(KIOSK, "rematch")
        assert not match.game.rules.status(party.table.referee.match.state).is_over


@each_game
def test_replaying_the_journal_gives_the_state(name):
    for party, rng in parties(name):
        for match in random_play(party, rng):
            if rng.random() < 0.2 or match.status.is_over:
                restored = Match.restore(party.journal.last_game(), match.game)
                assert (restored.state, restored.steps) == (match.state, match.steps)


@each_game
def test_an_undo_restores_the_turn_and_the_same_move_then_does_the_same(name):
    undone = 0
    for party, rng in parties(name):
        before, *matches = random_play(party, rng)
        for after in matches:
            game, step = after.game, after.steps[-1]
            if game.undo.can_take_back(step.move):
                back, undone = after.revise(step, None), undone + 1
                assert back.steps[: len(before.steps)] == before.steps
                assert back.status.turn == before.status.turn
                assert game.views.panel(back.state, None) == game.views.panel(before.state, None)
                assert back.play(step.move).steps[-1].events == step.events
            before = after
    assert undone > 20


@each_game
def test_a_refused_move_changes_nothing_and_names_a_rule_that_has_words(name):
    rules = set()
    for party, rng in parties(name):
        referee = party.table.referee
        for match in random_play(party, rng):
            move = rng.choice(match.steps).move if match.steps else match.game.rules.abandon()
            try:
                match.game.rules.decide(match.state, move)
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
            state = match.play(game.rules.abandon()).state
            assert (game.rules.status(state).is_over, list(game.rules.status(state).winners)) == (True, [])


def public(match):
    game, state = match.game, match.state
    seats = {None, *game.rules.status(state).players} - set(game.rules.status(state).keepers)
    return json.dumps([game.views.view(state, match.steps, seat) for seat in sorted(seats, key=str)]), game.views.panel(
        state, None
    )


@each_game
def test_another_shuffle_shows_the_same_until_the_rules_reveal_it(name):
    game, compared = GAMES[name].load(None), 0
    for seed in range(35):
        rng = Random(seed)
        match, other = (simulation.dealt(game, 3, rng, {}) for _ in range(2))
        twin = match._with([other.steps[0], *match.steps[1:]])  # the first step holds the shuffle
        while twin.state != match.state and not match.status.is_over:
            assert public(twin) == public(match)
            move, compared = game.bots.random_move(match.state, rng), compared + 1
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
            if number < 2 or rng.random() < 0.1 or match.status.is_over:
                for page, phone in ("kiosk", KIOSK), ("phone", "anna's phone"), ("phone", "ben's phone"):
                    view = table_view(party.table, phone) | EXTRAS
                    draw = partial(render, f"{page}.html", rng.choice(LANGUAGES), page=page, **view)
                    assert "<main" in (screen := draw())
                    with monkeypatch.context() as patch:  # the same with nothing remembered
                        patch.setattr(
                            "web.rendering.fragment_cache.FragmentCache.__call__", lambda _, macro, *also: macro
                        )
                        assert draw() == screen


@each_game
def test_its_files_are_checked_backed_up_and_restored(name, tmp_path):
    game, data = GAMES[name], tmp_path / "data"
    party = Party(data / "journal.sqlite")
    party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"])
    for file in game.files:
        shipped = game.pages.parent / file
        (data / file).write_bytes(shipped.read_bytes() if shipped.exists() else b"version = 1")
    for format_ in game.databases:
        database.opened(data / format_.file, format_).close()
    with (tmp_path / "backup.zip").open("wb") as file:
        backup.write(data, file)
    restore(tmp_path / "backup.zip", tmp_path / "restored")
    own = {*game.files, *(format_.file for format_ in game.databases)}
    assert (
        {path.name for path in game.pages.parent.glob("*.toml")}
        <= own
        < {path.name for path in (tmp_path / "restored").iterdir()}
    )
    assert Party(tmp_path / "restored/journal.sqlite").view()["game"] == party.view()["game"]
    for file in game.files:
        (data / file).write_text("nonsense")
        with pytest.raises(InputError, match=file):
            check_own_files(data)
        (data / file).unlink()


def scattered(rng, t):
    """Cards, tiles and dice."""
    names = rng.sample([*CARDS, *TILES, *TOKENS], 8)
    places = (complex(rng.uniform(0, 1920), rng.uniform(0, 1080)) for _ in count())
    pieces = [Piece(next(places), 1j, 100, 145, True, ((name, 1),), id=rng.getrandbits(30)) for name in names]
    dice = [Die(next(places), 30, rng.randint(1, 6), rng.choice(COLOURS), 1, t, id=rng.getrandbits(30)) for _ in "abc"]
    return Scene(t, (1920, 1080), tuple(pieces), dice=tuple(dice))


@each_game
def test_a_follower_that_is_asked_twice_gives_the_same_answer(name):
    """Each game's own tests hold that on real play too, through `asking_twice`."""
    for party, rng in parties(name):
        follower = party.table.referee.follower
        for number, match in enumerate(islice(random_play(party, rng), 20)):
            scene = scattered(rng, 3 * number)
            for later in range(3):
                follower.look(replace(scene, t=scene.t + later), match.state)
                assert follower.findings(match.state) == follower.findings(match.state)


@each_game
def test_its_pages_are_in_german_too(name):
    assert german_in(GAMES[name].pages) == texts_in(GAMES[name].pages) - german_in(WEB)


def test_no_two_games_give_words_to_one_rule():
    files = [WEB / "templates/refusal.html", *(game.pages / "templates/refusals.html" for game in GAMES.values())]
    rules = Counter(rule for file in files for rule in re.findall(r'"(\w+)": _', file.read_text()))
    assert set(rules.values()) == {1}
