"""Exact odds from one seat. Every deal that fits its clues is equally likely."""

from collections.abc import Sequence
from math import prod

from companion.games.bomb_busters.bots import deals
from companion.games.bomb_busters.bots.clues import LEAKED, Clues, Wires
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.wires import RED, is_blue, value_of

DIGITS = 9  # beyond them there is only rounding
MOST_SUMS = 7


class Odds:
    """Places are those in which the wires stand now."""

    def __init__(self, clues: Clues, most_sums: int = MOST_SUMS) -> None:
        self._clues = clues
        self._most_sums = most_sums
        self._runs = deals.count(clues, most_sums)
        self._deals = self._runs[0][0].sum()
        self.is_exact = clues.is_exact and deals.sums(clues) <= most_sums
        self.wires = {place: self._wire(*dealt) for place, dealt in clues.dealt.items()}

    def _share(self, deals: float) -> float:
        return abs(round(float(deals / self._deals), DIGITS)) if self._deals else 0

    def _wire(self, stand: int, place: int) -> dict[str, float]:
        if stand == LEAKED:
            return {RED: 1}
        by_value: dict[str, float] = {}
        counts = self._runs[stand][:, : place + 1, place + 1 :].sum((1, 2))
        for wire, count in zip(self._clues.wires, counts, strict=True):
            by_value[value_of(wire)] = by_value.get(value_of(wire), 0) + count
        return {value: share for value, count in by_value.items() if (share := self._share(count))}

    def _all_are(self, wires: Wires, places: Sequence[Place]) -> float:
        clues = deals.narrowed(self._clues, [(place, wires) for place in self._clues.counted(places)])
        return self._share(deals.count(clues, self._most_sums)[0][0].sum())

    def are_quick(self, places: Sequence[Place]) -> bool:
        """Whether one number's odds for these need no second count."""
        return len({stand for stand, _ in self._clues.counted(places)}) == 1

    def of_a_match(self, values: Sequence[str], targets: Sequence[Place]) -> float:
        if len(targets) == 1:
            return round(sum(self.wires[targets[0]].get(value, 0) for value in values), DIGITS - 1)
        if len(values) > 1 or not (is_blue(values[0]) and self.are_quick(targets)):
            return 1 - self._all_are(self._clues.other_than(*values), targets)
        stands, places = zip(*self._clues.counted(targets), strict=True)
        runs = self._runs[stands[0]][self._clues.wires.index(values[0])]
        return self._share(runs[deals.covers(len(runs), list(places))].sum())

    def of_all(self, value: str, places: Sequence[Place]) -> float:
        chances = [self.wires[place].get(value, 0) for place in places]
        least = min(chances) * (value != RED or len(places) <= self._clues.most_reds)
        return (
            self._all_are(self._clues.of_value(value), places) if least and sum(c < 1 for c in chances) > 1 else least
        )

    def of_any(self, values: Sequence[str], places: Sequence[Place]) -> float:
        """Roughly: as if each wire had nothing to do with the others."""
        return 1 - prod(1 - min(1, self.of_a_match(values, [place])) for place in places)


def for_the_assist(clues: Clues) -> dict[str, object]:
    """Each wire's values, the likeliest first."""
    odds = Odds(clues)
    wires = {place: sorted(values.items(), key=lambda value: -value[1]) for place, values in odds.wires.items()}
    return {"odds": wires, "is_exact": odds.is_exact}
