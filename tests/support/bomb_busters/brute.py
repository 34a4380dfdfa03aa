"""Bomb Busters' odds the slow way: every deal, played through the real rules, and kept if it looks the same."""

from collections import Counter
from functools import reduce
from itertools import combinations, pairwise
from math import factorial, prod

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import rulebook
from companion.games.bomb_busters.rules.state import evolve, start
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, printed, value_of


def _splits(wires, counts):
    if not counts:
        yield ()
        return
    for stand in set(combinations(wires, counts[0])):
        rest = sorted((Counter(wires) - Counter(stand)).elements(), key=float)
        yield from ((stand, *others) for others in _splits(rest, counts[1:]))


def deals(setup, kit, viewer, stands):
    """Those that give the viewer these stands, each with the number of shuffles that lead to it."""
    mission, mine = setup.mission, [owner == viewer for owner in setup.owners]
    own = Counter(wire for stand, is_mine in zip(stands, mine, strict=True) if is_mine for wire in stand)
    counts = [len(stand) for stand, is_mine in zip(stands, mine, strict=True) if not is_mine]
    for reds in combinations(kit.reds, mission.red.used):
        for yellows in combinations(kit.yellows, mission.yellow.used):
            wires = Counter([str(number) for number in range(1, mission.blue + 1)] * COPIES)
            wires.update([*(printed(n, RED) for n in reds), *(printed(n, YELLOW) for n in yellows)])
            for split in _splits(sorted((wires - own).elements(), key=float), counts) if own <= wires else ():
                theirs = iter(split)
                deal = tuple(stand if is_mine else next(theirs) for stand, is_mine in zip(stands, mine, strict=True))
                yield deal, 1 / prod(factorial(copies) for stand in deal for copies in Counter(stand).values())


def _heard(events):
    return [event.targets if isinstance(event, m.Aim) else event for event in events]


def follow(bomb, step):
    """That other bomb after this step, if the table would have seen the same. Its players name the same values."""
    move, told = step.move, step.events
    if isinstance(move, m.Aim):
        values = next(event.values for event in told if isinstance(event, m.Called))
        hand = {bomb.tile(place).value: place for place in bomb.hand(move.player)}
        hand |= {event.value: event.place for event in told if isinstance(event, m.Cut) and event.player == move.player}
        if not all(value in hand and bomb.tile(hand[value]).value == value for value in values):
            return None
        move = move.model_copy(update={"own": tuple(hand[value] for value in values)})
    if isinstance(move, m.Choose) and isinstance(bomb.asked, m.Aim):  # which twin was meant shows only now
        cut = {e.value: e.place for e in told if isinstance(e, m.Cut) and e.player == bomb.active and e.value != RED}
        own = tuple(cut.get(bomb.tile(place).value, place) for place in bomb.asked.own)
        if [bomb.tile(place).value for place in own] != [bomb.tile(place).value for place in bomb.asked.own]:
            return None
        bomb = evolve(bomb, bomb.asked.model_copy(update={"own": own}))
    if rulebook.refusal(bomb, move):
        return None
    events = rulebook.decide(bomb, move)
    if isinstance(swap := told[0], m.Swapped):  # among equal wires, a new one may stand anywhere
        bomb = reduce(evolve, (swap, *events[1:]), bomb)
        in_order = all(float(a.wire) <= float(b.wire) for stand in bomb.stands for a, b in pairwise(stand))
        return bomb if in_order and events[1:] == list(told[1:]) else None
    return reduce(evolve, events, bomb) if _heard(events) == _heard(told) else None


def looks_alike(bomb, real, viewer):
    seen = (place for place in real.places() if real.tile(place).cut or real.owner(place) == viewer)
    return all(bomb.tile(place).wire == real.tile(place).wire for place in seen)


def worlds(match, viewer):
    """Of a match that has just been dealt."""
    stands = match.steps[0].move.stands
    for deal, weight in deals(match.setup, match.state.kit, viewer, stands):
        yield reduce(evolve, (m.Deal(stands=deal), *match.steps[1].events), start(match.setup)), weight


def odds(worlds):
    total, counts = sum(weight for _, weight in worlds), {}
    for bomb, weight in worlds:
        for place in bomb.places():
            counts.setdefault(place, Counter())[value_of(bomb.tile(place).wire)] += weight / total
    return counts
