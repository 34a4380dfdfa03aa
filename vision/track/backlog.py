"""Carries slow searches on from frame to frame, so that no frame takes long."""

from dataclasses import dataclass
from typing import Generic

from vision.read.steps import Found, Steps
from vision.track.schedule import Zone

# The work of one frame: on a change, on the first look at the table, and on the sweep.
CHANGE, FIRST, SWEEP = 8, 40, 5
LATE_S = 1  # then a change matters more than a quick frame


@dataclass(eq=False)
class _Search(Generic[Found]):
    steps: Steps[list[Found]]
    budget: float
    began: float
    next_work: float = 0


class Backlog(Generic[Found]):
    """Changes go first, in their order. The sweep gets the time that is left."""

    def __init__(self) -> None:
        self._searches: list[_Search[Found]] = []
        self._spent = 0.0

    def __bool__(self) -> bool:
        return bool(self._searches)

    def add(self, steps: Steps[list[Found]], zone: Zone, t: float) -> None:
        if zone.is_swept and self._searches:
            return
        self._searches.append(_Search(steps, FIRST if zone.is_first else SWEEP if zone.is_swept else CHANGE, t))
        self._searches.sort(key=lambda search: search.budget == SWEEP)

    def spend(self, work: float) -> None:
        """On something else in this frame."""
        self._spent += work

    def advance(self, t: float) -> list[Found]:
        found: list[Found] = []
        while self._searches:
            search = self._searches[0]
            is_late = search.budget == CHANGE and t - search.began > LATE_S
            if self._spent and self._spent + search.next_work > (FIRST if is_late else search.budget):
                break
            self._spent += search.next_work
            try:
                search.next_work = next(search.steps)
            except StopIteration as end:
                found += end.value
                self._searches.remove(search)
        self._spent = 0
        return found
