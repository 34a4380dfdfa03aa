"""Real pages in Chromium, against the real server, recogniser and mock pins."""

import pytest
from playwright.sync_api import expect

from companion.games.registry import GAMES
from tests.support.bombs import worked_example
from tests.support.room import KIOSKS, PINS, Projector, outside
from vision.render.film import Look, frames


def stills(players):
    """The table before the game, and after each gesture."""
    film = players.film
    moments = [0] + [gesture.path[-1][0] + 0.6 for gesture in film.gestures]
    return dict(zip(moments, frames(film, Look(4, degrees=180), moments), strict=True))


def build(kiosk, expert, code, *variants):
    kiosk.click("[data-open=options]")
    for value in "expert", *variants:
        kiosk.check(f"[value={value}]")
    kiosk.click("#options .main")
    for wire, suit in enumerate(code, 1):
        expert.check(f'[name="suits.{wire}"][value={suit}]')
    expert.click(".code-form .main")


def cut(page, suit):
    page.click(".moves .main")
    page.locator("dialog[open]").get_by_role("button", name=suit).click()


@pytest.mark.accept
def test_a_whole_bomb_with_the_camera_as_the_only_source_of_moves(room):
    players, projector = worked_example(), Projector()
    pictures = stills(players)
    projector.show(pictures[0])
    room.serve(source=projector)
    kiosk, anna, ben = room.open("/kiosk"), room.phone("Anna"), room.phone("Ben", locale="de")
    camera = room.open("/camera")
    expect(camera.locator(".outlines [data-card]")).to_have_count(8)
    expect(camera.locator(".outlines image[href]")).to_have_count(1)
    build(kiosk, anna, "DSHC")
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    expect(kiosk.locator(".map .wire-number")).to_have_count(4)
    expect(camera.locator(".outlines image[href]")).to_have_count(0)
    camera.close()
    kiosk.click(".light")
    expect(kiosk.locator("[data-fuse]")).to_have_text("8")
    assert room.shows_lights(8, 0)
    assert [suit.get_attribute("data-suit") for suit in anna.locator("[data-suit]").all()] == list("DSHC")

    # After each move: the kiosk's prompt, Ben's newest line, and the lights.
    expected = [
        ("Cut wire 1, or wait.", "aufrecht an Draht 2", (8, 0)),
        ("Spark!", "funkt an Draht 1", (7, 1)),
        ("Cut wire 1, or wait.", "quer an Draht 1", (7, 1)),
        ("On to wire 2.", "trennt Draht 1", (6, 1)),
        ("On to wire 3.", "trennt Draht 2", (5, 1)),
        ("Cut wire 3, or wait.", "aufrecht an Draht 4", (5, 1)),
        ("On to wire 4.", "trennt Draht 3", (4, 1)),
        ("All wires cut, with 1 spark.", "trennt Draht 4", (4, 1)),
    ]
    for move, (prompt, line, lights) in zip(players.moves, expected, strict=True):
        projector.show(pictures[min(moment for moment in pictures if moment > move["t"])])
        expect(kiosk.locator("#prompt, #ending")).to_contain_text(prompt)
        expect(ben.locator("#log li").first).to_contain_text(line)
        expect(kiosk.locator(".sparks .lit")).to_have_count(lights[1] if move is not players.moves[-1] else 0)
        assert room.shows_lights(*lights)
        assert "data-suit" not in kiosk.content() + ben.content()
    for page, cheer in (kiosk, "Defused!"), (anna, "Defused!"), (ben, "Entschärft!"):
        expect(page.locator("#ending h2")).to_have_text(cheer)
    expect(ben.locator("#log li")).to_have_count(8)
    assert {change.state for change in room.table.devices.pins.pin(PINS.buzzer).states} == {0, 0.5}


def test_play_goes_on_by_touch_while_the_camera_is_unplugged(room):
    players, projector = worked_example(), Projector()
    pictures = stills(players)
    projector.show(pictures[0])
    room.serve(source=projector)
    kiosk, anna, ben = room.open("/kiosk"), room.phone("Anna"), room.phone("Ben")
    build(kiosk, anna, "DSHC")
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    kiosk.click(".light")
    expect(kiosk.locator("[data-fuse]")).to_have_text("8")
    projector.show(None)
    expect(kiosk.locator("[data-camera]")).to_have_text("No camera")
    anna.locator(".code button").nth(1).click()
    anna.get_by_role("button", name="upright: Spades").click()
    cut(ben, "Hearts")
    expect(kiosk.locator("#prompt")).to_contain_text("Spark!")
    projector.show(pictures[min(moment for moment in pictures if moment > players.moves[3]["t"])])
    expect(kiosk.locator("#prompt")).to_contain_text("On to wire 2.")
    expect(ben.locator("#log li")).to_have_count(4)


def test_the_experts_code_shows_only_while_held_or_pinned(room):
    room.serve()
    kiosk, anna = room.open("/kiosk"), room.phone("Anna")
    room.phone("Ben")
    build(kiosk, anna, "DSHC")
    first, last = anna.locator("[data-suit]").first, anna.locator("[data-suit]").last
    expect(first).to_be_hidden()
    anna.hover(".hold")
    for press, release in (
        (anna.mouse.down, anna.mouse.up),
        (lambda: anna.keyboard.down(" "), lambda: anna.keyboard.up(" ")),
    ):
        press()
        expect(first).to_be_visible()
        release()
        expect(first).to_be_hidden()
    anna.get_by_role("button", name="Pin").click()
    assert first.bounding_box()["x"] < last.bounding_box()["x"]
    anna.get_by_role("button", name="Mirror").click()
    assert first.bounding_box()["x"] > last.bounding_box()["x"]
    expect(first).to_be_visible()


def test_two_taps_make_correct_and_undo_a_move_by_touch_mouse_or_keyboard(room):
    room.serve()
    name = "<img src=x>'\"&{{7}}"
    kiosk, anna, ben = room.open("/kiosk"), room.phone(name), room.phone("Ben", has_touch=True)
    build(kiosk, anna, "DSHC")
    expect(kiosk.locator("h1")).to_contain_text(f"Expert: {name}")
    expect(kiosk.locator(".light")).to_be_enabled()
    room.table.devices.pins.pin(PINS.button).drive_low()
    ben.tap(".moves .main")
    ben.locator("dialog[open]").get_by_role("button", name="Hearts").tap()
    expect(kiosk.locator(".sparks .lit")).to_have_count(1)
    kiosk.click("#fix")
    kiosk.locator("dialog[open]").get_by_role("button", name="Diamonds").click()
    expect(anna.locator(".wire.cut")).to_have_count(1)
    anna.press("#fix", "Enter")
    anna.keyboard.press("Tab")
    anna.keyboard.press("Enter")
    expect(kiosk.locator("[data-fuse]")).to_have_text("8")
    assert room.shows_lights(8, 0)


def test_a_phone_is_back_in_its_seat_on_waking_and_after_a_restart(room):
    room.serve()
    kiosk, anna = room.open("/kiosk"), room.phone("Anna")
    room.phone("Ben")
    build(kiosk, anna, "DSHC")
    kiosk.click(".light")
    # Asleep: the line dies without a word, and no timer runs.
    anna.add_init_script(
        "const Real = EventSource; EventSource = function (url) { return (window.line = new Real(url)); }"
    )
    anna.clock.install(time=0)
    anna.reload()
    anna.clock.pause_at(3600)
    anna.evaluate("line.close()")
    cut(kiosk, "Diamonds")
    expect(kiosk.locator(".wire.cut")).to_have_count(1)
    assert anna.locator(".wire.cut").count() == 0
    anna.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(anna.locator(".wire.cut")).to_have_count(1)  # its clock still stands, so waking waited for no timer
    anna.clock.resume()

    room.server.close()
    expect(kiosk.locator("#offline")).to_be_visible()
    room.serve(port=room.table.port)
    cut(anna, "Spades")
    expect(kiosk.locator(".wire.cut")).to_have_count(2)
    expect(anna.locator("[data-suit]")).to_have_count(4)


@pytest.mark.parametrize("locale", ["de", "en"])
def test_the_first_screen_fits_before_anyone_has_sat_down(room, locale):
    (room.data / "wifi.toml").write_text('name = "Bomb Companion"\npassword = "abcdefgh"\n')
    room.serve()
    kiosk = room.open("/kiosk", locale=locale)
    for name in GAMES:
        kiosk.click(f"[name=game][value={name}]")
        assert kiosk.locator(".offer:visible").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0, name
        assert outside(kiosk) == [], name


@pytest.mark.parametrize(("width", "height", "locale"), KIOSKS)
def test_the_kiosk_fits_its_screen_in_every_phase(room, width, height, locale):
    room.serve()
    kiosk, anna = (
        room.open("/kiosk", width, height, locale=locale),
        room.phone("Annabel Wiedemann"),
    )
    for name in "Benjamin", "Carlotta", "Dorothea", "Emil":
        room.phone(name).close()
    expect(kiosk.locator(".players > li")).to_have_count(5)

    def fits():
        assert outside(kiosk) == []

    fits()
    kiosk.check('.levels [value="4"]')
    build(kiosk, anna, "SSHHDDCC", "sand_timer", "safety_pin", "silent_defusers")
    expect(kiosk.locator(".light")).to_be_enabled()
    fits()
    kiosk.click(".light")
    anna.locator(".code button").nth(3).click()
    anna.get_by_role("button", name="upright").click()
    king = kiosk.locator(".hint").bounding_box()
    assert king["y"] + king["height"] <= kiosk.locator("#prompt").bounding_box()["y"] + 2
    for sparks in range(5):
        expect(kiosk.locator(".sparks .lit")).to_have_count(sparks)
        expect(anna.locator(".sparks .lit")).to_have_count(sparks)
        fits()
        cut(anna, "Clubs")
    expect(kiosk.locator("#ending")).to_be_visible()
    fits()


def test_cards_dragged_on_the_simulated_table_go_through_the_recogniser(room):
    room.serve("simulated")
    page = room.open("/simulator", 1500, 900)
    kiosk, phone = page.frame_locator(".kiosk-frame"), page.frame_locator(".phone-frame")
    for frame, name in (phone, "Anna"), (kiosk, "Ben"):
        frame.locator("main .inline input").fill(name)
        page.keyboard.press("Enter")
        expect(kiosk.locator(".players > li").last).to_contain_text(name)
    kiosk.get_by_role("button", name="Build the bomb").click()
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    kiosk.locator(".light").click()
    expect(kiosk.locator("[data-fuse]")).to_have_text("8")
    wire, tool, top_of_fuse = (page.locator(f'#felt [data-id="{number}"]') for number in (1, 5, 20))
    right = tool.get_attribute("data-name")[-1] == phone.locator("[data-suit]").first.get_attribute("data-suit")
    gap = tool.bounding_box()
    tool.drag_to(wire, force=True)
    expect(kiosk.locator("#prompt")).to_contain_text("Cut!" if right else "Spark!")
    expect(kiosk.locator(".owed")).to_have_count(1)
    top_of_fuse.hover()
    page.mouse.down()
    page.mouse.move(gap["x"] + gap["width"] / 2, gap["y"] + gap["height"] / 2)
    page.mouse.up()
    expect(kiosk.locator(".owed")).to_have_count(0)
    expect(kiosk.locator("[data-fuse]")).to_have_text("7")
