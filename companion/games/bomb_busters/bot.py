"""A plain player: it cuts what is certain, guesses by the sorting, and uses equipment at a whim."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import comb
from random import Random

from companion.games.bomb_busters import dealt, rules
from companion.games.bomb_busters import equipment as e
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.dealt import Place
from companion.games.bomb_busters.state import Bomb, Tile
from companion.games.bomb_busters.wires import COPIES, RED, YELLOW, is_blue, printed, value_of

WHIM = 0.15  # of using equipment, on each move
MISSES = 0.08  # of the turns at a real table that is made up


def _is_known(tile: Tile) -> bool:
    return tile.cut or (tile.token and is_blue(tile.value))


def _unseen(bomb: Bomb, player: int) -> list[str]:
    kit, blues = bomb.kit, [str(number) for number in range(1, bomb.setup.mission.blue + 1)]
    wires = [*blues * COPIES, *(printed(n, RED) for n in kit.reds), *(printed(n, YELLOW) for n in kit.yellows)]
    seen = (bomb.tile(p).wire for p in bomb.places() if bomb.owner(p) == player or _is_known(bomb.tile(p)))
    return sorted((Counter(wires) - Counter(seen)).elements(), key=float)


def _guesses(bomb: Bomb, player: int) -> dict[tuple[Place, str], float]:
    """Rough chances, as if each run of hidden wires were drawn by itself from the unseen ones that would fit."""
    chances: dict[tuple[Place, str], float] = {}
    unseen = _unseen(bomb, player)
    for stand, tiles in ((n, tiles) for n, tiles in enumerate(bomb.stands) if bomb.setup.owners[n] != player):
        for known, places in groupby(range(len(tiles)), lambda place: _is_known(tiles[place])):  # noqa: B023
            first, *_, last = 2 * (run := list(places))
            low = float(tiles[first - 1].wire) if first else 0
            high = float(tiles[last + 1].wire) if last + 1 < len(tiles) else 99
            pool = [] if known else [wire for wire in unseen if low <= float(wire) <= high]
            for rank, place in enumerate(run):
                for n, wire in enumerate(pool):
                    ways = comb(n, rank) * comb(len(pool) - 1 - n, len(run) - 1 - rank)
                    key = (stand, place), value_of(wire)
                    chances[key] = chances.get(key, 0) + ways / comb(len(pool), len(run))
        for place, tile in enumerate(tiles):
            if tile.token:
                chances = {key: c for key, c in chances.items() if key[0] != (stand, place)}
                chances[(stand, place), tile.value] = 1
    return chances


def _cuts(bomb: Bomb) -> Iterator[m.Move]:
    """The best first."""
    player, hand = bomb.active, bomb.hand(bomb.active)
    own = {bomb.tile(place).value: place for place in hand if bomb.tile(place).value != RED}
    yield from (m.CutAlone(player=player, own=place) for place in own.values())
    guesses = _guesses(bomb, player)
    best = sorted((key for key in guesses if key[1] in own), key=lambda key: -guesses[key])
    for target, value in best[:1]:
        alike = [place for place, other in best if other == value and place[0] == target[0]]
        for detector, count in (e.SUPER_DETECTOR, 1), (e.TRIPLE_DETECTOR, 3), (e.DOUBLE_DETECTOR, 2):
            if guesses[target, value] < 0.7:
                yield m.Aim(player=player, targets=tuple(alike[:count]), own=(own[value],), detector=detector)
        for second in (other for place, other in best if place == target and other != value):
            yield m.Aim(player=player, targets=(target,), own=(own[value], own[second]))
        yield m.Aim(player=player, targets=(target,), own=(own[value],))
    yield m.ByHand(player=player, own=hand[0])  # an odd wire, which only a special rule can cut


def _equipment(bomb: Bomb, rng: Random) -> Iterator[m.Move]:
    player, mate = rng.sample(bomb.setup.players, 2)
    for card in e.DOUBLE_DETECTOR, *bomb.kit.equipment:
        yield m.Use(card=card, players=(mate,), number=rng.randint(1, bomb.setup.mission.blue))
    for own in rng.sample(hand := bomb.hand(player), min(1, len(hand))):
        yield m.Point(player=player, own=own)
        yield m.Label(player=player, own=own, equal=own in dealt.labels(bomb, player, True))
        yield m.Offer(player=player, own=own, mate=mate)


def _reports(bomb: Bomb, rng: Random) -> list[m.Move]:
    values = [value for value in bomb.setup.wires if bomb.uncut(value)]
    cuts: list[m.Move] = [m.DualCut(value=value, mate=mate) for value in values for mate in bomb.mates(bomb.active)]
    cuts += [m.RevealReds(), *(m.SoloCut(value=value) for value in values)]
    first: list[m.Move] = [m.Miss()] * (rng.random() < MISSES)
    return [*first, *rng.sample(cuts, len(cuts)), m.Miss(), m.ByHand(player=bomb.active, value=values[0])]


def move(bomb: Bomb, rng: Random) -> m.Move:
    if bomb.opening and not bomb.setup.pi_deals:
        return m.Open() if bomb.counts else m.Begin(counts=bomb.setup.counts)
    if bomb.opening:
        return m.Point(player=bomb.active, own=rng.choice(dealt.blues(bomb, bomb.active)))
    if bomb.chooser:
        return m.Choose(player=bomb.chooser, own=rng.choice(dealt.choices(bomb)))
    whims = list(_equipment(bomb, rng)) if rng.random() < WHIM else []
    moves = *rng.sample(whims, len(whims)), *(_cuts(bomb) if bomb.setup.pi_deals else _reports(bomb, rng))
    return next(move for move in moves if not rules.refusal(bomb, move))
