"""A bot teammate. It cuts what is certain, and weighs each risk against the equipment that would lessen it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import comb, prod

from companion.games.bomb_busters import dealt, risks
from companion.games.bomb_busters import equipment as e
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.clues import Clues, clues_for
from companion.games.bomb_busters.dealt import Place
from companion.games.bomb_busters.missions import FURTHEST
from companion.games.bomb_busters.odds import Odds
from companion.games.bomb_busters.risks import Risk
from companion.games.bomb_busters.state import Bomb
from companion.games.bomb_busters.wires import RED, is_blue

HIDDEN = "?"
A_CARD = 0.03  # of the mission, while all wires are uncut; it is worth nothing at the end


@dataclass(frozen=True)
class Seat:
    player: int
    bomb: Bomb  # as this player sees it
    clues: Clues
    choices: list[Place]


def seat_of(player: int, bomb: Bomb, events: Iterable[m.Event]) -> Seat:
    stands = tuple(
        tuple(tile if tile.cut or owner == player else replace(tile, wire=HIDDEN) for tile in tiles)
        for owner, tiles in zip(bomb.setup.owners, bomb.stands, strict=True)
    )
    seen = replace(bomb, stands=stands, asked=None if isinstance(bomb.asked, m.Aim) else bomb.asked)
    return Seat(player, seen, clues_for(player, bomb, events), dealt.choices(bomb) if bomb.chooser == player else [])


def _most_telling(bomb: Bomb, places: Sequence[Place]) -> Place:
    """Of one's own wires, that which leaves teammates the least to guess once it shows."""

    def guesses(shown: Place | None, stand: int) -> int:
        tiles = bomb.stands[stand]
        known = [(n, int(float(t.wire))) for n, t in enumerate(tiles) if t.cut or t.token or (stand, n) == shown]
        ends = pairwise([(-1, 1), *known, (len(tiles), bomb.setup.mission.blue)])
        return prod(comb(after - before - 1 + high - low, high - low) for (before, low), (after, high) in ends)

    return min(places, key=lambda place: guesses(place, place[0]) / guesses(None, place[0]))


def _own(bomb: Bomb, player: int, value: str) -> list[Place]:
    return [place for place in bomb.hand(player) if bomb.tile(place).value == value]


def _aim(bomb: Bomb, risk: Risk) -> m.Aim:
    own = tuple(_most_telling(bomb, _own(bomb, bomb.active, value)) for value in risk.values)
    return m.Aim(player=bomb.active, targets=risk.targets, own=own, detector=risk.detector)


def _favours(bomb: Bomb) -> Iterator[m.Move]:
    """Equipment that is no use saving."""
    player = bomb.active
    if bomb.is_ready(e.REWINDER) and bomb.dial < min(FURTHEST, bomb.setup.dial + (bomb.dial == 1)):
        yield m.Use(card=e.REWINDER)
    if bomb.is_ready(e.BATTERIES) and len(bomb.flat) > 1:
        yield _recharge(bomb)
    if bomb.is_ready(e.POST_IT) and (blues := dealt.blues(bomb, player)):
        yield m.Point(player=player, own=_most_telling(bomb, blues))
    for card, equal in (e.LABEL_EQUAL, True), (e.LABEL_UNEQUAL, False):
        for stand, place in dealt.labels(bomb, player, equal) if bomb.is_ready(card) else ():
            pair = bomb.stands[stand][place : place + 2]
            if sum(tile.cut or tile.token for tile in pair) == 1 and all(bomb.uncut(tile.value) for tile in pair):
                yield m.Label(player=player, own=(stand, place), equal=equal)


def _recharge(bomb: Bomb) -> m.Use:
    *others, me = bomb.setup.after(bomb.active)
    return m.Use(card=e.BATTERIES, players=tuple(player for player in (me, *others) if player in bomb.flat)[:2])


def _ways_out(bomb: Bomb, risk: Risk) -> Iterator[m.Move]:
    """Equipment that may spare the team that risk, the least precious first."""
    player, mates = bomb.active, bomb.mates(bomb.active)
    if bomb.is_ready(e.RADAR) and is_blue(risk.values[0]):
        yield m.Use(card=e.RADAR, number=int(risk.values[0]))
    if bomb.is_ready(e.BATTERIES) and player in bomb.flat:
        yield _recharge(bomb)
    if bomb.is_ready(e.WALKIE_TALKIES):  # whoever gives away one of a pair knows where it has gone
        pairs = (at for at in bomb.hand(player) if len(_own(bomb, player, bomb.tile(at).value)) > 1)
        yield from (m.Offer(player=player, own=at, mate=mates[0]) for at in pairs if bomb.tile(at).value != RED)
    if bomb.is_ready(e.COFFEE_MUG):
        yield m.Use(card=e.COFFEE_MUG, players=(mates[0],))
    if bomb.is_ready(e.STABILIZER):
        yield m.Use(card=e.STABILIZER)


def _does_good(bomb: Bomb, risk: Risk) -> tuple[bool, bool]:
    """A certain cut had best unlock equipment, and leave the tokens to teammates who have nothing else."""
    return risk.values[0] in map(str, bomb.kit.equipment), not bomb.tile(risk.targets[0]).token


def _turn(bomb: Bomb, odds: Odds) -> m.Move:
    player, hand = bomb.active, bomb.hand(bomb.active)
    plain = risks.plain(bomb, odds)
    if certain := [risk for risk in plain if risk.match == 1]:
        return _aim(bomb, max(certain, key=lambda risk: _does_good(bomb, risk)))
    if solos := [place for place in hand if dealt.solo_wires(bomb, player, bomb.tile(place).value)]:
        return m.CutAlone(player=player, own=solos[0])
    if not any(risk.match for risk in plain):  # an odd wire, which only a mission's own rule can cut
        return m.ByHand(player=player, own=next(place for place in hand if bomb.tile(place).value != RED))
    if e.STABILIZER in bomb.in_use:
        return _aim(bomb, max(plain, key=lambda risk: risk.match))
    a_card = A_CARD * sum(bomb.left.values()) / sum(bomb.counts)

    def cost(risk: Risk) -> float:
        return risks.danger(bomb, risk) + a_card * (risk.detector is not None or len(risk.values) > 1)

    best = min([*plain, *risks.with_equipment(bomb, odds)], key=cost)
    return next(_ways_out(bomb, best), _aim(bomb, best)) if cost(best) > a_card else _aim(bomb, best)


def _to_give(bomb: Bomb, player: int) -> Place:
    """One of a pair is the best gift, and a red the worst."""
    values = {place: bomb.tile(place).value for place in bomb.hand(player)}
    return max(values, key=lambda place: (values[place] != RED, [*values.values()].count(values[place]) > 1))


def move(seat: Seat) -> m.Move:
    player, bomb = seat.player, seat.bomb
    if seat.choices:
        return m.Choose(player=player, own=_to_give(bomb, player) if bomb.asked else _most_telling(bomb, seat.choices))
    if bomb.opening:
        return m.Point(player=player, own=_most_telling(bomb, dealt.blues(bomb, player)))
    return next(_favours(bomb), None) or _turn(bomb, Odds(seat.clues))
