"""The real server, with a real film as its camera."""

import re
import time

import pytest

from tests.accept.given import COMPANION, SHARED
from tests.support.server import Server
from vision.camera.films import film

pytestmark = pytest.mark.accept

FILM = SHARED / "films/light-6c.mp4"
FIRST_S = 1  # from the first picture, in which the card is read


def test_the_cameras_page_shows_the_card_throughout(tmp_path):
    seconds, pages = max(t for t, _ in film(FILM)), []
    with Server(tmp_path, "--camera", FILM, program=COMPANION) as server:
        began = time.monotonic()
        while "<svg" not in server.request("/camera/outlines")[1]:
            assert time.monotonic() < began + 20
            time.sleep(0.05)
        began = time.monotonic()
        while (t := time.monotonic() - began) < seconds + 1:
            pages.append((round(t, 1), server.request("/camera/outlines")[1]))
            time.sleep(0.05)
    shown = [(t, re.findall(r'data-card="(.*?)"', page)) for t, page in pages]
    print(f"first shown after {next((t for t, cards in shown if cards), None)} s")
    assert [(t, cards) for t, cards in shown if cards != ["6C"] and (cards or t > FIRST_S)] == []
