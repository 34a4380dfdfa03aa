"""The room with its real threads: on its page, beside a game, and when the table stops."""

import re
import signal
import threading
from contextlib import ExitStack
from typing import get_args

import pytest
from playwright.sync_api import expect

from companion.app.assembly import running
from companion.storage.room import RoomSettings, load_room, save_room
from companion.storage.settings import Settings
from hardware.room.addresses import MqttSettings
from hardware.room.lighting import AMBER
from hardware.room.receiver import Cause
from tests.support.fit import LANGUAGES, Walk
from tests.support.pages import render
from tests.support.receivers import (
    EVENING,
    PASSWORD,
    USER,
    FakeWled,
    Listener,
    Mosquitto,
    closed_port,
    retained,
    silent_port,
)
from tests.support.server import Server
from tests.web.test_accessibility import faults

STATUS = "bomb-companion/status"
LIGHT_THE_FUSE = [
    {"type": "arrive", "name": "Anna"},
    {"type": "start", "game": "defuse", "options": {"number": 1, "expert": -1}},
    {"type": "play", "match": 1, "turn": 0, "move": {"type": "begin"}},
]


@pytest.fixture
def lamp():
    with FakeWled() as lamp:
        yield lamp


@pytest.fixture
def mosquitto(tmp_path_factory):
    with Mosquitto(tmp_path_factory.mktemp("broker")) as mosquitto:
        yield mosquitto


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_host_enters_tests_and_switches_off_both_on_a_page_that_fits(room, lamp, mosquitto, language):
    room.serve()
    walk, kiosk, phone = Walk(), room.open("/room", locale=language), room.host("Anna", locale=language)
    phone.goto(phone.url.replace("/phone", "/room"))
    walk.look("room-off", kiosk, phone)

    dead = room.stack.enter_context(closed_port())
    phone.fill("[name=addresses]", f"http://{lamp.address}/ {dead}")
    phone.click("#wled .main")
    lamp.wait_for(lambda: lamp.changes)
    expect(phone.locator("[name=addresses]")).to_have_value(f"{lamp.address}, {dead}")
    expect(phone.locator("#wled [data-status=refused]")).to_contain_text(dead)

    for name, text in ("address", f"{USER}@{mosquitto.address}"), ("user", USER), ("password", PASSWORD):
        phone.fill(f"[name={name}]", text)
    phone.keyboard.press("Enter")
    expect(phone.locator("#refusal")).to_contain_text("mqtts://")
    phone.fill("[name=address]", mosquitto.address)
    phone.click("#mqtt .main")
    for page in phone, kiosk:
        expect(page.locator("[data-status=passed]")).to_have_count(2)
        expect(page.locator("[name=password]")).to_have_value("")
    walk.look("room-on", kiosk, phone)
    walk.check()

    kiosk.click("#mqtt [data-off]")
    expect(kiosk.locator("#mqtt [data-status]")).to_have_count(0)
    assert retained(mosquitto)[STATUS] == "offline"
    room.server.close()
    assert lamp.state == EVENING


@pytest.mark.accept
@pytest.mark.parametrize("language", ["de", "en"])
def test_every_cause_fits_and_the_page_is_accessible(room, monkeypatch, language):
    room.serve()
    causes, view = get_args(Cause), room.table.service.room.view()
    statuses = {"wled": {f"{'lamp-' * 9}{cause}": cause for cause in causes}, "mqtt": {"localhost": "not_passed_on"}}
    monkeypatch.setattr(room.table.service.room, "view", lambda: view | {"statuses": statuses, "has_password": True})
    walk, kiosk, phone = Walk(), room.open("/room", locale=language), room.host("Anna", locale=language)
    phone.goto(phone.url.replace("/phone", "/room"))
    walk.look("room-causes", kiosk, phone)
    walk.check()
    assert faults(kiosk) | faults(phone) == set()


@pytest.mark.accept
def test_the_pis_own_keys_type_an_address_and_a_password_that_they_do_not_show(room, mosquitto):
    room.serve()
    kiosk = room.open("/join", has_touch=True)
    kiosk.evaluate("window.name = 'appliance'")
    kiosk.goto(kiosk.url.replace("/join", "/room"))
    for name, signs in ("address", f"…{mosquitto.address}"), ("user", USER), ("password", "a⇧B…_!"):
        kiosk.evaluate("document.activeElement.blur()")
        kiosk.tap(f"[name={name}]")
        for sign in signs:
            kiosk.tap(f"#keyboard span:text-is('{sign}')")
    expect(kiosk.locator("#keyboard output")).to_have_text("••••")
    kiosk.tap("#keyboard span:text-is('⏎')")
    expect(kiosk.locator("[data-status=login]")).to_be_visible()
    assert load_room(room.data).mqtt == MqttSettings(address=mosquitto.address, user=USER, password="aB_!")


def test_each_cause_has_words_of_its_own():
    view = {"addresses": [], "broker": dict.fromkeys(["address", "user", "topic"], ""), "has_password": False}
    page = render("room/forms.html", "de", statuses={"wled": {c: c for c in get_args(Cause)}, "mqtt": {}}, **view)
    assert len(set(re.findall(r"</bdi> (\w.*)</span>", page))) == len(get_args(Cause))


def test_a_whole_game_is_played_while_the_lamp_and_the_broker_hang(tmp_path, lamp, monkeypatch):
    for module in "wled", "mqtt":
        monkeypatch.setattr(f"hardware.room.{module}.ANSWER_S", 600)
    hangs, goes_on = threading.Event(), threading.Event()
    lamp.before_a_change = lambda: hangs.set() or goes_on.wait()
    with ExitStack() as stack:
        address, broker = stack.enter_context(silent_port())
        save_room(tmp_path, RoomSettings(wled={"addresses": [lamp.address]}, mqtt={"address": address}))
        service = stack.enter_context(running(Settings(port=0, camera="none", prop={"port": "none"}), tmp_path)).service
        stack.callback(goes_on.set)
        stack.enter_context(broker.accept()[0])
        for number, tap in enumerate(LIGHT_THE_FUSE):
            service.tap(None, tap | {"id": str(number)})
        assert hangs.wait(20)
        while service.is_under_way():
            turn = service.view(None)["turn"]
            service.tap(
                None, {"id": f"wait {turn}", "type": "play", "match": 1, "turn": turn, "move": {"type": "wait"}}
            )
        assert (service.panel.mood, lamp.changes) == ("exploded", [])
        assert service.room.view()["statuses"]["mqtt"] == {address: "untried"}
    assert lamp.state == EVENING


@pytest.mark.accept
def test_a_killed_table_goes_offline_and_one_that_is_stopped_gives_the_lamp_back(tmp_path, lamp, mosquitto):
    save_room(tmp_path, RoomSettings(wled={"addresses": [lamp.address]}, mqtt={"address": mosquitto.address}))
    with Listener(mosquitto) as listener:
        with Server(tmp_path, "--camera", "none") as server:
            for number, tap in enumerate(LIGHT_THE_FUSE):
                assert server.request("/kiosk/tap", tap | {"id": str(number)})[0] == 200
            lamp.wait_for(lambda: lamp.colour == AMBER)
            listener.wait_for(lambda *message: message == (STATUS, "online"))
        listener.wait_for(lambda *message: message == (STATUS, "offline"))
        lamp.requests.clear()
        with Server(tmp_path, "--camera", "none") as server:
            lamp.wait_for(lambda: lamp.changes)
            listener.wait_for(lambda *message: message == (STATUS, "online"))
            server.process.send_signal(signal.SIGTERM)
            assert server.process.wait(20) == 0
    assert (lamp.state, retained(mosquitto)[STATUS]) == (EVENING, "offline")
