"""Cards, dice and tiles on the simulated table, with a mouse in Chromium."""

from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.defuse.camera.contract import DefuseCamera
from companion.games.defuse.camera.simulated import lay_out, wire_at
from tests.support.fit import MISFITS


def started(room, game, **options):
    room.serve("simulated")
    page = room.open("/simulator", 1500, 900)
    service = room.table.service
    for name in "Anna", "Ben":
        service.tap(None, {"id": name, "type": "arrive", "name": name})
    offered = service.view(None)["offers"][game]["options"]
    service.tap(None, {"id": "start", "type": "start", "game": game, "options": offered | options})
    kiosk = page.frame_locator(".kiosk-frame")
    expect(page.locator("#felt")).to_be_visible()
    expect(kiosk.locator("#lobby")).to_have_count(0)
    return page, kiosk


def drag(page, piece, x, y):
    """To a place on the table, in its own pixels."""
    piece.hover(force=True)
    felt = page.locator("#felt").bounding_box()
    page.mouse.down()
    page.mouse.move(felt["x"] + x * felt["width"] / 1920, felt["y"] + y * felt["width"] / 1920)
    page.mouse.up()


def test_dice_are_drawn_from_the_bag_and_read(room):
    page, kiosk = started(room, "fuse", way="referee")
    kiosk.locator("main .main:enabled").first.click()
    bag = page.locator('#felt [data-name="bag"]')
    for drawn in range(1, 5):
        drag(page, bag.last, 600 + 150 * drawn, 700)
        expect(bag).to_have_count(25 - drawn)
    expect(kiosk.locator(".loose:not(.stray)")).to_have_count(4)


def test_opening_tokens_and_a_cut_are_dragged(room):
    page, kiosk = started(room, "bomb-busters", way="box", number=8)
    kiosk.locator("main .main").first.click()
    for name, x, y in ("token 2", 1200, 830), ("token 6", 500, 250):
        drag(page, page.locator(f'#felt [data-name="{name}"]').last, x, y)
    expect(kiosk.locator("#moves .danger")).to_be_visible()
    standing = page.locator("#felt .standing")
    count = standing.count()
    drag(page, standing.first, 1100, 830)
    expect(standing).to_have_count(count - 1)


def test_the_expert_turns_a_wire_over_and_anyone_else_is_told_not_to(room):
    page, _ = started(room, "defuse")
    wire, phone = page.locator('#felt [data-id="1"]'), page.frame_locator(".phone-frame")
    wire.dblclick()
    expect(page.locator("#refusal")).to_contain_text("Only the expert may look")
    phone.locator("#arrive").get_by_role("button", name="Anna").click()
    service = room.table.service
    expect(phone.locator(".claim-number")).to_be_visible()
    (claim,) = service.view(None)["claims"]
    service.tap(None, {"id": "yes", "type": "allow", "claim": claim["number"], "yes": True})
    suit = phone.locator("[data-suit]").first.get_attribute("data-suit")
    expect(page.locator("#felt .locked")).to_have_count(0)
    page.click("#turn-over")
    expect(wire).to_have_attribute("data-name", f"A{suit}")


@pytest.mark.accept
@pytest.mark.parametrize("language", ["de", "en"])
def test_one_person_plays_the_first_bomb_on_a_laptop(room, monkeypatch, language):
    monkeypatch.setattr(DefuseCamera, "lay_out", lambda _, bomb, __: lay_out(bomb, Random(0)))  # every suit is dealt
    room.serve("simulated")
    page = room.open("/simulator", 1366, 768, locale=language)
    kiosk = page.frame_locator(".kiosk-frame")
    kiosk.locator("main .inline input").fill("Anna")
    page.keyboard.press("Enter")
    expect(kiosk.locator(".players > li")).to_have_count(1)
    assert page.evaluate(MISFITS) == []
    kiosk.locator(".offer:visible [data-first]").check()
    kiosk.locator(".offer:visible > .choices > .main").click()
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    kiosk.locator(".light").click()
    for wire, suit in enumerate(room.table.service._table.referee.match.state.code, 1):
        expect(kiosk.locator(f"#coach:has(.lesson) > b .card.suit-{suit}")).to_be_visible()
        at = wire_at(wire, 4)
        drag(page, page.locator(f'#felt [data-name$="{suit}"]').first, at.real, at.imag)
        expect(page.locator(f'#felt [data-id="{wire}"]')).to_have_attribute("data-name", f"A{suit}")
        drag(page, page.locator(f'#felt [data-id="{27 - wire}"]'), 138 * wire, 700)
    expect(kiosk.locator("#ending")).to_have_attribute("data-outcome", "defused")
    assert page.evaluate(MISFITS) == []
    assert page.evaluate("document.documentElement.scrollHeight") == 768
