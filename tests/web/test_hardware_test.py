"""The page that walks through the hardware."""

from playwright.sync_api import expect

from hardware.devices import Devices
from hardware.panel import Panel
from hardware.prop.lines import PropSettings
from tests.support.room import PINS
from tests.support.site import Site


def test_a_builder_lights_each_led_and_sees_a_press_arrive(room):
    room.serve()
    page = room.open("/kiosk")
    page.click("[data-open=menu]")
    page.get_by_role("link", name="Test the hardware").click()
    expect(page.locator("#state")).to_contain_text("switched the prop off")
    page.get_by_role("button", name="Breadboard").click()
    expect(page.locator("main h2")).to_contain_text("status LED")
    for count in 1, 2:
        page.click("#next")
        expect(page.locator("main h2")).to_have_text(f"The fuse is lit up to LED {count}.")
        assert room.shows_lights(count, 0)
    expect(page.locator(".remedy")).to_contain_text("pin 31 (GPIO 6)")
    page.get_by_role("button", name="Buttons").click()
    expect(page.locator("#presses")).to_contain_text("0")
    room.table.devices.pins.pin(PINS.button).drive_low()
    expect(page.locator("#presses")).to_contain_text("1")


def test_the_panel_is_lent_only_between_games_and_only_while_the_page_looks():
    site = Site()
    site.service.hardware_test.devices = devices = Devices(PINS, PropSettings(port="none"))
    site.make_host(2)
    assert site.ben.post("/hardware/prop/0", json={}).status_code == 200
    for looks, mood in (True, "ready"), (True, "ready"), (False, "ready"), (False, "idle"):
        site.party.now += 3
        assert not looks or site.ben.get("/hardware/prop/0").status_code == 200
        assert site.service.panel.mood == mood
    site.ben.post("/hardware/prop/0", json={})
    site.build("DSHC")
    assert site.service.panel.digits == "8"
    assert site.ben.post("/hardware/prop/0", json={}).json["refused"] == "game_is_on"

    for tool in "HHH":
        site.move(site.kiosk, "cut", wire=1, tool=tool)
    site.ben.post("/hardware/prop/0", json={})
    site.service.press("undo")
    assert site.service.panel == Panel("ready", fuse=1)
    site.party.now += 5
    assert (site.service.panel.mood, site.service.panel.cue) == ("exploded", None)

    site.ben.set_cookie("language", "de")
    for build, checks in devices.checks.items():
        pages = [site.ben.get(f"/hardware/{build}/{n}") for n in range(len(checks) + 1)]
        assert [page.status_code for page in pages] == [200] * len(checks) + [404]
    assert site.ben.post("/hardware/nothing/0", json={}).json["refused"] == "stale"
    devices.board.close()
