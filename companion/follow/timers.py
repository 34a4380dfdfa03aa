"""A follower's sense of time."""


class Timers:
    """Call it to learn for how many seconds something has held in every scene."""

    def __init__(self) -> None:
        self._now = 0.0
        self._held_before: dict[object, float] = {}
        self._holding: dict[object, float] = {}

    def next_scene(self, t: float) -> None:
        self._now, self._held_before, self._holding = t, self._holding, {}

    def __call__(self, what: object, holds: object = True) -> float:
        if not holds:
            return 0
        return self._now - self._holding.setdefault(what, self._held_before.get(what, self._now))
