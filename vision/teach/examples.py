"""The owner's examples, and what they teach the readers. They are pictures, so they outlive any one set of weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from vision.read.corrections import TRAITS, Example, Memory
from vision.read.printed import Prints
from vision.scene import CARDS, JOKER, SUITS, Array
from vision.track.request import Request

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
        if picture is None or not (self.is_print or self.name in TRAITS[self.trait][2]):
            raise ValueError("this is no example")
        return picture

    @property
    def is_print(self) -> bool:
        return self.trait == PRINT


def _traits(name: str) -> list[tuple[str, str]]:
    if name in CARDS:
        return [("rank", JOKER)] if name == JOKER else [("rank", name[:-1]), ("suit", name[-1])]
    return [(trait, name) for trait in ("suit", "value", "colour", "piece") if name in TRAITS[trait][2]]


def learnt_from(lesson: str, name: str, glimpse: Array, is_print: bool = False) -> list[Learnt]:
    """`name` is a card, just a suit, a die's value or colour, a tile or token, or that of a whole card's picture."""
    png = cv2.imencode(".png", glimpse)[1].tobytes()
    traits = [(PRINT, name)] if is_print else _traits(name)
    return [Learnt(lesson, trait, part, png) for trait, part in traits]


def memories(learnt: Sequence[Learnt]) -> Callable[[Request], Memory]:
    """For each request, the memory that has its printed cards."""
    examples = [Example(e.trait, e.name, e.picture, e.lesson.startswith(PLAY)) for e in learnt if not e.is_print]
    memory = Memory.of(examples)

    def prints_of(lessons: Sequence[str], optional: Sequence[str] = (), beside_indices: bool = False) -> Prints | None:
        own = [example for example in learnt if example.is_print and example.lesson in (*lessons, *optional)]
        # A box counts once it is all taught. Shown red cards alone, it would take a blue 6 for the red one.
        if not own or set(lessons) - {example.lesson for example in own}:
            return None
        return Prints([(example.name, example.picture) for example in own], beside_indices)

    @cache  # the tracker reads the whole table again whenever it is given another memory
    def with_prints(lessons: tuple[str, ...], prints: Prints | None) -> Memory:
        prints = prints_of(lessons) or prints or prints_of(SUITS, [JOKER], beside_indices=True)
        return replace(memory, prints=prints) if prints else memory

    return lambda request: with_prints(request.lessons, request.prints)
