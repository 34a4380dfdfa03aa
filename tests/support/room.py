"""The real server, with browsers around it and a camera that the test feeds."""

import threading
import time
from collections import deque
from contextlib import ExitStack
from unittest import mock

import pytest
from playwright.sync_api import expect

from companion.app.assembly import running
from companion.storage.settings import Settings
from errors import UnreadableError
from hardware.breadboard import Breadboard
from hardware.pins import Pins
from vision.camera.frames import Frame

expect.set_options(timeout=20_000)
# The pages scale with the screen, and German is the longer, so CI has the first.
KIOSKS = [(800, 480, "de"), pytest.param(1920, 1080, "en", marks=pytest.mark.accept)]
PINS = Pins(driver="mock")


class Room:
    def __init__(self, browser, data, stack):
        self.browser, self.data, self.stack, self.errors = browser, data, stack, []

    def serve(self, camera="none", source=None, port=0, phone_port=0):
        self.server = self.stack.enter_context(ExitStack())
        settings = Settings(
            port=port, phone_port=phone_port, camera=camera, hosts=["pi.test"], pins=PINS, prop={"port": "none"}
        )
        self.table = self.server.enter_context(running(settings, self.data, source))

    def open(self, path, width=800, height=480, host="localhost", **options):
        options = {"reduced_motion": "reduce"} | options  # with no graphics card, animations take much of the time
        context = self.browser.new_context(viewport={"width": width, "height": height}, **options)
        page = self.stack.enter_context(context).new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(f"http://{host}:{self.table.port}{path}")
        return page

    def phone(self, name, **options):
        page = self.open(f"/join?code={self.table.service.view(None)['code']}", 380, 720, "pi.test", **options)
        page.fill("#arrive input", name)
        page.keyboard.press("Enter")
        expect(page.locator("#arrive")).to_have_count(0)
        return page

    def host(self, name, **options):
        page = self.phone(name, **options)
        player = self.table.service.view(None)["players"][-1]["id"]
        assert self.table.service.tap(None, {"id": name, "type": "host", "player": player, "on": True}) is None
        return page

    def shows_lights(self, fuse, sparks):
        """Whether that many fuse and spark LEDs are lit, and stay so for longer than a cue's frames last."""
        devices, seen, steady = self.table.devices, deque(maxlen=25), threading.Event()

        def show(*arguments):
            presses = Breadboard.show(devices.board, *arguments)
            seen.append([sum(devices.pins.pin(pin).state for pin in pins) for pins in (PINS.fuse, PINS.sparks)])
            if seen.count([fuse, sparks]) == seen.maxlen:
                steady.set()
            return presses

        with mock.patch.object(devices.board, "show", show):
            return steady.wait(20)


def outside(page):
    """What does not fit on the screen."""
    return page.evaluate("""[...document.querySelectorAll('main :is(button, p, li, h2, img)')].filter((e) => {
        const box = e.getBoundingClientRect();
        return box.right > innerWidth || box.bottom > innerHeight || box.left < 0 || box.top < 0;
    }).map((e) => e.outerHTML)""")


class Projector:
    """A camera that shows one picture until the test gives it the next, or None to pull its plug."""

    picture = None

    def show(self, picture):
        self.picture = picture

    def __call__(self):
        while (picture := self.picture) is not None:
            yield Frame.of(picture)
            time.sleep(0.05)  # the frame rate
        raise UnreadableError("unplugged")
