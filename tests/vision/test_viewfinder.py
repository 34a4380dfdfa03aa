from functools import cache
from itertools import product

import cv2
import numpy as np
import pytest

from companion.follow import camera_advice
from tests.support.slant import slanted
from vision.camera.framing import Framing
from vision.read import slant
from vision.render.cloth import cloth
from vision.render.layout import Card
from vision.render.table import draw_cards
from vision.scene import SURE
from vision.tilt import OVERHEAD, Tilt
from vision.track.viewfinder import Viewfinder

NAMES = "QD", "4H", "6C", "JS", "7D", "3S"


@cache
def table(names=NAMES):
    image = cloth(np.random.default_rng(5), 1920, 1080, "felt", (70, 105, 30))
    places = (complex(x, y) for y in (180, 760) for x in (500, 950, 1400))
    draw_cards(image, [Card(name, at, 7 * n - 15) for n, (name, at) in enumerate(zip(names, places, strict=False))])
    return cv2.GaussianBlur(image, (3, 3), 0.7)


def watched(viewfinder, frame, seconds, since=0):
    return [viewfinder.look(frame, since + look / 10) for look in range(round(10 * seconds))][-1]


def named(shot):
    return {piece.card for piece in shot.scene.pieces if piece.confidence >= SURE}


@pytest.mark.parametrize(
    ("degrees", "towards", "focal"), [(20, -90, 0.77), (40, -90, 0.65), (40, -60, 0.9), (35, 0, 0.77)]
)
def test_a_table_that_is_seen_from_its_side_is_read_as_from_above(degrees, towards, focal):
    shot = watched(Viewfinder(), slanted(table(), degrees, towards, focal), 2)
    widths = [piece.width for piece in shot.scene.pieces]
    assert shot.framing.tilt.degrees == pytest.approx(degrees, abs=3)
    assert named(shot) == set(NAMES)
    assert max(widths) / min(widths) < 1.12


def test_the_far_pieces_are_called_too_small_and_a_camera_too_steep():
    def advice(degrees, zoom):
        return camera_advice.troubles(watched(Viewfinder(), slanted(table(), degrees, zoom=zoom), 2).scene, False)

    assert (advice(30, 1), advice(44, 0.73)) == ([], ["far_too_small"])
    assert "too_steep" in advice(50, 1)


@pytest.mark.parametrize("colour", [(30, 30, 200), (30, 30, 30)], ids=["diamonds", "a lattice"])
def test_rhombs_are_no_cards_seen_from_the_side(colour):
    image = np.full((720, 1280, 3), 235, np.uint8)
    for x, y in product((540, 640, 740), (230, 360, 490)):
        cv2.fillConvexPoly(image, np.array([(x - 42, y), (x, y - 58), (x + 42, y), (x, y + 58)]), colour, cv2.LINE_AA)
    assert slant.measured(image, OVERHEAD) is None


def test_red_backs_on_a_pale_table_are_no_diamonds_and_the_middle_is_where_the_camera_is_aimed():
    image = np.full((1080, 1920, 3), 175, np.uint8)
    for x in 500, 800, 1100, 1400:
        cv2.rectangle(image, (x - 60, 215), (x + 60, 385), (215, 215, 215), -1)
        cv2.rectangle(image, (x - 53, 222), (x + 53, 378), (40, 40, 150), -1)
    cv2.circle(image, (960, 540), 20, (0, 0, 0), -1)
    shot = watched(Viewfinder(), slanted(image, 40, zoom=1), 0.1)
    assert 35 < shot.framing.tilt.degrees < 45
    assert shot.picture[round(shot.scene.middle.imag), round(shot.scene.middle.real)].max() < 30


def test_a_camera_that_is_set_upright_again_is_followed_and_a_bare_table_changes_nothing():
    viewfinder = Viewfinder()
    tilt = watched(viewfinder, slanted(table(), 30), 0.1).framing.tilt
    assert watched(viewfinder, table(()), 0.1, since=11).framing.tilt == tilt != OVERHEAD
    assert watched(viewfinder, table(), 0.1, since=22).framing == Framing()


def test_a_mirrored_picture_is_flipped_unless_a_host_wants_it_so():
    viewfinder = Viewfinder()
    mirrored = cv2.flip(table(), 1)
    assert (named(watched(viewfinder, mirrored, 5)), viewfinder.has_flipped) == (set(NAMES), True)
    viewfinder.choose(viewfinder.framing.flipped())
    assert (watched(viewfinder, mirrored, 5, since=5).framing, viewfinder.looks_mirrored) == (Framing(), True)


@pytest.mark.parametrize("names", [(), ("QD",), ("AH", "8S"), ("2S", "5H"), NAMES])
def test_a_true_picture_is_left_alone(names):
    assert watched(Viewfinder(), table(names), 7).framing == Framing()


@pytest.mark.parametrize(("turns", "mirrored"), list(product(range(4), (False, True))))
def test_crop_and_mirror_act_on_the_picture_as_it_shows(turns, mirrored):
    frame = np.random.default_rng(0).integers(0, 255, (80, 160, 3), np.uint8)
    framing = Framing(crop=(0.25, 0, 0.75, 0.5), mirrored=mirrored, turns=turns)
    shown = framing.picture(frame)
    height, width = shown.shape[:2]
    assert np.array_equal(framing.cropped((0.5, 1, 0, 0.25)).picture(frame), shown[height // 4 :, : width // 2])
    assert np.array_equal(framing.flipped().picture(frame), shown[:, ::-1])
    assert np.array_equal(framing.turned().picture(frame), np.rot90(shown, -1))


@pytest.mark.parametrize(("turns", "side"), [(0, 1j), (1, -1), (2, -1j)])
def test_the_place_below_the_camera_lies_on_its_own_side_of_the_picture(turns, side):
    framing = Framing(Tilt(-1j), turns=turns)
    height, width = framing.picture(np.zeros((90, 160, 3), np.uint8)).shape[:2]
    offset = framing.plumb((160, 90)).at - complex(width, height) / 2
    assert offset / abs(offset) == pytest.approx(side, abs=0.05)
