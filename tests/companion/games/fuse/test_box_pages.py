"""The editor for a box's cards, in a browser."""

import pytest
from playwright.sync_api import expect

from companion.games.fuse.files import deck
from companion.games.fuse.files.box import Box
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.dice import SIGNS
from companion.games.fuse.rules.known_cards import KNOWN
from tests.support.fit import Walk
from tests.support.fuse.designs import BOX, Design
from tests.support.fuse.owner import Owner, keys

SUM = Card(points=4, dice="blue/black + red/green = 6")


def plainly(cards):
    return sorted((notation.plain(card.dice), card.points) for card in cards)


def test_a_card_is_saved_with_one_tap_and_then_copied_and_edited(room):
    owner = Owner(room, Design(0))
    page = owner.page
    owner.enter(SUM)
    (entered,) = Box(room.data).cards()
    assert (owner.taps, entered.card) == (1, SUM)
    assert [96 * at for at in entered.spaces] == pytest.approx(owner.design.draw(SUM)[1], abs=1.5)

    expect(page.locator("#note")).to_have_text("The box has this already, as bomb 1.")
    expect(page.locator("#save")).to_be_hidden()
    owner.reloading("#copy", "#confirm-yes")
    page.click("#count")
    page.click("#entered [data-card] >> nth=1")
    page.click("#preview .space >> nth=1")
    owner.press("red green")
    expect(page.locator("#dice")).to_have_value("blue/black + red, green = 6")
    expect(page.locator("#preview mark")).to_be_visible()
    for key in "", "", "/", "3":
        page.click(f'[data-key="{key}"]')
    owner.settle()
    owner.reloading("#save")
    assert [e.card.dice for e in Box(room.data).cards()] == [SUM.dice, "blue/black + red/3 = 6"]


@pytest.mark.accept
def test_the_keys_write_every_card(room):
    page = Owner(room).page
    texts = [notation.plain(card.dice) for card in (*KNOWN, *deck.load_deck(None).values())]
    script = """async (cards) => {
        const { written } = await import("/static/fuse/box_keys.js");
        return cards.map((keys) => keys.reduce(written, ""));
    }"""
    assert page.evaluate(script, [list(keys(text)) for text in texts]) == texts


@pytest.mark.accept
def test_without_a_camera_cards_are_picked_typed_exported_imported_and_played(room, tmp_path):
    owner = Owner(room)
    page = owner.page
    expect(page.locator("#no-card")).to_contain_text("No camera is needed")
    page.click("[data-open=known]")
    page.click("#known [data-card] >> nth=4")
    owner.settle()
    owner.reloading("#save")
    owner.enter(SUM)
    owner.reloading("[data-open=known]", "#add-known")
    expect(page.locator("#tally")).to_contain_text("24 cards were added.")
    with page.expect_download() as download:
        page.click("#export")
    owner.reloading("#entered .danger", "#confirm-yes")
    assert Box(room.data).entries() == []

    page.set_input_files("#import", {"name": "a.toml", "mimeType": "text/plain", "buffer": b"#" * 400_000})
    expect(page.locator("#bad-file")).to_contain_text("larger than 64 kB")
    page.set_input_files("#import", download.value.path())
    expect(page.locator("#tally")).to_contain_text("26 cards were added.")
    assert plainly(Box(room.data).bombs().values()) == plainly([*KNOWN, SUM])

    phone = room.phone("Anna")
    start = {"id": "start", "type": "start", "game": "fuse", "options": {"way": "no_cards", "deck": "box"}}
    assert room.table.service.tap(None, start) is None
    expect(phone.locator(".crew .bomb-card .drawing")).to_have_count(4)


@pytest.mark.accept
@pytest.mark.parametrize("language", ["de", "en"])
def test_the_editor_fits(room, language):
    owner, walk = Owner(room, Design(0), lambda: room.open("/fuse/box", locale=language)), Walk()
    kiosk, phone = owner.page, room.host("Anna", locale=language)
    owner.enter(SUM)
    owner.enter_fuses(["red"])
    owner.reloading("#fuse-card [data-close]", "[data-open=known]", "#add-known")
    kiosk.click("#entered header [data-close]")
    phone.goto(f"http://pi.test:{room.table.port}/fuse/box")
    for name, card in {"doubt": KNOWN[22], "stacks": KNOWN[23], "copy": SUM}.items():
        owner.show(card)
        expect(phone.locator("#dice")).to_have_value(kiosk.input_value("#dice"))
        walk.look(name, kiosk, phone)
    for page in kiosk, phone:
        page.fill("#dice", "red + bleu " * 6)
        expect(page.locator("#preview mark")).to_be_visible()
    walk.look("mistake", kiosk, phone)
    for page in kiosk, phone:
        page.click("#count")
        page.click("#entered [data-card] >> nth=1")
        expect(page.locator("#preview .wheel")).to_have_count(4)
    walk.look("edit", kiosk, phone)
    owner.lay(None)
    for page in kiosk, phone:
        page.click("#clear")
        expect(page.locator("#no-card")).to_contain_text({"de": "Kamera", "en": "camera"}[language])
    walk.look("empty", kiosk, phone)
    walk.check()


@pytest.mark.accept
def test_the_taps_for_a_whole_box(room):
    owner = Owner(room, Design(100, "segments"))
    for card in BOX:
        owner.enter(card)
    owner.enter_fuses()
    print(f"{owner.taps} taps with a camera")
    assert plainly(Box(room.data).bombs().values()) == plainly(BOX)
    assert len(Box(room.data).cards()) == len(BOX) + len(SIGNS)
    assert owner.taps < 150


@pytest.mark.accept
def test_the_taps_for_a_whole_box_without_a_camera(room):
    owner = Owner(room)
    owner.reloading("[data-open=known]", "#add-known")
    owner.page.click("#entered header [data-close]")
    for card in BOX[len(KNOWN) :]:
        owner.enter(card)
    print(f"{owner.taps} taps without a camera")
    assert plainly(Box(room.data).bombs().values()) == plainly(BOX)
    assert owner.taps < 270
