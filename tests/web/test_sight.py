"""What the pages say of a camera that is covered, moved or blind."""

import time
from dataclasses import replace
from typing import get_args

import pytest
from playwright.sync_api import expect

from companion.storage.taught import Taught
from companion.table.views import camera_view
from companion.tools.teacher import Teacher
from tests.support.room import KIOSKS, outside
from tests.support.site import Site
from tests.support.teaching import dutch_deck, suit_laid_out
from vision.scene import Die, Motion, Piece, Scene, Trouble

QUEEN = Piece(400 + 300j, 1j, 110, 156, True, (("QH", 1.0),))
DIE = Die(900 + 500j, 30, 4, "red", 1)
EMPTY = Scene(0, (1920, 1080), ())
REMEDIES = {
    "shaking": ("Tighten its arm", "Zieht den Arm fest"),
    "flicker": ("another lamp", "eine andere Lampe"),
    "blur": ("Wipe the lens", "Wischt die Linse"),
    "darkness": ("Add a lamp", "eine Lampe dazu"),
    "glare": ("Move the lamp", "Lampe"),
}


@pytest.mark.parametrize("trouble", get_args(Trouble))
def test_the_kiosk_the_cameras_page_and_the_lamp_say_why_it_cannot_see(trouble):
    for language, remedy in zip(("en", "de"), REMEDIES[trouble], strict=True):
        site = Site(language)
        site.service.see(replace(EMPTY, troubles=(trouble,), light=0.1, glare=0.1))
        kiosk, camera = (site.kiosk.get(path).text for path in ("/kiosk", "/camera/outlines"))
        assert remedy in kiosk.partition('id="camera-trouble"')[2].partition("</p>")[0]
        assert remedy in camera
        assert 'data-camera="blind"' in site.ben.get("/phone").text
        assert site.service.panel.status == "blinking"
        advice = camera_view(site.party.table)["advice"]
        assert (advice[0], advice.count(trouble), "no_cards" in advice) == (trouble, 1, False)
        site.service.see(EMPTY)
        assert "camera-trouble" not in site.kiosk.get("/kiosk").text
        assert site.service.panel.status == "lit"


def test_hand_means_that_a_piece_is_hidden():
    site, statuses = Site(), []
    for change in {"covered": frozenset({(1, 1)})}, {"hidden_pieces": (QUEEN,)}, {"hidden_dice": (DIE,)}:
        site.service.see(replace(EMPTY, **change))
        statuses.append(site.service.view(None)["camera"])
    assert statuses == ["ready", "hand", "hand"]


def test_hidden_pieces_are_drawn_dimmed_and_keep_their_secrets():
    site, scene = Site("en"), replace(EMPTY, hidden_pieces=(QUEEN,), hidden_dice=(DIE,))
    site.service.see(scene)
    page = site.kiosk.get("/camera/outlines").text
    assert (page.count(" covered"), 'data-card="QH"' in page, 'data-die="4"' in page) == (2, True, True)
    assert "Light and height are good." in page
    site.build("DSHC").service.see(scene)
    page = site.kiosk.get("/camera/outlines").text
    assert (page.count(" covered"), "data-card" in page, "data-die" in page) == (1, False, False)


def test_pieces_are_drawn_where_the_camera_now_has_them():
    site, scene = Site(), replace(EMPTY, pieces=(QUEEN,), dice=(DIE,))
    site.service.see(replace(scene, motion=Motion(shift=50 - 20j)))
    view = camera_view(site.party.table)
    assert (view["pieces"][0]["at"], view["dice"][0]["at"], view["advice"]) == ((450, 280), (950, 480), [])
    assert (395, 202) in view["pieces"][0]["corners"]
    site.service.see(replace(scene, motion=Motion(shift=-380)))
    assert camera_view(site.party.table)["advice"] == ["cut_off"]


def test_a_lesson_looks_for_hands_where_its_cards_lie_on_the_table():
    frame = suit_laid_out("S", dutch_deck)
    scene = Scene(0, frame.shape[1::-1], (QUEEN,), square=2000, motion=Motion(shift=2000))
    for square, refusal in ((0, 0), None), ((-1, 0), "hands_away"):
        covered = replace(scene, covered=frozenset({square}))
        assert Teacher(Taught(), lambda covered=covered: (frame, covered)).view("S")["refused"] == refusal


@pytest.mark.parametrize(("width", "height", "locale"), KIOSKS)
def test_the_kiosk_has_room_for_each_trouble(room, width, height, locale):
    room.serve()
    kiosk, service = room.open("/kiosk", width, height, locale=locale), room.table.service
    for name in "Anna", "Ben":
        room.phone(name).close()

    def see(*troubles):
        now = time.monotonic()  # an old scene is of a lost camera
        service.see(replace(EMPTY, t=now, pieces=(QUEEN,), troubles=troubles))

    def fits():
        see()
        expect(kiosk.locator("#camera-trouble")).to_have_count(0)
        main = kiosk.locator("main").bounding_box()
        for trouble, remedies in REMEDIES.items():
            see(trouble)
            expect(kiosk.locator("#camera-trouble")).to_contain_text(remedies[locale == "de"])
            assert (kiosk.locator("main").bounding_box(), outside(kiosk)) == (main, [])
            assert kiosk.locator("#camera-trouble").evaluate("(p) => p.scrollHeight <= p.clientHeight + 1")
            expect(kiosk.locator("[data-open=menu]")).to_be_in_viewport(ratio=1)

    fits()
    kiosk.click("[data-open=options]")
    kiosk.click("#options .main")
    expect(kiosk.locator(".light")).to_be_enabled()
    fits()
    kiosk.click(".light")
    expect(kiosk.locator("main.play")).to_be_visible()
    fits()
    kiosk.goto(kiosk.url.replace("/kiosk", "/camera"))
    for troubles in ("shaking",), get_args(Trouble):
        see(*troubles)
        expect(kiosk.locator(".warning")).to_have_count(len(troubles))
        assert outside(kiosk) == []
