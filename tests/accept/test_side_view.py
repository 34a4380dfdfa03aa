"""Each game as a phone on a stack of books sees it. The tilt and the lens are left for the table to find."""

import os

import pytest

from tests.accept import film
from tests.accept.test_scores import run, scratch  # noqa: F401
from tests.support.fuse.filming import SideLens
from tests.support.slant import slanted
from vision.render.film import FPS
from vision.render.layout import Card
from vision.render.table import draw_cards

pytestmark = pytest.mark.accept

SEED = int(os.environ.get("SIDE_SEED", 7100))
ZOOM = 1  # at the middle of the table, against the picture from above


def with_three_cards_at_first(pictures):
    """As the manual asks for Bomb Busters, whose tiles are too small to measure a tilt by."""
    cards = [Card("QD", 420 + 380j, 20), Card("7S", 960 + 760j, 75), Card("10H", 1500 + 420j, 140)]
    for number, picture in enumerate(pictures):
        if number < FPS:
            draw_cards(picture, cards)
        yield picture


@pytest.mark.parametrize(("degrees", "focal"), [(25, 0.65), (40, 0.8)])
@pytest.mark.parametrize("game", film.GAMES)
def test_a_game_from_the_tables_side(game, degrees, focal, scratch):  # noqa: F811
    lens = [SideLens(SEED + degrees, degrees, focal, ZOOM)] if game == "fuse" else []  # only dice stand high
    pictures, truth = film.acted(game, SEED + degrees, *lens)
    if game == "bomb-busters":
        pictures = with_three_cards_at_first(pictures)
    film.write((slanted(picture, degrees, focal=focal, zoom=ZOOM) for picture in pictures), truth, scratch / "film.avi")
    run("score", "films", scratch / "film.avi")
