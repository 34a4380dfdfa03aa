"""The real server and kiosk, under a camera in a rough room."""

import threading
import time
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.bombs import Players
from tests.web.test_browser import build
from vision.camera.frames import Frame
from vision.render.film import Look, frames
from vision.render.room import Room

FPS = 15
ROOM = Room(("tremble", "flicker", "shadow"), seed=4)


class Reel:
    """A camera that shows a film's first moment until the test lets it roll. The room never waits."""

    def __init__(self, film):
        self.film, self.rolling = film, threading.Event()

    def _times(self):
        t = 0
        while True:
            yield t
            t = min(self.film.end, t + self.rolling.is_set() / FPS)

    def __call__(self):
        for number, frame in zip(count(), frames(self.film, Look(4, degrees=180), self._times())):
            yield Frame.of(ROOM.show(frame, number / FPS))
            time.sleep(0.05)  # the frame rate


def short_bomb():
    players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D", "5H", "10S", "9C", "3D"], 1)
    players.hint("KD", 1, "upright")
    for card in "QD", "3S", "8H":
        players.cut(card, turn_up=False)
        players.draw()
    players.cut("JC", turn_up=False)
    players.rest_hands(fidget=30)
    return players


@pytest.mark.accept  # CI has the same film, from a phone's camera
def test_a_whole_bomb_from_a_rough_film_with_no_tap(room):
    players = short_bomb()
    reel = Reel(players.film)
    room.serve(source=reel)
    kiosk, anna, ben = room.open("/kiosk"), room.phone("Anna"), room.phone("Ben")
    build(kiosk, anna, players.code)
    expect(kiosk.locator(".guide .done")).to_have_count(4)
    kiosk.click(".light")
    expect(kiosk.locator("[data-fuse]")).to_have_text("8")
    reel.rolling.set()
    for line in "upright at wire 1", "cuts wire 1", "cuts wire 2", "cuts wire 3", "cuts wire 4":
        expect(ben.locator("#log")).to_contain_text(line)
    expect(kiosk.locator("#ending h2")).to_have_text("Defused!")
    expect(ben.locator("#log li")).to_have_count(len(players.moves))
