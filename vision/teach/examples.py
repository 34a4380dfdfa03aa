"""The owner's examples, and what they teach the readers. They are pictures, so they outlive any one set of weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from vision.read.corrections import TRAITS, Example, Memory
from vision.read.printed import Prints
from vision.scene import CARDS, JOKER, Array
from vision.teach import boxes

PLAY = "play "  # begins the name of a lesson that a correction gave
PRINT = "print"  # the trait of a whole card's picture


@dataclass(frozen=True)
class Learnt:
    lesson: str
    trait: str
    name: str
    png: bytes

    @property
    def picture(self) -> Array:
        picture = cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR) if self.png else None
        if picture is None or self.name not in (
            boxes.CARDS_OF[self.lesson] if self.is_print else TRAITS[self.trait][2]
        ):
            raise ValueError("this is no example")
        return picture

    @property
    def is_print(self) -> bool:
        return self.trait == PRINT


def _traits(lesson: str, name: str) -> list[tuple[str, str]]:
    if lesson in boxes.CARDS_OF:
        return [(PRINT, name)]
    if name in CARDS:
        return [("rank", JOKER)] if name == JOKER else [("rank", name[:-1]), ("suit", name[-1])]
    return [(trait, name) for trait in ("suit", "value", "colour", "piece") if name in TRAITS[trait][2]]


def learnt_from(lesson: str, name: str, glimpse: Array) -> list[Learnt]:
    """`name` is a card, just a suit, a die's value or colour, or a tile or token."""
    png = cv2.imencode(".png", glimpse)[1].tobytes()
    return [Learnt(lesson, trait, part, png) for trait, part in _traits(lesson, name)]


def memories(learnt: Sequence[Learnt]) -> Callable[[str | None], Memory]:
    """For each box, the memory that has its printed cards."""
    examples = [Example(e.trait, e.name, e.picture, e.lesson.startswith(PLAY)) for e in learnt if not e.is_print]
    memory = Memory.of(examples)

    @cache  # the tracker reads the whole table again whenever it is given another memory
    def memory_for(box: str | None) -> Memory:
        if not box:
            return memory
        course = boxes.LESSONS.get(box, {}).keys()
        own = [example for example in learnt if example.lesson in course]
        # A box counts once it is all taught. Shown red cards alone, it would take a blue 6 for the red one.
        if own and course == {example.lesson for example in own}:
            return replace(memory, prints=Prints([(example.name, example.picture) for example in own]))
        return replace(memory, prints=boxes.own_prints(box))

    return memory_for
