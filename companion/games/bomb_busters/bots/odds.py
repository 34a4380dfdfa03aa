"""Exact odds from one seat. Every deal that fits its clues is equally likely."""

from collections.abc import Sequence

from companion.games.bomb_busters.bots import deals
from companion.games.bomb_busters.bots.clues import Clues, Wires
from companion.games.bomb_busters.rules.dealt import Place
from companion.games.bomb_busters.rules.wires import RED, is_blue, value_of

DIGITS = 9  # beyond them there is only rounding


class Odds:
    """Places are those in which the wires stand now."""

    def __init__(self, clues: Clues) -> None:
        self._clues = clues
        self._runs = deals.count(clues)
        self._deals = self._runs[0][0].sum()
        self.wires = {place: self._wire(*dealt) for place, dealt in clues.dealt.items()}

    def _share(self, deals: float) -> float:
        return abs(round(float(deals / self._deals), DIGITS))

    def _wire(self, stand: int, place: int) -> dict[str, float]:
        by_value: dict[str, float] = {}
        counts = self._runs[stand][:, : place + 1, place + 1 :].sum((1, 2))
        for wire, count in zip(self._clues.wires, counts, strict=True):
            by_value[value_of(wire)] = by_value.get(value_of(wire), 0) + count
        return {value: share for value, count in by_value.items() if (share := self._share(count))}

    def _all_are(self, wires: Wires, places: Sequence[Place]) -> float:
        clues = deals.narrowed(self._clues, [(self._clues.dealt[place], wires) for place in places])
        return self._share(deals.count(clues)[0][0].sum())

    def are_quick(self, places: Sequence[Place]) -> bool:
        """Whether one number's odds for these need no second count."""
        return len({self._clues.dealt[place][0] for place in places}) == 1

    def of_a_match(self, values: Sequence[str], targets: Sequence[Place]) -> float:
        if len(targets) == 1:
            return round(sum(self.wires[targets[0]].get(value, 0) for value in values), DIGITS - 1)
        if len(values) > 1 or not (is_blue(values[0]) and self.are_quick(targets)):
            return 1 - self._all_are(self._clues.other_than(*values), targets)
        stands, places = zip(*map(self._clues.dealt.__getitem__, targets), strict=True)
        runs = self._runs[stands[0]][self._clues.wires.index(values[0])]
        return self._share(runs[deals.covers(len(runs), list(places))].sum())

    def of_all_red(self, targets: Sequence[Place]) -> float:
        least = min(self.wires[place].get(RED, 0) for place in targets) * (len(targets) <= self._clues.reds)
        return self._all_are(self._clues.of_value(RED), targets) if least and len(targets) > 1 else least


def for_the_assist(clues: Clues) -> dict[str, object]:
    """Each wire's values, the likeliest first."""
    wires = Odds(clues).wires.items()
    return {"odds": {place: sorted(values.items(), key=lambda value: -value[1]) for place, values in wires}}
