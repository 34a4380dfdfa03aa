"""Ten-minute films of FUSE in a rough room, refereed as a machine eight times slower would referee them."""

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pytest

from companion.games.fuse.extras.editor import Editor
from companion.games.fuse.files.box import Box
from companion.games.fuse.rules.dice import COLOURS
from companion.games.registry import GAMES
from tests.accept.given import unmet
from tests.accept.test_unseen import unseen_fonts
from tests.support.fuse import retail
from tests.support.fuse.acting import Game, lasting
from tests.support.fuse.filming import STUDIO, Camera
from tests.support.fuse.traces import Tracer
from tests.support.fuse.watching import watch
from vision.render.room import Room
from vision.training import makes

pytestmark = pytest.mark.accept

SLOWNESS = 8
FIRST_SEED = int(os.environ.get("FUSE_SEED", 11000))  # tuning has used those below
# Players, dice, and the seconds that they would need: two teams run out of time.
FILMS = [
    (1, "pips", 570),
    (1, "numerals", 660),
    (2, "pips", 660),
    (2, "segments", 570),
    (5, "pips", 570),
    (5, "numerals", 570),
]
NUMBERS = range(len(FILMS) + 1)


def camera_on(game, seed, style, room=STUDIO):
    rng = np.random.default_rng(seed)
    mark = makes.any_mark(rng, style, unseen_fonts())
    return Camera(game, seed, makes={colour: makes.any_make(rng, colour, mark) for colour in COLOURS}, room=room)


def filmed(seed, players, style, seconds):
    game = lasting(seconds, seed, players, slips=2, rests=True)
    return game, camera_on(game, seed, style, Room.mixed(seed))


def marked(game, camera, **deck):
    cv2.setNumThreads(1)
    watched = watch(game, camera, SLOWNESS, **deck)
    delays, result = watched.delays(camera), watched.result or {}
    print(
        f"{watched.ship.outcome} after {game.over:.0f} s; {len(game.defused)} defusals,",
        f"{result.get('unverified')} unverified; score {result.get('score')} of {game.score};",
        f"wrong dice flagged after {np.round(delays, 2).tolist()} s; false alarms: {watched.false_alarms};",
        "penalty rolls: {} right of {} called and {} thrown;".format(*watched.unused),
        "the bag was with the right player at {} of {} draws;".format(*watched.bag),
        f"99 of 100 frames took at most {1000 * np.percentile(watched.frames, 99):.0f} ms",
    )
    return watched


@cache
def whole_game(number):
    """The last is played with an invented box."""
    if number < len(FILMS):
        game, camera = filmed(FIRST_SEED + number, *FILMS[number])
        return marked(game, camera), camera
    with TemporaryDirectory() as folder:
        frames = []
        retail.enter(Editor(Box(Path(folder)), lambda: (frames.pop(), None)), frames.append)
        game = lasting(400, FIRST_SEED, 3, feet=retail.feet, rests=True)
        camera = Camera(game, FIRST_SEED, "segments", picture=retail.picture, room=Room.mixed(FIRST_SEED + number))
        return marked(game, camera, deck="box", fuse=GAMES["fuse"].load(Path(folder))), camera


@pytest.mark.parametrize("number", NUMBERS)
def test_a_whole_game(number):
    watched, camera = whole_game(number)
    assert watched.defused == watched.game.defused
    assert watched.result["score"] == watched.game.score
    assert max(watched.delays(camera)) <= (1 if number < len(FILMS) else 1.5)  # a box is slow to search
    assert len(watched.false_alarms) <= 1


def in_all_games(figure):
    return np.sum([getattr(whole_game(number)[0], figure) for number in NUMBERS], 0)


# One missed turn puts the rest of a game out, and which frames are dropped decides it. So a run may pass by luck.
@pytest.mark.parametrize("least", [0.8, pytest.param(0.95, marks=pytest.mark.xfail(raises=AssertionError))])
def test_the_bag_is_with_the_right_player(least):
    right, draws = in_all_games("bag")
    assert right >= least * draws


@pytest.mark.parametrize("least", [0.75, pytest.param(0.95, marks=unmet("some go uncalled"))])
def test_penalty_rolls_are_called(least):
    right, called, thrown = in_all_games("unused")
    assert right >= max(0.95 * called, least * thrown)


def test_wrong_dice_in_stacks_and_false_alarms():
    """Six films hold too few stacks to tell how often a height is misjudged."""
    delays, alarms = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + 24):
        game = Game(seed, (1, 1, 2)[seed % 3], slips=2)
        tracer = Tracer(game, seed, camera_on(game, seed, makes.STYLES[seed // 3 % 3]))
        watched = watch(game, tracer, fps=3, tracker=tracer)
        delays += watched.delays(tracer)
        alarms.append(len(watched.false_alarms))
    print(f"{delays.count(np.inf)} of {len(delays)} wrong dice missed; false alarms in each game: {alarms}")
    assert delays.count(np.inf) <= len(delays) / 100
    assert max(alarms) <= 1
