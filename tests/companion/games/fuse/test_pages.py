"""FUSE's three ways in Chromium, against the real server and recogniser."""

import time
from random import Random
from types import SimpleNamespace
from unittest import mock

from playwright.sync_api import expect

from companion.games.fuse.bots import team
from companion.games.fuse.rules import moves as m
from tests.support.fuse.acting import Die, Game
from tests.support.fuse.filming import Camera
from tests.support.room import Projector, outside


def start(page, way, level="training"):
    page.check("[name=game][value=fuse]")
    page.check(f"[name=way][value={way}]")
    page.check(f"[name=level][value={level}]")
    assert outside(page) == []
    page.click(".offer.voyage > .choices .main")


def ship(room):
    return room.table.service._table.referee.match.state


def sheet(page, selector):
    page.locator(f"dialog[open] {selector}").first.click()


def face(page, die):
    sheet(page, f'[aria-label="{die}"]')


def tap_in(page, move):
    """As a player at the kiosk would."""
    match move:
        case m.Roll():
            page.click("#tap-in")
            for tapped, die in enumerate(move.dice):
                expect(page.locator(".loose:not(.stray)")).to_have_count(tapped)
                face(page, die)
        case m.Place():
            page.locator(f'.loose [value="{move.die}"]').first.check()
            page.click(f'#bomb-{move.card} [data-space="{move.space}"] [data-takes="{move.die}"]')
        case m.GiveBack():
            page.click(f'#bomb-{move.card} .due[data-space="{move.space}"] button')
        case m.Reroll():
            page.locator(f'.loose [value="{move.was}"]').first.check()
            page.click(f'[data-takes="{move.was}"] [data-open=unused]')
            face(page, f" {move.number}")
        case m.Take():
            page.click(f"#centre #bomb-{move.card}")


def test_no_cards_real_dice_are_read_and_tapped_into_place_until_the_game_ends(room):
    rolled, projector = [], Projector()
    camera = Camera(SimpleNamespace(players=1, at=lambda t: ([], rolled, [])), 2)
    projector.show(camera.frame(0))
    with mock.patch("companion.table.table.SystemRandom", lambda: Random(4)):
        room.serve(source=projector)
    kiosk, anna = room.open("/kiosk"), room.phone("Anna")
    start(kiosk, "no_cards")
    kiosk.click("text=Start the clock")
    expect(kiosk.locator("#bag")).to_contain_text("Anna Draw 3")

    rolled += [Die(die, 60 * place - 60, 20 * place, 0) for place, die in enumerate(["red 5", "blue 2", "yellow 3"])]
    projector.show(camera.frame(0))
    expect(anna.locator(".loose")).to_have_count(3)
    assert sorted(ship(room).turn.roll) == ["blue 2", "red 5", "yellow 3"]

    rng, service, tapped = Random(1), room.table.service, set()
    while not ship(room).outcome:
        move, referee = team.move(ship(room), rng), service._table.referee
        if tapped == {"place"}:  # one that would cost a die
            lost = next(die for load in ship(room).loads.values() for die in load if die)
            move = m.Reroll(was=ship(room).turn.roll[0], number=lost[-1])
        if len(tapped) == 5:  # each kind has been tapped, and the rest is quicker so
            service.queue.change(lambda: referee.play(move, "test"))  # noqa: B023
            continue
        page, made = (anna, kiosk)[ship(room).turn.number % 2], referee.match.made + len(getattr(move, "dice", "1"))
        tap_in(page, move)
        for screen in kiosk, anna:
            expect(screen.locator(f"#step-{made}, #ending")).to_be_attached()
        tapped.add(move.type)
        assert outside(kiosk) == []
    assert tapped == {"roll", "place", "give_back", "reroll", "take"}
    expect(kiosk.locator("#ending")).to_have_attribute("data-outcome", "won")
    expect(anna.locator("#score")).to_have_text(
        str(service.history.page("fuse", None, None)["lines"][0]["details"]["score"])
    )


def test_referee_the_deal_a_roll_a_wrong_die_a_fuse_card_and_a_defusal_show_on_every_screen(room):
    game, projector = Game(479, 2, think=1, slips=4, until=45), Projector()
    game.hands, camera = [], Camera(game, 4)
    projector.show(camera.frame(0))
    room.serve(source=projector)
    kiosk, anna, _ = room.open("/kiosk"), room.phone("Anna"), room.phone("Ben")
    start(kiosk, "referee", "elite")
    anna_first, ben_first = (f"#bomb-{hand[0]}" for hand in game.deal.hands)
    for mine in ben_first, anna_first:
        kiosk.click("text=Turn the seats")
        expect(kiosk.locator(f"#seat-1 {mine}")).to_be_visible()
    kiosk.click("text=Start the clock")

    (_, _, dice), wrong, (defused, card, player) = game.rolls[0], game.planted[0], game.defusals[0]
    projector.show(camera.frame(max(die.since for die in game.dice[:4]) + 0.01))
    expect(kiosk.locator(".loose")).to_have_count(4)
    assert sorted(ship(room).turn.roll) == sorted(dice)

    projector.show(camera.frame(wrong.die.since + 0.01))
    for page in kiosk, anna:
        expect(page.locator(f"#bomb-{wrong.card}.flagged .wrong").first).to_be_visible()
        expect(page.locator("#prompt")).to_contain_text("Wrong die!")
    assert (outside(kiosk), room.table.service.view(None)["clock"]["paused"]) == ([], False)

    projector.show(camera.frame(wrong.die.until + 0.01))
    expect(kiosk.locator(f"#bomb-{wrong.card} .die")).to_have_count(0)
    projector.show(camera.frame(defused + 0.01))
    expect(kiosk.locator(f"#seat-{player} .gone")).to_have_text("Take a bomb")
    projector.show(camera.frame(game.fuses[0] + 0.01))
    expect(kiosk.locator(".to-go b")).to_have_text("23")
    expect(kiosk.locator(".due").first).to_be_visible()
    assert ship(room).defused[0].card == card

    projector.show(None)
    expect(kiosk.locator("#prompt")).to_contain_text("until the camera is back")


def test_referee_by_touch_alone(room):
    room.serve()
    kiosk = room.open("/kiosk")
    room.phone("Anna")
    start(kiosk, "referee")
    kiosk.click("text=Tap in the deal")
    for card in 18, 13, 29, 40, 1, 2, 3, 4, 5:
        sheet(kiosk, f'button:text-is("{card}")')
        expect(kiosk.locator(f"#bomb-{card}")).to_be_attached()
    kiosk.click("text=Start the clock")
    for space, die in enumerate(["red 1", "green 2"]):
        kiosk.click(f'#bomb-18 [data-space="{space}"] button')
        face(kiosk, die)
    kiosk.click("text=It is right")
    kiosk.click("#centre.wanted #bomb-3")
    kiosk.click("text=Turn up a card")
    face(kiosk, "blue ")
    expect(kiosk.locator("#prompt")).to_contain_text("Fuse card")
    assert (ship(room).hands[1], ship(room).defused[0].verified) == ((3, 13, 29, 40), False)


def test_clock_counts_down_and_scores_into_the_log(room):
    skipped, monotonic = [0], time.monotonic
    with mock.patch("companion.app.assembly.time", SimpleNamespace(monotonic=lambda: monotonic() + skipped[0])):
        room.serve()
    kiosk, anna = room.open("/kiosk"), room.phone("<b>Anna</b>", locale="de")
    start(kiosk, "clock", "expert")
    expect(kiosk.locator(".guide")).to_contain_text("Count out 21 more")
    kiosk.click("text=Start the clock")
    kiosk.click("text=Pause")
    expect(kiosk.locator("text=Resume")).to_be_visible()
    left = room.table.service._table.referee.clock.seconds
    kiosk.click("text=Resume")
    expect(kiosk.locator("text=Pause")).to_be_visible()
    skipped[0] = left - 64
    expect(kiosk.locator(".count.low")).to_be_visible()
    assert (room.table.service.panel.digits[0], round(room.table.service.panel.fuse, 1)) in (("0", 0.1), ("1", 0.1))

    kiosk.click("text=We have won")
    for points in 3, 4, 4:
        anna.click(f'.ending [data-points="{points}"] .more')
    expect(kiosk.locator(".score")).to_contain_text("3 bombs11")
    score = 10 + room.table.service.view(None)["clock"]["seconds"] // 10 + 11 + 12
    expect(kiosk.locator("#score")).to_have_text(str(score))
    assert outside(kiosk) == []
    kiosk.click("#ending >> text=Rematch")
    expect(kiosk.locator("#confirm")).to_contain_text("Leave the score sheet as it is?")
    kiosk.click("#confirm .choices [data-close]")
    kiosk.click("#ending >> text=History")
    expect(kiosk.locator("#games bdi")).to_have_text("<b>Anna</b>")
    expect(kiosk.locator("#games")).to_contain_text(f"{score} points")
    expect(kiosk.locator("#games")).to_contain_text("score sheet incomplete")
    expect(kiosk.locator("#records .good")).to_have_count(0)
