"""Random legal moves, for the tests that every game must pass."""

from collections.abc import Iterator
from random import Random

from companion.games.bomb_busters.rules import dealt, gear, groups, limits, opening, rulebook, tokens
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED

WHIM = 0.15  # of using equipment, on each move
MISSES = 0.08  # of the turns
CHIMES = 0.2  # that the next timed event comes
RASH = "pass", "slip", "guess", "trade", "blunder", "toll", "wrong_group", "solo", "solo_of_both", "reds"


def _cuts(state: State, rng: Random) -> Iterator[m.Move]:
    """It peeks, or no mission would get far."""
    player = state.active
    hand = state.hand(state.active)
    theirs = [place for mate in state.mates(player) for place in state.hand(mate)]
    misses = rng.random() < MISSES
    yield from (move for move in _groups(state, rng, misses) if rng.random() < WHIM)
    yield from _duals(state, rng, theirs, misses)
    yield from (act for act in limits.acts(state) if act.about in ("pass", "solo", "solo_of_both", "reds"))
    yield from _groups(state, rng, misses)
    yield m.ByHand(player=player, own=hand[0])  # an odd wire, which only an owner's own rule can cut
    yield from _duals(state, rng, sorted(theirs, key=lambda at: state.tile(at).value == RED), True)


def _groups(state: State, rng: Random, misses: bool) -> Iterator[m.Move]:
    for group in limits.groups(state).values():
        places = groups.reach(state, group)
        right = sorted(places, key=lambda place: state.tile(place).value != group.value)
        targets = rng.sample(places, len(places)) if misses else right
        yield m.Group(player=state.active, value=group.value, targets=tuple(targets[: group.count]))


def _duals(state: State, rng: Random, theirs: list[Place], misses: bool) -> Iterator[m.Move]:
    player = state.active
    hand = state.hand(player)
    for own in rng.sample(hand, len(hand)):
        yield m.CutAlone(player=player, own=own)
        if e.FAST_PASS in state.kit.equipment:
            yield m.CutAlone(player=player, own=own, is_a_pair=True)
        for target in (place for place in theirs if misses or state.tile(place).value == state.tile(own).value):
            beside = [place for place in theirs if place[0] == target[0] and place != target]
            for detector, more in (e.SUPER_DETECTOR, 0), (e.TRIPLE_DETECTOR, 2), (e.DOUBLE_DETECTOR, 1):
                if rng.random() < WHIM:
                    yield m.Aim(player=player, targets=(target, *beside[:more]), own=(own,), detector=detector)
            yield m.Aim(player=player, targets=(target,), own=(own, rng.choice(hand)))
            yield m.Aim(player=player, targets=(target,), own=(own,))
            for value in limits.values(state, player) if state.tile(own).marking == "outward" else ():
                if misses or value == state.tile(own).value:
                    yield m.Aim(player=player, targets=(target,), own=(own,), value=value)


def _equipment(state: State, rng: Random) -> Iterator[m.Move]:
    player, mate = rng.sample(state.setup.players, 2)
    for card in state.character(player), *state.kit.equipment:
        yield m.Use(card=card, players=(mate,), number=rng.randint(1, state.setup.mission.blue), by=player)
    if offers := [act for act in limits.acts(state) if act.about not in RASH or rng.random() < MISSES]:
        yield rng.choice(offers)
    for target in state.hand(mate)[-2:] if e.GRAPPLING_HOOK in state.kit.equipment else ():
        yield m.Grab(player=player, target=target, stand=state.setup.stands_of(player)[-1])
    for own in state.hand(player) if e.SINGLE_LABEL in state.kit.equipment else ():
        yield m.Point(player=player, own=own, card=e.SINGLE_LABEL)
    for own in rng.sample(hand := state.hand(player), min(1, len(hand))):
        yield m.Point(player=player, own=own)
        yield m.Label(player=player, own=own, equal=own in gear.labels(state, player, True))
        yield m.Offer(player=player, own=own, mate=mate)


def _reports(state: State, rng: Random) -> list[m.Move]:
    values = [value for value in state.stock if state.uncut(value)]
    cuts: list[m.Move] = [m.DualCut(value=value, mate=mate) for value in values for mate in state.mates(state.active)]
    cuts += [m.RevealReds(), *(m.SoloCut(value=value) for value in values)]
    first: list[m.Move] = [m.Miss()] * (rng.random() < MISSES)
    acts = [act for about in ("group", "pass") for act in limits.acts(state) if act.about == about]
    return [*first, *rng.sample(cuts, len(cuts)), *acts, m.Miss(), m.ByHand(player=state.active, value=values[0])]


def move(state: State, rng: Random) -> m.Move:
    if state.board.briefing:
        player = rng.choice(state.setup.players)
        cards = opening.characters(state, player)
        return m.Character(player=player, card=rng.choice(cards)) if cards and rng.random() < 1 - WHIM else m.Ready()
    if (due := rulebook.due(state)) is not None and (not due or (rng.random() < CHIMES and not state.board.asks)):
        return m.Chime(at=due or 1)
    if acts := state.board.asks and limits.acts(state):
        return rng.choice(acts)
    if state.opening and not state.setup.pi_deals:
        return m.Open() if state.counts else m.Begin(counts=state.setup.counts)
    if state.opening:
        return m.Point(player=state.active, own=rng.choice(tokens.places(state, state.active)))
    if state.chooser:
        return m.Choose(player=state.chooser, own=rng.choice(dealt.choices(state)))
    whims = list(_equipment(state, rng)) if rng.random() < WHIM else []
    moves = *rng.sample(whims, len(whims)), *(_cuts(state, rng) if state.setup.pi_deals else _reports(state, rng))
    return next(move for move in moves if not rulebook.refusal(state, move))
