"""The shipped nets, on rendered tables."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.pixels import scaled
from vision.read.photos import Reading, read_photo
from vision.render import art
from vision.render.cloth import cloth
from vision.render.film import NEAR, Film, Look, frames
from vision.render.layout import CARD_WIDTH, Card
from vision.render.table import draw_cards
from vision.scene import CARDS, SUITS, SURE
from vision.track.tracker import Tracker

ROW = [Card("QD", 500 + 400j), Card("10S", 750 + 400j, 90), Card("AC", 1000 + 400j, face_up=False)]


def table(cards, size=(1920, 1080)):
    image = cloth(np.random.default_rng(5), *size, "wood")
    draw_cards(image, cards)
    return cv2.GaussianBlur(image, (3, 3), 0.7)


def names(pieces):
    return sorted(piece.card or ("?" if piece.face_up else "back") for piece in pieces)


def test_a_whole_deck_at_any_angle():
    cards = [Card(name, complex(120 + i % 9 * 210, 120 + i // 9 * 210), i * 37) for i, name in enumerate(CARDS)]
    assert names(read_photo(table(cards, (1920, 1300))).cards) == sorted(CARDS)


@pytest.mark.parametrize("tint", [(1, 1, 1), (0.5, 0.8, 1)], ids=["grey", "sepia"])
def test_without_colour_a_suit_follows_from_its_shape(tint):
    cards = [Card(name, complex(120 + i % 9 * 210, 120 + i // 9 * 210), i * 37) for i, name in enumerate(CARDS)]
    greens = cv2.GaussianBlur(scaled(table(cards, (1920, 1300)), 0.7), (0, 0), 0.9)[..., 1:2]  # where red is darkest
    read = read_photo((greens * tint).astype(np.uint8)).cards
    sure = {card.card: card.at / 0.7 for card in read if card.confidence >= SURE}
    assert len(sure) == sum(card.confidence >= SURE for card in read) >= 48
    assert [card.name for card in cards if abs(sure.get(card.name, card.at) - card.at) > 60] == []


BLUE, GREEN = (190, 90, 20), (40, 140, 30)
STYLES = {
    "german": art.Style(letters={"J": "B", "Q": "D"}, four_corners=True),
    "french": art.Style(letters={"A": "1", "J": "V", "Q": "D", "K": "R"}, four_corners=True),
    "jumbo": art.Style(rank_size=(0.22, 0.3), suit_size=(0.2, 0.22), framed=True),
    "four colours": art.Style(inks={"S": art.BLACK, "H": art.RED, "D": BLUE, "C": GREEN}),
}


@pytest.mark.parametrize("style", STYLES)
def test_each_kind_of_deck_at_80_pixels_on_a_pale_table(style):
    image, deck = cloth(np.random.default_rng(1), 1920, 900, "felt", (215, 222, 225)), STYLES[style]
    wanted = [rank + suit for rank in ("A", "7", "10", "J", "Q", "K") for suit in SUITS]
    cards = [Card(name, complex(150 + i % 8 * 230, 200 + i // 8 * 250), i * 41) for i, name in enumerate(wanted)]
    draw_cards(image, cards, lambda name: art.face(name, deck).image)
    reading = read_photo(scaled(image, 80 / CARD_WIDTH))
    assert (names(reading.cards), reading.piles, reading.dice) == (sorted(wanted), [], [])


def test_a_fan_and_equal_cards_side_by_side():
    hand = ["3C", "9H", "9H", "KS", "5D"]
    fan = [Card(name, 500 + 800j - 300j * cmath.rect(1, math.radians(9 * i)), 9 * i) for i, name in enumerate(hand)]
    twins = [Card("8S", complex(1200 + 126 * i, 500)) for i in range(3)]
    assert names(read_photo(table(fan + twins)).cards) == sorted(hand + ["8S"] * 3)


def test_backs_that_overlap_are_one_pile_and_backs_in_a_row_are_not():
    row = [Card("", complex(200 + 135 * i, 250), face_up=False) for i in range(4)]
    heap = [Card("", 1200 + 300j + (30 + 25j) * i, 14 * i, face_up=False) for i in range(3)]
    column = [Card("6H", complex(600, 620 + 35 * i), face_up=i == 3) for i in range(4)]
    assert [len(read_photo(table(ROW[:1] + cards)).piles) for cards in (heap, column)] == [1, 1]
    assert len(read_photo(table(row + heap + column)).piles) == 6


def test_a_card_is_found_where_and_as_it_lies():
    reading = read_photo(table(ROW))
    pieces = sorted(reading.cards + reading.piles, key=lambda piece: piece.at.real)
    assert [piece.at for piece in pieces] == pytest.approx([card.at for card in ROW], abs=12)
    assert [abs(piece.axis.imag) for piece in pieces] == pytest.approx([1, 0, 1], abs=0.12)
    assert [piece.width for piece in pieces] == pytest.approx([118] * 3, rel=0.12)


def test_a_bare_table_and_a_speck_of_a_photo_hold_no_cards():
    for size in (1920, 1080), (3, 2), (2000, 1):
        assert read_photo(table([], size)) == Reading(size, [], [], [])


def test_a_card_is_reported_only_at_rest_and_let_go():
    film = Film(ROW)
    held, down = replace(ROW[0], at=1300 + 400j), replace(ROW[0], at=1300 + 700j)
    landed = film.carry(0.5, NEAR, held, down, linger=1)
    tracker = Tracker()
    scenes = [
        tracker.look(frame, t) for t, frame in zip(film.times(), frames(film, Look(3, zoom=1, tilt=0)), strict=True)
    ]
    queens = [(scene.t, piece) for scene in scenes for piece in scene.pieces if piece.card == "QD"]
    assert all(abs(piece.at - (down.at if t > landed else ROW[0].at)) < 15 for t, piece in queens)
    assert landed <= queens[-1][1].landed <= landed + 0.5
    assert not scenes[20].shows(held.at)
    assert (names(scenes[-1].pieces), scenes[-1].covered) == (["10S", "QD", "back"], frozenset())


def test_the_tracker_follows_a_change_of_light_and_of_resolution():
    tracker, image, t = Tracker(), table(ROW), 0
    for frame in table([]), image, image // 3, cv2.resize(image, (1600, 900), interpolation=cv2.INTER_AREA):
        for _ in range(12):
            scene = tracker.look(frame, t := t + 0.25)
        assert names(scene.pieces) == (["10S", "QD", "back"] if t > 3 else [])


def test_a_fading_lamp_moves_nothing():
    tracker, image = Tracker(), table(ROW)
    lights = [1] * 6 + [1 - step / 20 for step in range(1, 14)]  # the first reading takes some frames
    scenes = [tracker.look(cv2.convertScaleAbs(image, alpha=light), step / 10) for step, light in enumerate(lights)]
    held = [(names(scene.pieces), scene.covered) for scene in scenes[6:]]
    assert held == [(["10S", "QD", "back"], frozenset())] * 13
