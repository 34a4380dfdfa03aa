"""The Pi as silent expert: which King gives literal defusers the best chance?

It works backwards from the last wire, through every hand that the defusers may come to hold. To keep that small, the
plan counts up to three cards of a suit, draws each suit equally often, and lays later Kings at the next wire only.
This turn's King may go to any wire.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from companion.games.defuse.bots.odds import ANY, Row, Suits, by_the_kings, meaning, narrowed, odds, sparked
from companion.games.defuse.bots.reference import likeliest
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import LAYS, SUITS
from companion.games.defuse.rules.state import Bomb

MOST_OF_A_SUIT, MOST_SPARKS, MOST_SPARE_TURNS = 3, 4, 6  # that the plan tells apart
SPARK_COSTS = 0.001  # of a win, so that no King is kept for nothing
Hand = tuple[int, ...]
HANDS = {hand: n for n, hand in enumerate(product(range(MOST_OF_A_SUIT + 1), repeat=len(SUITS)))}
KING_SETS = np.arange(2 ** len(SUITS))  # a bit for each King that is left
# The chance of a win, by spare turns, hand, sparks that can be survived, and Kings.
Chances = NDArray[np.float32]


@dataclass(frozen=True)
class Seat:
    """All that the expert knows."""

    code: tuple[m.Suit, ...]
    copies: int
    wire: int
    row: Row  # by the Kings alone
    sparked: Suits
    kings: Suits
    held: tuple[m.Tool, ...]
    sparks_left: int  # that can be survived
    spare_turns: int


def seat_of(bomb: Bomb) -> Seat:
    level = bomb.setup.level
    return Seat(
        bomb.code,
        level.copies,
        bomb.wire,
        by_the_kings(bomb, (king for king in bomb.kings if not bomb.is_true(king))),
        sparked(bomb),
        ANY - {bomb.missing_king, *(king.suit for king in bomb.kings)},
        tuple(sorted(bomb.held.elements())),
        min(MOST_SPARKS, level.explodes_on - 1 - bomb.sparks),
        MOST_SPARE_TURNS if bomb.fuse is None else min(MOST_SPARE_TURNS, bomb.fuse - (level.wires - bomb.wire + 1)),
    )


def _hand(counts: Hand, suit: m.Tool | None = None, more: int = 0) -> int:
    changed = (count + more * (other == suit) for other, count in zip(SUITS, counts, strict=True))
    return HANDS[tuple(min(MOST_OF_A_SUIT, max(0, count)) for count in changed)]


_WITH, _WITHOUT = ({s: np.array([_hand(hand, s, more) for hand in HANDS]) for s in SUITS} for more in (1, -1))
_BIT = {suit: 1 << n for n, suit in enumerate(SUITS)}
_SHAPE = MOST_SPARE_TURNS + 1, len(HANDS), MOST_SPARKS + 1, len(KING_SETS)
_WON = np.broadcast_to(1 - SPARK_COSTS * np.arange(MOST_SPARKS, -1, -1, dtype=np.float32)[:, None], _SHAPE)


@lru_cache(512)
def _picks(chances: tuple[tuple[m.Suit, float], ...]) -> dict[m.Suit, Chances]:
    """How often the defusers cut with each suit, hand by hand."""
    held = ([suit for suit, count in zip(SUITS, hand, strict=True) if count] for hand in HANDS)
    picks = [likeliest(dict(chances), suits) for suits in held]
    return {s: np.array([(s in p) / (len(p) or 1) for p in picks], np.float32)[:, None, None] for s, _ in chances}


@lru_cache(1)  # a plan takes some megabytes
def _plan(code: tuple[m.Suit, ...], copies: int, wire: int, row: Row) -> dict[Suits, Chances]:
    """The chances just before a draw, for each set of suits that this wire may be narrowed to."""
    cut = code[: wire - 1]
    right = code[wire - 1]
    wrong = [suit for suit in odds(copies, cut, row) if suit != right]
    onwards = _onwards(code, copies, wire, _from(wire + 1, row))[:, _WITHOUT[right]]
    _plan.cache_clear()  # or the last plan would be kept while this one is made
    hinted: dict[Suits, Chances] = {}  # once the expert has had a say
    plan: dict[Suits, Chances] = {}
    for left in (frozenset({right, *some}) for count in range(len(wrong) + 1) for some in combinations(wrong, count)):
        picks = _picks(tuple(odds(copies, cut, narrowed(row, wire, left)).items()))
        waits = np.flatnonzero(sum(picks.values()) == 0)
        hinted[left] = unhinted = picks[right] * onwards
        for suit in sorted(left - {right}):
            unhinted[1:, :, 1:] += picks[suit] * plan[left - {suit}][:-1, _WITHOUT[suit], :-1]
        with_a_king = np.zeros_like(unhinted)
        for suit, lay in product(SUITS, LAYS):
            if right in (said := meaning(suit, lay)) and left - said:
                chances = hinted[left & said].take(KING_SETS ^ _BIT[suit], axis=3) * (KING_SETS & _BIT[suit] > 0)
                np.maximum(with_a_king, chances, out=with_a_king)
        plan[left] = np.empty_like(unhinted)
        for spare in range(MOST_SPARE_TURNS + 1):
            if spare:
                unhinted[spare, waits] = plan[left][spare - 1, waits]
            best = np.maximum(unhinted[spare], with_a_king[spare])
            plan[left][spare] = sum(best[_WITH[suit]] for suit in SUITS) / len(SUITS)
    return plan


def _from(wire: int, row: Row) -> Row:
    """Kings at cut wires no longer matter, so plans that differ only in them are one."""
    return (ANY,) * (wire - 1) + row[wire - 1 :]


@lru_cache(6)
def _onwards(code: tuple[m.Suit, ...], copies: int, wire: int, row: Row) -> Chances:
    """The chances once that wire is cut. `row` is from the next one on."""
    if wire == len(code):
        return _WON
    plan = _plan(code, copies, wire + 1, row)
    return plan[max(plan, key=len)]


def chance(seat: Seat, king: m.King | None) -> float:
    """Of a win, as the plan has it. A King at a later wire is credited only with what it tells about this one."""
    code = seat.code
    wire = seat.wire
    row = _from(seat.wire, seat.row)
    told = narrowed(row, king.wire, meaning(king.suit, king.lay)) if king else row
    chances = odds(seat.copies, code[: wire - 1], narrowed(told, wire, ANY - seat.sparked))
    onwards = _onwards(code, seat.copies, wire, _from(wire + 1, row))
    plan = _plan(code, seat.copies, wire, row)
    counts = tuple(map(seat.held.count, SUITS))
    kings = sum(_BIT[suit] for suit in seat.kings if not king or suit != king.suit)

    def after(tool: m.Tool | None) -> float:
        cuts = tool in ("JOKER", code[wire - 1])
        spare = seat.spare_turns - (not cuts)
        sparks = seat.sparks_left - bool(tool and not cuts)
        if min(spare, sparks) < 0:
            return 0
        table = onwards if cuts else plan[frozenset(chances) - {tool}]
        return float(table[spare, _hand(counts, tool, -1), sparks, kings])

    tools = likeliest(chances, seat.held)
    return sum(map(after, tools)) / len(tools) if tools else after(None)


def true_kings(seat: Seat) -> list[m.King]:
    wires = enumerate(seat.code[seat.wire - 1 :], seat.wire)
    return [
        m.King(suit=suit, wire=wire, lay=lay)
        for (wire, right), lay, suit in product(wires, LAYS, SUITS)
        if suit in seat.kings and right in meaning(suit, lay)
    ]


def best_king(seat: Seat) -> m.King | None:
    return max([None, *true_kings(seat)], key=lambda king: round(chance(seat, king), 5))


def signal(seat: Seat) -> m.Signal:
    return m.Signal(king=best_king(seat))
