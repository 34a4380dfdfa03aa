"""A search that is too slow for one frame goes in steps, so that the tracker can carry it on in the next."""

from collections.abc import Callable, Generator
from typing import TypeVar

Found = TypeVar("Found")
# Before each step it yields that step's work, where 6 is about the decoding of a 1080p frame.
Steps = Generator[float, None, Found]


def at_once(steps: Steps[Found]) -> Found:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            found: Found = end.value
            return found


def unless(is_outdated: Callable[[], bool], steps: Steps[Found]) -> Steps[Found | None]:
    """They are given up as soon as what they would find is out of date."""
    while not is_outdated():
        try:
            yield next(steps)
        except StopIteration as end:
            found: Found = end.value
            return found
    return None
