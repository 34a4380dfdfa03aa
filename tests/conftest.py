import shutil
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from companion.games.registry import GAMES
from tests.fifth_game.game import HUNCH
from tests.support.room import Room

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


def launched(browser_type, *more):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not on PATH; `make test` installs it"
    # Under any name but localhost, plain http loses browser features, as it does on a phone.
    flags = ["--host-resolver-rules=MAP pi.test 127.0.0.1", "--disable-background-networking", "--no-proxy-server"]
    flags.append("--disable-gpu")  # an emulated one costs more than none
    return browser_type.launch(executable_path=chromium, args=[*flags, *more])


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launched(playwright.chromium)


@pytest.fixture
def with_the_fifth_game(monkeypatch):
    """As its line in the registry would."""
    monkeypatch.setitem(GAMES, HUNCH.name, HUNCH)


@pytest.fixture
def room(browser, tmp_path):
    with ExitStack() as stack:
        room = Room(browser, tmp_path, stack)
        yield room
        assert room.errors == []
