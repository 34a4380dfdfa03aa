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
from vision.render.room import Room
from vision.scene import LATER_TOKENS, TILES, TOKENS
from vision.training.tile_scenes import any_design

pytestmark = pytest.mark.accept

FIRST_SEED = int(os.environ.get("BUSTERS_SEED", 8200))  # tuning has used those below


def filmed(seed):
    """Half have the printed set, and half the box's tiles as they are described."""
    mission = Mission(seed, 2 + seed % 4, 3 + seed % 6, equipment=True, rests=True)
    design = PRINTED if seed // 4 % 2 else replace(RETAIL, font=unseen_fonts()[seed % len(unseen_fonts())])
    return Camera(mission, design, room=Room.mixed(seed))


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 20))
def test_a_mission_in_a_rough_room_has_no_wrong_verdict_and_needs_one_tap_at_most(seed):
    cv2.setNumThreads(1)
    camera = filmed(seed)
    referee, calls = watch(camera)
    cuts, misses, _ = played = gist(camera.mission.match.steps)
    print(f"{camera.room.conditions}: {camera.mission.t:.0f} s, {len(cuts)} cuts, {len(misses)} misses; {calls}")
    assert gist(referee.match.steps) == played
    assert len(calls) <= 1


@pytest.mark.parametrize("names", [TILES + TOKENS, LATER_TOKENS * 4], ids=["first", "later"])
def test_unseen_designs(names):
    rng, totals = np.random.default_rng(FIRST_SEED), np.zeros(2, int)
    for seed in range(FIRST_SEED, FIRST_SEED + 100):
        design, kind = any_design(rng, rng.choice(unseen_fonts())), ("wood", "felt", "stone")[seed % 3]
        frame, places = spread(design, names, seed, rng.uniform(26, 36), 14, rng.uniform(0, 360), 1.1, kind)
        totals += marks(frame, names, places)
    print(
        f"of {100 * len(names)} pieces, {totals[0]} were surely and rightly read; {totals[1]} sure readings were wrong"
    )
    assert (totals[0] >= 99 * len(names), totals[1] == 0) == (True, True)
