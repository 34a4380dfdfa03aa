"""The memory of the whole server and its bot, in a rough room."""

import json
import subprocess
import sys
from contextlib import closing
from statistics import median

import pytest

from companion.storage.taught import TAUGHT_FILE, Taught
from tests.support.bombs import worked_example
from tests.support.teaching import dutch_deck, teach_deck
from vision.render.film import Look, save
from vision.render.room import Room

pytestmark = pytest.mark.accept


def test_an_hour_of_film_stays_under_300_mb_and_does_not_grow(tmp_path):
    players = worked_example()
    players.rest_hands(fidget=30)
    save(players.film, Look(5, room=Room(("tremble", "flicker", "shadow"), 5)), tmp_path / "bomb.mp4")
    with closing(Taught(tmp_path / TAUGHT_FILE)) as taught:
        teach_deck(taught, dutch_deck)
    command = [sys.executable, "-m", "tests.accept.hour", tmp_path / "bomb.mp4", tmp_path, "3600"]
    bombs = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    early, late = (median(bomb["now"] for bomb in bombs if t < bomb["t"] < t + 600) for t in (600, 3000))
    print(f"{len(bombs)} bombs; {early:.0f} MB early, {late:.0f} MB late, {bombs[-1]['peak']:.0f} MB at most")
    assert {bomb["outcome"] for bomb in bombs} == {"defused"}
    assert bombs[-1]["processes"] >= 2
    assert bombs[-1]["peak"] < 300
    assert late < 1.02 * early
