"""Random legal moves, for the tests that every game must pass."""

from collections.abc import Iterator
from random import Random

from companion.games.bomb_busters.rules import dealt, rulebook
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import State

WHIM = 0.15  # of using equipment, on each move
MISSES = 0.08  # of the turns


def _cuts(state: State, rng: Random) -> Iterator[m.Move]:
    """It peeks, or no mission would get far."""
    player = state.active
    hand = state.hand(state.active)
    theirs = [place for mate in state.mates(player) for place in state.hand(mate)]
    misses = rng.random() < MISSES
    for own in rng.sample(hand, len(hand)):
        yield m.CutAlone(player=player, own=own)
        for target in (place for place in theirs if misses or state.tile(place).value == state.tile(own).value):
            beside = [place for place in theirs if place[0] == target[0] and place != target]
            for detector, more in (e.SUPER_DETECTOR, 0), (e.TRIPLE_DETECTOR, 2), (e.DOUBLE_DETECTOR, 1):
                if rng.random() < WHIM:
                    yield m.Aim(player=player, targets=(target, *beside[:more]), own=(own,), detector=detector)
            yield m.Aim(player=player, targets=(target,), own=(own, rng.choice(hand)))
            yield m.Aim(player=player, targets=(target,), own=(own,))
    yield m.ByHand(player=player, own=hand[0])  # an odd wire, which only a special rule can cut


def _equipment(state: State, rng: Random) -> Iterator[m.Move]:
    player, mate = rng.sample(state.setup.players, 2)
    for card in e.DOUBLE_DETECTOR, *state.kit.equipment:
        yield m.Use(card=card, players=(mate,), number=rng.randint(1, state.setup.mission.blue))
    for own in rng.sample(hand := state.hand(player), min(1, len(hand))):
        yield m.Point(player=player, own=own)
        yield m.Label(player=player, own=own, equal=own in dealt.labels(state, player, True))
        yield m.Offer(player=player, own=own, mate=mate)


def _reports(state: State, rng: Random) -> list[m.Move]:
    values = [value for value in state.setup.wires if state.uncut(value)]
    cuts: list[m.Move] = [m.DualCut(value=value, mate=mate) for value in values for mate in state.mates(state.active)]
    cuts += [m.RevealReds(), *(m.SoloCut(value=value) for value in values)]
    first: list[m.Move] = [m.Miss()] * (rng.random() < MISSES)
    return [*first, *rng.sample(cuts, len(cuts)), m.Miss(), m.ByHand(player=state.active, value=values[0])]


def move(state: State, rng: Random) -> m.Move:
    if state.opening and not state.setup.pi_deals:
        return m.Open() if state.counts else m.Begin(counts=state.setup.counts)
    if state.opening:
        return m.Point(player=state.active, own=rng.choice(dealt.blues(state, state.active)))
    if state.chooser:
        return m.Choose(player=state.chooser, own=rng.choice(dealt.choices(state)))
    whims = list(_equipment(state, rng)) if rng.random() < WHIM else []
    moves = *rng.sample(whims, len(whims)), *(_cuts(state, rng) if state.setup.pi_deals else _reports(state, rng))
    return next(move for move in moves if not rulebook.refusal(state, move))
