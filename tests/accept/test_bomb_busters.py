"""Whole missions with real tiles on film, and tiles of designs that training never saw."""

import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.accept.test_unseen import unseen_fonts
from tests.support.bomb_busters.acting import Mission
from tests.support.bomb_busters.filming import PRINTED, RETAIL, Camera, gist, watch
from tests.support.bomb_busters.spreads import marks, spread
from vision.scene import TILES, TOKENS
from vision.training.tile_scenes import any_design

pytestmark = pytest.mark.accept

FIRST_SEED = int(os.environ.get("BUSTERS_SEED", 7000))  # tuning has used those below
FILMS = [(2, 8, "printed"), (3, 6, "retail"), (4, 8, "retail"), (4, 5, "printed"), (5, 8, "retail"), (5, 4, "printed")]


@pytest.mark.parametrize(("seed", "film"), list(enumerate(FILMS, FIRST_SEED)), ids=str)
def test_a_mission_is_followed_without_a_tap(seed, film):
    cv2.setNumThreads(1)
    (players, number, tiles), font = film, unseen_fonts()[seed % len(unseen_fonts())]
    mission = Mission(seed, players, number)
    referee, calls = watch(Camera(mission, PRINTED if tiles == "printed" else replace(RETAIL, font=font)))
    cuts, misses, _ = played = gist(mission.match.steps)
    print(f"{mission.t:.0f} s, {len(cuts)} cuts, {len(misses)} misses")
    assert (gist(referee.match.steps), calls) == (played, {})


def test_unseen_designs():
    rng, names, totals = np.random.default_rng(FIRST_SEED), TILES + TOKENS, np.zeros(2, int)
    for seed in range(FIRST_SEED, FIRST_SEED + 100):
        design, kind = any_design(rng, rng.choice(unseen_fonts())), ("wood", "felt", "stone")[seed % 3]
        frame, places = spread(design, names, seed, rng.uniform(26, 36), 14, rng.uniform(0, 360), 1.1, kind)
        totals += marks(frame, names, places)
    print("of 2700 pieces, {} were surely and rightly read; {} sure readings were wrong".format(*totals))
    assert (totals[0] >= 0.99 * 2700, totals[1] == 0) == (True, True)
