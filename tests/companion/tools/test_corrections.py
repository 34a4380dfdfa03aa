"""What people say in play about a card reaches the teacher, and nothing else does."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from companion.storage.taught import Taught
from companion.tools.teacher import Teacher
from tests.support.filmed import Filmed
from tests.support.party import BEN
from vision.scene import Piece


@pytest.fixture
def table():
    table = Filmed()
    table.heard = {}
    table.table.referee.corrected = lambda step, piece, name: table.heard.update({step: (piece.card, name)})
    return table


def named(table):
    return [(read, name) for read, name in table.heard.values() if name]


def test_a_card_that_was_read_and_left_teaches_nothing(table):
    table.players.cut("9D", tidy=False)
    table.on()
    table.undo()
    assert named(table) == []


def test_an_answer_teaches_until_it_is_undone(table):
    table.readings["9D"] = (("6H", 0.5), ("6S", 0.4))
    table.players.cut("9D", tidy=False)
    table.on(2)
    table.answer(BEN, 0)
    assert named(table) == [("6H", "9D")]
    table.undo()
    assert named(table) == []


def test_a_corrected_correction_replaces_what_it_taught(table):
    table.players.cut("9D", tidy=False)
    table.on()
    for tool in "HS":
        table.do(BEN, "revise", step=table.last_step(), move={"type": "cut", "wire": 1, "tool": tool})
        assert named(table) == [("9D", tool)]


def test_corrections_are_stored_and_go_with_the_deck(tmp_path):
    piece = replace(Piece(0, 1, 100, 140, True), glimpses=(np.full((40, 32, 3), 200, np.uint8),))
    for work, lessons in (
        (lambda teacher: teacher.corrected("1.7", piece, "QS"), {"play 1.7"}),
        (lambda teacher: teacher.forget("dice"), {"play 1.7"}),
        (lambda teacher: teacher.forget("deck"), set()),
    ):
        with closing(Taught(tmp_path / "taught")) as taught, closing(Teacher(taught, None)) as teacher:
            work(teacher)
        with closing(Taught(tmp_path / "taught")) as reopened:
            assert reopened.lessons == lessons
