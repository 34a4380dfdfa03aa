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
    zone: Zone
    began: float
    is_urgent: bool
    next_work: float = 0

    def budget(self, t: float) -> float:
        if self.zone.is_swept:
            return SWEEP
        return FIRST if self.zone.is_first or t - self.began > LATE_S else CHANGE


class Backlog(Generic[Found]):
    """Urgent searches go first, and then the others in their order. The sweep gets the time that is left."""

    def __init__(self) -> None:
        self._searches: list[_Search[Found]] = []
        self._spent = 0.0

    def __bool__(self) -> bool:
        return bool(self._searches)

    def add(self, steps: Steps[list[Found]], zone: Zone, t: float, is_urgent: bool = False) -> None:
        """`t` is when the zone was due."""
        if zone.is_swept and any(search.zone is not zone for search in self._searches):
            return
        self._searches.append(_Search(steps, zone, t, is_urgent))
        self._searches.sort(key=lambda search: (search.zone.is_swept, not search.is_urgent))

    def spend(self, work: float) -> None:
        """On something else in this frame."""
        self._spent += work

    def advance(self, t: float) -> list[Found]:
        found: list[Found] = []
        budget = max((search.budget(t) for search in self._searches), default=0)
        while self._searches:
            search = self._searches[0]
            if self._spent and self._spent + search.next_work > budget:
                break
            self._spent += search.next_work
            try:
                search.next_work = next(search.steps)
            except StopIteration as end:
                found += end.value
                self._searches.remove(search)
        self._spent = 0
        return found
