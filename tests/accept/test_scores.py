"""The shared folder's scores: on photos, on real films, and on both as a living room spoils them."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.accept.given import COMPANION, ROOM_SEED, SHARED

pytestmark = pytest.mark.accept

PLAIN = "defuse-worked-example", "explosiv-round"
RECORDINGS = SHARED / "recordings"


def run(script, *arguments):
    command = [sys.executable, SHARED / script, *map(str, arguments)]
    assert subprocess.run(command, env=os.environ | {"COMPANION": shlex.join(COMPANION)}).returncode == 0


@pytest.fixture
def scratch(tmp_path):
    """Spoilt films are large, and pytest would keep them."""
    yield tmp_path
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize(("kind", "least"), [("cards", 0.99), ("dice", 0.97)])
def test_photos(kind, least):
    run("score", kind, SHARED / "photos" / kind, "--at-least", least)


def test_rests_in_real_films():
    run("score", "rests", SHARED / "films", "--at-least", 0.95)


@pytest.mark.parametrize("seed", range(ROOM_SEED, ROOM_SEED + 3))
@pytest.mark.parametrize(("kind", "least"), [("cards", 0.98), ("dice", 0.93)])
def test_rests_in_spoilt_photos(kind, least, seed, scratch):
    run("spoil", SHARED / "photos" / kind, scratch / kind, "--seed", seed)
    run("score", "rests", scratch / kind, "--at-least", least)


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_recording(name):
    run("score", "films", RECORDINGS / f"{name}.mp4")


def test_the_evenings_recordings():
    run("score", "films", *sorted((RECORDINGS / "evening").glob("*.mp4")))


@pytest.mark.parametrize("seed", range(ROOM_SEED, ROOM_SEED + 5))
@pytest.mark.parametrize("name", PLAIN)
def test_a_spoilt_recording(name, seed, scratch):
    run("spoil", RECORDINGS / f"{name}.mp4", scratch / f"{name}.avi", "--seed", seed)
    run("score", "films", scratch / f"{name}.avi")
