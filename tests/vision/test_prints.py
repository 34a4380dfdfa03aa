"""Cards with no corner index, and the project's own printed ones."""

import subprocess
from contextlib import closing
from itertools import product

import cv2
import numpy as np
import pytest

from companion.games.explosiv.camera.boxes import LESSONS, printed
from companion.games.explosiv.extras.printing import cards_pdf
from companion.games.explosiv.lobby import load_pile
from companion.storage.taught import Taught
from tests.support.boxes import BOXES, lesson_laid_out, teach_box
from tests.support.teaching import photo
from vision.pixels import Pyramid, resized
from vision.read.corrections import NOTHING
from vision.read.photos import read_photo
from vision.read.steps import at_once
from vision.render import art
from vision.render.film import Look
from vision.render.layout import Card
from vision.scene import SURE
from vision.teach.lessons import prints_shown
from vision.track.request import Request

LINES = ["3H 8D 6H 5D", "8H 2D 5H 6D AH", "7D 4H"]


@pytest.mark.parametrize("design", BOXES)
def test_a_taught_box_is_read_in_overlapped_lines_after_a_restart(design, tmp_path):
    with closing(Taught(tmp_path / "taught")) as taught:
        teach_box(taught, BOXES[design])
    with closing(Taught(tmp_path / "taught")) as taught:
        assert taught.memory.prints is None  # other games need not look for them
        prints = taught.memory_for(Request(lessons=tuple(LESSONS))).prints
    cards = [
        Card(name, complex(600 + 240 * line + 5 * place, 300 + 60 * place), 4 - 2 * place)
        for line, names in enumerate(LINES)
        for place, name in enumerate(names.split())
    ]
    found = at_once(prints.find(Pyramid(photo(cards, Look(8, BOXES[design], "wood", 25))), 115))
    assert sorted(card.card for card in found) == sorted(card.name for card in cards)
    assert {card.card for card in found if card.confidence >= SURE} >= {line[-2:] for line in LINES}


def test_a_box_counts_once_it_is_all_taught_and_another_boxs_cards_are_not_named():
    taught, (*lessons, last) = Taught(), LESSONS
    teach_box(taught, BOXES["noir"], lessons)
    assert taught.memory_for(Request(lessons=tuple(LESSONS))).prints is None
    teach_box(taught, BOXES["noir"], [last])
    for design, sure in ("noir", 8), ("banded", 0), ("full_bleed", 0):
        prints = taught.memory_for(Request(lessons=tuple(LESSONS))).prints
        found = at_once(prints.find(Pyramid(lesson_laid_out("explosiv-D", BOXES[design])), 115))
        assert sum(card.confidence >= SURE for card in found) == sure


def test_a_lesson_in_two_equal_rows_names_nothing():
    cards = [Card(f"{n}H", complex(600 + n % 4 * 170, 400 + n // 4 * 250)) for n in range(8)]
    shown = prints_shown(photo(cards, Look(3, BOXES["banded"])), "explosiv-H", NOTHING)
    assert [card.name for card in shown] == [None] * 8


def cut_from(pdf, page):
    """The nine cards of a page, as scissors would give them. One pixel is a quarter of a millimetre."""
    command = ["pdftoppm", "-r", "101.6", "-f", str(page), "-l", str(page), "-png"]
    sheet = cv2.imdecode(np.frombuffer(subprocess.check_output(command, input=pdf), np.uint8), cv2.IMREAD_COLOR)
    top, left = (sheet.shape[0] - 3 * 335) // 2, (sheet.shape[1] - 3 * 236) // 2
    cuts = (sheet[top + row * 335 :, left + column * 236 :][:335, :236] for row, column in product(range(3), repeat=2))
    return [art.cut_out(resized(card, 200, 284)) for card in cuts]


@pytest.mark.parametrize("paper", ["a4", pytest.param("letter", marks=pytest.mark.accept)])
def test_cards_cut_from_the_pdf_are_read_without_teaching(paper):
    pdf = cards_pdf(load_pile(None), paper)

    def laid_out(page, count):
        cards = [Card(str(n), complex(500 + n % 5 * 190, 380 + n // 5 * 260), 23 * n) for n in range(count)]
        pictures = cut_from(pdf, page)
        return photo(cards, Look(page, lambda name: pictures[int(name)], "wood"))

    for page, suit in enumerate("HSDC", 1):
        read = sorted(card.card for card in read_photo(laid_out(page, 8)).cards)
        assert read == sorted(rank + suit for rank in "A2345678")
    found = [at_once(printed().find(Pyramid(laid_out(*sheet)), 115)) for sheet in ((5, 9), (7, 7))]
    assert sorted(int(card.card) for cards in found for card in cards) == list(load_pile(None))
