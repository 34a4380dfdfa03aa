"""The front door, the first start and the printed sets."""

import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from companion.games.registry import GAMES
from tests.support.room import Projector
from tests.support.site import Site
from tests.vision.test_tracks import ALL, table


def past_the_first_start(room, **options):
    page = room.open("/", **options)
    page.click("#first-start-1 header [data-close]")
    return page


def readiness(html):
    return [now.text.strip() for now in BeautifulSoup(html, "html.parser").select(".pitch .now")]


def test_it_says_what_can_be_played_with_the_people_and_phones_that_are_here():
    site = Site()
    assert readiness(site.kiosk.get("/").text) == ["Ready, by touch"] * 3 + ["Ready, on phones"]
    for name in "Carla", "Dan", "Eve":
        site.tap(site.kiosk, "arrive", name=name)
    html = site.anna.get("/").text
    assert readiness(html) == ["Ready, by touch", "One of you sits out", "Ready, by touch", "Ready, by touch"]
    lacking = Counter(need.text for need in BeautifulSoup(html, "html.parser").select("#front .lacking b"))
    assert lacking == {"Needs a camera": 4, "Needs a phone each": 1}


def test_a_stranger_is_asked_for_the_code():
    assert Site().stranger().get("/", headers={"Accept": "text/html"}).location == "/join"


@pytest.mark.parametrize(("camera", "is_ready"), [("simulated", False), ("real", True)])
def test_only_a_real_camera_counts_as_one(room, camera, is_ready):
    (projector := Projector()).show(table(*ALL))
    room.serve(source=projector) if is_ready else room.serve(camera)
    page = room.open("/")
    expect(page.locator(".pitch", has_text="with the camera")).to_have_count(4 * is_ready)
    expect(page.locator("#front [href='/simulator']")).to_have_count(4 * (not is_ready))


def test_a_first_start_leads_through_language_camera_sound_and_phones_once(room):
    room.serve()
    page = room.open("/")
    page.click("#first-start-1 [data-language=de]")
    page.click("#first-start-1 .main:text('Weiter')")
    page.click("#first-start-2 [href='/camera']")
    page.click("header [href='/kiosk']")
    page.click("#first-start-2 .main")
    page.click("#first-start-3 [data-open=sound]")
    page.click("#sound header [data-close]")
    page.click("#first-start-3 .main")
    room.phone("Anna")
    expect(page.locator("#first-start-4 .good")).to_have_text("Anna")
    page.click("#first-start-4 .main")
    expect(page.locator(".pitch:visible")).to_have_count(4)
    page.wait_for_function("localStorage.started")
    page.goto(page.url.replace("kiosk", ""))
    expect(page.locator(".pitch:visible")).to_have_count(4)
    assert page.locator("dialog[open]").count() == 0


def test_each_game_is_two_taps_from_its_first_game_and_the_lobby_comes_back_after_it(room):
    room.serve()
    page = past_the_first_start(room)
    room.phone("Anna")
    for name in GAMES:
        page.click(f"[data-open=about-{name}]")
        page.click(f"#about-{name} .main")
        expect(page.locator(f"[name=game][value={name}]")).to_be_checked()
        expect(page.locator(".offer:visible [data-first]")).to_be_checked()
        page.click("[data-toggle=at-the-front]")
    page.click("[data-open=about-defuse]")
    page.click("#about-defuse button:not([data-guided])[data-game]")
    expect(page.locator(".offer:visible [name=number][value='1']")).to_be_checked()


def test_a_game_that_a_phone_starts_takes_the_kiosk_from_the_front_door(room):
    room.serve()
    kiosk, anna = past_the_first_start(room), room.phone("Anna")
    anna.click(".offer:visible > .choices > .main")
    expect(kiosk.locator("#lobby")).to_have_count(0)
    expect(kiosk.locator("html")).not_to_have_class(re.compile("at-the-front"))


def test_the_lobby_keeps_its_choices_while_a_host_visits_another_page(room):
    room.serve()
    page = room.open("/kiosk")
    page.click("[data-open=own-level]")
    page.fill("[name='own:wires']", "5")
    page.keyboard.press("Escape")
    page.click("[name=game][value=fuse]")
    page.check(".offer:visible [name=level][value=elite]")
    page.goto(page.url.replace("kiosk", "fuse/box"))
    page.click("header [href='/kiosk']")
    expect(page.locator(".offer:visible [name=level][value=elite]")).to_be_checked()
    expect(page.locator("[name='own:wires'] + output")).to_have_text("5")


def test_a_printed_set_downloads_on_either_paper_for_those_who_have_joined(room):
    room.serve()
    phone, stranger = room.phone("Anna"), room.open("/join", host="pi.test")

    def fetched(path, page=phone):
        return page.evaluate("async (path) => (r = await fetch(path), [r.status, await r.text()])", f"/print/{path}")

    for path, status, holds in (
        ("explosiv.pdf", 200, "MediaBox [ 0 0 595.2756 841.8898 ]"),
        ("explosiv.pdf?paper=Letter", 200, "MediaBox [ 0 0 612 792 ]"),
        ("defuse.pdf", 404, "explosiv, fuse, bomb-busters"),
        ("fuse.pdf?paper=a3", 400, "a4 or letter"),
    ):
        answer, text = fetched(path)
        assert (answer, holds in text) == (status, True)
    assert fetched("explosiv.pdf", stranger)[0] == 403
