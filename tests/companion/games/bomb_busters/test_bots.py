"""Exact odds, bot teammates and the debrief."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from companion.core import simulation
from companion.core.match import Match
from companion.games.bomb_busters.bots import random_play, risks, teammate
from companion.games.bomb_busters.bots.clues import Clues, clues_for
from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.risks import Risk, danger
from companion.games.bomb_busters.bots.seat import Reach, seat_of
from companion.games.bomb_busters.rules import dealing
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.missions import Draw, Mission
from companion.games.bomb_busters.rules.state import State
from companion.games.registry import GAMES
from companion.table.bots import HOLD_S
from tests.support.bomb_busters import brute
from tests.support.bomb_busters.team import OneStandEach, begun, play_on
from tests.support.pages import EXTRAS, render
from tests.support.party import ANNA, BEN, KIOSK, Party

CARDS = *e.CARDS, e.SINGLE_LABEL, e.GRAPPLING_HOOK
GAME = GAMES["bomb-busters"].load(None)


def events_of(match):
    return [event for step in match.steps for event in step.events]


def test_the_case_of_the_rulings():
    stands, blues = ["1134", "22??", "???3", "?3??"], "1234"
    may_be = {
        (s, p): frozenset(blues if w == "?" else w) for s, stand in enumerate(stands) for p, w in enumerate(stand)
    }
    odds = Odds(Clues(tuple(blues), 0, 0, may_be, {place: place for place in may_be}))
    assert odds.wires[1, 2]["2"] == pytest.approx(2 / 11)


def small_mission(rng, mechanism=None):
    """Three blues on three stands, with "a of b" wires and all the equipment to hand."""
    red, yellow = rng.choice([(0, 0), (1, 2), (2, 2)]), rng.choice([(0, 0), (1, 2), (2, 2)])
    draws = {"red": Draw(used=red[0], shown=red[1]), "yellow": Draw(used=yellow[0], shown=yellow[1])}
    if mechanism:
        draws = (
            {"red": Draw(used=1, shown=2), "yellow": Draw(used=2, shown=2)}
            if "yellow" in mechanism or "locked" in mechanism or "bonus" in mechanism
            else {"red": Draw(used=1, shown=2)}
        )
    mission = Mission.model_construct(
        blue=3, dial=6, equipment=(), mechanisms=tuple((mechanism or "").split()), **draws
    )
    setup = OneStandEach(
        way="phones", number=0, mission=mission, players=(1, 2, 3), aside=2 * (mechanism == "robot_wires")
    )
    return Match.dealt(0, GAME, setup, rng)


EXACT = (
    *("parity_tokens", "count_tokens", "false_tokens_captain", "false_tokens_everyone", "memory", "no_tokens"),
    *("opening_random", "opening_absent", "bonus_tokens_draft", "x_wire_any", "x_wire_locked", "outward_wire_everyone"),
    *("predeal_yellows group_cut_yellows", "blue_as_red", "robot_wires", "called_number_order", "number_permit_single"),
)


def compare_with_brute_force(monkeypatch, seeds, mechanism=None):
    """It returns how often the table has heard each kind of event."""
    monkeypatch.setattr(State, "is_ready", lambda bomb, card: card in CARDS and card not in bomb.spent)
    monkeypatch.setattr(
        random_play, "_equipment", lambda bomb, rng, real=random_play._equipment: real(equipped(bomb), rng)
    )
    for name, value in ("WHIM", 0.5), ("MISSES", 0.4):
        monkeypatch.setattr(random_play, name, value)
    heard = Counter()
    for rng in map(Random, seeds):
        match, viewer = small_mission(rng, mechanism), rng.randint(1, 3)
        worlds = list(brute.worlds(match, viewer))
        while len(worlds) > 1 and not match.state.outcome:
            odds, slow = Odds(clues_for(viewer, match.state, events_of(match))), brute.odds(worlds)
            if not odds.is_exact:
                break
            heard["compared"] += 1
            for place in () if match.state.board.briefing else match.state.places():  # no wire is shown until then
                assert odds.wires[place] == pytest.approx(dict(slow[place]), abs=1e-8)
            if match.state.active == viewer and not match.state.opening and not match.state.board.briefing:
                for risk in risks.with_equipment(match.state, odds, Reach.of(match.state, viewer)):
                    hits = [w for bomb, w in worlds if any(bomb.tile(at).value in risk.values for at in risk.targets)]
                    reds = [w for bomb, w in worlds if all(bomb.tile(at).value == "red" for at in risk.targets)]
                    total = sum(weight for _, weight in worlds)
                    assert (risk.match, risk.red) == pytest.approx((sum(hits) / total, sum(reds) / total), abs=1e-7)
            match = match.play(GAME.bots.random_move(match.state, rng))
            heard.update(event.type for event in match.steps[-1].events)
            followed = ((brute.follow(bomb, match.steps[-1]), weight) for bomb, weight in worlds)
            worlds = [(bomb, w) for bomb, w in followed if bomb and brute.looks_alike(bomb, match.state, viewer)]
            assert worlds
    return heard


@pytest.mark.parametrize("seeds", [range(30), range(30, 60)])
def test_the_odds_equal_brute_force_whatever_the_table_has_seen(monkeypatch, seeds):
    heard = compare_with_brute_force(monkeypatch, seeds)
    assert min(heard[kind] for kind in ("missed", "label", "echo", "swapped", "aim", "cut", "joined", "signed")) > 3


@pytest.mark.parametrize("seeds", [range(5), pytest.param(range(5, 45), marks=pytest.mark.accept)])
@pytest.mark.parametrize("mechanism", EXACT)
def test_they_do_so_under_each_kind_of_token_and_deal(monkeypatch, mechanism, seeds):
    heard = compare_with_brute_force(monkeypatch, seeds, mechanism)
    assert heard["compared"] > 4 * len(seeds)
    assert heard["missed"] >= len(seeds) // 10


def test_the_page_says_when_the_odds_are_estimates():
    party = begun(Party(), number=42)
    party.move(ANNA, "ready"), party.move(ANNA, "assist", on=True)
    assert "The odds are estimates" in render("phone.html", "en", page="phone", **party.view(ANNA) | EXTRAS)


def equipped(bomb):
    return replace(bomb, kit=bomb.kit.model_copy(update={"equipment": CARDS}))


def with_other_wires(match, player, rng):
    """The same steps on a deal that differs in every wire that this player has never seen."""
    other = dealing.deal(match.setup, rng)[0].stands
    dealt = clues_for(player, match.state, events_of(match)).dealt
    bomb, stands = match.state, [list(stand) for stand in match.steps[0].move.stands]
    for now, (stand, place) in dealt.items():
        tile = bomb.tile(now)
        if not (tile.cut or tile.token or player in (bomb.owner(now), bomb.owner((stand, place)))):
            stands[stand][place] = other[stand][place]
    deal = m.Deal(stands=stands)
    return match._with([replace(match.steps[0], move=deal, events=(deal,)), *match.steps[1:]])


@pytest.mark.parametrize("players", [2, 4])
def test_changing_what_a_bot_cannot_see_never_changes_its_move(players):
    compared, rng = 0, Random(players)
    for _ in range(2):
        match = simulation.dealt(GAME, players, rng, {"number": 8})
        while not (bomb := match.state).outcome:
            player = bomb.chooser or bomb.active
            seat = seat_of(player, bomb, events_of(match))
            move, twin = teammate.move(seat), with_other_wires(match, player, rng)
            if isinstance(bomb.asked, m.Aim):  # the value that was called is no secret
                called = {place: bomb.tile(place) for place in bomb.asked.own}
                twin = replace(
                    twin, state=reduce(lambda b, place: restored(b, place, called[place]), called, twin.state)
                )
            if twin.state != bomb:
                twins_seat = seat_of(player, twin.state, events_of(twin))
                assert (twins_seat, teammate.move(twins_seat)) == (seat, move)
                compared += 1
            match = match.play(move)
    assert compared > 40


def restored(bomb, place, tile):
    stands = [list(stand) for stand in bomb.stands]
    stands[place[0]][place[1]] = tile
    return replace(bomb, stands=tuple(map(tuple, stands)))


def test_bots_win_most_of_mission_8_with_every_kind_of_equipment():
    wins, used = 0, set()
    for rng in map(Random, range(12)):
        match = simulation.played_out(simulation.dealt(GAME, 4, rng, {"number": 8}), rng)
        wins += match.state.outcome == "defused"
        used |= {event.card for event in events_of(match) if isinstance(event, m.Used)}
    assert (wins > 8, used) == (True, {e.DOUBLE_DETECTOR, *e.CARDS})


def test_a_bot_takes_the_same_time_over_every_move_and_holds_off_after_an_undo():
    party = begun(Party(names=("Anna",)), number=8)
    assert party.bomb.setup.players == (1, -1, -2, -3)
    play_on(party, 1)
    for seconds, active in (0, -1), (3.9, -1), (0.1, -2):
        party.after(seconds)
        assert party.bomb.active == active
    party.do(ANNA, "revise", step=party.view()["game"]["last"]["step"])
    for seconds, active in (0, -1), (9.5, -1), (0.5, -2):
        party.after(seconds)
        assert party.bomb.active == active
    assert party.try_move(ANNA, "point", player=-2, own=[2, 0]) == "not_your_move"


def test_a_bot_carries_on_after_a_restart(tmp_path):
    party = play_on(begun(Party(tmp_path / "journal", ("Anna",))), 1)
    party.journal.close()
    party = Party(tmp_path / "journal")
    party.after(0)
    party.after(4)
    assert party.bomb.active == -2


def test_odds_show_only_with_the_assist_and_only_to_their_seat():
    party = play_on(begun(Party(), number=5), 3)
    assert party.view(ANNA)["advice"] is None
    party.move(BEN, "assist", on=True)
    annas, bens = (party.view(phone)["advice"]["odds"] for phone in (ANNA, BEN))
    hidden = next(place for place in party.bomb.hand(2)[3:] if not party.bomb.tile(place).token)
    assert (len(annas[hidden]) > 1, bens[hidden]) == (True, [(party.bomb.tile(hidden).value, 1)])
    assert party.view()["advice"] is None


def test_the_debrief_gives_each_cuts_odds_and_a_safer_one():
    match = play_on(begun(Party(), number=8), misses=0.2).table.referee.last
    cuts = GAME.bots.debrief(match.setup, match.steps).solved()["cuts"]
    assert len(cuts) == sum(isinstance(step.move, m.Aim | m.CutAlone) for step in match.steps)
    assert sum(cut["result"] == "miss" for cut in cuts) == match.state.misses > 0
    for cut in (cut for cut in cuts if cut["result"] != "alone"):
        before = match.until(match.steps.index(match.step(cut["step"])))
        odds = Odds(clues_for(cut["player"], before.state, events_of(before))).wires
        held = {before.state.tile(place).value for place in before.state.hand(cut["player"])} - {"red"}
        theirs = [place for mate in before.state.mates(cut["player"]) for place in before.state.hand(mate)]
        taken = cut["taken"]
        assert taken["match"] == pytest.approx(odds[taken["targets"][0]].get(taken["values"][0], 0), abs=1e-7)
        safest = cut["safer"] or taken
        for match_, red in ((odds[at].get(value, 0), odds[at].get("red", 0)) for at in theirs for value in held):
            beats_it = match_ > safest["match"] + 1e-6 and red <= safest["red"]
            assert cut["solo"] or not beats_it
    assert any(cut.get("safer") for cut in cuts)


def test_a_likelier_cut_is_not_the_safer_one_if_it_may_hit_a_red_wire():
    bomb = begun(Party(), number=8).bomb
    likelier, harmless = (Risk(("5",), ((1, 0),), None, match, red) for match, red in [(0.7, 0.3), (0.5, 0)])
    assert danger(bomb, harmless) < danger(bomb, likelier)
    assert danger(replace(bomb, dial=1), harmless) > danger(replace(bomb, dial=1), likelier)  # any miss is the end


def test_real_tiles_are_played_without_bots():
    party = Party()
    party.do(KIOSK, "start", game="bomb-busters", options={"way": "box", "captain": 1, "bots": 1})
    assert party.bomb.setup.players == (1, 2, 3)


@pytest.mark.parametrize("game", ["defuse", "explosiv", "bomb-busters"])
def test_someone_who_arrives_takes_a_bots_place(game):
    party = Party(names=("Anna",))
    party.do(KIOSK, "start", game=game, options=party.view()["offers"][game]["options"])
    seats = len(party.table.referee.match.status.players)
    party.do(BEN, "arrive", name="Ben", sit=True)
    party.do(KIOSK, "redeal")
    players = party.table.referee.match.status.players
    assert (len(players), {1, 2} <= set(players)) == (seats, True)


def test_bots_hold_still_while_someone_reads_what_an_undo_would_take_back():
    party = Party(names=("Anna",))
    party.do(KIOSK, "start", game="bomb-busters", options=party.view()["offers"]["bomb-busters"]["options"])
    party.move(ANNA, "point", player=1, own=party.bomb.hand(1)[0])
    party.after(0)
    party.do(ANNA, "hold")
    before = party.bomb
    party.after(HOLD_S - 1)
    assert party.bomb == before
    party.after(1)
    assert party.bomb != before
