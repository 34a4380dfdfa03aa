"""Bomb Busters' odds the slow way: every deal, played through the real rules, and kept if it looks the same."""

from collections import Counter
from functools import reduce
from itertools import chain, combinations, product, repeat
from math import factorial, prod

from companion.games.bomb_busters.rules import dealt, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import evolve
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, as_red, printed, value_of


def _splits(wires, counts):
    if not counts:
        yield ()
        return
    for stand in set(combinations(wires, counts[0])):
        rest = sorted((Counter(wires) - Counter(stand)).elements(), key=float)
        yield from ((stand, *others) for others in _splits(rest, counts[1:]))


def _is_seen(bomb, place, viewer):
    tile = bomb.tile(place)
    return tile.cut or (bomb.owner(place) == viewer) != (tile.marking == "outward")


def deals(match, viewer):
    """Those that show the viewer the same, each with the number of shuffles that lead to it."""
    bomb, mission = match.state, match.setup.mission
    true = next(step.move for step in match.steps if isinstance(step.move, m.Deal))
    hidden = [place for place in bomb.places() if not _is_seen(bomb, place, viewer)]
    lots = [[place] for place in hidden if bomb.tile(place).marking]  # each is sorted by itself
    lots += [[at for at in hidden if at[0] == n and not bomb.tile(at).marking] for n in range(len(bomb.stands))]
    lots += [[n] for n in range(len(true.aside))]
    seen = Counter(bomb.tile(place).wire for place in bomb.places() if place not in hidden)
    for reds, yellows in product(
        combinations(bomb.kit.reds, mission.red.used), combinations(bomb.kit.yellows, mission.yellow.used)
    ):
        wires = Counter([str(n) if bomb.stock[str(n)] else as_red(n) for n in bomb.setup.numbers] * COPIES)
        wires.update([*(printed(n, RED) for n in reds), *(printed(n, YELLOW) for n in yellows)])
        for split in (
            _splits(sorted((wires - seen).elements(), key=float), list(map(len, lots))) if seen <= wires else ()
        ):
            found = dict(zip(chain(*lots), chain(*split), strict=True))
            stands = [
                [found.get((n, at), wire) for at, wire in enumerate(stand)] for n, stand in enumerate(true.stands)
            ]
            deal = m.Deal(stands=stands, marked=true.marked, aside=[found[n] for n in range(len(true.aside))])
            if all(each.deal(match.setup, bomb.hidden.seed, deal) for each in bomb.mechanisms):
                yield deal, 1 / prod(factorial(copies) for lot in split for copies in Counter(lot).values())


def _heard(events):
    return [
        event.targets if isinstance(event, m.Aim) else event.place if isinstance(event, m.Joined) else event
        for event in events
    ]


def follow(bomb, step):
    """That other bomb after this step, if the table would have seen the same. Its players name the same values."""
    move, told = step.move, step.events
    if isinstance(move, m.Aim) and bomb.tile(move.own[0]).marking != "outward":
        called = next(event for event in told if isinstance(event, m.Called))
        values, hand = called.values, {bomb.tile(at).value: at for at in called.halves or bomb.hand(move.player)}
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
    if isinstance(move, m.Choose) and m.Untold() in told:  # nobody sees which wire that was
        move = move.model_copy(update={"own": dealt.choices(bomb)[0]})
    if rulebook.refusal(bomb, move):
        return None
    events = rulebook.decide(bomb, move)
    # Among equal wires, a new one may stand anywhere.
    places = {m.Swapped: "arrived", m.Joined: "place"}
    events = [
        event.model_copy(update={key: getattr(true, key)})
        if (key := places.get(type(true))) and type(event) is type(true)
        else event
        for event, true in zip(events, chain(told, repeat(None)), strict=False)
    ]
    if _heard(events) != _heard(told):
        return None
    bomb = reduce(evolve, events, bomb)
    rows = ([float(tile.wire) for tile in stand if not tile.marking] for stand in bomb.stands)
    return bomb if all(row == sorted(row) for row in rows) else None


def looks_alike(bomb, real, viewer):
    seen = (place for place in real.places() if _is_seen(real, place, viewer))
    return all(bomb.tile(place).wire == real.tile(place).wire for place in seen)


def worlds(match, viewer):
    """Of a match that has just been dealt."""
    events = [event for step in match.steps for event in step.events]
    for deal, weight in deals(match, viewer):
        told = (deal if isinstance(event, m.Deal) else event for event in events)
        yield reduce(evolve, told, rulebook.start(match.setup)), weight


def odds(worlds):
    total, counts = sum(weight for _, weight in worlds), {}
    for bomb, weight in worlds:
        for place in bomb.places():
            counts.setdefault(place, Counter())[value_of(bomb.tile(place).wire)] += weight / total
    return counts
