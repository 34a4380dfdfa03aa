"""Every screen of FUSE fits, in each way to play."""

from functools import partial
from random import Random
from types import SimpleNamespace
from unittest import mock

import pytest
from playwright.sync_api import expect

from companion.core.camera import Notice
from companion.games.fuse.bots import team
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.bomb import with_die
from companion.games.fuse.rules.dice import FACES
from companion.games.registry import GAMES
from tests.support.fit import LONG_NAMES, Walk
from tests.support.fuse.filming import Camera
from tests.support.room import Projector

ALL_VARIANTS = ["six_pointers", "must_take", "short_draw"]
LOOKS = """[...document.querySelectorAll(".bomb-card, .bomb-card *")].map((part) => {
    const { color, backgroundColor, width, height } = getComputedStyle(part);
    return `${part.className}: ${color} on ${backgroundColor}, ${width} by ${height}`;
})"""
each_table = pytest.mark.parametrize("players", [1, 5])
each_language = pytest.mark.parametrize("language", ["de", "en"])


class Tour(Walk):
    """A kiosk and the first player's phone."""

    def __init__(self, room, language, players, camera="none", source=None):
        super().__init__()
        with mock.patch("companion.table.table.SystemRandom", lambda: Random(4)):
            room.serve(camera, source)
        self.room, self.language, self.players, self.rng = room, language, players, Random(1)
        self.service = room.table.service
        self.referee = self.service._table.referee
        self.pages = [room.open("/kiosk", locale=language), room.phone(LONG_NAMES[0], locale=language)]
        for name in LONG_NAMES[1:players]:
            self.tap("arrive", name=name)

    @property
    def ship(self):
        return self.referee.match.state

    def tap(self, kind, **fields):
        tap = {"id": str(self.rng.random()), "match": self.service.view(None)["match"], "type": kind}
        self.service.tap(None, tap | fields)

    def start(self, **options):
        self.tap("start", game="fuse", options=options)

    def play(self, move):
        self.service.queue.change(partial(self.referee.play, move, "test"))

    def play_until(self, is_reached):
        while not is_reached(self.ship):
            self.play(team.move(self.ship, self.rng, turns=200, shares_well=self.ship.setup.guided))

    def stop(self, name, shows="main", pages=None, taps=None):
        for page in pages or self.pages:
            page.reload()
            expect(page.locator(shows).first).to_be_attached()
            if taps:
                page.locator(taps).last.check()
            self.look(f"{name}-{self.players}", page)

    def look_back(self):
        match = self.referee.match
        for page in self.pages:
            home = page.url
            for name, path in ("debrief", ""), ("replay", f"/replay?step={match.made * 2 // 3}"):
                assert page.goto(f"{home}/history/{match.id}{path}").ok
                self.look(f"{match.setup.way}-{name}-{self.players}", page)
            page.goto(home)


def has_a_roll(ship):
    return bool(ship.turn.roll) and not ship.to_draw


def test_the_fullest_table_fits_and_no_other_games_style_reaches_its_cards(room):
    tour = Tour(room, "de", 5)
    tour.start(way="screens", level="insane", variants=["six_pointers"])
    tour.play_until(lambda ship: ship.turn.number > 5 and has_a_roll(ship))
    for page in tour.pages:
        page.reload()
        tour.at_each_size("fullest", page)
    tour.check()

    kiosk = tour.pages[0]
    with_all_styles = kiosk.evaluate(LOOKS)
    for other in GAMES.keys() - {"fuse"}:
        kiosk.eval_on_selector_all(f"link[href^='/static/{other}/']", "links => links.forEach((link) => link.remove())")
    assert kiosk.evaluate(LOOKS) == with_all_styles


@pytest.mark.accept
@each_language
@pytest.mark.parametrize("camera", ["none", "simulated"])
def test_the_offer(room, language, camera):
    tour = Tour(room, language, 5, camera)
    tour.stop(f"offer-{camera}", taps="[name=game][value=fuse]")
    tour.check()


@pytest.mark.accept
@each_language
@each_table
@pytest.mark.parametrize("way", ["screens", "no_cards"])
def test_cards_on_the_screen(room, language, players, way):
    tour = Tour(room, language, players)
    tour.start(way=way, hints=True, variants=["six_pointers"])
    tour.stop(f"{way}-dealt")
    tour.play(m.Begin())
    tour.stop(f"{way}-to-roll")
    tour.play_until(lambda ship: ship.turn.number > 3 and has_a_roll(ship))
    tour.stop(f"{way}-hinted", "#advice")
    tour.stop(f"{way}-chosen", taps=".loose input")
    if way == "no_cards":
        tour.play(m.Pass(player=1))
        tour.play(team.move(tour.ship, tour.rng))
        tour.stop("strays", ".stray", taps=".loose:not(.stray) input")
    tour.play_until(lambda ship: any(ship.owes.values()))
    tour.stop(f"{way}-owing", ".due")
    tour.play_until(lambda ship: any(map(ship.needs_a_card, ship.hands)))
    tour.tap("pause")
    tour.stop(f"{way}-paused", ".count.paused")
    tour.play_until(lambda ship: ship.outcome)
    tour.stop(f"{way}-won", "#ending")
    tour.tap("revise", step=tour.service.view(None)["game"]["end_step"] or tour.referee.match.made)
    tour.play(m.Mark())
    tour.stop(f"{way}-marked", "#marked")
    tour.play(m.End(outcome="time_up"))
    tour.stop(f"{way}-marked-loss", "#ending")
    tour.look_back()
    tour.check()


@pytest.mark.accept
@each_language
@each_table
def test_referee(room, language, players):
    tour = Tour(room, language, players)
    tour.start(way="referee", level="elite", variants=ALL_VARIANTS)
    tour.stop("referee-guide", ".guide")
    for card in 51, 50:
        tour.play(m.Put(card=card, place="next"))
    tour.stop("referee-dealing", ".crew")
    for card in (21, 53, 46, 32, 52, 49, 45, 54, 36, 28, 39, 7, 43)[: 3 + tour.ship.setup.cards_each * players]:
        tour.play(m.Put(card=card, place="next"))
    tour.stop("referee-dealt", "#prompt .main")
    tour.play_until(lambda ship: ship.turn.number > 2 and has_a_roll(ship))
    card, load = next(iter(tour.ship.loads.items()))
    bomb = tour.ship.bomb(card)
    tries = (with_die(with_die(load, 0, "red 6"), 1, face) for face in FACES)
    tour.play(m.Sight(card=card, dice=next(filter(bomb.misfits, tries))))
    tour.service.queue.change(partial(setattr, tour.referee, "notices", (Notice("over_share", place=1),)))
    tour.stop("referee-wrong", ".notice + p #why")
    tour.service.queue.change(partial(setattr, tour.referee, "notices", ()))
    tour.play(m.Clear(card=card))
    tour.play(m.SetAside(card=card))
    tour.stop("referee-defused", ".wanted")
    tour.play_until(lambda ship: ship.may_reveal)
    tour.stop("referee-gap", "[data-open=reveal]")
    tour.play(m.Mark())
    tour.play(m.End(outcome="won"))
    tour.stop("referee-won", "#untallied")
    tour.look_back()
    tour.check()


@pytest.mark.accept
@each_language
def test_the_set_up_under_a_camera(room, language):
    (projector := Projector()).show(Camera(SimpleNamespace(players=1, at=lambda t: ([], [], [])), 2).frame(0))
    tour = Tour(room, language, 5, source=projector)
    tour.stop("offer-camera", "[data-camera=ready]", taps="[name=game][value=fuse]")
    tour.start(way="referee", level="first")
    tour.stop("referee-survey", "#seen")
    tour.check()


@pytest.mark.accept
@each_language
def test_clock(room, language):
    tour = Tour(room, language, 5)
    tour.start(way="clock", variants=ALL_VARIANTS)
    tour.stop("clock-guide", ".guide")
    tour.play(m.Begin())
    tour.play(m.Tally(points=3, by=1))
    tour.tap("pause")
    tour.stop("clock-paused", ".count.paused")
    tour.play(m.Mark())
    for outcome in "won", "empty_bag":
        tour.play(m.End(outcome=outcome))
        tour.stop(f"clock-{outcome}", "#ending")
        tour.look_back()
        tour.tap("revise", step=tour.service.view(None)["game"]["end_step"])
    tour.play(m.End(outcome="abandoned"))
    tour.stop("abandoned", "#ending")
    tour.check()


@pytest.mark.accept
@each_language
@pytest.mark.parametrize(("way", "players"), [("screens", 1), ("screens", 5), ("no_cards", 5), ("referee", 5)])
def test_each_lesson_of_a_first_game(room, language, way, players):
    tour, lessons = Tour(room, language, players), set()
    tour.start(way=way, level="first")
    while not tour.ship.outcome:
        view = tour.service.view(None)["game"]
        if (lesson := (view["lesson"], view["dealt"])) not in lessons:
            lessons.add(lesson)
            tour.stop(f"first-{way}-{view['lesson']}", "#lesson" if view["dealt"] else ".guide")
        tour.play(team.move(tour.ship, tour.rng, shares_well=True))
    tour.stop(f"first-{way}-won", "#graduated")
    tour.check()


@pytest.mark.accept
@each_language
def test_a_watchers_phone(room, language):
    tour = Tour(room, language, 4)
    tour.start(way="screens")
    watcher = room.phone(LONG_NAMES[4], locale=language)
    tour.play_until(has_a_roll)
    tour.stop("watching", ".watching", [watcher], taps=".loose input")
    expect(watcher.locator(".ship :is(.aim, .controls button, .choices button):visible")).to_have_count(0)
    tour.play(m.End(outcome="time_up"))
    tour.stop("watching-lost", "#ending", [watcher])
    tour.check()
