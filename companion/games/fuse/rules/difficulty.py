"""Whether a bomb can be defused, and how hard that is."""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from companion.games.fuse.rules.bomb import NUMBER, WHEEL, Bomb, Load, Sum, with_die
from companion.games.fuse.rules.dice import COLOURS, FACES, OF_A_COLOUR, UNSEEN, are_in_the_set, colour_of, number_of

MOST_DICE_FOR = 6.5, 9.8, 14  # a bomb of 1, 2 and 3 points, in `dice_needed`
LARGE = 6  # the dice of a double stack or a large pyramid, and its points


@lru_cache(1024)
def _stand_ins(bomb: Bomb, space: int) -> dict[str, str]:
    """Each face that the space accepts, and the first one that its links cannot tell from it."""
    traits = {trait for link in bomb.links if space in link.spaces for trait in link.traits}
    firsts: dict[object, str] = {}
    return {
        face: firsts.setdefault((WHEEL in traits and colour_of(face), NUMBER in traits and number_of(face)), face)
        for face in bomb.spaces[space].faces
    }


def _outlook(bomb: Bomb, load: Load) -> tuple[object, ...]:
    """All that the empty spaces depend on. Trying only one load for each keeps a search short on any card."""
    halfway = (link.so_far(load) for link in bomb.links if not all(load[space] for space in link.spaces))
    return (*map(bool, load), *halfway)


def _is_in_reach(bomb: Bomb, link: Sum, load: Load) -> bool:
    """By the least and the most that its dice can still come to."""
    numbers = ((number_of(die),) if (die := load[space]) else bomb.spaces[space].numbers for space in link.spaces)
    terms = [[factor * number for number in some] for factor, some in zip(link.factors, numbers, strict=True)]
    return any(map(link.is_met_by, range(sum(map(min, terms)), sum(map(max, terms)) + 1)))


def tries(bomb: Bomb, load: Load) -> Iterator[bool]:
    """Searches for a way to finish it with the 25 dice, and says of each load that it tries whether that is one."""
    tried: set[object] = set()

    def from_here(load: Load) -> Iterator[bool]:
        fits = not bomb.misfits(load)
        yield fits and all(load) and are_in_the_set(load)
        if all(load) or not fits:
            return
        # The set runs out only if every die of a large card has the same colour.
        colours = {colour_of(die) for die in load if die}
        risky = frozenset((colours or COLOURS) if len(load) > OF_A_COLOUR and len(colours) < 2 else ())
        if (outlook := (risky, _outlook(bomb, load))) in tried:
            return
        tried.add(outlook)
        if all(_is_in_reach(bomb, link, load) for link in bomb.links if isinstance(link, Sum)):
            space = load.index(None)
            faces = {(risky & {colour_of(face)}, first): face for face, first in _stand_ins(bomb, space).items()}
            for face in faces.values():
                yield from from_here(with_die(load, space, face))

    return from_here(load)


@lru_cache(4096)
def can_finish(bomb: Bomb, load: Load) -> bool:
    """Whether the 25 dice can defuse it, while those that lie on it stay."""
    return any(tries(bomb, load))


@dataclass(frozen=True)
class _Position:
    """Equal to those of the same outlook, so that the cache works out only one of them."""

    bomb: Bomb
    outlook: object
    load: Load = field(compare=False)


def _dice_needed(bomb: Bomb, load: Load) -> float:
    return _needed_from(_Position(bomb, load if UNSEEN in load else _outlook(bomb, load), load))


@lru_cache(100_000)
def _needed_from(position: _Position) -> float:
    bomb = position.bomb
    load = position.load
    if all(load):
        return 0
    after = dict.fromkeys(FACES, math.inf)
    for space in bomb.open_spaces(load):
        stand_ins = _stand_ins(bomb, space)
        loads = ((first, with_die(load, space, first)) for first in set(stand_ins.values()))
        needs = {first: math.inf if bomb.misfits(next_) else _dice_needed(bomb, next_) for first, next_ in loads}
        for face, first in stand_ins.items():
            after[face] = min(after[face], needs[first])
    # Whoever takes only the best few faces waits longer for one, and has less left to do.
    best = sorted(after.values())
    return min((len(FACES) + sum(best[:taken])) / taken for taken in range(1, len(FACES) + 1))


def dice_needed(bomb: Bomb, load: Load) -> float:
    """How many random dice must be offered on average, one by one, to someone who takes or leaves each as is best."""
    if bomb.misfits(load):
        return math.inf
    firsts = (die if die in (None, UNSEEN) else _stand_ins(bomb, space)[str(die)] for space, die in enumerate(load))
    return _dice_needed(bomb, tuple(firsts))


def points(bomb: Bomb) -> int:
    return LARGE if len(bomb.spaces) == LARGE else 1 + bisect(MOST_DICE_FOR, dice_needed(bomb, bomb.bare))
