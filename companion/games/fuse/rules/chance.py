"""The Pi's dice. Each roll follows from the dealt seed, so the same table gets the same roll after an undo."""

from collections.abc import Iterable
from hashlib import sha256
from typing import TypeVar

from companion.games.fuse.rules.dice import NUMBERS
from companion.games.fuse.rules.state import State

Item = TypeVar("Item")


def shuffled(state: State, items: Iterable[Item], *purpose: object) -> list[Item]:
    """Afresh for each draw and each purpose. Items keep their order among each other, whichever are left out."""
    return sorted(items, key=lambda item: sha256(repr((state.seed, state.rolled, purpose, item)).encode()).digest())


def draw(state: State) -> tuple[str, ...]:
    bag = state.bag
    dice = [(colour, bag[:place].count(colour)) for place, colour in enumerate(bag)]
    drawn = shuffled(state, dice)[: state.to_draw]
    return tuple(f"{colour} {shuffled(state, NUMBERS, colour, twin)[0]}" for colour, twin in drawn)


def throw_again(state: State, die: str) -> int:
    """It makes no difference in which order the unused dice are thrown."""
    return int(shuffled(state, NUMBERS, die, state.turn.roll.count(die))[0])
