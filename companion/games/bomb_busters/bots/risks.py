"""The dual cuts that a player could try, each with its exact odds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules.dealt import Place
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
    return Risk(tuple(values), tuple(targets), detector, odds.of_a_match(values, targets), odds.of_all_red(targets))


def danger(state: State, risk: Risk) -> float:
    if e.STABILIZER in state.in_use:
        return 0
    return risk.red + (1 - risk.match - risk.red) * A_MISS.get(state.dial, AN_EARLY_MISS)


def _held(state: State) -> list[str]:
    return list(dict.fromkeys(value for at in state.hand(state.active) if (value := state.tile(at).value) != RED))


def _theirs(state: State) -> list[Place]:
    return sorted(place for mate in state.mates(state.active) for place in state.hand(mate))


def plain(state: State, odds: Odds) -> list[Risk]:
    return [risk(odds, [value], [place]) for value in _held(state) for place in _theirs(state)]


def with_equipment(state: State, odds: Odds) -> Iterator[Risk]:
    """The best aim of each detector at each stand and number, and of the ray at each wire."""
    held = _held(state)
    for _, on_a_stand in groupby(_theirs(state), lambda place: place[0]):
        places = list(on_a_stand)
        for value in filter(is_blue, held):
            likely = sorted(sorted(places, key=lambda at: -odds.wires[at].get(value, 0))[:LIKELIEST])
            if not any(value in odds.wires[place] for place in likely):
                continue
            for detector in filter(state.is_ready, e.DETECTORS):
                whole = detector == e.SUPER_DETECTOR or (detector == e.TRIPLE_DETECTOR and len(places) < 3)
                aims = [tuple(places)] if whole else filter(odds.are_quick, combinations(likely, TARGETS[detector]))
                if best := max(aims, key=lambda aim: odds.of_a_match([value], aim), default=None):
                    yield risk(odds, [value], best, detector)
        for place in places if state.is_ready(e.RAY) and len(held) > 1 else ():
            yield risk(odds, sorted(held, key=lambda value: -odds.wires[place].get(value, 0))[:2], [place])
