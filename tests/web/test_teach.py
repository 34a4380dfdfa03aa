from playwright.sync_api import expect

from companion.storage.taught import Taught
from companion.tools.teacher import Teacher
from tests.support.refusals import refused
from tests.support.room import Projector
from tests.support.site import Site
from tests.support.teaching import dutch_deck, suit_laid_out
from tests.support.throws import laid_out
from vision.render.dice import plain_make
from vision.scene import RANKS, SUITS, Piece, Scene


def test_an_owner_teaches_a_deck_and_it_is_still_known_after_a_restart(room):
    projector = Projector()
    projector.show(suit_laid_out("S", dutch_deck, ranks=RANKS[:12]))
    room.serve(source=projector)
    page = room.open("/kiosk")
    page.click("[data-open=menu]")
    page.get_by_role("link", name="Teach it your pieces").click()
    expect(page.locator("#status")).to_contain_text("12 of 13")
    expect(page.locator("#learn")).to_be_disabled()
    for suit in SUITS:
        projector.show(suit_laid_out(suit, dutch_deck))
        expect(page.locator(f"#lesson-{suit}")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#status.good")).to_contain_text("Known already: 1")  # ten or more: all but its courts
        page.click("#learn")
        expect(page.locator(f"#lesson-{suit}.learnt")).to_be_visible()

    room.server.close()
    room.serve(source=projector)
    camera = room.open("/camera")
    expect(camera.locator('.outlines [data-card="QC"], .outlines [data-card="KC"]')).to_have_count(2)
    page = room.open("/teach")
    page.click("[data-open=forget]")
    page.click("#forget .danger")
    expect(page.locator(".learnt")).to_have_count(0)
    expect(camera.locator('.outlines [data-card="QC"]')).to_have_count(0)


def test_dice_are_taught_from_a_phone_in_german(room):
    projector = Projector()
    projector.show(laid_out([(1, plain_make("red"))] * 5, seed=1))
    room.serve(source=projector)
    page = room.host("Anna", locale="de")
    page.goto(page.url.replace("/phone", "/teach"))
    page.click("#to-dice")
    expect(page.locator(".outlines polygon")).to_have_count(5)
    page.click("#learn")
    expect(page.locator("#lesson-1.learnt")).to_be_visible()
    assert "Würfel" in page.inner_text(".task")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_second_tap_does_not_store_the_spades_as_hearts():
    frame = suit_laid_out("S", dutch_deck)
    scene = Scene(0, frame.shape[1::-1], (Piece(9j, 1j, 110, 156, True, id=1),))
    teacher = Teacher(Taught(), lambda: (frame, scene))
    assert [refused(teacher.learn, lesson) for lesson in "SH"] == [None, "same_pieces"]


def test_the_simulated_camera_is_called_that_on_every_page(room):
    room.serve("simulated")
    for path, part in ("/camera", "main"), ("/teach", "#status"), ("/doctor", "[data-check=camera]"):
        expect(room.open(path).locator(part)).to_contain_text("simulated")


def test_no_lesson_while_a_code_is_secret():
    site = Site().build("DSHC")
    site.make_host(2)
    assert "while a game has secrets" in site.ben.get("/teach/lesson/S").text
    assert site.ben.post("/teach/learn/S", json={}).json["refused"] == "secret_lives"


def test_lessons_need_a_camera():
    site = Site()
    site.make_host(2)
    assert site.ben.post("/teach/forget/deck", data={"a": "form"}).status_code in (403, 415)
    assert site.ben.get("/teach/lesson/7").status_code == 404
    refusals = [site.ben.post(f"/teach/{path}", json={}).json["refused"] for path in ("learn/S", "learn/7", "forget/x")]
    assert refusals == ["no_picture", "not_understood", "not_understood"]
