"""The pages that all games share fit every screen. Each game's own tests walk its screens."""

import pytest

from tests.support.fit import LANGUAGES, LONG_NAMES, MISFITS, Walk


def test_the_check_finds_each_fault_that_is_put_there(room):
    room.serve()
    page = room.open("/join", 320, 568, "pi.test")
    faults = {
        "": [],
        "<p style='width: 40px; overflow: hidden; text-overflow: ellipsis'>Maximiliane</p>": ["clipped"],
        "<p style='height: 20px; overflow: hidden'>One<br>Two</p>": ["clipped"],
        "<p style='height: 20px; overflow: auto'>One<br>Two</p>": [],
        "<p style='width: 40px; background: red'>Maximiliane</p>": ["spills"],
        "<p style='font-size: 10px'>7</p>": ["text of 10 px"],
        "<button style='min-height: 0; height: 31px; width: 50px'></button>": ["target of 50x31"],
        "<hr style='width: 400px'>": ["scrolls sideways"],
    }
    for html, expected in faults.items():
        page.evaluate("html => document.body.innerHTML = html", html)
        assert [misfit.split(":")[0] for misfit in page.evaluate(MISFITS)] == expected, html


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_lobby(room, language):
    room.serve()
    walk = Walk()
    kiosk = room.open("/kiosk", locale=language)
    walk.look("empty", kiosk)
    phone, *_ = [room.phone(name, locale=language) for name in LONG_NAMES]
    walk.look("lobby", kiosk, phone)
    walk.check()
