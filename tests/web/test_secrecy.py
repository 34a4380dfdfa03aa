"""Two games that differ only in the secret give the same public bytes."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core.announcer import phrase
from companion.games.bomb_busters.rules import stands
from companion.games.bomb_busters.rules.moves import Aim
from companion.games.defuse.announcer import DefuseAnnouncer
from companion.games.defuse.rules.rulebook import LAYS, SUITS
from companion.games.registry import GAMES
from companion.table.announcements import Announcements
from errors import RefusalError
from tests.support.announced import WAYS, dealt
from tests.support.bombs import Players
from tests.support.site import Site
from tests.support.traces import trace

VARIANTS = "sand_timer", "safety_pin", "silent_defusers", "hard_mode"
PATHS = "/kiosk", "/phone", "/camera/outlines", "/camera/picture.jpg"


class Public:
    """Everything that leaves the table for anyone but the expert."""

    def __init__(self, site):
        self.site, self.watcher = site, site.phone()
        self.streams = [site.kiosk.get("/kiosk/stream").response, site.ben.get("/phone/stream").response]

    def bytes(self):
        clients = self.site.kiosk, self.site.ben, self.watcher
        pages = [client.get(path) for client in clients for path in PATHS]
        streamed = [list(iter(lambda s=stream: next(s), b"event: beat\ndata:\n\n")) for stream in self.streams]
        return [(page.status, list(page.headers), page.data) for page in pages], streamed, self.site.service.panel


def attempts(rng, bomb, step):
    """Anything that anyone could tap."""
    suit, wire = rng.choice(SUITS), rng.randint(1, bomb.setup.level.wires)
    hint = {"type": "hint", "suit": suit, "wire": wire, "lay": rng.choice(LAYS)}
    cut = {"type": "cut", "wire": bomb.wire, "tool": rng.choice([suit, bomb.code[(bomb.wire - 1) % len(bomb.code)]])}
    others = [{"type": kind} for kind in ("wait", "no_hint", "withdraw", "expose", "play_on", "keep_code", "disclose")]
    move = rng.choice(
        [hint, hint, hint | {"type": "king"}, cut, cut, {"type": "pass", "player": 2}, rng.choice(others)]
    )
    return rng.choice([("play", {"move": move})] * 5 + [("revise", {"step": step, "move": rng.choice([None, move])})])


def gives_away(bombs):
    """What the rules themselves make public: verdicts, cut wires, a King's refusal or exposure, the ending."""
    told = [(b.verdicts, b.code[: b.wire - 1], b.kings, b.exposed, b.disclosed and b.code) for b in bombs]
    return told[0] != told[1]


@settings(max_examples=5)
@given(st.randoms(use_true_random=True), st.integers(1, 4), st.sets(st.sampled_from(VARIANTS)))
def test_pages_streams_refusals_lamps_and_sounds(monkeypatch, rng, number, variants):
    monkeypatch.setattr("web.pages.screens.HEARTBEAT_S", 0)
    deck, wires = SUITS * (1 if number == 1 else 2), (4, 5, 6, 8)[number - 1]
    code = rng.sample(deck, len(deck))
    shared = rng.randrange(wires - 1)
    codes = code[:wires], (code[:shared] + rng.sample(code[shared:], len(deck) - shared))[:wires]
    sites = [
        Site("en").build(code, number, sorted(variants), missing) for code, missing in zip(codes, "SH", strict=True)
    ]
    publics = [Public(site) for site in sites]
    assert publics[0].bytes() == publics[1].bytes()
    for _ in range(20):
        who = rng.choice(["anna", "ben", "kiosk"])
        kind, fields = attempts(rng, sites[0].party.bomb, rng.randint(1, sites[0].party.table.referee.last.made))
        answers = [site.tap(getattr(site, who), kind, **fields).data for site in sites]
        if gives_away([site.party.bomb for site in sites]):
            break
        assert who == "anna" or answers[0] == answers[1]
        assert publics[0].bytes() == publics[1].bytes()


def test_the_comparison_notices_a_leak(monkeypatch):
    monkeypatch.setattr("web.pages.screens.HEARTBEAT_S", 0)
    monkeypatch.setattr("companion.table.seats.Evening.seat_of", lambda *_: 1)
    first, second = (Public(Site().build(code)).bytes() for code in ("DSHC", "DSCH"))
    assert first != second


def test_a_peeked_code_card_and_a_false_king_under_the_camera_change_no_public_byte(monkeypatch):
    monkeypatch.setattr("web.pages.screens.HEARTBEAT_S", 0)
    histories = []
    for code in "DSHC", "DCHS":
        site, players = Site().build(code), Players(code, ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D"], 1)
        public = Public(site)
        players.put(players.wires[1], players.at(2))
        players.hint("KS", 2, "upright")
        players.rest(2)
        histories.append([])
        for scene in trace(players.film):
            site.party.now = scene.t
            site.service.see(scene)
            histories[-1].append(public.bytes())
        assert len(site.party.bomb.kings) == 1
    assert histories[0] == histories[1]


def shuffled(items, rng):
    return tuple(rng.sample(items, len(items)))


def another_code(bomb, rng):
    code = bomb.code[: bomb.wire - 1] + shuffled(bomb.code[bomb.wire - 1 :], rng)
    return replace(bomb, code=code, missing_king=bomb.missing_king and rng.choice(SUITS))


def other_wires(state, rng):
    """A few wires change places, and the decks are shuffled anew."""
    hidden = state.hidden.model_copy(update={"seed": rng.getrandbits(30), "aside": shuffled(state.hidden.aside, rng)})
    unknown = [place for place in state.places() if not (state.tile(place).cut or state.tile(place).token)]
    places = rng.sample(unknown, min(len(unknown), 6))
    tiles = state.stands
    for place, other in zip(places, shuffled(places, rng), strict=True):
        tiles = stands.with_tile(tiles, place, replace(state.tile(place), wire=state.tile(other).wire))
    return replace(state, stands=tiles, hidden=hidden)


OTHER_SECRETS = {
    "defuse": another_code,
    "explosiv": lambda board, rng: replace(board, piles=tuple(shuffled(pile, rng) for pile in board.piles)),
    "fuse": lambda state, rng: replace(state, pile=shuffled(state.pile, rng)),
    "bomb-busters": other_wires,
}


def made_another_way(move, state, rng):
    """With which of their equal wires a player calls is a secret too."""
    if not (isinstance(move, Aim) and len(move.own) == 1):
        return move
    equal = [place for place in state.hand(move.player) if state.tile(place).value == state.tile(move.own[0]).value]
    return move.model_copy(update={"own": (rng.choice(equal),)})


def seen_and_heard(party, match, move):
    """What the kiosk shows of that move, and what it and a phone would play."""
    referee = party.table.referee
    referee.last = match
    referee.announcements = Announcements(lambda: party.now)
    referee.announcements.begin(replace(match, steps=()))
    before = party.view()
    try:
        referee.play(move, "test")
    except RefusalError:
        return None, None
    after = party.view()
    return [before["game"], after["game"]], [before["sound"], after["sound"], party.view("anna's phone")["sound"]]


def sounds_that_tell(name, options, seed):
    """For each move of a random game that looks the same with other secrets: whether it sounds different."""
    rng = Random(seed)
    party, twin = (dealt(name, options, seed) for _ in range(2))
    while not (match := party.table.referee.match).status.is_over and len(match.steps) < 60:
        move = match.game.bots.random_move(match.state, rng)
        other = replace(match, state=OTHER_SECRETS[name](match.state, rng))
        twin.table.referee.clock = party.table.referee.clock
        seen, heard = seen_and_heard(party, match, move)
        seen_too, heard_too = seen_and_heard(twin, other, made_another_way(move, other.state, rng))
        assert seen
        if seen == seen_too and other.state != match.state:
            yield heard != heard_too


@pytest.mark.parametrize("seeds", [1, pytest.param(10, marks=pytest.mark.accept)])
@pytest.mark.parametrize("name", GAMES)
def test_nothing_heard_depends_on_a_secret(name, seeds):
    told = [tells for options in WAYS[name] for seed in range(seeds) for tells in sounds_that_tell(name, options, seed)]
    assert (any(told), len(told) > 10) == (False, True)


def test_the_comparison_notices_an_announcer_that_tells(monkeypatch):
    monkeypatch.setattr(DefuseAnnouncer, "prompt", lambda _, bomb: [phrase("held", card=bomb.code[-1])])
    assert any(sounds_that_tell("defuse", {"number": 4}, 0))
