"""Chance as a function of time, so that any frame can be drawn without those before it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random


@lru_cache(4096)
def _share(seed: str) -> float:
    return Random(seed).random()


@dataclass(frozen=True)
class Whim:
    """Each name draws its own numbers, and always the same."""

    seed: str

    def between(self, name: str, low: float, high: float) -> float:
        return low + (high - low) * _share(f"{self.seed} {name}")

    def wave(self, name: str, t: float, hertz: float) -> float:
        """Wanders between -1 and 1 at about that pace, and never repeats."""
        paces = (hertz * octave * self.between(f"{name} pace {octave}", 0.8, 1.25) for octave in (0.5, 1, 1.7))
        turns = (pace * t + self.between(f"{name} phase {i}", 0, 1) for i, pace in enumerate(paces))
        return sum(math.sin(math.tau * turn) for turn in turns) / 3

    def roam(self, name: str, t: float, hertz: float) -> complex:
        return complex(self.wave(f"{name} across", t, hertz), self.wave(f"{name} down", t, hertz))

    def events(self, t: float, every: float) -> list[tuple["Whim", float]]:
        """Each event so far, with the seconds since. The first comes early, so that a short clip has one."""
        found = list[tuple[Whim, float]]()
        when = self.between("first", 1.2, 2.2)
        while when <= t:
            event = Whim(f"{self.seed} {len(found)}")
            found.append((event, t - when))
            when += every * event.between("gap", 0.5, 1.5)
        return found
