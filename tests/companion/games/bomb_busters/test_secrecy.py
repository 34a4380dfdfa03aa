"""Two missions that differ only in wires that a seat cannot see give that seat the same bytes."""

from dataclasses import replace
from random import Random

import pytest

from companion.games.bomb_busters.bots import coach, seat
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import rulebook, tokens
from companion.games.bomb_busters.rules.setup import FIRST_GAME
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import Team, begun, peeking, place, places, play_on
from tests.support.pages import EXTRAS, render
from tests.support.party import ANNA, BEN, CARLA, KIOSK, Party

NAMES = "Anna", "Ben", "Carla", "Dan", "Eve"


def shown(party, phone):
    page, view = "phone" if phone else "kiosk", party.view(phone)
    return view, render(f"{page}.html", "en", page=page, **view | EXTRAS), party.table.referee.panel()


def otherwise(match, viewer, rng):
    """With every wire that the viewer has not seen changed, also in the steps, and another own wire in any aim."""
    bomb, others = match.state, ("1", "5", "12", "3.1", "8.1", "6.5")
    known = {at for at in bomb.places() if bomb.owner(at) == viewer or bomb.tile(at).cut}
    if isinstance(bomb.asked, m.Aim) and bomb.chooser == viewer:
        known |= {*bomb.asked.own}  # their values were named aloud

    unseen = [at for at in bomb.places() if at not in known and not bomb.tile(at).token]
    reshuffled = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))

    def changed(at):
        tile = bomb.tile(at)
        if bomb.setup.is_guided:  # another seat's tip needs four of each value
            return replace(tile, wire=bomb.tile(reshuffled.get(at, at)).wire)
        alike = [wire for wire in others if not tile.token or replace(tile, wire=wire).value == tile.value]
        return tile if at in known or not alike else replace(tile, wire=rng.choice(alike))

    stands = tuple(tuple(changed((n, at)) for at in range(len(stand))) for n, stand in enumerate(bomb.stands))
    deal = m.Deal(stands=[[tile.wire for tile in stand] for stand in stands])

    def hushed(record):
        return record.model_copy(update={"own": ()}) if isinstance(record, m.Aim) else record

    steps = [replace(step, move=hushed(step.move), events=tuple(map(hushed, step.events))) for step in match.steps]
    steps[0] = replace(steps[0], move=deal, events=(deal,))
    asked = bomb.asked if bomb.chooser == viewer else hushed(bomb.asked)
    return replace(match, state=replace(bomb, stands=stands, asked=asked), steps=tuple(steps))


def moments(players, seed, number=8):
    """Of a long game with plenty of equipment."""
    party, rng = begun(Party(names=NAMES[:players], seed=seed), number=number), Random(seed)
    referee = party.table.referee
    party.move(KIOSK, "assist", on=bool(seed % 2))
    while not party.bomb.outcome:
        yield party, rng
        is_free = party.bomb.asked or rng.random() < 0.5
        referee.play(
            referee.match.game.bots.random_move(party.bomb, rng) if is_free else peeking(party.bomb, rng), "test"
        )


@pytest.mark.filterwarnings("ignore:invalid value")  # no deal fits the other seats' made-up wires
@pytest.mark.parametrize(
    ("players", "seeds", "number"),
    [(2, [22, 24, 26], 8), (3, [33], 8), (4, [44], 8), (5, [56], 8), (2, [1, 2], FIRST_GAME), (4, [2], FIRST_GAME)],
)
def test_no_seat_and_no_kiosk_is_shown_anothers_wire(players, seeds, number):
    compared = 0
    for party, rng in (moment for seed in seeds for moment in moments(players, seed, number)):
        referee = party.table.referee
        for viewer, phone in [
            (None, KIOSK),
            *((n, f"{name.lower()}'s phone") for n, name in enumerate(NAMES[:players], 1)),
        ]:
            true, match = shown(party, phone), referee.last
            referee.last = otherwise(match, viewer, rng)
            assert shown(party, phone) == true
            compared += referee.last.state != match.state
            referee.last = match
    assert compared > 30


def test_the_comparison_notices_a_leak(monkeypatch):
    monkeypatch.setattr(tokens, "blues", lambda bomb, player, blues=tokens.blues: blues(bomb, 2))
    party = begun(Party(), number=8)
    true = shown(party, ANNA)
    party.table.referee.last = otherwise(party.table.referee.last, 1, Random(0))
    assert shown(party, ANNA) != true


def test_the_comparison_notices_a_tip_that_peeks(monkeypatch):
    monkeypatch.setattr(seat, "seen_by", lambda player, bomb: bomb)
    monkeypatch.setattr(coach, "most_telling", lambda bomb, places: Random(str(bomb.stands)).choice(places))
    party = begun(Party(), number=FIRST_GAME)
    true, match = shown(party, ANNA), party.table.referee.last
    party.table.referee.last = otherwise(match, 1, Random(0))
    assert shown(party, ANNA)[0]["advice"] != true[0]["advice"]


def test_no_refusal_depends_on_a_wire_that_the_mover_cannot_see():
    rules_met = set()
    for party, rng in (moment for seed in range(6) for moment in moments(2 + seed % 4, seed)):
        match, anywhere = party.table.referee.last, list(party.bomb.places())
        for player in party.bomb.setup.players:
            twin, own = otherwise(match, player, rng).state, rng.choice(anywhere)
            targets, detector = rng.sample(anywhere, rng.choice([1, 1, 2])), rng.choice([None, None, 0, 3, 5])
            for move in (
                m.Aim(player=player, targets=targets, own=[own], detector=detector),
                m.Label(player=player, own=own, equal=rng.random() < 0.5),
                m.Offer(player=player, own=own, mate=rng.randint(1, 5)),
                *(kind(player=player, own=own) for kind in (m.Point, m.CutAlone, m.Choose)),
            ):
                rules_met.add(rule := rulebook.refusal(match.state, move))
                assert rulebook.refusal(twin, move) == rule
    assert len(rules_met) > 10


def test_the_teammate_is_asked_in_the_same_words_whatever_the_wires_are():
    asked = [Team("3 4", stand, "11 12").aim("1A 1B", "0A", 0) for stand in ("3 3", "3 5", "5 6", "3 3.5", "4.5 5.5")]
    assert asked == asked[:1] * 5


def test_the_ray_names_its_values_in_an_order_that_tells_nothing():
    assert Team("2.1 9", "5 6.1", "11", cards=[10]).aim("1A", "0A 0B")[1].values == ("9", "yellow")


def test_only_its_owner_moves_a_wire_and_nobody_deals():
    party = begun(Party(), number=4)
    for phone in BEN, CARLA, KIOSK:
        assert party.try_move(phone, "point", player=1, own=place("0A")) == "not_your_move"
        assert party.try_move(phone, "aim", player=1, targets=places("2A"), own=places("0A")) == "not_your_move"
    assert party.try_move(ANNA, "deal", stands=[]) == party.try_move(ANNA, "kit") == "not_your_move"
    assert party.tap(ANNA, "revise", step=1) == "cannot_undo"
    assert party.table.referee.keepers() == [1, 2, 3]


def test_an_undo_that_hides_a_wire_again_marks_the_game():
    party = play_on(begun(Party()), 4)
    party.do(BEN, "revise", step=party.view()["game"]["last"]["step"])
    assert (party.bomb.marked, party.bomb.cut) == (True, ())


def test_the_radars_answers_last_the_turn_and_count_as_told():
    team = Team("3 4", "5 7", "11 12", cards=[8, 9])
    unused, game = team.bomb, GAMES["bomb-busters"].load(None)
    team.play("use", card=8, number=5)
    assert game.undo.told(team.bomb) != game.undo.told(unused)
    team.play("use", card=9)
    assert team.bomb.echo.stands == (False, True, False)
    team.aim("1A", "0A")
    assert not team.bomb.echo


@pytest.mark.parametrize("way", ["phones", "box"])
def test_a_mission_that_is_resumed_after_its_ending_showed_everything_is_marked(way):
    party = begun(Party(), way=way)
    party.move(KIOSK, "end", outcome="abandoned")
    party.do(BEN, "revise", step=party.view()["game"]["last"]["step"])
    assert party.bomb.marked
