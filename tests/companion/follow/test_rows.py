from companion.follow.rows import runs
from vision.scene import Piece


def backs(*places):
    return [Piece(complex(120 * place, 300), 1j, 100, 140, False, ()) for place in places]


def test_an_even_row_is_found():
    row = backs(*range(8))
    assert [line for _, line in runs(row, 8)] == [row]


def test_the_stock_does_not_make_up_for_a_wire_that_was_overlooked():
    assert list(runs(backs(-1.8, 0, 1, 2, 3.9, 5, 6, 7), 8)) == []
