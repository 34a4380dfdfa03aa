"""Seeded random play of every later mission: it conforms as every game must, and keeps its secrets."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from companion.core import simulation
from companion.core.match import Match
from companion.core.stored import StoredGame
from companion.games.bomb_busters.bots.seat import seat_of
from companion.games.bomb_busters.files.missions import shipped
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import limits, mixing, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mechanisms.secret_constraint import SecretConstraint
from companion.games.bomb_busters.rules.state import State
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import begun
from tests.support.pages import EXTRAS, render
from tests.support.party import KIOSK, Party

GAME = GAMES["bomb-busters"].load(None)
LATER = range(9, 67)
NAMES = "Anna", "Ben", "Carla", "Dan", "Eve"
ONE_OF_EACH = sorted({shipped()[number].mechanisms: number for number in LATER}.values())
SEEDS = [pytest.param(range(1), id="once"), pytest.param(range(1, 7), id="sweep", marks=pytest.mark.accept)]


def moments(match, rng):
    for _ in range(1000):
        yield match
        if match.status.is_over:
            return
        match = match.play(GAME.bots.random_move(match.state, rng))
    raise AssertionError("random play does not end")


def test_the_shipped_missions_use_all_thirty_mechanisms_in_every_mode():
    used = {name for number in LATER for players in (2, 3) for name in shipped()[number].played_by(players).mechanisms}
    assert (used, len({each.name for each in mixing.MECHANISMS.values()})) == (set(mixing.MECHANISMS), 30)


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("number", LATER)
def test_it_ends_replays_and_undoes_at_every_player_count(number, seeds):
    counts = range(shipped()[number].fewest_players, 6)
    for seed, (players, way) in product(seeds, [*product(counts, ["phones"]), (counts[number % len(counts)], "box")]):
        rng = Random(f"{number} {players} {seed}")
        played = list(moments(simulation.dealt(GAME, players, rng, {"number": number, "way": way}), rng))
        last = played[-1]
        stored = StoredGame(0, GAME.name, last.setup.model_dump(mode="json"), None, False, [last.entry((), "test")])
        restored = Match.restore(stored, GAME)
        assert (restored.state, restored.steps) == (last.state, last.steps)
        for place in rng.sample(range(1, len(played)), min(2, len(played) - 1)):
            before, after = played[place - 1 : place + 1]
            if GAME.undo.can_take_back((step := after.steps[-1]).move):
                back = after.revise(step, None)
                assert replace(back.state, marked=False, dismissed=()) == before.state
                assert back.play(step.move).steps[-1].events == step.events


def another_seed(bomb, viewer, rng):
    """That leaves what the viewer has been shown of its decks."""
    if "equipment_gate_second_lock" in bomb.setup.mission.mechanisms:
        return bomb.hidden.seed
    while True:
        twin = replace(bomb, hidden=bomb.hidden.model_copy(update={"seed": rng.getrandbits(40)}))
        if (
            SecretConstraint() not in bomb.mechanisms
            or len({str(SecretConstraint().view(b, viewer)) for b in (bomb, twin)}) == 1
        ):
            return twin.hidden.seed


def otherwise(match, viewer, rng):
    """With all changed that the viewer may not know: wires, the order of decks, others' cards, and coming events."""
    bomb = match.state
    is_chooser = isinstance(bomb.asked, m.Aim) and bomb.chooser == viewer

    def changed(at):
        tile = bomb.tile(at)
        faces_the_viewer = (
            viewer and (bomb.owner(at) == viewer) != (tile.marking == "outward") and not bomb.board.briefing
        )
        is_known = tile.cut or tile.token or faces_the_viewer or (is_chooser and at in bomb.asked.own)
        return tile if is_known else replace(tile, wire=rng.choice(["1", "4", "7", "12", "3.1", "6.5"]))

    def hushed(record):
        if isinstance(record, m.Act) and record.by == "number_trap":
            return record.model_copy(update={"number": 1})
        secrets = {m.Aim: {"own": ()}, m.Shuffle: {"seed": 1}, m.Joined: {"wire": "1"}}.get(type(record), {})
        return record.model_copy(update={"to": None} if getattr(record, "is_hidden", False) else secrets)

    hidden = bomb.hidden
    hands = {
        player: cards if player == viewer else tuple(range(1, 1 + len(cards))) for player, cards in hidden.hands.items()
    }
    secrets = {
        "hands": hands,
        "deck": hidden.deck[::-1],
        "trap": hidden.trap and 1,
        "aside": ("1",) * len(hidden.aside),
    }
    secrets |= {"seed": another_seed(bomb, viewer, rng), "due": hidden.due and hidden.due + 7}
    stands = tuple(tuple(changed((n, at)) for at in range(len(stand))) for n, stand in enumerate(bomb.stands))
    twin = replace(
        bomb,
        stands=stands,
        hidden=hidden.model_copy(update=secrets),
        asked=bomb.asked if is_chooser else bomb.asked and hushed(bomb.asked),
    )
    steps = tuple(replace(step, move=hushed(step.move), events=tuple(map(hushed, step.events))) for step in match.steps)
    return replace(match, state=twin, steps=steps)


def tries(bomb, player, rng):
    """Moves that a phone could send, legal or not."""
    anywhere, hand = list(bomb.places()), bomb.hand(player)
    yield from (act for act in limits.acts(bomb) if act.player in (player, m.TEAM))
    for own in rng.sample(hand, min(3, len(hand))):
        targets, value = rng.sample(anywhere, 1), rng.choice(list(bomb.stock))
        yield m.Aim(
            player=player, targets=targets, own=[own], value=value, detector=rng.choice([None, None, e.SUPER_DETECTOR])
        )
        yield from (kind(player=player, own=own) for kind in (m.Point, m.CutAlone, m.Choose))
        yield m.Group(
            player=player, value=rng.choice([value, "red", "yellow"]), targets=rng.sample(anywhere, rng.randint(1, 4))
        )
    yield from (m.Act(by="basics", about="pass", player=player), m.Act(by="outward_wire", about="reds", player=player))


def has_parted_with_a_wire(viewer, bomb, events):
    """Then they rightly remember one that is no longer theirs. So do all, of a cut one that is put back."""
    swappers = {bomb.owner(place) for event in events if isinstance(event, m.Swapped) for place in event.left}
    givers = {event.giver for event in events if isinstance(event, m.Joined)}
    return viewer in swappers | givers or any(
        isinstance(event, m.Seated | m.Restored) and bomb.setup.number == 42 for event in events
    )


def shown(party, viewer, language, moves):
    phone, page = (f"{NAMES[viewer - 1].lower()}'s phone", "phone") if viewer else (KIOSK, "kiosk")
    view, match = party.view(phone), party.table.referee.last
    screen = render(f"{page}.html", language, page=page, **view | EXTRAS)
    refusals = [rulebook.refusal(match.state, move) for move in moves]
    assert all(render("refusal.html", language, rule=rule).strip() for rule in {*refusals} - {None})
    is_dealt = viewer and match.state.setup.pi_deals and not match.state.board.briefing
    events = [event for step in match.steps for event in step.events]
    seat = is_dealt and not has_parted_with_a_wire(viewer, match.state, events) and seat_of(viewer, match.state, events)
    return view, screen, party.table.referee.panel(), refusals, seat


def compare(number, way, rng):
    """Whenever a new kind of question is asked, and now and then."""
    players = rng.randint(shipped()[number].fewest_players, 5)
    party, asked, compared = begun(Party(names=NAMES[:players], seed=rng.random()), number=number, way=way), set(), 0
    referee = party.table.referee
    for place, match in enumerate(moments(referee.last, rng)):
        bomb, kinds = match.state, {(ask.by, ask.about) for ask in match.state.board.asks[:1]}
        if bomb.outcome or not (kinds - asked or place % 16 == 0):
            continue
        asked |= kinds
        for viewer in {
            None if compared % 2 else rng.randint(1, players),
            bomb.board.asks[0].player or None if kinds else bomb.active,
        }:
            moves, language = list(tries(bomb, viewer, rng)) if viewer and bomb.stands else [], rng.choice(["en", "de"])
            referee.last = match
            true = shown(party, viewer, language, moves)
            referee.last = otherwise(match, viewer, rng)
            assert shown(party, viewer, language, moves) == true
            compared += 1
    return compared


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("number", ONE_OF_EACH)
def test_two_deals_that_differ_in_secrets_give_a_seat_the_same_bytes_buttons_and_refusals(number, seeds):
    ways = ["phones", "box"] if len(seeds) > 1 or number in (29, 34, 39, 45, 66) else ["phones"]
    assert all(compare(number, way, Random(f"{number} {seed}")) for seed, way in product(seeds, ways))


def test_the_comparison_notices_a_button_that_depends_on_an_outward_wire(monkeypatch):
    monkeypatch.setattr(State, "seen_hand", State.hand)
    with pytest.raises(AssertionError):
        sum(compare(56, "phones", Random(seed)) for seed in range(6))
