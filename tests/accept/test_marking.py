"""The long checks are only as honest as their marking."""

import pytest

from tests.accept.marking import mark
from tests.support.bombs import worked_example

PLAYED = worked_example()
TOLD = [move | {"t": move["t"] + 0.4} for move in PLAYED.moves]
DEFUSED, UNFINISHED = {"outcome": "defused"}, {"outcome": "unfinished"}


@pytest.mark.parametrize(
    ("lines", "wrong", "missed"),
    [
        ([*TOLD, DEFUSED], 0, 0),
        ([*TOLD[1:], DEFUSED], 0, 1),
        ([*TOLD[:5], UNFINISHED], 0, 3),
        ([*TOLD, UNFINISHED], 0, 1),
        ([*TOLD[:-1], TOLD[-1] | {"t": 999}, DEFUSED], 0, 1),
        ([*TOLD, {"outcome": "exploded"}], 1, 0),
        ([*TOLD[:2], {"move": "wait", "t": 9}, *TOLD[2:], DEFUSED], 1, 6),
        ([TOLD[0] | {"t": 0}, *TOLD[1:], DEFUSED], 1, 8),
    ],
)
def test_wrong_and_missed_moves_are_counted(lines, wrong, missed):
    marks = mark(PLAYED, lines)
    assert (marks.moves, len(marks.wrong), len(marks.missed)) == (8, wrong, missed)
