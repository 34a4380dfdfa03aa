"""FUSE's ways to play in Chromium, against the real server and recogniser."""

import time
from functools import reduce
from random import Random
from types import SimpleNamespace
from unittest import mock

import pytest
from playwright.sync_api import expect

from companion.core.match import Match
from companion.games.fuse.bots import team
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.state import start as fuse_start
from tests.support.fit import LONG_NAMES
from tests.support.fuse.acting import Die, Game
from tests.support.fuse.crew import Crew
from tests.support.fuse.filming import Camera
from tests.support.fuse.fingers import face, sheet, tap_in
from tests.support.room import Projector, outside


def start(page, way, level="training"):
    page.check("[name=game][value=fuse]")
    page.check(f"[name=way][value={way}]")
    page.check(f"[name=level][value={level}]")
    assert outside(page) == []
    page.click(".offer.voyage > .choices .main")


def ship(room):
    return room.table.service._table.referee.match.state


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
    room.table.service.tap(None, {"id": "1", "type": "start", "game": "fuse", "options": {"way": "referee"}})
    expect(kiosk.get_by_role("link", name="Print the cards")).to_have_attribute("href", "/print/fuse.pdf")
    kiosk.click("text=Tap in the deal")
    for card in 18, 13, 29, 40, 1, 2, 3, 4, 5:
        sheet(kiosk, f'button:text-is("{card}")')
        expect(kiosk.locator(f"#bomb-{card}")).to_be_attached()
    kiosk.click("text=Start the clock")
    for space, die in enumerate(["red 1", "green 2"]):
        kiosk.click(f'#bomb-18 [data-space="{space}"] button')
        face(kiosk, die)
    expect(kiosk.locator("#why")).to_have_text("The bomb asks for another colour or number.")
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
    expect(kiosk.locator(".count")).to_contain_text("Paused")
    left = room.table.service._table.referee.clock.seconds
    kiosk.click("text=Resume")
    expect(kiosk.locator(".count")).not_to_contain_text("Paused")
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
    kiosk.click("#ending >> text=Debrief")
    expect(kiosk.locator("#way")).to_have_text("Way to play: Clock · Expert")
    expect(kiosk.locator("#by-points span")).to_have_text(["3 points: 1 bomb", "4 points: 2 bombs"])
    expect(kiosk.locator("#score")).to_have_text(str(score))
    kiosk.click("main >> text=History")
    expect(kiosk.locator("#games bdi")).to_have_text("<b>Anna</b>")
    expect(kiosk.locator("#games")).to_contain_text(f"{score} points")
    expect(kiosk.locator("#games")).to_contain_text("score sheet incomplete")
    expect(kiosk.locator("#records .good")).to_have_count(0)


def test_with_no_camera_the_offer_says_so_and_a_first_game_is_rolled_by_the_table(room):
    room.serve()
    kiosk = room.open("/kiosk")
    room.phone("Anna")
    kiosk.check("[name=game][value=fuse]")
    expect(kiosk.locator(".voyage [value=referee]")).to_be_disabled()
    expect(kiosk.locator(".voyage .option:has([value=referee])")).to_contain_text("Needs a camera")
    expect(kiosk.locator(".voyage [value=screens]")).to_be_checked()
    kiosk.check(".voyage [value=no_cards]")
    kiosk.check(".voyage [data-first]")
    kiosk.click(".offer.voyage > .choices .main")
    kiosk.click("text=Start the clock")
    kiosk.click("#bag")
    kiosk.check('.loose [value="black 6"]')
    kiosk.locator("#bomb-1 .aim:visible").click()
    expect(kiosk.locator("#refusal")).to_have_text("The bomb asks for another colour or number.")
    assert (ship(room).setup.way, ship(room).setup.level) == ("screens", "first")


@pytest.mark.accept
@pytest.mark.parametrize("players", [1, 5])
def test_a_first_game_is_won_by_touch_and_leads_on_to_training(room, players):
    room.serve()
    kiosk, phones = room.open("/kiosk"), [room.phone(name) for name in LONG_NAMES[:players]]
    start(kiosk, "screens", "first")
    kiosk.click("text=Start the clock")
    expect(kiosk.locator("#bag")).to_be_visible()
    referee = room.table.service._table.referee
    while not ship(room).outcome:
        page, made = (kiosk, phones[0])[ship(room).turn.number % 2], referee.match.made + 1
        tap_in(page, team.move(ship(room), Random(0), shares_well=True))
        for screen in kiosk, phones[0]:
            expect(screen.locator(f"#step-{made}, #ending")).to_be_attached()
    kiosk.click("text=On to Training")
    expect(kiosk.locator("h1")).to_contain_text("Training")


def test_a_small_card_asks_for_the_space_only_if_that_matters(room):
    room.serve()
    kiosk, service = room.open("/kiosk"), room.table.service
    crew = Crew(["# < # < # < #", "# + # + # = 9"], *[["green", "green"]] * 4)
    names = dict(enumerate(LONG_NAMES, 1))
    for name in names.values():
        service.tap(None, {"id": name, "type": "arrive", "name": name})
    referee = service._table.referee
    match = reduce(Match.play, crew.moves, Match(1, referee.games["fuse"], crew.setup, fuse_start(crew.setup)))
    service.queue.change(lambda: referee.begin(match.play(m.Roll(dice=["red 2", "blue 5"], after=0)), names))
    kiosk.check('.loose [value="red 2"]')
    kiosk.click("#bomb-1 .aim")
    sheet(kiosk, '[data-space="1"] button')
    expect(kiosk.locator('#bomb-1 [data-space="1"] .die')).to_be_visible()
    kiosk.click("#fix")
    sheet(kiosk, "li button")
    kiosk.check('.loose [value="red 2"]')
    kiosk.click("#bomb-2 .aim")
    expect(kiosk.locator('#bomb-2 [data-space="0"] .die')).to_be_visible()
    kiosk.check('.loose [value="blue 5"]')
    expect(kiosk.locator("#prompt p:visible")).to_contain_text("Nobody who may still take a die")
