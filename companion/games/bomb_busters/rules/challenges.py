"""The ten challenge cards, by their numbers, and whether each is met."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from companion.games.bomb_busters.rules.board import Board, Deed
from companion.games.bomb_busters.rules.stands import Stand
from companion.games.bomb_busters.rules.wires import RED, is_blue

CARDS = tuple(range(1, 11))
CALL_A_RED, EVENS, PAIRS, SUM, SOLOS, ISLANDS, STAIRS, FIRST_TWO, ALL_ODD, ENDS = CARDS
ON_A_STAND = PAIRS, ISLANDS, ALL_ODD, ENDS  # which real stands leave to their owners to declare
LONGEST_RUN = 4  # of turns


def is_on(card: int, stand: Stand) -> bool:
    runs = [len(list(tiles)) for is_cut, tiles in groupby(stand, lambda tile: tile.cut) if not is_cut]
    blues = [int(tile.value) for tile in stand if not tile.cut and is_blue(tile.value)]
    return {
        PAIRS: len(runs) > 1 and {*runs} == {2},
        ISLANDS: runs.count(1) >= 5,
        ALL_ODD: len(blues) >= 6 and all(number % 2 for number in blues),
        ENDS: sum(tile.cut for tile in stand) >= 7 and not (stand[0].cut or stand[-1].cut),
    }.get(card, False)


def _run(deeds: Sequence[Deed], turns: int) -> list[int]:
    """The numbers that the last so many turns have cut, if each has cut one."""
    numbers = [int(deed.cut) for deed in deeds[-turns:] if deed.cut and is_blue(deed.cut)]
    return numbers if len(numbers) == turns else []


def is_played(card: int, board: Board) -> bool:
    deeds = board.deeds
    return {
        CALL_A_RED: (deeds[-1].kind, deeds[-1].cut) == ("group", RED),
        EVENS: {number % 2 for number in _run(deeds, 4)} == {0},
        SUM: len(board.finished) >= 3 and sum(board.finished[:3]) == 18,
        SOLOS: [deed.kind for deed in deeds[-2:]] == ["solo"] * 2,
        STAIRS: {later - earlier for earlier, later in pairwise(_run(deeds, 3))} in ({1}, {-1}),
        FIRST_TWO: {*board.finished[:2]} == {*board.numbers},
    }.get(card, False)
