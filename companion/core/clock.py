"""A countdown on monotonic time, which a Pi's jumping date cannot disturb."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clock:
    seconds: float | None = None  # None in a game without a clock
    since: float | None = None  # None while it stands

    def left(self, now: float) -> float | None:
        """Negative once the time is up."""
        if self.seconds is None or self.since is None:
            return self.seconds
        return self.seconds - (now - self.since)

    def shown(self, now: float) -> float | None:
        left = self.left(now)
        return None if left is None else max(0, left)

    def set_running(self, running: bool, now: float) -> "Clock":
        if running == (self.since is not None):
            return self
        return Clock(self.shown(now), now if running else None)
