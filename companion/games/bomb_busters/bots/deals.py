"""Counts the deals that fit some clues, without listing them.

Stands are sorted, so a deal can be made from the 1s up: each kind of wire adds a run to each stand. All that matters
to the later kinds is how far each stand is filled, and how many reds and yellows are out. An array with an axis for
each of these holds the count. Copies are told apart, so a run of k weighs 1/k!, whether its wires are hidden or not.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice, product
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from companion.games.bomb_busters.bots.clues import Clues, Wires
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, copies, value_of

Array = NDArray[np.float64]
Runs = list[Array]  # for each stand: the weight by kind of wire, its run's first place, and the place after its last
# Added or taken away: places that are narrowed, and pairs that are in order.
Term = tuple[int, list[tuple[Place, Wires]], list[tuple[Place, Place]]]
EVERY_DEAL: Term = 1, [], []


def _is_one_run(wires: Wires, places: frozenset[Place]) -> bool:
    return len(wires) == 1 and len({stand for stand, _ in places}) == 1


def _alternatives(clues: Clues) -> Iterator[list[Term]]:
    """Clues that no single run can check, each as a sum of plainer ones."""
    for wires, places in sorted(clues.among, key=lambda clue: (len(clue[1]), sorted(clue[1]), sorted(clue[0]))):
        if not _is_one_run(wires, places) and not any(clues.may_be[place] <= wires for place in places):
            yield [EVERY_DEAL, (-1, [(place, frozenset(clues.wires) - wires) for place in places], [])]
    for a, b, equal in clues.labels:
        sign = 1 if equal else -1
        blues = clues.other_than(RED, YELLOW)
        alike: list[Term] = [(sign, [(a, blues), (b, blues)], [(a, b), (b, a)])]
        alike += [(sign, [(a, wires), (b, wires)], []) for wires in map(clues.of_value, (RED, YELLOW))]
        yield alike + [EVERY_DEAL] * (not equal)


def narrowed(clues: Clues, places: list[tuple[Place, Wires]]) -> Clues:
    may_be = dict(clues.may_be)
    for place, wires in places:
        may_be[place] &= wires
    return replace(clues, may_be=may_be)


def _stand_steps(clues: Clues, stand: int) -> Array:
    fits = [[wire in wires for place, wires in clues.may_be.items() if place[0] == stand] for wire in clues.wires]
    misfits = np.pad(np.logical_not(fits).cumsum(1), ((0, 0), (1, 0)))
    first, after = np.indices((misfits.shape[1],) * 2)
    steps: Array = sum((after - first == k) / factorial(k) for k in range(COPIES + 1)) * np.ones((len(fits), 1, 1))
    steps *= misfits[:, first] == misfits[:, after]
    for kind, wire in enumerate(clues.wires):
        steps[kind] *= after - first <= copies(wire)
    for wires, places in clues.among:
        if _is_one_run(wires, places) and min(places)[0] == stand:
            steps[clues.wires.index(min(wires))] *= covers(len(first), [place for _, place in places])
    for (own, place), length in clues.runs:
        if own == stand:
            steps *= ~covers(len(first), [place]) | (after - first == length)
    return steps


def covers(size: int, places: list[int]) -> NDArray[np.bool_]:
    """The runs that take in any of these places."""
    passed = np.searchsorted(sorted(places), np.arange(size))
    return np.less.outer(passed, passed)


def _colour_steps(clues: Clues, colour: str, used: int) -> Array:
    counts = (value_of(wire) == colour and copies(wire) == 1 for wire in clues.wires)
    return np.array([np.eye(used + 1) + np.eye(used + 1, k=1) * is_one for is_one in counts])


def _open_places(steps: Array) -> list[NDArray[np.intp]]:
    """How far one axis can be filled before each kind, and after the last. The rest need no room in the array."""
    start = np.arange(steps.shape[1]) == 0
    reached = [start]
    needed = [start[::-1]]
    for forwards, backwards in zip(steps > 0, steps[::-1] > 0, strict=True):
        reached.append(reached[-1] @ forwards)
        needed.append(backwards @ needed[-1])
    return [np.flatnonzero(a & b) for a, b in zip(reached, needed[::-1], strict=True)]


def _allowed(filled: list[NDArray[np.intp]], blues: int, order: list[tuple[Place, Place]]) -> NDArray[np.bool_]:
    *stands, reds, yellows = np.ix_(*filled)
    allowed: NDArray[np.bool_] = reduce(np.add, stands) == blues * COPIES + reds + yellows
    for (low, a), (high, b) in order:
        allowed &= (stands[low] > a) | (stands[high] <= b)
    return allowed.ravel()


def _advanced(count: Array, steps: list[Array]) -> list[Array]:
    """Axis by axis. Each goes from the front of the array to its back."""
    stages = [count]
    for step in steps:
        stages.append((stages[-1].reshape(len(step), -1).T @ step).ravel())
    return stages


def _add(runs: Runs, sign: int, clues: Clues) -> None:
    axes = [_stand_steps(clues, stand) for stand in range(len(runs))]
    axes += [_colour_steps(clues, RED, clues.reds), _colour_steps(clues, YELLOW, clues.yellows)]
    filled = [list(places) for places in zip(*map(_open_places, axes), strict=True)]
    if not all(map(len, filled[0])):
        return
    kinds = range(len(clues.wires))
    blues = np.cumsum([copies(wire) == COPIES for wire in clues.wires])
    cells = [[np.ix_(*ends) for ends in zip(filled[kind], filled[kind + 1], strict=True)] for kind in kinds]
    steps = [[axis[kind][cell] for axis, cell in zip(axes, cells[kind], strict=True)] for kind in kinds]
    allowed = [_allowed(filled[kind + 1], blues[kind], clues.order) for kind in kinds]
    counts = [np.ones(1)]
    for kind in kinds:
        counts.append(_advanced(counts[-1], steps[kind])[-1] * allowed[kind])
    # Back again with the ways to finish. A run's weight is the ways to get to it, times the ways to go on.
    to_finish = np.full(1, float(sign))
    for kind in reversed(kinds):
        to_finish = to_finish * allowed[kind]
        stages = _advanced(counts[kind], steps[kind])
        for axis, step in reversed(list(enumerate(steps[kind]))):
            after = to_finish.reshape(-1, step.shape[1])
            if axis < len(runs):
                runs[axis][kind][cells[kind][axis]] += stages[axis].reshape(len(step), -1) @ after * step
            to_finish = (step @ after.T).ravel()


def sums(clues: Clues) -> int:
    """Each doubles the work, or more."""
    return sum(1 for _ in _alternatives(clues))


def count(clues: Clues, most_sums: int) -> Runs:
    """Of the clues that take a sum, the vaguest are left out past `most_sums`."""
    sizes = {stand: place + 2 for stand, place in clues.may_be}
    runs = [np.zeros((len(clues.wires), size, size)) for size in sizes.values()]
    for terms in product(*islice(_alternatives(clues), most_sums)):
        plain = narrowed(clues, [place for _, places, _ in terms for place in places])
        order = [*clues.order, *(pair for *_, pairs in terms for pair in pairs)]
        if all(plain.may_be.values()):
            _add(runs, prod(sign for sign, *_ in terms), replace(plain, order=order))
    return runs
