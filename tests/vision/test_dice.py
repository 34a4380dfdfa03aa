"""The shipped nets, on rendered dice."""

import cmath
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from tests.support.throws import laid_out, on_table, thrown
from vision.read.photos import read_photo
from vision.render import art, marks
from vision.render.dice import BODIES, Thrown, plain_make
from vision.render.layout import Card
from vision.render.table import draw_cards
from vision.scene import SURE
from vision.track.rolls import Rolls

STYLES = {"pips": marks.pips, "numerals": marks.numeral, "segments": marks.segments}
RED = plain_make("red")


def named(dice):
    return sorted((die.value, die.colour) for die in dice)


def sure(dice):
    return [die for die in dice if die.confidence >= SURE]


@pytest.mark.parametrize("style", STYLES)
def test_every_face_in_every_colour(style):
    dice = [(value, colour) for value in range(1, 7) for colour in BODIES]
    image = laid_out([(value, plain_make(colour, STYLES[style])) for value, colour in dice], seed=1)
    assert named(read_photo(image).dice) == sorted(dice)


@pytest.mark.parametrize("value", [2, 5, 6])
def test_seven_segments_at_any_angle_and_28_pixels(value):
    dice = thrown([(value, plain_make("blue", marks.segments))] * 24, seed=2, size=28)
    image = on_table([replace(die, degrees=15 * turn) for turn, die in enumerate(dice)])
    assert named(read_photo(image).dice) == [(value, "blue")] * 24


def test_dice_that_touch_are_translucent_and_show_their_sides():
    make, step = replace(RED, clearness=0.8), cmath.rect(41, 0.3)
    dice = [Thrown(i + 1, 400 + 200j + step * complex(i % 3, i // 3), 40, 17, make, 0.3 + 0.4j) for i in range(6)]
    assert named(read_photo(on_table(dice)).dice) == [(value, "red") for value in range(1, 7)]


def test_dice_on_cards_are_dice_and_the_cards_pips_are_not():
    table = on_table([])
    draw_cards(table, [Card(f"{rank}S", complex(120 + 140 * i, 270)) for i, rank in enumerate("A23456")])
    reading = read_photo(on_table([Thrown(3, 540 + 270j, 32, 20, plain_make("white"), 0.2j)], table=table))
    assert (named(reading.dice), len(reading.cards)) == ([(3, "white")], 6)


def test_other_dice_and_printed_dice_are_not_dice():
    table = on_table([])
    table[330:450, 200:760] = 40, 25, 20
    for value in range(1, 7):
        x = 160 + 90 * value
        table[370:410, x - 20 : x + 20] = 240
        art.stamp(table, (marks.pips, marks.segments)[value % 2](value), (x, 390), (40, 40), (20, 20, 20))
    make = replace(plain_make("blue", partial(marks.numeral, height=0.45)), bevel=0.06, ball=2)
    others = thrown([(3, replace(make, sides=sides)) for sides in (4, 8, 10, 12, 20)] + [(3, RED)], seed=3, size=40)
    assert named(read_photo(on_table(others, table=table)).dice) == [(3, "red")]


@pytest.mark.parametrize("sides", [8, 12])
def test_no_small_die_of_another_shape_is_a_sure_d6(sides):
    makes = (plain_make(colour, partial(marks.numeral, height=0.45)) for colour in [*BODIES] * 3)
    others = [(1 + n % 6, replace(make, bevel=0.06, ball=2, sides=sides)) for n, make in enumerate(makes)]
    for size in 28, 34, 40:
        assert sure(read_photo(on_table(thrown(others, size, size), size)).dice) == []


def test_a_filmed_roll_is_read_once_when_its_last_die_has_stopped():
    table, rng, rolls, told = on_table([]), np.random.default_rng(4), Rolls(), []
    rests = thrown([(value, RED) for value in (2, 2, 5)], seed=4)
    for number in range(50):
        t = number / 10
        tumbles = (max(0, stop - t) for stop in (1, 1.3, 2.4))
        dice = [
            replace(die, at=die.at + 150j * left, degrees=700 * left, value=int(rng.integers(1, 7))) if left else die
            for die, left in zip(rests, tumbles, strict=True)
        ]
        if roll := rolls.look(on_table(dice if t > 0.4 else [], table=table), t):
            told.append((named(roll), 2.4 <= t <= 3.4))
    assert told == [([(2, "red"), (2, "red"), (5, "red")], True)]


def test_a_nudge_a_shake_or_a_passing_hand_is_no_roll_but_the_same_throw_again_is():
    three, four = thrown([(3, RED), (4, RED)], seed=5)
    nudged = on_table([replace(three, at=three.at - 25j), four])
    under_a_hand = nudged.copy()
    under_a_hand[:, :170] = 140, 165, 215
    tables = [
        (on_table([three, four]), [3, 4]),
        (nudged, []),
        (under_a_hand, []),
        (under_a_hand, []),
        (nudged, []),
        (on_table([four]), []),
        (on_table([three, four]), [3]),
    ]
    rolls = Rolls()
    for second, (image, roll) in enumerate(tables):
        looks = (rolls.look(np.roll(image, tenth % 3, 1), second + tenth / 10) for tenth in range(10))
        assert sorted(die.value for dice in looks for die in dice) == roll


def test_a_die_that_spins_too_fast_to_be_seen_holds_the_roll_back():
    rolls, resting = Rolls(), laid_out([(2, RED)], seed=5)
    for tenth in range(20):
        blur = cv2.circle(resting.copy(), (500 + 14 * tenth, 300), 22, BODIES["blue"], -1)
        assert rolls.look(blur, tenth / 10) == []
    assert [die.value for tenth in range(20, 30) for die in rolls.look(resting, tenth / 10)] == [2]
