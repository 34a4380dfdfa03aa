"""Ten-minute films of FUSE, refereed as a machine eight times slower would referee them."""

import os

import cv2
import numpy as np
import pytest

from companion.games.fuse.dice import COLOURS
from tests.accept.test_unseen import unseen_fonts
from tests.fuse.acting import lasting
from tests.fuse.filming import Camera
from tests.fuse.watching import watch
from vision.training import makes

pytestmark = pytest.mark.accept

SLOWNESS = 8
FIRST_SEED = int(os.environ.get("FUSE_SEED", 7000))  # tuning has used those below 1000
# Players, dice, and the seconds that they would need: two teams run out of time.
FILMS = [
    (1, "pips", 570),
    (1, "numerals", 660),
    (2, "pips", 660),
    (2, "segments", 570),
    (5, "pips", 570),
    (5, "numerals", 570),
]


def filmed(seed, players, style, seconds):
    rng, game = np.random.default_rng(seed), lasting(seconds, seed, players)
    mark = makes.any_mark(rng, style, unseen_fonts())
    return game, Camera(game, seed, makes={colour: makes.any_make(rng, colour, mark) for colour in COLOURS})


@pytest.mark.parametrize(("seed", "film"), list(enumerate(FILMS, FIRST_SEED)), ids=str)
def test_a_whole_game(seed, film):
    cv2.setNumThreads(1)
    game, camera = filmed(seed, *film)
    watched = watch(game, camera, SLOWNESS)
    delays, result = watched.delays(camera), watched.result or {}
    print(
        f"{game.ship.outcome} after {game.over:.0f} s at {len(watched.frames) / game.over:.1f} frames a second;",
        f"{len(game.defused)} defusals, {result.get('unverified')} unverified;",
        f"score {result.get('score')} of {game.score};",
        f"wrong dice flagged after {np.round(delays, 2).tolist()} s; false alarms: {watched.false_alarms};",
        "penalty rolls: {} right of {} called and {} thrown;".format(*watched.unused),
        "the bag was with the right player at {} of {} draws".format(*watched.bag),
    )
    assert (watched.defused, result.get("score")) == (game.defused, game.score)
    assert delays
    assert max(delays) <= 1
    assert len(watched.false_alarms) <= 1
