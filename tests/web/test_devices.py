"""What people's own phones, laptops and touch screens need of the pages."""

import ifaddr
import pytest
from playwright.sync_api import expect

from tests.support.site import Site

# Headless tabs never count as hidden, so they are told.
HIDE = """(hidden) => { Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange")); }"""
# As Safari: no vibration, and sound only if it is first asked for in a finished tap.
IPHONE = """delete Navigator.prototype.vibrate; navigator.audioSession = {type: "auto"}; window.woken = [];
    const resume = AudioContext.prototype.resume;
    AudioContext.prototype.resume = function () { woken.push(window.event?.type); return resume.call(this); };"""
NOTE_THE_RIM = """const isLit = () => getComputedStyle(document.body, "::after").boxShadow !== "none";
    new MutationObserver(() => window.lit ||= isLit()).observe(document.documentElement, {attributes: true})"""


def plug(monkeypatch, *adapters):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in (("lo", "127.0.0.1"), *adapters)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.mark.parametrize(
    "virtual",
    [
        *("docker0", "vmnet1", "vboxnet0", "ztabcd", "utun3", "bridge100", "VirtualBox Host-Only Ethernet Adapter"),
        *("Hyper-V Virtual Ethernet Adapter", "Microsoft Wi-Fi Direct Virtual Adapter", "TAP-Windows Adapter V9"),
    ],
)
@pytest.mark.parametrize("real", ["wlan0", "eth0", "Intel(R) Wi-Fi 6 AX201 160MHz"])
def test_the_qr_code_names_no_virtual_adapter(monkeypatch, virtual, real):
    plug(monkeypatch, (virtual, "192.168.56.1"), (real, "192.168.1.5"))
    assert "192.168.1.5:80" in Site(names=()).kiosk.get("/kiosk").text


def test_a_host_picks_another_address_and_it_holds_while_the_machine_has_it(room, monkeypatch):
    plug(monkeypatch, ("wlan0", "192.168.1.5"), ("eth0", "10.0.0.9"))
    room.serve()
    kiosk = room.open("/kiosk")
    first = kiosk.get_attribute(".welcome .qr", "src")
    kiosk.click(".address")
    kiosk.get_by_role("button", name="10.0.0.9").click()
    expect(kiosk.locator(".address")).to_contain_text("10.0.0.9")
    assert kiosk.get_attribute(".welcome .qr", "src") != first
    assert "https://10.0.0.9:" in kiosk.request.get(kiosk.url.replace("/kiosk", "/camera/phone")).text()
    plug(monkeypatch, ("wlan0", "192.168.1.5"))
    expect(kiosk.locator(".welcome")).to_contain_text("192.168.1.5")


@pytest.mark.parametrize("kind", ["phone", "kiosk"])
def test_hidden_tabs_leave_room_for_taps_and_catch_up_when_they_show(room, kind):
    room.serve()
    first = tab = room.phone("Anna") if kind == "phone" else room.open("/kiosk")
    for _ in range(7):
        tab.evaluate(HIDE, True)
        tab = first.context.new_page()
        tab.goto(first.url)
    tab.fill("#lobby input[name=name]", "Ben")
    tab.keyboard.press("Enter")
    expect(tab.locator(".players")).to_contain_text("Ben")
    first.evaluate(HIDE, False)
    expect(first.locator(".players")).to_contain_text("Ben")


def test_a_kiosk_behind_another_window_goes_on(room):
    room.serve()
    kiosk = room.open("/kiosk")
    kiosk.evaluate(HIDE, True)
    room.phone("Anna")
    expect(kiosk.locator(".players")).to_contain_text("Anna")


def test_an_iphone_shows_its_turn_and_unlocks_its_sound_with_a_finished_tap(room):
    room.serve()
    phones = [room.phone(name, has_touch=True) for name in ("Anna", "Ben")]
    for phone in phones:
        phone.add_init_script(IPHONE)
        phone.reload()
        phone.evaluate(NOTE_THE_RIM)
    phones[0].evaluate("document.documentElement.classList.add('speaks')")
    phones[0].tap("h1")
    assert phones[0].evaluate("[woken, navigator.audioSession.type]") == [["touchend", "click"], "playback"]
    room.table.service.tap(
        None,
        {
            "id": "1",
            "type": "start",
            "game": "bomb-busters",
            "options": room.table.service.view(None)["offers"]["bomb-busters"]["options"],
        },
    )
    phones[0].wait_for_function("() => window.lit")


def test_a_portrait_touch_screen_is_turned_and_has_keys_for_a_name(room):
    room.serve()
    screen = room.open("/kiosk?appliance", 720, 1280, has_touch=True)
    kiosk = screen.frame("appliance")

    def touch(selector):
        """At the place on the glass where that shows, a quarter turn clockwise."""
        x, y = kiosk.locator(selector).evaluate(
            "(e) => { const b = e.getBoundingClientRect(); return [b.x + b.width / 2, b.y + b.height / 2]; }"
        )
        screen.touchscreen.tap(720 - y, x)

    assert kiosk.evaluate("[innerWidth, innerHeight]") == [1280, 720]
    touch("#first-start-1 header [data-close]")
    touch("[data-toggle=at-the-front]")
    touch("#lobby input[name=name]")
    for sign in "J…ö…rgg⌫⏎":
        touch(f"#keyboard span:text-is('{sign}')")
    expect(kiosk.locator(".players > li > button")).to_have_text("Jörg")
    expect(kiosk.locator("#keyboard")).to_have_count(0)
    touch("[data-open=menu]")
    touch("#turn-screen")
    kiosk.wait_for_function("() => innerWidth === 720")
    screen.reload()
    assert screen.evaluate("document.querySelector('iframe').style.rotate") == "180deg"
