"""The side of a stack, which tells what its top die's place leaves in doubt."""

from dataclasses import replace

import numpy as np
import pytest

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.notation import read
from tests.support.fuse.bench import PARALLAX, Bench, pixels
from vision.pixels import Pyramid
from vision.read.mats.stacks import heights, side_of
from vision.render import art
from vision.render.dice import Thrown, draw_dice, plain_make
from vision.scene import COLOURS, Die

EDGE = 30


def side(colours, shift):
    """From the bottom up."""
    rng, table, foot = np.random.default_rng(0), art.blank(200, 200, (215, 220, 222)), 100 + 100j
    for storey, colour in enumerate(colours, 1):
        draw_dice(rng, table, [Thrown(3, foot + storey * shift, EDGE, 5 * storey, plain_make(colour), -shift / EDGE)])
    return side_of(Pyramid(table), Die(foot + len(colours) * shift, EDGE, 3, colours[-1], 1), shift)


@pytest.mark.parametrize("shift", [7j, -8, 6 - 9j])
@pytest.mark.parametrize("colours", [["red"], ["yellow", "red"], ["black", "green", "blue"]], ids=len)
def test_it_tells_the_height_and_the_colour_beneath(colours, shift):
    seen = side(colours, shift)
    assert heights(seen, abs(shift) / EDGE)[len(colours) - 1] > 0.5
    assert all(seen.beneath[COLOURS.index(colour)] > 0.25 for colour in colours[-2:-1])


@pytest.mark.parametrize(("colours", "flags"), [(["yellow"], 1), (["black", "yellow"], 0)])
def test_it_tells_a_wrong_die_that_lies_far_out_from_one_that_was_built_on(colours, flags):
    bench = Bench().throw("black 3", "yellow 4", "blue 2", "red 1")
    del bench.dice["black 3"]
    die, foot = bench.put(41, 0, "yellow 4").dice[41, 0], pixels(bench._feet(41)[0])
    shift = PARALLAX.shift(foot, 1)
    bench.dice[41, 0] = replace(die, at=foot + 1.6 * shift, side=side(colours, shift))
    assert len(bench.wait().told(m.Flagged)) == flags


def test_no_unseen_die_can_link_two_that_do_not_match():
    bomb = read("stack C = C = C")
    assert bomb.misfits(("yellow 1", "?", "yellow 2")) == set()
    assert bomb.misfits(("yellow 1", "?", "green 2")) == {0, 1, 2}
