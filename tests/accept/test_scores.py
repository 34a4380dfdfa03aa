"""The shared folder's scores: on photos, on real films, and on both as a living room spoils them."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.accept import film
from tests.accept.given import COMPANION, ROOM_SEED, SHARED

pytestmark = pytest.mark.accept

PLAIN = "defuse-worked-example", "explosiv-round"
RECORDINGS = SHARED / "recordings"


def run(script, *arguments):
    command = [sys.executable, SHARED / script, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"COMPANION": shlex.join(COMPANION)}, capture_output=True, text=True
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    return done.stdout + done.stderr


def hard_tier(said):
    return [float(figure) for figure in re.findall(r"[\d.]+", re.search(r"(?m)^hard .*", said)[0])]


@pytest.fixture
def scratch(tmp_path):
    """Spoilt films are large, and pytest would keep them."""
    yield tmp_path
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize(("kind", "least", "hard"), [("cards", 0.995, (0.92, 0.94)), ("dice", 0.99, (0.94, 0.72))])
def test_photos(kind, least, hard):
    precision, recall, *_ = hard_tier(run("score", kind, SHARED / "photos" / kind, "--at-least", least))
    assert (precision >= hard[0], recall >= hard[1]) == (True, True)


def test_rests_in_real_films():
    held, _, invented, *_ = hard_tier(run("score", "rests", SHARED / "films", "--at-least", 0.95))
    assert (held >= 4, invented <= 4) == (True, True)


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


@pytest.mark.parametrize("game", film.GAMES)
def test_a_film_of_each_game(game, scratch):
    film.write(*film.acted(game, ROOM_SEED), scratch / "film.avi")
    run("score", "films", scratch / "film.avi")
