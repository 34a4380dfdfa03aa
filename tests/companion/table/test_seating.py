"""Who may sit where, who is a host, and when access ends."""

import pytest

from companion.games.registry import GAMES
from companion.table import claims, seating
from tests.support.party import ANNA, BEN, CARLA, KIOSK, Party

NEW, RIVAL = "a new phone", "a rival's phone"


@pytest.fixture
def party():
    return Party().build("DSHC")


def secret(party, phone):
    return party.view(phone)["game"]["secret"]


def number(party, phone):
    return next(claim["number"] for claim in party.view(phone)["claims"] if claim["mine"])


def claimed(party, phone):
    return [(claim["number"], claim["state"]) for claim in party.view(phone)["claims"]]


@pytest.mark.parametrize("allower", [KIOSK, ANNA])
def test_taking_over_the_experts_seat_needs_a_yes_at_the_table(party, allower):
    party.do(BEN, "sit", player=1)
    claim = number(party, BEN)
    assert {party.tap(phone, "allow", claim=claim, yes=True) for phone in (BEN, CARLA)} == {"yes_at_the_table"}
    party.press()
    assert (secret(party, BEN), party.view()["claims"][0]["from_seat"]) == (None, 2)
    party.do(allower, "allow", claim=claim, yes=True)
    assert (secret(party, BEN)["code"], secret(party, ANNA)) == (list("DSHC"), None)


def test_rivals_are_listed_by_number_and_a_yes_goes_to_that_one(party):
    party.do(RIVAL, "sit", player=1)
    party.do(NEW, "sit", player=1)
    first, second = number(party, RIVAL), number(party, NEW)
    assert first != second
    assert claimed(party, KIOSK) == [(first, "waiting"), (second, "waiting")]
    assert (claimed(party, NEW), claimed(party, BEN)) == ([(second, "waiting")], [])
    party.do(KIOSK, "allow", claim=second, yes=True)
    assert (secret(party, NEW)["code"], secret(party, RIVAL)) == (list("DSHC"), None)
    assert claimed(party, RIVAL) == [(first, "refused")]
    assert party.tap(KIOSK, "allow", claim=first, yes=True) == "stale"


def test_a_claim_that_lapses_is_announced_on_both_screens(party):
    party.do(NEW, "sit", player=1)
    claim = number(party, NEW)
    party.after(claims.WAITING_S + 1)
    assert claimed(party, KIOSK) == claimed(party, NEW) == [(claim, "lapsed")]
    assert party.tap(KIOSK, "allow", claim=claim, yes=True) == "stale"
    party.after(claims.TOLD_S)
    assert (claimed(party, KIOSK), claimed(party, NEW)) == ([], [(claim, "lapsed")])


def test_no_more_wait_than_the_kiosk_can_show(party):
    assert [party.tap(f"phone {n}", "sit", player=1) for n in range(5)] == [None] * 4 + ["too_many_claims"]


def test_an_empty_seat_is_free_in_the_lobby_and_needs_a_yes_during_its_game():
    party = Party(names=["Ben"])
    for name in "Dora", "Emil":
        party.do(KIOSK, "arrive", name=name)
    party.do(NEW, "sit", player=2)
    party.do(KIOSK, "start", game="defuse", options={"expert": 2})
    party.do(RIVAL, "sit", player=3)
    assert (party.view(NEW)["me"], party.view(RIVAL)["me"]) == (2, None)


def test_an_expert_without_a_phone_cannot_light_the_fuse():
    party = Party(names=["Ben"])
    party.do(KIOSK, "arrive", name="Dora")
    party.do(KIOSK, "start", game="defuse", options={"expert": 2})
    assert party.try_move(KIOSK, "begin") == "needs_a_phone"
    party.do(NEW, "sit", player=2)
    assert not party.bomb.begun
    party.press()
    assert (bool(secret(party, NEW)), party.bomb.begun) == (True, False)
    party.move(KIOSK, "begin")


@pytest.mark.parametrize("game", GAMES)
def test_only_a_games_players_and_hosts_act_on_it(game):
    party = Party()
    party.do(KIOSK, "start", game=game, options=party.view()["offers"][game]["options"])
    party.do("dora's phone", "arrive", name="Dora", sit=True)
    abandon = party.table.referee.games[game].rules.abandon().model_dump()
    taps = [("play", {"move": abandon}), ("revise", {"step": 1}), *((kind, {}) for kind in ("pause", "redeal", "hold"))]
    for phone in NEW, "dora's phone":
        assert {party.tap(phone, kind, **fields) for kind, fields in taps} == {"not_your_game"}
    party.do(KIOSK, "host", player=4, on=True)
    party.do("dora's phone", "play", move=abandon)


def test_only_a_host_changes_other_peoples_seats():
    party = Party()
    assert party.tap(BEN, "leave", player=1) == party.tap(BEN, "reseat", player=1, place=2) == "hosts_only"
    assert party.tap(BEN, "new_evening") == "hosts_only"
    assert party.tap(NEW, "arrive", name="Nobody") == "sit_down_first"
    party.do(BEN, "reseat", player=2, place=0)
    party.do(CARLA, "leave", player=3)
    party.do(BEN, "ask_to_host")
    party.do(KIOSK, "allow", claim=number(party, BEN), yes=True)
    party.do(BEN, "leave", player=1)
    assert party.table.evening.ids == [2]


def test_only_the_kiosk_makes_a_host():
    party = Party()
    party.do(KIOSK, "host", player=1, on=True)
    party.do(BEN, "ask_to_host")
    assert party.tap(ANNA, "allow", claim=number(party, BEN), yes=True) == "yes_at_the_table"
    assert party.tap(ANNA, "host", player=2, on=True) == "yes_at_the_table"


def test_a_lost_phone_is_a_host_no_longer(party):
    party.do(KIOSK, "host", player=1, on=True)
    party.do(NEW, "sit", player=1)
    party.do(KIOSK, "allow", claim=number(party, NEW), yes=True)
    assert [party.view(phone)["is_host"] for phone in (ANNA, NEW)] == [False, False]


@pytest.mark.parametrize(("idle_h", "by_the_date_h", "is_over"), [(7, 7, True), (5, 5, False), (1, 9000, False)])
def test_an_evening_ends_after_six_idle_hours_whatever_the_date_does(monkeypatch, idle_h, by_the_date_h, is_over):
    party = Party()
    before, tonight = party.table.evening, seating.time.time()
    monkeypatch.setattr(party.table.seating, "_wall", lambda: tonight + 3600 * by_the_date_h)
    party.after(3600 * idle_h)
    assert (party.table.evening.code != before.code, party.view(ANNA)["me"] is None) == (is_over, is_over)
    assert party.table.evening.names == before.names


def test_a_game_in_progress_keeps_its_seats_into_a_new_evening(party):
    party.do("dora's phone", "arrive", name="Dora", sit=True)
    party.do(KIOSK, "host", player=2, on=True)
    party.do(KIOSK, "new_evening")
    assert [party.view(phone)["me"] for phone in (ANNA, BEN, "dora's phone")] == [1, 2, None]
    assert (secret(party, ANNA)["code"], party.view(BEN)["is_host"]) == (list("DSHC"), False)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *((name, "name_length") for name in ("", " \u202e\n", "x" * 21, "\u3164", "\u2800", "\u0301", "\ufe0f")),
        *((name, "name_taken") for name in (" aNNa ", "An\u200dna", "Anna\ufe0f", "A\u00adnna", "\uff21nna", "An na")),
        *((name, "name_of_a_bot") for name in ("Pi", "p\u200bi")),
    ],
)
def test_names_that_are_refused(name, rule):
    assert Party().tap(KIOSK, "arrive", name=name) == rule


@pytest.mark.parametrize("name", ["Zoë", "李", "👩\u200d🚀", "❤️", "ن\u200cی", "O'Neil"])
def test_names_that_are_kept_as_typed(name):
    party = Party(names=())
    party.do(KIOSK, "arrive", name=name)
    assert party.table.evening.names == {1: name}
