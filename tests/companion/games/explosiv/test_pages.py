"""Explosiv's pages in Chromium, against the real server, recogniser and mock pins."""

from collections import Counter
from contextlib import closing
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.explosiv.camera.boxes import LESSONS
from companion.storage.taught import TAUGHT_FILE, Taught
from tests.support.boxes import BOXES, lesson_laid_out, teach_box
from tests.support.room import KIOSKS, Projector, outside
from tests.support.rounds import Round, random_round
from vision.render.film import Look, frames


def start(page, deck="ordinary"):
    page.check("[name=game][value=explosiv]")
    page.check(f"[name=deck][value={deck}]")
    page.click(".offer.explosiv > .choices .main")


def choose(page, card):
    page.locator("dialog[open] .hand button").filter(has_text=card[0]).click()


def tap_turn(page, acted, suit, rng):
    """A legal turn, which `acted` keeps count of. The longest line is preferred, to fill the screen."""
    expect(page.locator(f"#standings [aria-current] .colour-{suit}")).to_be_visible()
    if plays := acted.plays(suit):
        card, line = max(rng.sample(plays, len(plays)), key=lambda play: len(acted.lines[play[1] - 1]))
        acted.lines[line - 1].append(card)
        page.click(f'.board [data-line="{line}"]')
    else:
        acted.aside.append(card := acted.hand(suit)[0])
        page.click(".moves .main")
    choose(page, card)


def pluses(page):
    return [int(head) for head in page.locator(".board .head b").all_inner_texts()]


@pytest.mark.accept  # a whole game, which takes minutes
def test_a_whole_game_first_under_the_camera_and_then_by_touch(room):
    acted, projector = random_round(5, "HS"), Projector()
    moments = [0] + [gesture.path[-1][0] + 0.5 for gesture in acted.film.gestures]
    pictures = frames(acted.film, Look(4, degrees=180), moments)
    projector.show(next(pictures))
    room.serve(source=projector)
    kiosk, phones = room.open("/kiosk"), {"H": room.phone("Anna"), "S": room.phone("Ben", locale="de")}
    start(kiosk)
    expect(kiosk.locator(".guide .done")).to_have_count(1)
    expect(kiosk.locator(".map .wire-number")).to_have_count(3)
    acted.pluses = pluses(kiosk)
    for turn, move in enumerate(acted.moves):
        if turn == 8:
            assert room.shows_lights(4, 0)
        projector.show(next(pictures))
        said = {"play": "in Reihe", "illegal": "verboten", "discard": "abgelegt"}[move["move"]]
        newest = phones["S"].locator("#log li").first
        expect(newest.locator(f".colour-{move['card'][1]}")).to_have_text(move["card"][0])
        expect(newest).to_contain_text(said)
        if move["move"] == "illegal":
            expect(kiosk.locator("#prompt")).to_contain_text("Illegal! No ")
            projector.show(next(pictures))
    totals, rng = Counter(acted.ending["scores"]), Random(1)
    expect(kiosk.locator(".board .exploded").first).to_be_visible()
    projector.show(None)
    for number, suits in enumerate(["SH", "HS", "SH", "HS"], 2):
        expect(kiosk.locator("#standings b")).to_have_text(
            [str(totals[s]).replace("-", "\N{MINUS SIGN}") for s in "HS"]
        )
        kiosk.get_by_role("button", name="Next round").click()
        expect(kiosk.locator("h1")).to_contain_text(f"Round {number} of 5")
        acted = Round("HS", pluses(kiosk))
        for suit in suits * 8:
            tap_turn(phones[suit], acted, suit, rng)
        totals.update(acted.ending["scores"])
    verdict = (
        "A shared win!" if totals["H"] == totals["S"] else "Anna wins!" if totals["H"] > totals["S"] else "Ben wins!"
    )
    expect(kiosk.locator("#ending h2")).to_have_text(verdict)
    phones["S"].get_by_role("button", name="Revanche").click()
    expect(kiosk.locator("h1")).to_contain_text("Round 1 of 5")


def test_a_tapped_deal_and_tapped_turns_are_corrected_and_undone(room):
    room.serve()
    kiosk, anna = room.open("/kiosk"), room.phone("Anna")
    room.phone("Ben")
    start(anna, "box")
    kiosk.get_by_role("button", name="Tap in the deal").click()
    for line, plus in enumerate((6, 3, 8), 1):
        kiosk.check(f'[name="explosives.{line}"][value="{plus}"]')
    kiosk.click(".deal .main")
    for card, colour in ("3H", "red"), ("4S", "yellow"):
        expect(anna.locator("#prompt")).to_contain_text(colour)
        anna.click('.board [data-line="1"]')
        choose(anna, card)
    first = kiosk.locator('.board [data-line="1"]')
    expect(first.locator(".leader")).to_have_text("ye6")

    kiosk.click("#fix")
    kiosk.get_by_role("button", name="The turn before").click()
    choose(kiosk, "7H")
    kiosk.click("#confirm-yes")
    expect(first.locator(".leader")).to_have_text("re7")
    for choice in "Correct the deal", "Hide the totals":
        kiosk.click("[data-open=menu]")
        kiosk.get_by_role("button", name=choice).click()
        if choice == "Correct the deal":
            kiosk.check('[name="explosives.1"][value="5"]')
            kiosk.click(".deal .main")
    expect(first.locator(".leader")).to_have_count(0)
    anna.click("#fix")
    anna.get_by_role("button", name="Undo", exact=True).click()
    expect(first.locator(".laid .value")).to_have_text(["7red"])
    kiosk.click("[data-open=menu]")
    kiosk.get_by_role("button", name="Abandon this game").click()
    kiosk.click("#confirm-yes")
    anna.get_by_role("button", name="Resume").click()
    expect(first.locator(".laid .value")).to_have_text(["7red"])
    assert pluses(kiosk) == [5, 3, 8]


@pytest.mark.parametrize(("width", "height", "locale"), KIOSKS)
def test_the_kiosk_fits_its_screen_with_four_players_and_long_lines(room, width, height, locale):
    room.serve()
    kiosk = room.open("/kiosk", width, height, locale=locale)
    for name in "Annabel Wiedemann", "Benjamin", "Carlotta", "Dorothea", "Emil":
        room.phone(name).close()
    expect(kiosk.locator(".players > li")).to_have_count(5)
    kiosk.check("[name=game][value=explosiv]")
    assert outside(kiosk) == []
    start(kiosk)
    expect(kiosk.locator(".guide")).to_be_visible()
    acted, rng, service = Round("HSDC", pluses(kiosk)), Random(2), room.table.service
    for turn, suit in enumerate("HSDC" * 8):
        expect(kiosk.locator(".screen")).to_have_attribute("data-turn", str(service.view(None)["turn"]))
        assert outside(kiosk) == []
        plays = acted.plays(suit, legal=turn not in (5, 14, 23)) or [(acted.hand(suit)[0], None)]
        card, line = max(rng.sample(plays, len(plays)), key=lambda play: len(acted.lines[(play[1] or 1) - 1]))
        (acted.lines[line - 1] if (card, line) in acted.plays(suit) else acted.aside).append(card)
        move = {"type": "play", "card": card, "line": line} if line else {"type": "discard", "card": card}
        tap = {"id": card, "match": 1, "turn": service.view(None)["turn"], "type": "play", "move": move}
        assert service.tap(None, tap) is None
    expect(kiosk.locator(".board .taker")).to_have_count(5)
    assert (max(map(len, acted.lines)) > 9, outside(kiosk)) == (True, [])


def test_a_card_dragged_on_the_simulated_table_is_played(room):
    room.serve("simulated")
    page = room.open("/simulator", 1500, 900)
    room.phone("Anna"), room.phone("Ben")
    kiosk = page.frame_locator(".kiosk-frame")
    kiosk.locator("[name=game][value=explosiv]").check()
    kiosk.locator(".offer.explosiv > .choices .main").click()
    expect(kiosk.locator(".guide .done")).to_have_count(1)
    head = page.locator('#felt [data-name="BACK"]').nth(1).bounding_box()
    page.locator('#felt [data-name="8H"]').hover()
    page.mouse.down()
    page.mouse.move(head["x"] + head["width"] / 2, head["y"] + 1.6 * head["height"])
    page.mouse.up()
    expect(kiosk.locator('.board [data-line="2"] .laid .colour-H')).to_have_text("8")


@pytest.mark.accept
def test_an_owner_teaches_the_box_and_the_camera_then_reads_the_deal(room):
    projector, deck = Projector(), BOXES["noir"]
    with closing(Taught(room.data / TAUGHT_FILE)) as taught:
        teach_box(taught, deck, LESSONS.keys() - {"explosiv-plus"})
    projector.show(lesson_laid_out("explosiv-plus", deck))
    room.serve(source=projector)
    kiosk = room.open("/kiosk", locale="de")
    room.phone("Anna"), room.phone("Ben")
    start(kiosk, "box")
    kiosk.get_by_role("link", name="Karten anlernen").click()
    kiosk.click("#lesson-explosiv-plus")
    expect(kiosk.locator(".given")).to_have_text([f"+{plus}" for plus in range(1, 9)])
    assert outside(kiosk) == []
    kiosk.click("#learn")
    expect(kiosk.locator("#lesson-explosiv-plus.learnt")).to_be_visible()
    projector.show(next(frames(Round("HS", [6, 3, 8], real_heads=True).film, Look(7, deck, "wood", 170, 0.85))))
    heads = room.open("/kiosk").locator(".board .head b")
    expect(heads).to_have_text(["+6", "+3", "+8"], timeout=60_000)  # a whole table of taught cards is slow to search
