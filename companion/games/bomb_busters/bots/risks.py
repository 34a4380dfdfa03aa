"""The dual cuts that a player could try, each with its exact odds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.seat import Reach
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, is_blue

TARGETS = {e.DOUBLE_DETECTOR: 2, e.TRIPLE_DETECTOR: 3}
LIKELIEST = 5  # wires of a stand that a detector's targets are picked from
A_MISS = {1: 1, 2: 0.35, 3: 0.15}  # as a share of the mission, by the steps to the skull
AN_EARLY_MISS = 0.08


@dataclass(frozen=True)
class Risk:
    values: tuple[str, ...]  # two with the X or Y ray
    targets: tuple[Place, ...]
    detector: int | None
    match: float
    red: float


def risk(odds: Odds, values: Sequence[str], targets: Sequence[Place], detector: int | None = None) -> Risk:
    return Risk(tuple(values), tuple(targets), detector, odds.of_a_match(values, targets), odds.of_all(RED, targets))


def a_step(state: State, steps: int = 1) -> float:
    return A_MISS.get(-(-state.dial // steps), AN_EARLY_MISS)


def danger(state: State, risk: Risk, steps: int = 1) -> float:
    """`steps` are those that a miss costs."""
    marking = state.tile(risk.targets[0]).marking
    if marking == "outward":
        return a_step(state)
    if e.STABILIZER in state.in_use and not marking:
        return 0
    return risk.red + (1 - risk.match - risk.red) * a_step(state, steps)


def _values(state: State, places: Iterable[Place]) -> list[str]:
    return list(dict.fromkeys(state.tile(place).value for place in places))


def plain(state: State, odds: Odds, reach: Reach) -> list[Risk]:
    risks = (risk(odds, [value], [place]) for value in _values(state, reach.halves) for place in reach.targets)
    return [risk for risk in risks if risk.match or state.tile(risk.targets[0]).marking != "outward"]


def with_equipment(state: State, odds: Odds, reach: Reach) -> Iterator[Risk]:
    """The best aim of each detector at each stand and number, and of the ray at each wire."""
    held = _values(state, (place for place in reach.halves if not state.tile(place).marking))
    for _, on_a_stand in groupby((at for at in reach.targets if not state.tile(at).marking), lambda place: place[0]):
        places = list(on_a_stand)
        for value in filter(is_blue, held):
            likely = sorted(sorted(places, key=lambda at: -odds.wires[at].get(value, 0))[:LIKELIEST])
            if not any(value in odds.wires[place] for place in likely):
                continue
            for detector in (card for card in e.DETECTORS if card in reach.cards):
                whole = detector == e.SUPER_DETECTOR or (detector == e.TRIPLE_DETECTOR and len(places) < 3)
                aims = [tuple(places)] if whole else filter(odds.are_quick, combinations(likely, TARGETS[detector]))
                if best := max(aims, key=lambda aim: odds.of_a_match([value], aim), default=None):
                    yield risk(odds, [value], best, detector)
        for place in places if e.RAY in reach.cards and len(held) > 1 else ():
            yield risk(odds, sorted(held, key=lambda value: -odds.wires[place].get(value, 0))[:2], [place])
