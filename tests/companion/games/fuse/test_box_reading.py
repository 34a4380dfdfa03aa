"""What is proposed for a card of a box, from one frame of it."""

from collections import Counter
from functools import cache

import cv2
import numpy as np
import pytest

from companion.games.fuse.extras.proposal import propose
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.known_cards import KNOWN
from tests.accept import test_unseen
from tests.support.fuse.designs import BOX, Design
from vision.read.mats.diagram import read_diagram
from vision.teach.card_photo import card_shown, look_alike

design = cache(Design)


def printed(card):
    """As a sharp camera would see it."""
    return cv2.resize(design(4, "segments").draw(card)[0], (288, 189), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(
    "dice",
    [
        "red/black + blue/2 = 7",
        "5, yellow, green 2",
        "4 > _ > _",
        "# = #/C = C",
        "C & # ≠ C & #",
        "# - # < 3",
        "stack # = # > #, black",
        "stack 1/2, 3/4; stack red, blue",
        "pyramid blue, 4 then yellow",
    ],
)
def test_each_kind_of_card_is_read_without_being_known(dice):
    card = Card(points=3, dice=dice)
    diagram = read_diagram(printed(card))
    proposal = propose(diagram, ())
    assert (proposal.dice, proposal.points) == (dice, 3)
    assert [foot / 3 for foot in diagram.feet] == pytest.approx(design(4, "segments").draw(card)[1], abs=1)


def test_a_known_card_settles_what_is_blurred_and_it_stays_in_doubt():
    card = Card(points=4, dice="2, 2, 2")
    picture = printed(card)
    x, y = (round(3 * part) for foot in design(4, "segments").draw(card)[1][1:2] for part in (foot.real, foot.imag))
    cv2.circle(picture, (x, y), 10, (90, 90, 90), -1)
    assert propose(read_diagram(picture), ()).dice != card.dice
    proposal = propose(read_diagram(picture), KNOWN)
    assert (proposal.dice, proposal.doubts) == (card.dice, (2,))


def test_a_known_card_does_not_replace_a_clear_one_that_is_like_it():
    assert propose(read_diagram(printed(Card(points=4, dice="2, 3, 2"))), KNOWN).dice == "2, 3, 2"


def test_nothing_is_read_on_a_fuse_card_or_a_bare_one():
    assert read_diagram(card_shown(design(0).shown("red"))) is None
    assert read_diagram(np.zeros((189, 288, 3), np.uint8)) is None


@pytest.mark.parametrize(("seed", "card"), [(2, KNOWN[0]), (0, KNOWN[12])], ids=["lines in the art", "a seam nearby"])
def test_a_card_is_cut_out_at_its_own_edges(seed, card):
    assert card_shown(design(seed).shown(card)).shape[0] == pytest.approx(189, abs=3)


def test_one_digit_tells_two_cards_apart_and_noise_does_not():
    one, again, other = (card_shown(design(0).shown(Card(points=2, dice=f"black/1, black/{n}"))) for n in (5, 5, 6))
    assert (look_alike(one, again), look_alike(one, other)) == (True, False)


@pytest.mark.accept
def test_boxes_in_designs_and_fonts_that_it_was_not_tuned_on():
    """It was tuned on seeds 0 to 5, in Pillow's font, DejaVu Sans and the project's own segments."""
    fonts, counts = test_unseen.unseen_fonts(), Counter()
    digits = [*fonts, *map(str, sorted(test_unseen.FONTS.glob(test_unseen.SEGMENT_FONTS))[:2])]
    for n, font in enumerate(digits):
        box = Design(100 + n, font, fonts[n % len(fonts)])
        for card in BOX:
            picture = card_shown(box.shown(card))
            diagram = None if picture is None else read_diagram(picture)
            proposal = diagram and propose(diagram, KNOWN)
            if not proposal:
                counts["not found" if picture is None else "unread"] += 1
                continue
            is_right = (proposal.dice, proposal.points) == (notation.plain(card.dice), card.points)
            is_marked = proposal.doubts or proposal.doubts_points
            counts[("right" if is_right else "wrong") + (", marked" if is_marked else "")] += 1
            counts["spaces"] += [foot / 3 for foot in diagram.feet] == pytest.approx(box.draw(card)[1], abs=3)
        print(font, dict(counts))
    cards = len(digits) * len(BOX)
    assert counts["right"] + counts["right, marked"] > 0.8 * cards
    assert counts["wrong"] < 0.02 * cards
