"""Short clips of a living room through the tracker."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.pixels import Pyramid
from vision.render.dice import Thrown, plain_make
from vision.render.film import FAR, NEAR, Film, Look, frames
from vision.render.layout import CARD_WIDTH, SIZE, Card
from vision.render.room import CONDITIONS, Room
from vision.scene import SURE, Die
from vision.track.conditions import Conditions
from vision.track.regions import Regions
from vision.track.tracker import Tracker

MIDDLE = complex(*SIZE) / 2
CARDS = [
    Card("QD", MIDDLE - 300 - 140j, 4),
    Card("10S", MIDDLE - 100 - 150j, -7),
    Card("6C", MIDDLE + 100 - 140j, 183),
    Card("AH", MIDDLE + 300 - 150j, 2, face_up=False),
    Card("7H", MIDDLE - 290 + 110j, 80),
]
DICE = [
    Thrown(5, MIDDLE + 260 + 90j, 42, 20, plain_make("red"), -0.1),
    Thrown(2, MIDDLE + 345 + 160j, 42, 55, plain_make("blue"), -0.1),
]
LYING = Counter(["QD", "10S", "6C", "back", "7H", "red 5", "blue 2"])
BROUGHT = Card("9S", MIDDLE + 30 + 110j, -5)
ROUGH = Room(("tremble", "flicker", "shadow"), seed=3)
WITHIN_S = 1  # of the first frame, and of a hand's letting go


def clip(hands=None):
    """A card is brought to a laid table. Also returns when it lands."""
    film = Film([*CARDS, replace(BROUGHT, at=BROUGHT.at + 1200j)], dice=DICE)
    if hands == "hovering":
        film.hover(1, FAR, CARDS[1].at + 60j, 1.5, fidget=70)
    if hands == "sliding":
        landed = film.slide(1, NEAR, replace(BROUGHT, at=BROUGHT.at - 60 + 170j), BROUGHT)
    else:
        landed = film.carry(2.2, NEAR, BROUGHT)
    if hands in ("resting", "fidgeting"):
        film.rest(NEAR, CARDS[4].at + 40j, fidget=15 * (hands == "fidgeting"))
        film.rest(FAR, CARDS[3].at - 60j, fidget=30 * (hands == "fidgeting"))
    return film, landed


def look_of(room, size=(1280, 720), zoom=0.95, fps=10):
    return Look(room.seed, surface=("wood", "felt")[room.seed % 2], zoom=zoom, tilt=0, size=size, fps=fps, room=room)


def name(piece):
    """None for one that nobody would act on."""
    if isinstance(piece, Die):
        return f"{piece.colour} {piece.value}" if piece.confidence >= SURE else None
    return "back" if not piece.face_up else piece.card if piece.confidence >= SURE else None


def assert_followed(look, hands=None):
    (film, landed), tracker = clip(hands), Tracker()
    place = look.room.motion(0, look.size)((BROUGHT.at - MIDDLE) * look.zoom + complex(*look.size) / 2)
    ids = set()
    for t, frame in zip(film.times(look.fps), frames(film, look), strict=True):
        scene = tracker.look(frame, t)
        held = [piece for piece in scene.pieces + scene.hidden_pieces + scene.dice + scene.hidden_dice if name(piece)]
        names, brought = Counter(map(name, held)), [piece for piece in held if name(piece) == BROUGHT.name]
        ids |= {(name(piece), piece.id) for piece in held}
        assert names <= LYING + Counter([BROUGHT.name] * (t > landed - 0.3)), f"invented at {t:.2f} s"
        assert t < WITHIN_S or names >= LYING, f"not held at {t:.2f} s"
        if t > landed + WITHIN_S:
            assert [piece.arrived for piece in brought] == [True], f"the move is not seen at {t:.2f} s"
            assert abs(brought[0].at - place) < 0.15 * CARD_WIDTH * look.zoom
    assert len(ids) == len({id_ for _, id_ in ids}) == len(LYING) + 1


@pytest.mark.parametrize("condition", CONDITIONS)
def test_each_condition(condition):
    assert_followed(look_of(Room((condition,), seed=CONDITIONS.index(condition))))


@pytest.mark.parametrize("hands", ["resting", "fidgeting", "hovering", "sliding"])
def test_each_kind_of_hand(hands):
    assert_followed(look_of(Room(("tremble",), seed=len(hands))), hands)


@pytest.mark.parametrize(
    "camera",
    [{}, {"size": (640, 480), "zoom": 80 / CARD_WIDTH}, {"size": (3840, 2160), "zoom": 1.9}, {"fps": 8}, {"fps": 60}],
    ids=["720p", "640x480", "4K", "8fps", "60fps"],
)
def test_each_camera_in_a_rough_room(camera):
    assert_followed(look_of(ROUGH, **camera))


def test_a_card_that_slides_out_from_beside_a_resting_hand_is_seen_to_come():
    film = Film([*CARDS, replace(BROUGHT, at=BROUGHT.at + 1200j)])
    film.slide(1, NEAR, replace(BROUGHT, at=BROUGHT.at + 70 + 260j), BROUGHT)
    film.rest(NEAR, BROUGHT.at + 110 + 150j)
    tracker = Tracker()
    *_, scene = map(tracker.look, frames(film, look_of(Room())), film.times())
    assert [piece.arrived for piece in scene.pieces if piece.card == BROUGHT.name] == [True]


@pytest.mark.parametrize("condition", ["tremble", "leds", "hard_shadow", "dim"])
def test_a_card_is_not_at_rest_in_a_hand_that_the_outliner_overlooks(condition, monkeypatch):
    monkeypatch.setattr("vision.track.hands.SKIN", 2)
    film = Film([*CARDS, replace(BROUGHT, at=BROUGHT.at + 1200j)])
    landed = film.carry(2, NEAR, replace(BROUGHT, at=BROUGHT.at + 250), BROUGHT, linger=1.5)
    tracker = Tracker()
    scenes = map(tracker.look, frames(film, look_of(Room((condition,), seed=1))), film.times())
    first = next(scene.t for scene in scenes if BROUGHT.name in map(name, scene.pieces))
    assert landed - 0.3 < first < landed + WITHIN_S


@pytest.mark.parametrize("sharp_s, is_focusing", [(0.2, False), (1, True)], ids=["a sleeve", "the lens"])
def test_only_a_sharpness_that_lasted_is_expected_back(sharp_s, is_focusing):
    sharp = np.zeros((360, 640, 3), np.uint8)
    sharp[100:200, 200:400] = 220
    blurred = cv2.GaussianBlur(sharp, (0, 0), 2)
    conditions = Conditions(0)
    regions = Regions(Pyramid(blurred), 0)
    for t in np.arange(0, 4, 0.1):
        conditions.note(Pyramid(sharp if 1.95 < t < 1.95 + sharp_s else blurred), regions, t)
    assert conditions.is_focusing(4) == is_focusing
