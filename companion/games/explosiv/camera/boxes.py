"""The cards that are known by their pictures: those of the owner's box, and the printed explosive cards."""

from functools import cache

from vision.read.printed import Prints
from vision.render import explosiv
from vision.scene import RANKS

PLUSES = range(1, 9)
# The cards that each lesson shows, in order. A suit stands for a colour.
LESSONS = {f"explosiv-{suit}": tuple(rank + suit for rank in RANKS[:8]) for suit in "HDCS"} | {
    "explosiv-plus": tuple(f"+{plus}" for plus in PLUSES),
    "explosiv-minus": tuple(f"-{plus}" for plus in PLUSES),
}


@cache
def printed() -> Prints:
    return Prints([(f"+{plus}", explosiv.plus_side(plus)) for plus in PLUSES], beside_indices=True)
