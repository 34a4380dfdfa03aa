"""A phone as the camera: over real TLS, and in Chromium with a film in place of its camera."""

import http.client
import json
import re
import ssl
from contextlib import closing
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from tests.conftest import launched
from tests.support.room import outside
from tests.vision.test_cameras import GREY, jpeg_of
from tests.web.test_browser import build
from tests.web.test_rough_room import ROOM, short_bomb
from vision.render.film import Look, frames

FAKE_FPS, FPS, LEAD_S = 30, 10, 8  # Chromium plays an MJPEG file at the first


class Phone:
    """It trusts the table's own certificate alone."""

    def __init__(self, room):
        invitation = room.table.cameras.phone.invitation()
        self.room, self.port, self.key, self.cookie = room, invitation["port"], invitation["key"], ""
        self.cookie = self.request("/")[2].split(";")[0]

    def request(self, path, body=None, kind="application/json"):
        context = ssl.create_default_context(cafile=self.room.data / "certificate.pem")
        with closing(http.client.HTTPSConnection("localhost", self.port, timeout=20, context=context)) as connection:
            headers = {"Cookie": self.cookie, "Content-Type": kind}
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read(), response.getheader("Set-Cookie")

    def ask(self, key=None):
        return self.request("/ask", json.dumps({"key": key or self.key}))[0]

    def standing(self):
        return json.loads(self.request("/standing")[1])

    def post(self, jpeg=jpeg_of(GREY), query=""):  # noqa: B008
        return self.request(f"/frame{query}", jpeg, "image/jpeg")

    def answered(self, yes):
        self.ask()
        number = self.standing()["number"]
        self.room.table.service.tap(None, {"id": str(number), "type": "allow", "claim": number, "yes": yes})
        return self


def test_only_the_phone_that_a_host_has_allowed_may_send_frames_and_it_gains_nothing_else(room):
    room.serve()
    service = room.table.service
    phone = Phone(room)
    assert (phone.ask("guessed"), phone.post()[0], service.view(None)["claims"]) == (409, 403, [])
    assert (phone.answered(False).standing()["state"], phone.post()[0]) == ("refused", 403)
    phone.ask()
    guest = room.phone("Ben")
    tap = {"id": "1", "type": "allow", "claim": phone.standing()["number"], "yes": True}
    send = "(tap) => fetch('/phone/tap', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: tap})"
    assert guest.evaluate(f"{send}.then((answer) => answer.status)", json.dumps(tap)) == 409
    assert guest.evaluate("fetch('/camera/phone').then((answer) => answer.status)") == 403

    assert phone.answered(True).post()[0] == 200
    assert {phone.request(path)[0] for path in ("/kiosk", "/phone", "/camera/picture.jpg", "/doctor")} == {404}
    assert not service.admits(phone.cookie.partition("=")[2])
    assert service.view(None)["code"].encode() not in phone.request("/")[1]
    assert phone.post(b"no picture")[0] == 409
    with pytest.raises((OSError, AssertionError)):  # it may hang up before all is sent
        assert phone.post(jpeg_of(GREY) + bytes(2 * 10**6))[0] != 413

    assert (Phone(room).answered(True).post()[0], phone.post()[0]) == (200, 403)
    service.tap(None, {"id": "2", "type": "new_evening"})
    assert (service.evening.camera, phone.ask()) == (None, 409)


def test_the_table_tells_of_its_battery_and_of_its_going_and_knows_it_after_a_restart(room):
    room.serve()
    kiosk = room.open("/kiosk", locale="de")
    phone = Phone(room).answered(True)
    warning = kiosk.locator("#camera-trouble")
    for _ in range(100):
        assert json.loads(phone.post(query="?battery=0.15")[1])["low"]
        kiosk.wait_for_timeout(100)  # its frame rate
        if warning.count() and "Akku" in warning.inner_text():
            break
    expect(warning).to_contain_text("Akku")
    expect(warning).to_contain_text("Die Handykamera ist weg")
    room.server.close()
    room.serve(phone_port=phone.port)
    assert phone.post()[0] == 200


def rough_film(players, path):
    times = [0] * LEAD_S * FPS + players.film.times(FPS)[: round(players.moves[-1]["t"] + 4) * FPS]
    with path.open("wb") as file:
        for number, frame in enumerate(frames(players.film, Look(4, degrees=180, size=(1600, 900), zoom=0.85), times)):
            jpeg = cv2.imencode(".jpg", ROOM.show(frame, number / FPS), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
            file.write(jpeg * (FAKE_FPS // FPS))
    return path


def test_a_whole_bomb_is_refereed_from_a_phones_camera(room, tmp_path):
    players = short_bomb()
    film = rough_film(players, tmp_path / "film.mjpeg")
    room.serve()
    kiosk, anna, ben = room.open("/kiosk"), room.phone("Anna"), room.phone("Ben")
    kiosk.get_by_role("button", name="Use a phone as the camera").click()
    url = urlsplit(kiosk.get_attribute("#invitation .qr", "data-url"))
    expect(kiosk.locator("#invitation .browser")).to_have_count(2)
    flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"
    with closing(launched(room.browser.browser_type, *flags)) as browser:
        context = browser.new_context(
            ignore_https_errors=True, permissions=["camera"], viewport={"width": 380, "height": 720}
        )
        phone = context.new_page()
        phone.on("pageerror", lambda error: room.errors.append(error))
        phone.goto(page := url._replace(netloc=f"pi.test:{url.port}").geturl())
        expect(phone.locator(".claim-number")).to_have_text(re.compile(r"\d{3}"))
        expect(kiosk.locator("#claims")).to_contain_text(phone.inner_text(".claim-number"))
        kiosk.click("#claims .main")
        expect(phone.locator("main")).to_have_attribute("data-state", "live")
        expect(kiosk.locator("#phone-camera")).to_contain_text("A phone is the camera.")
        assert outside(phone) == []

        phone.goto("about:blank")  # the film starts again with the page
        kiosk.click("#phone-camera [data-close]")
        build(kiosk, anna, players.code)
        phone.goto(page)
        expect(kiosk.locator(".guide .done")).to_have_count(4)
        kiosk.click(".light")
        expect(phone.locator("main")).to_have_attribute("data-state", "blank")
        assert phone.locator("main section").bounding_box() == {"x": 0, "y": 0, "width": 380, "height": 720}
        for line in "upright at wire 1", "cuts wire 1", "cuts wire 2", "cuts wire 3", "cuts wire 4":
            expect(ben.locator("#log")).to_contain_text(line)
        expect(kiosk.locator("#ending h2")).to_have_text("Defused!")
        expect(ben.locator("#log li")).to_have_count(len(players.moves))
    film.unlink()
