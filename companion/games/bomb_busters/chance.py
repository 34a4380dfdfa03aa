"""Random legal moves, for the tests that every game must pass."""

from collections.abc import Iterator
from random import Random

from companion.games.bomb_busters import dealt, rules
from companion.games.bomb_busters import equipment as e
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.state import Bomb

WHIM = 0.15  # of using equipment, on each move
MISSES = 0.08  # of the turns


def _cuts(bomb: Bomb, rng: Random) -> Iterator[m.Move]:
    """It peeks, or no mission would get far."""
    player, hand = bomb.active, bomb.hand(bomb.active)
    theirs, misses = [place for mate in bomb.mates(player) for place in bomb.hand(mate)], rng.random() < MISSES
    for own in rng.sample(hand, len(hand)):
        yield m.CutAlone(player=player, own=own)
        for target in (place for place in theirs if misses or bomb.tile(place).value == bomb.tile(own).value):
            beside = [place for place in theirs if place[0] == target[0] and place != target]
            for detector, more in (e.SUPER_DETECTOR, 0), (e.TRIPLE_DETECTOR, 2), (e.DOUBLE_DETECTOR, 1):
                if rng.random() < WHIM:
                    yield m.Aim(player=player, targets=(target, *beside[:more]), own=(own,), detector=detector)
            yield m.Aim(player=player, targets=(target,), own=(own, rng.choice(hand)))
            yield m.Aim(player=player, targets=(target,), own=(own,))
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
    moves = *rng.sample(whims, len(whims)), *(_cuts(bomb, rng) if bomb.setup.pi_deals else _reports(bomb, rng))
    return next(move for move in moves if not rules.refusal(bomb, move))
