"""Two games that differ only in a secret send the room the same bytes at the same times."""

from random import Random

import pytest

from companion.app.room import moment_of
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.registry import GAMES
from errors import RefusalError
from tests.companion.games.bomb_busters.test_secrecy import moments, otherwise
from tests.companion.games.test_conformance import parties
from tests.support.parlour import Parlour
from tests.web.test_secrecy import attempts, gives_away


class Twins:
    """Two tables, each with a lamp, and a topic on one broker."""

    def __init__(self, tmp_path, stack, step, mosquitto, listener, codes, *options):
        self.listener = listener
        self.tables = [Parlour(tmp_path / name, stack, step) for name in "ab"]
        for table, code in zip(self.tables, codes, strict=True):
            table.enter_lamps()
            table.enter_broker(mosquitto.address, topic=table.data.name)
            table.after(5, 5)
            table.build(code, *options)
        self.after(5)
        self.sent()

    def after(self, seconds):
        for table in self.tables:
            table.after(seconds, seconds)

    def sent(self):
        """By each since last asked. Ask after each step, and the times are compared too."""
        news, both = self.listener.news(), []
        for table in self.tables:
            own = [(topic[2:], payload) for topic, payload in news if topic.startswith(f"{table.data.name}/")]
            both.append([*own, *table.lamp.requests])
            table.lamp.requests.clear()
        return both


@pytest.fixture
def twins(tmp_path, stack, step, mosquitto, listener):
    return lambda *how: Twins(tmp_path, stack, step, mosquitto, listener, *how)


@pytest.mark.parametrize("variants", [["sand_timer"], ["safety_pin", "silent_defusers"]])
def test_whatever_anyone_taps(twins, variants):
    rng, code = Random(3), [*SUITS * 2]
    pair = twins((code, code[:4] + code[:3:-1]), 4, variants)
    compared = []
    for _ in range(25):
        first = pair.tables[0].party
        who = rng.choice(["anna", "ben", "kiosk"])
        kind, fields = attempts(rng, first.bomb, rng.randint(1, first.table.referee.last.made))
        for table in pair.tables:
            table.tap(getattr(table, who), kind, **fields)
        if gives_away([table.party.bomb for table in pair.tables]):
            break
        pair.after(rng.choice([0.1, 0.7]))
        one, other = pair.sent()
        assert one == other
        compared += one
    assert len(compared) > 10


def test_a_tap_that_only_the_secret_refuses_does_not_bring_the_clocks_next_second_forward(twins):
    pair = twins(("DSHC", "DSCH"), 1, ["sand_timer"])
    for table in pair.tables:
        table.party.now += 1
    assert pair.tables[0].move(pair.tables[0].anna, "hint", suit="C", wire=3, lay="upright").status_code == 409
    pair.tables[0].step()
    assert pair.sent() == [[], []]
    pair.after(0.1)
    one, other = pair.sent()
    assert one == other != []


def test_the_comparison_notices_a_leak(twins, monkeypatch):
    pair = twins(("DSHC", "DSCH"), 1, [])
    monkeypatch.setattr("companion.games.defuse.panel._digits", lambda bomb: "".join(bomb.code))
    pair.after(0.1)
    one, other = pair.sent()
    assert one != other


def told(party, match):
    """All that the room would be told, if that were the game on the table."""
    referee = party.table.referee
    real, referee.last = referee.last, match
    moment = moment_of(party.view(), referee.panel(), match)
    referee.last = real
    return moment


@pytest.mark.parametrize("name", GAMES)
def test_another_shuffle_tells_the_room_the_same_until_the_rules_reveal_it(name):
    compared = 0
    for party, rng in parties(name):
        match = party.table.referee.match
        other = match.dealt(match.id, match.game, match.setup, Random(rng.random()))
        twin = match._with([*other.steps[:1], *match.steps[1:]])  # the first step holds the shuffle
        while twin.state != match.state and not match.status.is_over and len(match.steps) < 30:
            assert told(party, twin) == told(party, match)
            move, compared = match.game.bots.random_move(match.state, rng), compared + 1
            try:
                match, twin = match.play(move), twin.play(move)
            except RefusalError:
                break
            if match.steps[-1].events != twin.steps[-1].events:
                break
    assert compared > 5


def test_nor_do_the_hidden_wires_of_a_whole_mission():
    compared = set()
    for party, rng in moments(3, 0):
        match = party.table.referee.match
        compared.add(moment := told(party, match))
        assert told(party, otherwise(match, None, rng)) == moment
    assert len(compared) > 10
