"""The renderer of films and rooms."""

import cv2
import numpy as np
import pytest

from tests.support.bombs import HABITS, random_bomb
from vision.render.film import Look, frames
from vision.render.room import CONDITIONS, Room


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_condition_shows_and_depends_only_on_its_seed_and_the_time(condition):
    picture = np.random.default_rng(0).integers(60, 200, (360, 640, 3), np.uint8)
    times = [t / 4 for t in range(4, 16)]
    shown = [Room((condition,), 1).show(picture, t) for t in times]
    assert max(cv2.absdiff(frame, picture).mean() for frame in shown) > 1
    assert np.array_equal(shown[::-1], [Room((condition,), 1).show(picture, t) for t in times[::-1]])
    assert not np.array_equal(shown, [Room((condition,), 2).show(picture, t) for t in times])


def test_a_table_that_is_drawn_bit_by_bit_looks_as_if_drawn_whole():
    film, look = random_bomb(1, 1, HABITS).film, Look(1, degrees=20, zoom=0.45, size=(960, 540))
    times = [t / 2 for t in range(31)]  # the first and the last have the same grain
    *_, by_parts = frames(film, look, times)
    (whole,) = frames(film, look, times[-1:])
    assert cv2.absdiff(by_parts, whole).max() < 10
