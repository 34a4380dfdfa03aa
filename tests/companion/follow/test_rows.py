from companion.follow.rows import StandIn, runs
from vision.scene import Piece, Scene


def backs(*places):
    return [Piece(complex(120 * place, 300), 1j, 100, 140, False, ()) for place in places]


def test_an_even_row_is_found():
    row = backs(*range(8))
    assert [line for _, line in runs(row, 8)] == [row]


def test_the_stock_does_not_make_up_for_a_wire_that_was_overlooked():
    assert list(runs(backs(-1.8, 0, 1, 2, 3.9, 5, 6, 7), 8)) == []


def test_a_cover_that_comes_twice_has_not_stayed():
    stand_in, row = StandIn(), backs(1, 2, 4, 5)

    def presumed(t):
        scene = Scene(t, (1920, 1080), tuple(row), frozenset({(11, 9)}))
        stand_in.look(scene)
        return stand_in.presumed(row, 5, scene)

    assert presumed(0) == []
    stand_in.look(Scene(1, (1920, 1080), ()))
    assert (presumed(2), [card.at for card in presumed(3)]) == ([], [360 + 300j])
