"""Whether a bomb can be defused, and how hard that is."""

import math
from bisect import bisect
from functools import lru_cache

from companion.games.fuse.bomb import NUMBER, WHEEL, Bomb, Load, with_die
from companion.games.fuse.dice import FACES, UNSEEN, are_in_the_set, colour_of, number_of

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


def _may_finish(bomb: Bomb, load: Load) -> bool:
    """By the links alone, with dice of every colour to spare."""
    if bomb.misfits(load):
        return False
    linked = [space for link in bomb.links for space in link.spaces if not load[space]]
    faces = dict.fromkeys(_stand_ins(bomb, linked[0]).values()) if linked else ()
    return not linked or any(_may_finish(bomb, with_die(load, linked[0], face)) for face in faces)


@lru_cache(4096)
def can_finish(bomb: Bomb, load: Load) -> bool:
    """Whether the 25 dice can defuse it, while those that lie on it stay."""
    if not (are_in_the_set(load) and _may_finish(bomb, load)):
        return False
    if all(load):
        return True
    space = load.index(None)
    # One number for each colour and stand-in, or six dice of one colour would take ages to rule out.
    faces = {(colour_of(face), first): face for face, first in _stand_ins(bomb, space).items()}
    return any(can_finish(bomb, with_die(load, space, face)) for face in faces.values())


@lru_cache(100_000)
def _dice_needed(bomb: Bomb, load: Load) -> float:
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
