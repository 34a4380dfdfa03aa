"""A bot teammate. It cuts what is certain, and weighs each risk against the equipment that would lessen it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import comb, prod

from companion.games.bomb_busters.bots import risks
from companion.games.bomb_busters.bots.clues import Clues, clues_for
from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.risks import Risk
from companion.games.bomb_busters.rules import dealt
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.dealt import Place
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, is_blue

HIDDEN = "?"
A_CARD = 0.03  # of the mission, while all wires are uncut; it is worth nothing at the end


@dataclass(frozen=True)
class Seat:
    player: int
    state: State  # as this player sees it
    clues: Clues
    choices: list[Place]


def seat_of(player: int, state: State, events: Iterable[m.Event]) -> Seat:
    stands = tuple(
        tuple(tile if tile.cut or owner == player else replace(tile, wire=HIDDEN) for tile in tiles)
        for owner, tiles in zip(state.setup.owners, state.stands, strict=True)
    )
    seen = replace(state, stands=stands, asked=None if isinstance(state.asked, m.Aim) else state.asked)
    return Seat(player, seen, clues_for(player, state, events), dealt.choices(state) if state.chooser == player else [])


def _most_telling(state: State, places: Sequence[Place]) -> Place:
    """Of one's own wires, that which leaves teammates the least to guess once it shows."""

    def guesses(shown: Place | None, stand: int) -> int:
        tiles = state.stands[stand]
        known = [(n, int(float(t.wire))) for n, t in enumerate(tiles) if t.cut or t.token or (stand, n) == shown]
        ends = pairwise([(-1, 1), *known, (len(tiles), state.setup.mission.blue)])
        return prod(comb(after - before - 1 + high - low, high - low) for (before, low), (after, high) in ends)

    return min(places, key=lambda place: guesses(place, place[0]) / guesses(None, place[0]))


def _own(state: State, player: int, value: str) -> list[Place]:
    return [place for place in state.hand(player) if state.tile(place).value == value]


def _aim(state: State, risk: Risk) -> m.Aim:
    own = tuple(_most_telling(state, _own(state, state.active, value)) for value in risk.values)
    return m.Aim(player=state.active, targets=risk.targets, own=own, detector=risk.detector)


def _favours(state: State) -> Iterator[m.Move]:
    """Equipment that is no use saving."""
    player = state.active
    if state.is_ready(e.REWINDER) and state.dial < min(FURTHEST, state.setup.dial + (state.dial == 1)):
        yield m.Use(card=e.REWINDER)
    if state.is_ready(e.BATTERIES) and len(state.flat) > 1:
        yield _recharge(state)
    if state.is_ready(e.POST_IT) and (blues := dealt.blues(state, player)):
        yield m.Point(player=player, own=_most_telling(state, blues))
    for card, equal in (e.LABEL_EQUAL, True), (e.LABEL_UNEQUAL, False):
        for stand, place in dealt.labels(state, player, equal) if state.is_ready(card) else ():
            pair = state.stands[stand][place : place + 2]
            if sum(tile.cut or tile.token for tile in pair) == 1 and all(state.uncut(tile.value) for tile in pair):
                yield m.Label(player=player, own=(stand, place), equal=equal)


def _recharge(state: State) -> m.Use:
    *others, me = state.setup.after(state.active)
    return m.Use(card=e.BATTERIES, players=tuple(player for player in (me, *others) if player in state.flat)[:2])


def _ways_out(state: State, risk: Risk) -> Iterator[m.Move]:
    """Equipment that may spare the team that risk, the least precious first."""
    player = state.active
    mates = state.mates(state.active)
    if state.is_ready(e.RADAR) and is_blue(risk.values[0]):
        yield m.Use(card=e.RADAR, number=int(risk.values[0]))
    if state.is_ready(e.BATTERIES) and player in state.flat:
        yield _recharge(state)
    if state.is_ready(e.WALKIE_TALKIES):  # whoever gives away one of a pair knows where it has gone
        pairs = (at for at in state.hand(player) if len(_own(state, player, state.tile(at).value)) > 1)
        yield from (m.Offer(player=player, own=at, mate=mates[0]) for at in pairs if state.tile(at).value != RED)
    if state.is_ready(e.COFFEE_MUG):
        yield m.Use(card=e.COFFEE_MUG, players=(mates[0],))
    if state.is_ready(e.STABILIZER):
        yield m.Use(card=e.STABILIZER)


def _does_good(state: State, risk: Risk) -> tuple[bool, bool]:
    """A certain cut had best unlock equipment, and leave the tokens to teammates who have nothing else."""
    return risk.values[0] in map(str, state.kit.equipment), not state.tile(risk.targets[0]).token


def _turn(state: State, odds: Odds) -> m.Move:
    player = state.active
    hand = state.hand(state.active)
    plain = risks.plain(state, odds)
    if certain := [risk for risk in plain if risk.match == 1]:
        return _aim(state, max(certain, key=lambda risk: _does_good(state, risk)))
    if solos := [place for place in hand if dealt.solo_wires(state, player, state.tile(place).value)]:
        return m.CutAlone(player=player, own=solos[0])
    if not any(risk.match for risk in plain):  # an odd wire, which only a mission's own rule can cut
        return m.ByHand(player=player, own=next(place for place in hand if state.tile(place).value != RED))
    if e.STABILIZER in state.in_use:
        return _aim(state, max(plain, key=lambda risk: risk.match))
    a_card = A_CARD * sum(state.left.values()) / sum(state.counts)

    def cost(risk: Risk) -> float:
        return risks.danger(state, risk) + a_card * (risk.detector is not None or len(risk.values) > 1)

    best = min([*plain, *risks.with_equipment(state, odds)], key=cost)
    return next(_ways_out(state, best), _aim(state, best)) if cost(best) > a_card else _aim(state, best)


def _to_give(state: State, player: int) -> Place:
    """One of a pair is the best gift, and a red the worst."""
    values = {place: state.tile(place).value for place in state.hand(player)}
    return max(values, key=lambda place: (values[place] != RED, [*values.values()].count(values[place]) > 1))


def move(seat: Seat) -> m.Move:
    player = seat.player
    state = seat.state
    if seat.choices:
        return m.Choose(
            player=player, own=_to_give(state, player) if state.asked else _most_telling(state, seat.choices)
        )
    if state.opening:
        return m.Point(player=player, own=_most_telling(state, dealt.blues(state, player)))
    return next(_favours(state), None) or _turn(state, Odds(seat.clues))
