"""Carries slow searches on from frame to frame, so that no frame takes long."""

from dataclasses import dataclass
from typing import Generic

from vision.read.steps import Found, Steps
from vision.track.schedule import Zone

# The work of one frame: on a change, on the first look at the table, and on the sweep.
CHANGE, FIRST, SWEEP = 8, 40, 5
URGENT = 4  # is left for urgent searches, whatever else the frame has cost


@dataclass(eq=False)
class _Search(Generic[Found]):
    steps: Steps[list[Found]]
    zone: Zone
    began: float
    is_urgent: bool
    is_unlikely: bool
    next_work: float = 0

    def rank(self) -> tuple[bool, ...]:
        return not self.is_urgent, self.zone.is_swept, self.zone.is_first, self.is_unlikely

    def budget(self, patience_s: float, t: float) -> float:
        if self.zone.is_swept:
            return SWEEP
        is_late = t - self.began > patience_s * (2 if self.is_unlikely else 1)
        return FIRST if self.zone.is_first or is_late else CHANGE


class Backlog(Generic[Found]):
    """Urgent searches go first, then changes in their order, then the first look, and then the sweep."""

    def __init__(self, patience_s: float) -> None:
        """A change that has waited for longer matters more than a quick frame."""
        self._patience_s = patience_s
        self._searches: list[_Search[Found]] = []
        self._spent = 0.0

    def __bool__(self) -> bool:
        return bool(self._searches)

    def add(
        self, steps: Steps[list[Found]], zone: Zone, t: float, is_urgent: bool = False, is_unlikely: bool = False
    ) -> None:
        """`t` is when the zone was due. A search that is unlikely to find anything waits for the others."""
        if zone.is_swept and any(search.zone is not zone for search in self._searches):
            return
        self._searches.append(_Search(steps, zone, t, is_urgent, is_unlikely))
        self._searches.sort(key=_Search.rank)

    def spend(self, work: float) -> None:
        """On something else in this frame."""
        self._spent += work

    def advance(self, t: float) -> list[Found]:
        found: list[Found] = []
        budget = max((search.budget(self._patience_s, t) for search in self._searches), default=0)
        budget = max(budget, self._spent + URGENT * any(search.is_urgent for search in self._searches))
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
