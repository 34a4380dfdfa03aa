"""The guided first game."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.bomb_busters.rules import dealt
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.lessons import LESSONS
from companion.games.bomb_busters.rules.setup import FIRST_GAME
from tests.support.bomb_busters import fingers
from tests.support.bomb_busters.team import begun, play_on
from tests.support.pages import EXTRAS, render
from tests.support.party import KIOSK, Party

NAMES = "Anna", "Ben", "Carla", "Dan", "Eve"
SEEDS = [pytest.param(range(3), id="a few"), pytest.param(range(3, 100), id="sweep", marks=pytest.mark.accept)]
A_TURN_S = 15  # allowed to a beginner, for each move


def as_advised(party):
    bomb = party.bomb
    if bomb.chooser:
        return m.Choose(player=bomb.chooser, own=dealt.choices(bomb)[0])
    tip = party.view(f"{NAMES[bomb.active - 1].lower()}'s phone")["advice"]["tip"]
    if not tip["targets"]:
        return {"token": m.Point, "solo": m.CutAlone}[tip["about"]](player=bomb.active, own=tip["own"][0])
    detector = 0 if tip["about"] == "detector" else None
    return m.Aim(player=bomb.active, targets=tip["targets"], own=tip["own"], detector=detector)


def followed(party):
    """To the end, with the clock moved for each move."""
    while not party.bomb.outcome:
        if (party.bomb.chooser or party.bomb.active) < 0:
            party.after(1)
        else:
            party.now += A_TURN_S
            party.table.referee.play(as_advised(party), "test")
    return party


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("people", [1, 2, 3, 4, 5])
def test_following_the_tips_teaches_every_lesson_and_wins_in_five_minutes(people, seeds):
    for seed in seeds:
        party = begun(Party(names=NAMES[:people], seed=seed), number=FIRST_GAME)
        start = party.now
        game = followed(party).view()["game"]
        assert (game["ending"]["outcome"], game["lessons"]["learnt"]) == ("defused", dict.fromkeys(LESSONS, True)), seed
        assert (len(game["seats"]), party.now - start < 300) == (max(2, people), True), seed


def test_it_sets_no_record_and_leaves_the_campaign_where_it_was():
    party = Party(names=NAMES[:2])

    def log():
        offer = party.view()["offers"]["bomb-busters"]
        return offer["options"]["number"], offer["next"], offer["boxes"]

    for mission in 1, 2:
        before, records = log(), [*party.journal.results.records("bomb-busters", None)]
        followed(begun(party, number=FIRST_GAME))
        assert (log(), before[0]) == (before, mission)
        assert [*party.journal.results.records("bomb-busters", None)] == records
        assert party.logged("bomb-busters")[0]["level"] == "first"
        party.do(KIOSK, "rematch")
        assert play_on(party).bomb.setup.number == mission
        party.do(KIOSK, "lobby")


@pytest.mark.parametrize(
    ("table", "offered", "verbs"),
    [
        ({"camera": "off"}, "No camera: you tap", ["Lay it", "tap their value", "Then tap", "tap their value"]),
        ({"camera": "ready"}, "The camera follows", ["Lay it", "face up", "camera counts", "face up"]),
        ({"camera": "ready", "simulated": True}, "On the simulated table", ["Drag"] * 4),
    ],
)
def test_with_tiles_the_kiosk_teaches_with_what_is_there(table, offered, verbs):
    party = Party(names=NAMES[:2])

    def kiosk():
        return render("kiosk.html", "en", page="kiosk", **party.view() | EXTRAS | table)

    def lesson():
        return re.search(r'(?s)data-lesson="(\w*)"(.*?)</section>', kiosk()).groups()

    assert offered in kiosk()
    begun(party, number=FIRST_GAME, way="box")
    assert ("/print/bomb-busters.pdf" in kiosk()) != ("simulated" in table)
    party.move(KIOSK, "begin", counts=[5] * 4)
    moves = m.Open(), m.DualCut(value="1", mate=2), m.Miss(), m.Use(card=0)
    for expected, verb, move in zip(LESSONS, verbs, moves, strict=False):
        assert (lesson()[0], verb in lesson()[1]) == (expected, True)
        party.move(KIOSK, move.type, **move.model_dump(exclude={"type"}))
    assert lesson()[0] == "detector"
    party.move(KIOSK, "dual_cut", value="2", mate=2)
    assert lesson()[0] == "solo"
    party.move(KIOSK, "solo_cut", value="2")
    assert lesson()[0] == ""
    party.do(KIOSK, "revise", step=party.view()["game"]["last"]["step"])
    assert lesson()[0] == "solo"


@pytest.mark.accept
def test_a_visitor_with_only_a_laptop_plays_it_by_tapping_what_is_marked(room):
    room.serve()
    referee, page = room.table.service._table.referee, room.open("/kiosk")
    room.table.service._table._rng = Random(1)
    referee.games["bomb-busters"].bots.pause_s = 0
    page.fill("#lobby input[name=name]", "Anna")
    page.keyboard.press("Enter")
    page.click("[name=game][value=bomb-busters]")
    expect(page.locator(".squad [name=way][value=box]")).to_be_disabled()
    page.check(".squad [data-first]")
    page.click(".squad > .choices .main")
    with page.expect_popup() as opened:
        page.click("#open-stand")
    kiosk, page = page, opened.value
    page.wait_for_load_state()
    page.click("#arrive >> text=I am Anna")
    kiosk.click(".claim .main")
    tips = set()
    while not referee.match.state.outcome:
        expect(page.locator("#tip, .mine button.tile, #ending").first).to_be_visible()
        bomb = referee.match.state
        if bomb.outcome or (bomb.chooser or bomb.active) < 0:
            continue
        expect(page.locator(".screen")).to_have_attribute("data-turn", str(bomb.actions))
        if bomb.chooser:
            fingers.send(page.locator(".mine button.tile").first)
            continue
        tips.add(about := page.get_attribute("#tip", "data-about"))
        if about in ("token", "solo"):
            fingers.send(page.locator(".advised" if about == "token" else ".solo").first)
            continue
        for marked in [*page.locator(".option.advised").all(), *page.locator(".tile.advised").all()]:
            fingers.reach(marked).click()
        fingers.send(page.locator("#cut"))
    assert tips == {*LESSONS}
    expect(page.locator("#ending .main")).to_have_text("Mission 1")
