"""Every screen of Bomb Busters fits, with the longest names."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.bomb_busters.bots import random_play
from companion.games.bomb_busters.files.campaign import BOXES
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.setup import FIRST_GAME
from tests.companion.games.bomb_busters.test_every_mission import ONE_OF_EACH
from tests.support.bomb_busters.team import begun, peeking
from tests.support.fit import LONG_NAMES, Walk
from tests.support.pages import EXTRAS, render
from tests.support.party import KIOSK, Party

slow = pytest.mark.accept
each_language = pytest.mark.parametrize("language", ["de", "en"])
each_way = pytest.mark.parametrize("way", ["phones", "box"])
FULLEST = {"number": 0, "red": "2 of 3", "yellow": "2 of 4", "equipment": [*range(1, 13)], "minutes": 30}
SHOW = """([html, sheets]) => {
    document.getElementById('live').innerHTML = html;
    for (const sheet of document.querySelectorAll('.sheet')) if (!sheet.matches(sheets)) sheet.remove();
}"""
# Nobody scrolls a kiosk to read a rule or find a card.
SCROLLING = """[...document.querySelectorAll('main :not(.ending)')]
    .filter((e) => getComputedStyle(e).overflowY === 'auto' && e.scrollHeight > e.clientHeight + 4)
    .map((e) => e.textContent.trim().replace(/\\s+/g, ' ').slice(0, 40))"""


class Tour:
    """Draws a party's screens into a kiosk and a phone, which is far quicker than playing there."""

    def __init__(self, room, language, sheets=".sheet"):
        room.serve()
        self.language, self.sheets, self.walk, self.seen = language, sheets, Walk(), set()
        self.pages = {"kiosk": room.open("/kiosk", locale=language), "phone": room.phone("Anna", locale=language)}
        expect(self.pages["kiosk"].locator("#lobby .players > li")).to_have_count(1)

    def start(self, players, **options):
        self.look_at_sheets_again()
        self.party, self.rng = begun(Party(names=LONG_NAMES[:players], seed=868), **options), Random(1)

    def look_at_sheets_again(self):
        misfits, self.walk = self.walk.misfits, Walk()
        self.walk.misfits = misfits

    def play(self, move):
        self.party.table.referee.play(move, "test")

    def look(self, name, player=None, **changes):
        if name in self.seen:
            return
        self.seen.add(name)
        phone = f"{self.party.table.evening.names[player or self.party.bomb.active].lower()}'s phone"
        for kind, device in ("kiosk", KIOSK), ("phone", phone):
            html = render(f"{kind}.html", self.language, page=kind, **self.party.view(device) | EXTRAS | changes)
            self.pages[kind].evaluate(SHOW, [html, self.sheets])
        for scrolling in self.pages["kiosk"].evaluate(SCROLLING):
            self.walk.misfits.setdefault(f"scrolls: {scrolling}", name)
        self.walk.look(name, *self.pages.values())

    def through(self, name):
        """To the ending, with a look before each kind of move, and one half-way."""
        while not (bomb := self.party.bomb).outcome:
            move = random_play.move(bomb, self.rng)
            if len(bomb.cut) > sum(bomb.counts) / 2:
                self.look(f"{name}-half-way")
            self.look(f"{name}-{getattr(move, 'about', move.type)}", getattr(move, "player", None))
            self.play(move)
        self.look(f"{name}-ending")


def test_the_fullest_table(room):
    tour = Tour(room, "de", sheets="#equipment")
    for way in "phones", "box":
        tour.start(5, way=way, **FULLEST)
        while len(tour.party.bomb.cut) < 24:
            tour.play((peeking if way == "phones" else random_play.move)(tour.party.bomb, tour.rng))
        tour.look(way)
    tour.walk.check()


@slow
@each_language
@each_way
@pytest.mark.parametrize("players", [2, 5])
def test_a_mission_from_its_set_up_to_a_marked_ending(room, language, way, players):
    tour, name = Tour(room, language), f"{way}-{players}"
    tour.start(players, way=way, **FULLEST)
    tour.play(m.Assist(on=True))
    tour.through(name)
    tour.party.do(KIOSK, "revise", step=tour.party.view()["game"]["last"]["step"])
    if players < len(LONG_NAMES):  # a full table has no room for a watcher
        tour.party.do("zaungast's phone", "arrive", name="Zaungast", sit=True)
        tour.look(f"{name}-watcher", players + 1)
    tour.play(m.End(outcome="detonator"))
    tour.look(f"{name}-marked", marked=True)
    tour.walk.check()


@slow
@each_language
@each_way
def test_each_equipment_card(room, language, way):
    tour = Tour(room, language)
    tour.start(4, way=way, number=8)
    while tour.party.bomb.opening:
        tour.play(random_play.move(tour.party.bomb, tour.rng))
    referee = tour.party.table.referee
    bomb = tour.party.bomb
    for card in range(1, 19):
        board, kit = bomb.board.model_copy(update={"unlocked": (card,)}), m.Kit(equipment=(card,))
        referee.last = replace(referee.last, state=replace(bomb, board=board, kit=kit, flat=frozenset({1, 2, 3})))
        tour.sheets = f"#gear-{card}"
        tour.look_at_sheets_again()
        tour.look(f"card-{card}-{way}")
    tour.walk.check()


@slow
@each_language
def test_the_cameras_questions_and_notices(room, language):
    tour = Tour(room, language, sheets="#opening")
    tour.start(5, way="box", **FULLEST)
    tour.play(m.Begin(counts=tour.party.bomb.setup.counts))
    tour.look("tokens", camera="ready", found={"tokens": 2})
    tour.play(m.Open(tokens=[m.Lying(kind="token", value="12", player=player) for player in range(1, 6)]))
    cuts = [*(m.DualCut(value="12", mate=mate) for mate in range(2, 6)), m.SoloCut(value="12")]
    for about, answers in ("token", [m.Miss(), m.Use(card=4)]), ("red", [m.HitRed()]), ("cut", cuts):
        told = [answer.model_dump() for answer in (*answers, m.Dismiss(pieces=()))]
        tour.look(about, camera="unsure", question={"id": 1, "about": about, "has_crop": False, "answers": told})
    for rule in "cut_out_of_turn", "own_token":
        tour.look(rule, camera="out_of_step", notices=[{"rule": rule, "card": "12", "place": None}])
    tour.walk.check()


@slow
@each_language
def test_the_first_game(room, language):
    tour = Tour(room, language, sheets="#none")
    for way, players in ("phones", 2), ("phones", 5), ("box", 5):
        tour.start(players, way=way, number=FIRST_GAME)
        told = [m.Begin(counts=[4] * 5), m.Open(), m.DualCut(value="1", mate=2), m.Miss(), m.Use(card=0)]
        while not (bomb := tour.party.bomb).outcome:
            lesson = tour.party.view()["game"]["lessons"]["now"] if bomb.counts else "set-up"
            tour.look(f"first-{way}-{players}-{lesson}")
            tour.play(told.pop(0) if told and way == "box" else random_play.move(bomb, tour.rng))
        tour.look(f"first-{way}-{players}-ending")
    tour.start(1, number=FIRST_GAME)
    tour.look("first-alone", players=[player | {"has_phone": False} for player in tour.party.view()["players"]])
    tour.walk.check()


@slow
@each_language
@each_way
@pytest.mark.parametrize("box", range(1, len(BOXES)))
def test_a_mission_of_each_mechanism(room, language, way, box):
    tour = Tour(room, language, sheets="#rules, [id^=choice], [id^=group], [id^=offers], [id^=character]")
    for number in sorted({*ONE_OF_EACH} & {*BOXES[box]}):
        tour.start(5, way=way, number=number)
        tour.through(f"{number}-{way}")
    tour.walk.check()


@slow
@each_language
def test_the_lobby_the_mixes_the_debrief_and_the_replay(room, language):
    room.serve()
    service, walk = room.table.service, Walk()
    referee, rng = service._table.referee, Random(1)
    for name in LONG_NAMES[:-1]:
        room.phone(name).close()
    phone = room.host(LONG_NAMES[-1], locale=language)
    phone.goto("about:blank")
    for way in "phones", "box":
        options = {"captain": 1, "number": 8, "way": way}
        service.queue.ask(partial(referee.start, "bomb-busters", options, service._table.evening.names, rng))
        while not (bomb := referee.match.state).outcome:
            service.queue.ask(partial(referee.play, random_play.move(bomb, rng), "test"))
    service.queue.ask(referee.close)
    kiosk, mix = room.open("/kiosk", locale=language), {"name": "Der allerletzte Ausweg aus dem Bunker 66"}
    assert kiosk.request.post(kiosk.url.replace("kiosk", "bomb-busters/mixes/0"), data=mix).ok
    for page, home in (kiosk, kiosk.url), (phone, f"http://pi.test:{room.table.port}/phone"):
        for name, path in ("debrief", "1"), ("replay", "1/replay?step=30"), ("replay-box", "2/replay"):
            page.goto(f"{home}/history/{path}")
            walk.look(name, page)
        page.goto(home)
        page.click("[name=game][value=bomb-busters]")
        page.check(".squad > .missions [value='0']")  # which has the most choices
        walk.look("offer", page)
        page.click("[data-open=campaign]")
        walk.look("log", page)
        page.click("#campaign a[href$=mixes]")
        expect(page.locator(".backups bdi")).to_have_text(mix["name"])
        walk.look("mixes", page)
    walk.check()
