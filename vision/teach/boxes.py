"""The sets of printed cards that a game can ask the camera to look for."""

from functools import cache

from vision.read.printed import Prints
from vision.render import explosiv
from vision.scene import RANKS

EXPLOSIV, EXPLOSIV_PRINTED = "explosiv", "explosiv-printed"
PLUSES = range(1, 9)

# For each box that is taught, its lessons and the cards that each shows, in order. A suit stands for a colour.
LESSONS = {
    EXPLOSIV: {f"explosiv-{suit}": tuple(rank + suit for rank in RANKS[:8]) for suit in "HDCS"}
    | {f"explosiv-{side}": tuple(f"{sign}{n}" for n in PLUSES) for side, sign in (("plus", "+"), ("minus", "-"))}
}
CARDS_OF = {lesson: names for lessons in LESSONS.values() for lesson, names in lessons.items()}


@cache
def own_prints(box: str) -> Prints | None:
    if box != EXPLOSIV_PRINTED:
        return None
    return Prints([(f"+{plus}", explosiv.plus_side(plus)) for plus in PLUSES], beside_indices=True)
