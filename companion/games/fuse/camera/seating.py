"""Reads the deal from the table: a line of five in the middle, and each player's cards side by side."""

import cmath
import math
from collections.abc import Mapping
from itertools import combinations

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.setup import CENTRE
from companion.games.fuse.rules.state import State

Places = Mapping[int, complex]


def _middle(cards: tuple[int, ...], places: Places) -> complex:
    return sum(places[card] for card in cards) / len(cards)


def _centre(places: Places) -> tuple[int, ...]:
    """The straightest, shortest line, the nearer the middle of all cards the better."""
    middle = _middle(tuple(places), places)
    lines = []
    for start, end in combinations(places.values(), 2):
        line = []
        off = abs(end - start) / 2 + abs((start + end) / 2 - middle) / 2
        for stop in (start + (end - start) * n / (CENTRE - 1) for n in range(CENTRE)):
            distance, card = min((abs(at - stop), card) for card, at in places.items() if card not in line)
            line.append(card)
            off += distance
        lines.append((off, line))
    return tuple(sorted(min(lines)[1], key=lambda card: places[card].real))


def _pairs(cards: list[int], places: Places) -> tuple[float, list[tuple[int, ...]]]:
    """Those that lie closest together, and how far apart that is."""
    if not cards:
        return 0, []
    first, *rest = cards
    tries = []
    for partner in sorted(rest, key=lambda card: abs(places[card] - places[first]))[:3]:
        apart, others = _pairs([card for card in rest if card != partner], places)
        tries.append((apart + abs(places[partner] - places[first]), [(first, partner), *others]))
    return min(tries)


def deal(state: State, places: Places) -> m.Deal | None:
    """None until all cards lie there, or if the state has this deal already.

    Nothing tells who sits where. The first player gets the foot of the picture, until people turn the seats.
    """
    setup = state.setup
    dealt = {*state.centre, *state.loads}
    if len(places) != CENTRE + setup.cards_each * len(setup.players) or dealt == places.keys():
        return None
    centre = _centre(places)
    rest = [card for card in places if card not in centre]
    middle = _middle(centre, places)
    hands = [tuple(rest)] if len(setup.players) == 1 else _pairs(rest, places)[1]
    bearing = {hand: cmath.phase((_middle(hand, places) - middle) / 1j) for hand in hands}
    first = min(bearing.values(), key=abs)
    hands.sort(key=lambda hand: (bearing[hand] - first) % math.tau)
    # From each player's own left.
    hands = [tuple(sorted(hand, key=lambda c: (places[c] / cmath.rect(1, bearing[hand])).real)) for hand in hands]

    def kept(turned: list[tuple[int, ...]]) -> int:
        return sum(len({*new} & {*old}) for new, old in zip(turned, state.hands.values(), strict=True))

    return m.Deal(hands=tuple(max((hands[n:] + hands[:n] for n in range(len(hands))), key=kept)), centre=centre)
