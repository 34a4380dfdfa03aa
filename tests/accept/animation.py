"""Makes the README's animation: the running table referees a rendered film, shown beside its kiosk.

It plays in real time, so the machine must have nothing else to do. `make animation` runs it.
"""

import io
import sys
import time
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright

from tests.conftest import launched
from tests.support.bombs import Players
from tests.support.room import Room
from tests.web.test_browser import build
from vision.camera.frames import Frame
from vision.render.film import FPS, Look, frames

HEIGHT = 300
OPENING_S = 9  # in which the announcer reads out the hands
ENDING_S = 4
SHOT_S = 0.16


def short_bomb():
    players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D", "5H", "10S", "9C", "3D"], 1)
    players.hint("KD", 1, "upright")
    for card in "QD", "4H", "3S", "8H":
        players.cut(card, turn_up=False)
        players.draw()
    players.cut("JC", turn_up=False)
    return players


class Playback:
    """A camera that shows a film's first frame until it is started."""

    def __init__(self, film):
        self._jpegs = [cv2.imencode(".jpg", frame)[1] for frame in frames(film, Look(2, surface="wood"))]
        self.seconds = len(self._jpegs) / FPS
        self.started = float("inf")

    def jpeg_at(self, now):
        return self._jpegs[int(min(max(0, now - self.started) * FPS, len(self._jpegs) - 1))]

    def __call__(self):
        while True:
            yield Frame.of(cv2.imdecode(self.jpeg_at(time.monotonic()), cv2.IMREAD_COLOR))
            time.sleep(1 / FPS / 2)


def side_by_side(*files):
    pictures = [Image.open(io.BytesIO(file)) for file in files]
    left, right = (each.resize((each.width * HEIGHT // each.height, HEIGHT), Image.LANCZOS) for each in pictures)
    both = Image.new("RGB", (left.width + right.width, HEIGHT))
    both.paste(left)
    both.paste(right, (left.width, 0))
    pen = ImageDraw.Draw(both, "RGBA")
    pen.rectangle((0, HEIGHT - 26, 116, HEIGHT), "#000a")
    pen.text((8, HEIGHT - 22), "Rendered film", font=ImageFont.load_default(15))
    return both


def recorded(room):
    players = short_bomb()
    playback = Playback(players.film)
    room.serve(source=playback)
    kiosk = room.open("/kiosk", reduced_motion="no-preference")
    anna, _ = room.phone("Anna"), room.phone("Ben")
    build(kiosk, anna, players.code)
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    kiosk.click(".light")
    expect(kiosk.locator("[data-fuse]")).to_be_visible()
    time.sleep(OPENING_S)
    playback.started = time.monotonic()
    shots = []
    while (now := time.monotonic()) < playback.started + playback.seconds + ENDING_S:
        shots.append((now, playback.jpeg_at(now).tobytes(), kiosk.screenshot(type="jpeg", quality=95)))
        time.sleep(max(0, now + SHOT_S - time.monotonic()))
    assert room.table.service.view(None)["game"]["ending"]["outcome"] == "defused"
    return shots


def main(path):
    with sync_playwright() as playwright, TemporaryDirectory() as data, ExitStack() as stack:
        shots = recorded(Room(launched(playwright.chromium), Path(data), stack))
    first, *rest = (side_by_side(table, kiosk) for _, table, kiosk in shots[:-1])
    durations = [round(1000 * (later[0] - shot[0])) for shot, later in pairwise(shots)]
    first.save(path, save_all=True, append_images=rest, duration=durations, quality=55, minimize_size=True)


if __name__ == "__main__":
    main(sys.argv[1])
