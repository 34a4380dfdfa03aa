"""Bomb Busters in a real browser."""

from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.bomb_busters.rules import dealt
from companion.games.bomb_busters.rules import moves as m
from tests.support.bomb_busters.fingers import reach
from tests.support.bomb_busters.team import peeking
from tests.support.room import outside

NAMES = "Anna", "Ben", "Carla", "Dan"


def start(kiosk, way, number):
    kiosk.click("[name=game][value=bomb-busters]")
    kiosk.click(f".squad [name=way][value={way}]")
    kiosk.click(f".squad > .missions [name=number][value='{number}']")
    kiosk.click(".squad > .choices .main")


def tile(page, place, within="main > form"):
    return page.locator(f"{within} [data-place='{place[0]} {place[1]}']").first


class Squad:
    """Four phones, played by a test that peeks."""

    def __init__(self, room, seed):
        room.serve()
        room.table.service._table._rng = Random(seed)
        self.referee, self.kiosk = room.table.service._table.referee, room.open("/kiosk")
        self.phones = {n: room.phone(name) for n, name in enumerate(NAMES, 1)}
        start(self.kiosk, "phones", 8)
        expect(self.kiosk.locator(".rack")).to_have_count(4)

    @property
    def bomb(self):
        return self.referee.match.state

    def phone(self, player):
        """Once it shows the table as it is."""
        expect(self.phones[player].locator(".screen")).to_have_attribute("data-turn", str(self.bomb.actions))
        return self.phones[player]

    def tap(self, button):
        with button.page.expect_response("**/tap") as answered:
            reach(button).click()
        assert answered.value.ok

    def play(self, move):
        phone = self.phone(move.player)
        if isinstance(move, m.Aim):
            if move.detector is not None:
                reach(phone.locator(f"[name=detector][value='{move.detector}']")).check()
            for place in *move.targets, *move.own:
                reach(tile(phone, place)).click()
            self.tap(phone.locator("#cut"))
        else:
            self.tap(phone.locator(".solo").first if isinstance(move, m.CutAlone) else tile(phone, move.own))

    def use(self, card):
        """With whatever its sheet offers first."""
        phone = self.phone(self.bomb.active)
        reach(phone.locator(f"#gear [data-card='{card}']")).click()
        self.tap(phone.locator("dialog[open] button:not([data-close])").first)


@pytest.mark.accept
def test_mission_8_on_four_phones(room):
    squad, rng, kinds = Squad(room, seed=868), Random(1), set()  # its equipment is 1, 2, 4 and 8
    expect(squad.kiosk.locator(".tile.up")).to_have_count(0)
    for player, phone in squad.phones.items():
        expect(phone.locator("main > form .tile.up b")).to_have_text([t.wire for t in squad.bomb.stands[player - 1]])
    while not (bomb := squad.bomb).outcome:
        move = m.Choose(player=bomb.chooser, own=dealt.choices(bomb)[0]) if bomb.chooser else peeking(bomb, rng)
        if not bomb.chooser and (ready := [card for card in bomb.kit.equipment if bomb.is_ready(card)]):
            squad.use(ready[0])
            continue
        if isinstance(move, m.Aim) and not bomb.flat and bomb.tile(move.own[0]).value.isdecimal():
            second = next(place for place in bomb.hand(bomb.owner(move.targets[0])) if place != move.targets[0])
            move = move.model_copy(update={"targets": (second, *move.targets), "detector": 0})
        squad.play(move)
        kinds.add(move.type)
        if len(bomb.cut) == 20:
            assert outside(squad.kiosk) == []
    assert (kinds, bomb.spent, bomb.misses > 0) == (
        {"point", "aim", "choose", "cut_alone"},
        {*bomb.kit.equipment},
        True,
    )
    for page in squad.kiosk, *squad.phones.values():
        expect(page.locator("#ending")).to_have_attribute("data-outcome", "defused")
    squad.kiosk.click("text=Change the game")
    expect(squad.kiosk.locator(".squad > .missions .option:has(.valid)")).to_have_text("8")
    expect(squad.kiosk.locator(".squad > .missions .option:has(:checked)")).to_have_text("9")
    squad.kiosk.click("[data-open=campaign]")
    expect(squad.kiosk.locator("#campaign :checked")).to_have_value("9")
    squad.kiosk.click(".squad >> text=History")
    expect(squad.kiosk.locator("main")).to_contain_text("Defused!")


def test_the_box_by_touch_with_five_players_in_german(room):
    room.serve()
    kiosk = room.open("/kiosk", locale="de")
    for count, name in enumerate((*NAMES, "Maximiliane"), 1):
        kiosk.fill("#lobby input[name=name]", name)
        kiosk.keyboard.press("Enter")
        expect(kiosk.locator("#lobby .players > li")).to_have_count(count)
    start(kiosk, "box", 8)
    kiosk.click("[data-open=kit]")
    for box in kiosk.locator("#kit [name=equipment]").all():
        box.set_checked(box.get_attribute("value") in ("3", "6", "7", "9", "11"))
    kiosk.click("#kit .main")
    expect(kiosk.locator("#gear [data-card='6']")).to_be_visible()
    assert outside(kiosk) == []
    kiosk.click("text=Die Halter stimmen")
    kiosk.click("text=Die Marker liegen")
    kiosk.click("#moves .danger")
    expect(kiosk.locator("#detonator svg")).to_have_attribute("data-steps", "4")
    kiosk.click("#track [data-value='6']")
    kiosk.click("dialog[open] >> text=Alle 4 allein")
    expect(kiosk.locator("#track .done")).to_have_text("6")
    kiosk.click("#gear .ready")
    kiosk.click("dialog[open] .main")
    expect(kiosk.locator("#detonator svg")).to_have_attribute("data-steps", "5")
    assert outside(kiosk) == []
    kiosk.click("#track [data-value=red]")
    kiosk.click("dialog[open] .danger")
    expect(kiosk.locator("#ending")).to_have_attribute("data-outcome", "red_wire")


def test_the_log_starts_the_mission_that_it_shows_as_chosen(room):
    room.serve()
    anna = room.phone("Anna")
    anna.click("[name=game][value=bomb-busters]")
    for in_the_lobby, in_the_log in ("3", "3"), ("0", "1"):  # free play is not in the log
        anna.keyboard.press("Escape")
        anna.check(f".squad > .missions [value='{in_the_lobby}']")
        anna.click("[data-open=campaign]")
        expect(anna.locator("#campaign :checked")).to_have_value(in_the_log)
    anna.click("#campaign .main")
    expect(anna.locator(".bar h1")).to_contain_text("Mission 1")


def test_a_host_mixes_a_mission_and_starts_it_from_the_log(room):
    room.serve()
    kiosk, anna, _ = room.open("/kiosk", locale="de"), room.phone("Anna"), room.phone("Ben")
    kiosk.click("[name=game][value=bomb-busters]")
    kiosk.click("[data-open=campaign]")
    kiosk.click("#campaign a[href$=mixes]")
    kiosk.fill("[name=name]", "<b>Thin air")
    kiosk.fill("[name=note]", "Breathe slowly.")
    for mechanism in "oxygen_pool", "oxygen_gift":
        kiosk.check(f"[value={mechanism}]")
    kiosk.click("#mix .main")
    expect(kiosk.get_by_role("alert")).to_contain_text("Sauerstoff")
    kiosk.uncheck("[value=oxygen_gift]")
    kiosk.click("#mix .main")
    expect(kiosk.locator(".backups bdi")).to_have_text("<b>Thin air")
    kiosk.goto(kiosk.url.replace("bomb-busters/mixes", "kiosk"))
    kiosk.click("[name=game][value=bomb-busters]")
    kiosk.click("[data-open=campaign]")
    kiosk.check("#campaign [value='101']")
    expect(kiosk.locator("#campaign .main")).to_be_in_viewport(ratio=1)
    kiosk.click("#campaign .main")
    expect(anna.locator("#briefing")).to_contain_text("Breathe slowly.")
    anna.click("#briefing > div > .main")
    expect(kiosk.locator("#parts .oxygen")).to_have_text("4")
