"""The pages that all games share fit every screen. Each game's own tests walk its screens."""

from functools import partial
from random import Random
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.support.fit import LANGUAGES, LONG_NAMES, MISFITS, Walk
from tests.support.room import Projector
from tests.support.teaching import dutch_deck, suit_laid_out

TOOLS = "/camera", "/teach", "/hardware", "/doctor", "/misreads"


def test_the_check_finds_each_fault_that_is_put_there(room):
    room.serve()
    page = room.open("/join", 320, 568, "pi.test")
    faults = {
        "": [],
        "<p style='width: 40px; overflow: hidden; text-overflow: ellipsis'>Maximiliane</p>": ["clipped"],
        "<p style='height: 20px; overflow: hidden'>One<br>Two</p>": ["clipped"],
        "<p style='height: 20px; overflow: auto'>One<br>Two</p>": [],
        "<p style='width: 40px; background: red'>Maximiliane</p>": ["spills"],
        "<p style='font-size: 10px'>7</p>": ["text of 10 px"],
        "<button style='min-height: 0; height: 31px; width: 50px'></button>": ["target of 50x31"],
        "<hr style='width: 400px'>": ["scrolls sideways"],
    }
    for html, expected in faults.items():
        page.evaluate("html => document.body.innerHTML = html", html)
        assert [misfit.split(":")[0] for misfit in page.evaluate(MISFITS)] == expected, html


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_front_door_and_the_lobby(room, language):
    room.serve()
    walk = Walk()
    kiosk = room.open("/", locale=language)
    phone, *_ = [room.phone(name, locale=language) for name in LONG_NAMES]
    expect(kiosk.locator(".players > li")).to_have_count(len(LONG_NAMES))
    for step in "1234":
        walk.at_each_size(f"first-start-{step}", kiosk)
        kiosk.press(f"#first-start-{step} .steps .main", "Enter")
    phone.click("[data-toggle=at-the-front]")
    walk.look("front", kiosk, phone)
    for page in kiosk, phone:
        page.click("[data-toggle=at-the-front]")
    walk.look("lobby", kiosk, phone)
    walk.check()


def an_evening(service):
    """Of each game, played at random."""
    rng, referee = Random(1), service._table.referee
    for name, game in referee.games.items():
        game.bots.pause_s = 1e9
        view = service.view(None)
        options = view["offers"][name]["options"]
        service.tap(None, {"id": name, "match": view["match"], "type": "start", "game": name, "options": options})
        while referee.is_under_way:
            move = game.bots.random_move(referee.match.state, rng)
            service.queue.change(partial(referee.play, move, "test"))
        service.queue.change(referee.close)


@pytest.mark.accept
@pytest.mark.parametrize("language", ["de", "en"])
def test_the_pages_beside_the_games(room, language):
    (projector := Projector()).show(suit_laid_out("S", dutch_deck))
    room.serve(source=projector)
    walk = Walk()
    kiosk, host = room.open("/kiosk", locale=language), room.host(LONG_NAMES[0], locale=language)
    guest, *_ = [room.phone(name, locale=language) for name in LONG_NAMES[1:4]]
    an_evening(room.table.service)
    for page, home in (kiosk, "kiosk"), (host, "phone"):
        for path in *TOOLS, f"/{home}/history", f"/{home}/history/evening":
            page.goto(urljoin(page.url, path))
            expect(page.locator("main > *").first).to_be_attached()
            walk.look(path.rpartition("/")[2], page)
    kiosk.goto(urljoin(kiosk.url, "/kiosk"))
    guest.goto(urljoin(guest.url, "/camera"))
    walk.look("hosts-only", guest)
    guest.click("#hosts-only .main")
    expect(kiosk.locator("#claims")).to_be_visible()
    expect(guest.locator(".claim")).to_be_visible()
    walk.look("claim", kiosk, guest)
    for name, code in ("wrong-code", "WRONG"), ("arrive", room.table.service.view(None)["code"]):
        walk.look(name, room.open(f"/join?code={code}", host="pi.test", locale=language))
    walk.check()
