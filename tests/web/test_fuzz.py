"""No request gets a 500, hangs, or tells a device what it must not know."""

import faulthandler
from collections import Counter

import pytest

from companion.games.registry import GAMES
from tests.support.fuzz import Fuzz

SECRETIVE = "defuse", "bomb-busters"


@pytest.fixture(autouse=True)
def a_hang_ends_the_run():
    faulthandler.dump_traceback_later(1800, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize(("seed", "name"), list(enumerate(GAMES)))
def test_random_requests(tmp_path, name, seed):
    fuzz = Fuzz(tmp_path, name, seed).run(200)
    assert fuzz.compared > 20 or name not in SECRETIVE


def test_the_fuzzing_notices_a_leak(tmp_path, monkeypatch):
    fuzz = Fuzz(tmp_path, "defuse", 0)
    monkeypatch.setattr(fuzz.service, "picture", fuzz.picture)
    fuzz.routes = [route for route in fuzz.routes if route.endpoint in ("screens.tap", "camera.picture")]
    with pytest.raises(AssertionError, match=r"picture\.jpg"):
        fuzz.run(200)


@pytest.mark.accept
def test_forty_thousand_random_requests_reach_every_route(tmp_path):
    runs = [Fuzz(tmp_path / f"{name}-{seed}", name, seed).run(1002) for name in GAMES for seed in range(10, 20)]
    reached = sum((fuzz.reached for fuzz in runs), Counter())
    print(sum(fuzz.compared for fuzz in runs), "compared with other secrets;", reached)
    always_refused = {route.endpoint for route in runs[0].routes if "static" not in route.endpoint} - set(reached)
    assert always_refused <= {"doctor.shut_down", "camera.crop", "fuse.change", "fuse.picture", "fuse.shown"}
