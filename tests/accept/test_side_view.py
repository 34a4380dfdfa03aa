"""Each game as a phone on a stack of books sees it. The tilt and the lens are left for the table to find."""

import os

import pytest

from tests.accept import film
from tests.accept.test_scores import run, scratch  # noqa: F401
from tests.support.fuse.filming import SideLens
from tests.support.slant import slanted

pytestmark = pytest.mark.accept

SEED = int(os.environ.get("SIDE_SEED", 7100))
ZOOM = 1  # at the middle of the table, against the picture from above


@pytest.mark.parametrize(("degrees", "focal"), [(25, 0.65), (40, 0.8)])
@pytest.mark.parametrize("game", film.GAMES)
def test_a_game_from_the_tables_side(game, degrees, focal, scratch):  # noqa: F811
    lens = [SideLens(SEED + degrees, degrees, focal, ZOOM)] if game == "fuse" else []  # only dice stand high
    pictures, truth = film.acted(game, SEED + degrees, *lens)
    film.write((slanted(picture, degrees, focal=focal, zoom=ZOOM) for picture in pictures), truth, scratch / "film.avi")
    run("score", "films", scratch / "film.avi")
