"""A bot teammate. It cuts what is certain, and weighs each risk against the equipment that would lessen it."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product

from companion.games.bomb_busters.bots import risks, tactics
from companion.games.bomb_busters.bots.decisions import MOST_SUMS, answer, most_telling
from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.risks import Risk
from companion.games.bomb_busters.bots.seat import Seat
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import gear, groups, limits, tokens
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, is_blue

A_CARD = 0.03  # of the mission, while all wires are uncut; it is worth nothing at the end
A_NUDGE = 0.001  # which tells cuts apart that are equally good
Plan = tuple[float, m.Move]  # with the share of the mission that it is likely to cost


def _aim(seat: Seat, risk: Risk) -> m.Aim:
    state = seat.state
    is_equipped = risk.detector is not None or len(risk.values) > 1
    halves = [place for place in seat.reach.halves if not (is_equipped and state.tile(place).marking)]
    own = tuple(most_telling(state, [at for at in halves if state.tile(at).value == value]) for value in risk.values)
    return m.Aim(player=seat.player, targets=risk.targets, own=own, detector=risk.detector)


def _recharge(seat: Seat) -> m.Use:
    *others, me = seat.state.setup.after(seat.player)
    return m.Use(
        card=e.BATTERIES, players=tuple(player for player in (me, *others) if player in seat.state.flat)[:2], by=me
    )


def _favours(seat: Seat) -> Iterator[m.Move]:
    """Equipment that is no use saving."""
    state = seat.state
    player = seat.player
    cards = seat.reach.cards
    if e.REWINDER in cards and state.dial < min(FURTHEST, state.setup.dial + (state.dial == 1)):
        yield m.Use(card=e.REWINDER, by=player)
    if e.BATTERIES in cards and len(state.flat) > 1:
        yield _recharge(seat)
    for card, places in (e.POST_IT, tokens.places), (e.SINGLE_LABEL, tokens.singles):
        if card in cards and (uncut := [at for at in places(state, player) if not state.tile(at).cut]):
            yield m.Point(player=player, own=most_telling(state, uncut), card=card)
    for card, equal in (e.LABEL_EQUAL, True), (e.LABEL_UNEQUAL, False):
        for stand, place in gear.labels(state, player, equal) if card in cards else ():
            pair = state.stands[stand][place : place + 2]
            if sum(tile.cut or tile.token for tile in pair) == 1 and all(state.uncut(tile.value) for tile in pair):
                yield m.Label(player=player, own=(stand, place), equal=equal)


def _ways_out(seat: Seat, best: m.Move) -> Iterator[m.Move]:
    """What may spare the team that risk, the least precious first."""
    state = seat.state
    player = seat.player
    cards = seat.reach.cards
    mates = state.mates(player)
    value = state.tile(best.own[0]).value if isinstance(best, m.Aim) else RED
    yield from seat.offered("replace", "rotate")[:1]
    for places in seat.reach.pairs.values():
        yield m.CutAlone(player=player, own=places[0], is_a_pair=True)
    if e.RADAR in cards and is_blue(value) and not state.echo:
        yield m.Use(card=e.RADAR, number=int(value), by=player)
    if e.BATTERIES in cards and player in state.flat:
        yield _recharge(seat)
    if e.WALKIE_TALKIES in cards and mates and state.sorted_hand(mates[0]):  # whoever gives one of a pair knows where
        pairs = (at for at in state.sorted_hand(player) if len(limits.twins(state, player, state.tile(at).value)) > 1)
        yield from (m.Offer(player=player, own=at, mate=mates[0]) for at in pairs if state.tile(at).value != RED)
    if e.COFFEE_MUG in cards and mates:
        yield m.Use(card=e.COFFEE_MUG, players=(mates[0],))
    if e.STABILIZER in cards and is_blue(value):
        yield m.Use(card=e.STABILIZER)
    if e.GRAPPLING_HOOK in cards and isinstance(best, m.Aim) and not state.tile(best.targets[0]).marking:
        yield m.Grab(player=player, target=best.targets[0], stand=state.setup.stands_of(player)[0])


def _duals(seat: Seat, found: Iterable[Risk], extra: float = 0) -> Iterator[tuple[float, Risk]]:
    """A certain cut had best unlock equipment, and leave the tokens to teammates who have nothing else."""
    state = seat.state
    worth = cache(partial(tactics.worth, state))
    for risk in found:
        value = risk.values[0]
        does_good = 1 + 2 * (value in map(str, state.kit.equipment)) + (not state.tile(risk.targets[0]).token)
        gain = risk.match * (worth(value) + A_NUDGE) + A_NUDGE * does_good * (risk.match == 1)
        yield risks.danger(state, risk, seat.reach.steps) + extra - gain, risk


def _groups(seat: Seat, odds: Odds) -> Iterator[Plan]:
    state = seat.state
    for group in seat.reach.groups:
        likeliest = sorted(groups.reach(state, group), key=lambda at: -odds.wires[at].get(group.value, 0))[
            : group.count
        ]
        chance = odds.of_all(group.value, likeliest)
        red = odds.of_any([RED], likeliest)
        is_fatal = group.value != YELLOW or state.board.phase == "yellows"
        cost = 1 - chance if is_fatal else red + max(0, 1 - chance - red) * risks.a_step(state)
        is_urgent = state.board.pawn or group.of_mates
        yield (
            cost - chance * (0.1 if is_urgent else 0.01),
            m.Group(player=seat.player, value=group.value, targets=tuple(likeliest)),
        )


def _blind(seat: Seat, odds: Odds) -> Iterator[Plan]:
    """With a wire of one's own that faces outward. Any error is the end."""
    state = seat.state
    for own, value in product(seat.reach.unseen, seat.reach.values):
        for target in (at for at in seat.reach.targets if value in odds.wires[at] and value in odds.wires[own]):
            toll = risks.a_step(state) * (state.tile(target).marking == "outward")
            chance = odds.wires[own][value] * odds.wires[target][value]
            yield 1 - 1.02 * chance + toll, m.Aim(player=seat.player, targets=(target,), own=(own,), value=value)
    for act in seat.offered("solo", "solo_of_both", "reds"):
        yield 1 - odds.of_all(act.value or RED, [act.own] if act.own else seat.reach.unseen), act


def _others(seat: Seat, odds: Odds) -> Iterator[Plan]:
    state = seat.state
    for value, places in seat.reach.solos.items():
        yield -tactics.worth(state, value) - 1.5 * A_NUDGE, m.CutAlone(player=seat.player, own=places[0])
    yield from _groups(seat, odds)
    yield from _blind(seat, odds)
    for act in seat.offered("pass"):
        is_free = not (seat.reach.halves or seat.reach.unseen or state.board.oxygen or state.board.numbers)
        yield 0.01 if is_free else risks.a_step(state) + 0.01, act


def _turn(seat: Seat, odds: Odds) -> m.Move:
    state = seat.state
    plain = risks.plain(state, odds, seat.reach)
    duals = list(_duals(seat, plain))
    others = list(_others(seat, odds))
    if not (others or state.mechanisms or any(risk.match for risk in plain)):  # an odd wire, by an owner's own rule
        return m.ByHand(player=seat.player, own=seat.reach.halves[0])
    a_card = A_CARD * sum(state.left.values()) / sum(state.counts)
    most_worth = max(
        (tactics.worth(state, risk.values[0]) for risk in plain[:: max(1, len(seat.reach.targets))]), default=0
    )
    if min(cost for cost, _ in [*duals, *others]) > -most_worth and e.STABILIZER not in state.in_use:
        duals += _duals(seat, risks.with_equipment(state, odds, seat.reach), a_card)
    plans = [*((cost, _aim(seat, risk)) for cost, risk in sorted(duals, key=lambda dual: dual[0])[:1]), *others]
    cost, best = min(plans, key=lambda plan: plan[0])
    is_risky = cost > a_card and e.STABILIZER not in state.in_use
    return next(_ways_out(seat, best), best) if is_risky else best


def _to_give(state: State, places: list[Place]) -> Place:
    """One of a pair is the best gift, and a red the worst."""
    values = {place: state.tile(place).value for place in places}
    return max(values, key=lambda place: (values[place] != RED, [*values.values()].count(values[place]) > 1))


def move(seat: Seat) -> m.Move | None:
    """None leaves a claim to others."""
    player = seat.player
    state = seat.state
    if seat.choices:
        return m.Choose(player=player, own=(_to_give if state.asked else most_telling)(state, seat.choices))
    if state.board.asks:
        return answer(seat)
    if state.opening:
        return m.Point(player=player, own=most_telling(state, tokens.places(state, player)))
    return next(_favours(seat), None) or _turn(seat, Odds(seat.clues, MOST_SUMS))
