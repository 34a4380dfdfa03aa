"""Rendered dice and decks whose seeds, fonts, tables and designs training never saw."""

from collections import Counter
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from companion.storage.taught import Taught
from tests.support.teaching import dutch_deck, teach_deck, tried
from tests.support.throws import unseen_table
from vision.read.photos import read_photo
from vision.render import marks
from vision.render.dice import Thrown, draw_dice
from vision.training import decks, makes, sheets
from vision.training.camera import photographed

pytestmark = pytest.mark.accept

FUSE_COLOURS = "red", "blue", "green", "yellow", "black"
FONTS, FAMILIES = Path("/usr/share/fonts"), ("cantarell", "comfortaa", "inter")
SEGMENT_FONTS = "*/dseg/DSEG7*-Bold*.ttf"


def unseen_fonts():
    files = (file for name in FAMILIES for file in FONTS.glob(f"*/{name}/*.[ot]tf"))
    fonts = sorted(str(file) for file in files if file.stem.endswith(("-Regular", "-Bold")))
    assert len(fonts) >= len(FAMILIES)
    assert set(fonts).isdisjoint(decks.fonts())
    return fonts


def throw(rng, colour, style, fonts, harsh):
    """Nine dice of 28 to 48 pixels, of three makes, under a cheap camera."""
    image, size = unseen_table(rng, 360), rng.uniform(28, 48)
    faces = [makes.any_mark(rng, style, fonts) for _ in range(3)]
    if style == "segments":  # training draws its own, so one make has a real font's
        faces[0] = partial(marks.numeral, font=str(rng.choice(sorted(FONTS.glob(SEGMENT_FONTS)))), weight=0)
    three = [makes.any_make(rng, colour, mark) for mark in faces]
    under = complex(*rng.uniform(-400, 760, 2))  # the camera
    places = (complex(70 + i % 3 * 110, 70 + i // 3 * 110) + complex(*rng.uniform(-18, 18, 2)) for i in range(9))
    dice = [
        Thrown(int(rng.integers(1, 7)), at, size, rng.uniform(0, 360), three[i % 3], (under - at) / 1800)
        for i, at in enumerate(places)
    ]
    draw_dice(rng, image, dice, makes.any_lamp(rng))
    return photographed(rng, image, 360, harsh=harsh), Counter((die.value, colour) for die in dice)


@cache
def dice_rates(harsh):
    """Precision and recall, by colour and by style."""
    fonts, tallies = unseen_fonts(), {name: Counter() for name in (*FUSE_COLOURS, *makes.STYLES)}
    for seed, (colour, style, _) in enumerate(product(FUSE_COLOURS, makes.STYLES, range(40)), 900_000):
        image, truth = throw(np.random.default_rng(seed), colour, style, fonts, harsh)
        seen = Counter((die.value, die.colour) for die in read_photo(image).dice)
        for name in colour, style:
            tallies[name].update(right=(seen & truth).total(), seen=seen.total(), truth=truth.total())
    rates = {name: (t["right"] / t["seen"], t["right"] / t["truth"]) for name, t in tallies.items()}
    for name, (precision, recall) in rates.items():
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f} of {tallies[name]['truth']}")
    return rates


@pytest.mark.parametrize("name", [*FUSE_COLOURS, *makes.STYLES])
def test_dice_of_each_colour_and_each_style(name):
    assert min(dice_rates(harsh=False)[name]) >= 0.99
    assert min(dice_rates(harsh=True)[name]) >= (0.97 if name == "yellow" else 0.98)


@pytest.mark.parametrize("name", ["slavic_costumes", "tarocco", "dutch"])
def test_teaching_a_deck_whose_faces_training_never_saw(name):
    assert name not in sheets.TRAINED
    deck, taught = dutch_deck if name == "dutch" else cache(lambda card: sheets.side(name, card).image), Taught()
    teach_deck(taught, deck)
    before, after = tried(deck, range(4)), tried(deck, range(4), taught.memory)
    print(f"before {dict(before)}, after {dict(after)}")
    assert before["right"] < after["right"] >= 0.98 * after["cards"]
    assert after["wrong"] == 0
