"""One tap does what was meant, no more and no less. In Chromium, against the real server."""

from dataclasses import replace
from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.registry import GAMES
from tests.companion.games.test_conformance import OPTIONS
from tests.support.bomb_busters.team import peeking
from tests.support.room import outside
from tests.web.test_browser import build

# Opens the sheet of the first button of a new kind, and says where that button is.
NEXT_BUTTON = """(tried) => {
    for (const sheet of document.querySelectorAll(".sheet[open]")) sheet.close();
    for (const button of document.querySelectorAll("#live button:enabled:not([data-language], [data-hold])")) {
        const { tap, open, toggle } = button.dataset;
        const { type, move } = JSON.parse(tap ?? "{}");
        const kind = (tap ? `${type} ${move?.type}` : open ?? toggle ?? button.className).replace(/[-\\d]/g, "");
        if (tried.includes(kind)) continue;
        const sheet = button.closest(".sheet");
        sheet?.showModal();
        button.scrollIntoView({ block: "center" });
        const { x, y, width, height } = button.getBoundingClientRect();
        const spot = [x + width / 2, y + height / 2];
        if (button.contains(document.elementFromPoint(...spot))) return [kind, spot];
        sheet?.close();
    }
}"""
COUNT_TAPS = """(() => {
    window.taps = { sent: 0, answered: 0 };
    const real = fetch;
    window.fetch = (url, ...rest) => {
        if (!url.endsWith("/tap")) return real(url, ...rest);
        taps.sent++;
        return real(url, ...rest).finally(() => taps.answered++);
    };
})()"""
IDS = count()
PAGES = "kiosk", "phone"


def tap(room, kind, **fields):
    service = room.table.service
    view = service.view(None)
    body = {"id": str(next(IDS)), "type": kind, "match": view["match"], "turn": view["turn"]}
    assert service.tap(None, body | fields) is None


def start(room, name, **options):
    tap(room, "start", game=name, options=room.table.service.view(None)["offers"][name]["options"] | options)
    return room.table.service._table.referee


def play(room, move):
    room.table.service.queue.change(lambda: room.table.service._table.referee.play(move, "test"))


class Fumbler:
    """Taps everything twice, the second time on whatever the first has put there. The page's clock stands meanwhile."""

    def __init__(self, room, page):
        self.room, self.page, self.tried, self.sent = room, page, [], 0
        page.add_init_script(COUNT_TAPS)
        page.clock.install(time=0)
        page.reload()
        page.clock.pause_at(3600)
        page.add_style_tag(content="#finale { display: none !important; }")  # which would wait for that clock

    def catch_up(self):
        self.page.evaluate("""async () => {
            while (taps.answered < taps.sent) await fetch("/healthz");
            const { morph } = await import("/static/morph.js");
            const drawn = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
            morph(document.getElementById("live"), drawn.getElementById("live").innerHTML);
        }""")

    def double_tap(self, kind, spot):
        before = self.page.evaluate("taps")
        self.page.mouse.click(*spot)
        self.catch_up()
        once = self.page.evaluate("[taps, document.querySelectorAll('dialog[open]').length]")
        self.page.mouse.click(*spot)
        twice = self.page.evaluate("[taps, document.querySelectorAll('dialog[open]').length]")
        assert once[0]["sent"] - before["sent"] <= 1, kind
        self.sent += once[0]["sent"] - before["sent"]
        assert (twice[0]["sent"], twice[1]) == (once[0]["sent"], once[1]), kind
        self.page.clock.run_for(500)

    def tap_the_next_button(self):
        self.catch_up()
        if not (found := self.page.evaluate(NEXT_BUTTON, self.tried)):
            return False
        self.tried.append(found[0])
        self.double_tap(*found)
        if self.page.locator("#confirm[open]").count() and not found[0].startswith(("leave", "new_evening")):
            box = self.page.locator("#confirm-yes").bounding_box()
            self.double_tap(f"yes to {found[0]}", (box["x"] + 9, box["y"] + 9))
        return True


def ways():
    for name in GAMES:
        yield name, {}, "phone"
        on_the_kiosk = OPTIONS[name][1] if name in ("fuse", "bomb-busters") else {}
        yield pytest.param(name, on_the_kiosk, "kiosk", marks=() if name == "defuse" else pytest.mark.accept)
        yield from (pytest.param(name, o, page, marks=pytest.mark.accept) for o in OPTIONS[name] for page in PAGES)


@pytest.mark.parametrize(("name", "options", "page"), list(ways()))
def test_a_double_tap_on_any_button_counts_once(room, name, options, page):
    room.serve()
    anna, rng = room.phone("Anna"), Random(1)
    room.phone("Ben").close()
    fumbler = Fumbler(room, anna if page == "phone" else room.open("/kiosk"))
    fumbler.tried += ["sit undefined", "ask_to_host undefined"]  # which would take the screen away from the game
    referee = room.table.service._table.referee
    referee.games[name].bots.pause_s = 1e9
    for moves in 0, 1, 3, 12, 1000:
        while True:
            if not referee.match or (not referee.is_under_way and moves < 1000):
                referee.match and tap(room, "lobby")
                start(room, name, **options)
            while referee.is_under_way and len(referee.match.steps) <= moves:
                play(room, referee.match.game.bots.random_move(referee.match.state, rng))
            if not fumbler.tap_the_next_button():
                break
    assert {"rematch undefined", "lobby undefined", "menu"} < set(fumbler.tried)
    assert (sum(kind.startswith("play ") for kind in fumbler.tried) > 1, fumbler.sent > 5) == (True, True)


def test_four_dice_that_are_tapped_quickly_on_a_slow_link_are_four(room):
    room.serve()
    anna, held = room.phone("Anna"), []
    room.phone("Ben")
    referee = start(room, "fuse")
    anna.click("text=Start the clock")
    anna.click("#tap-in")
    anna.route("**/tap", lambda route: held.append(route))
    dice = ["red 1", "blue 3", "green 5", "black 6"]
    for die in dice:
        anna.locator(f'dialog[open] [aria-label="{die}"]').dblclick()
    held[0].continue_()
    anna.unroute("**/tap")
    expect(anna.locator(".loose")).to_have_count(4)
    assert list(referee.match.state.turn.roll) == dice


def test_abandoning_and_removing_a_player_ask_first(room):
    room.serve()
    kiosk = room.open("/kiosk")
    room.phone("Anna"), room.phone("Ben")
    referee = start(room, "bomb-busters")
    for answer, goes_on in (".choices [data-close]", True), (".danger", False):
        if goes_on:
            kiosk.click("[data-open=menu]")
        kiosk.click("text=Abandon this game")
        kiosk.click(f"#confirm {answer}")
        expect(kiosk.locator("#ending")).to_have_count(int(not goes_on))
        assert referee.is_under_way == goes_on
    kiosk.click("text=Change the game")
    kiosk.click("[data-open=player-2]")
    kiosk.click("#player-2 .danger")
    assert room.table.service._table.evening.ids == [1, 2]
    kiosk.click("#confirm-yes")
    expect(kiosk.locator("#lobby .players > li")).to_have_count(1)


def test_a_sheet_and_picked_wires_outlast_a_teammates_move(room):
    room.serve()
    room.table.service._table._rng = Random(868)
    anna, ben = room.phone("Anna"), room.phone("Ben")
    referee, rng = start(room, "bomb-busters", number=8), Random(1)
    expect(ben.locator(".screen")).to_have_attribute("data-match", "1")
    ben.click("[data-open=rules]")
    while referee.match.state.opening:
        play(room, peeking(referee.match.state, rng))
    anna.locator("main [name=targets]").first.check()
    before = anna.locator(".screen").get_attribute("data-turn")
    tap(room, "play", move={"type": "assist", "on": True})
    tap(room, "quiet", on=True)
    expect(anna.locator("#quiet")).to_have_attribute("aria-pressed", "true")
    expect(anna.locator("main [name=targets]:checked")).to_have_count(1)
    play(room, peeking(referee.match.state, rng, misses=0))
    expect(ben.locator(".screen")).not_to_have_attribute("data-turn", before)
    expect(ben.locator("#rules")).to_be_visible()


def test_the_bomb_is_built_after_its_chosen_expert_has_left(room):
    room.serve()
    kiosk = room.open("/kiosk")
    for name in "Anna", "Ben", "Carla":
        room.phone(name).close()
    kiosk.click("[data-open=options]")
    kiosk.check("[name=expert][value='2']")
    tap(room, "leave", player=2)
    tap(room, "reseat", player=3, place=0)
    expect(kiosk.locator("#lobby .players > li").first).to_contain_text("Carla")
    kiosk.click("#options .main")
    expect(kiosk.locator(".light")).to_be_enabled()


def test_rival_claims_lie_above_the_qr_code_and_a_pinned_code_does_not_come_back(room):
    room.serve()
    kiosk, anna, ben = room.open("/kiosk", locale="de"), room.phone("Anna"), room.phone("Ben")
    build(kiosk, anna, "DSHC")
    anna.get_by_role("button", name="Pin").click()
    expect(anna.locator("[data-suit]").first).to_be_visible()
    kiosk.click("[data-open=menu]")
    kiosk.click("[data-open=people]")
    new = room.open(f"/join?code={room.table.service.view(None)['code']}", 380, 720, "pi.test")

    def claim(page, in_menu=True):
        if in_menu:
            page.click("[data-open=menu]")
        page.get_by_role("button", name="I am Anna").click()
        return page.locator(".claim-number").inner_text()

    numbers = claim(ben), claim(new, in_menu=False)
    expect(kiosk.locator(".claim-number")).to_have_text(numbers)
    assert outside(kiosk) == []
    kiosk.click(f"#claim-{numbers[1]} .main")
    expect(new.locator("[data-suit]")).to_have_count(4)
    expect(ben.locator("#own-claim")).to_contain_text("said no")
    kiosk.click(f"#claim-{claim(anna, in_menu=False)} .main")
    expect(anna.locator("[data-suit]")).to_have_count(4)
    expect(anna.locator("[data-suit]").first).to_be_hidden()


def test_the_kiosk_asks_who_takes_a_bomb_when_two_need_one(room):
    room.serve()
    kiosk = room.open("/kiosk")
    room.phone("Anna"), room.phone("Ben")
    referee = start(room, "fuse")
    tap(room, "play", move={"type": "begin"})
    ship = referee.match.state
    hands = {player: (None, hand[1]) for player, hand in ship.hands.items()}
    referee.last = replace(referee.last, state=replace(ship, hands=hands))
    tap(room, "quiet", on=True)
    kiosk.click(f"#centre.wanted #bomb-{ship.centre[0]}")
    kiosk.click("#who-takes-it >> text=Ben")
    expect(kiosk.locator(f"#seat-2 #bomb-{ship.centre[0]}")).to_be_visible()
