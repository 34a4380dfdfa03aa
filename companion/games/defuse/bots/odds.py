"""What the defusers can know, and the exact odds that follow. Every shuffle of the code cards is equally likely."""

from collections.abc import Iterable
from functools import lru_cache

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.state import RED, Bomb

Suits = frozenset[m.Suit]
Row = tuple[Suits, ...]  # the suits that each wire may have
Odds = dict[m.Suit, float]
ANY: Suits = frozenset(SUITS)


def meaning(suit: m.Suit, lay: m.Lay) -> Suits:
    return frozenset(
        other for other in SUITS if (other == suit if lay == "upright" else (other in RED) == (suit in RED))
    )


def narrowed(row: Row, wire: int, suits: Suits) -> Row:
    return (*row[: wire - 1], row[wire - 1] & suits, *row[wire:])


def by_the_kings(bomb: Bomb, false: Iterable[m.King] = ()) -> Row:
    """A King that is known to be false says the opposite."""
    row = (ANY,) * bomb.setup.level.wires
    false = {*false, *bomb.exposed}
    for king in bomb.kings:
        said = meaning(king.suit, king.lay)
        row = narrowed(row, king.wire, ANY - said if king in false else said)
    return row


def sparked(bomb: Bomb) -> Suits:
    """At the wire that is next."""
    return ANY & {verdict.tool for verdict in bomb.verdicts if verdict.wire == bomb.wire}


@lru_cache(20_000)
def _shuffles(row: Row, cards: tuple[int, ...]) -> int:
    """In how many ways the code cards that are left, so many of each suit, can make that row."""
    if not row:
        return 1
    left = ((cards[n], (*cards[:n], cards[n] - 1, *cards[n + 1 :])) for n, suit in enumerate(SUITS) if suit in row[0])
    return sum(count * _shuffles(row[1:], rest) for count, rest in left if count)


def odds(copies: int, cut: tuple[m.Suit, ...], row: Row) -> Odds:
    """Of each suit that the first wire after those `cut` may have. Empty if the facts contradict each other."""
    cards = tuple(copies - cut.count(suit) for suit in SUITS)
    (first, *later) = row[len(cut) :]
    ways = {suit: _shuffles((first & {suit}, *later), cards) for suit in SUITS}
    return {suit: count / sum(ways.values()) for suit, count in ways.items() if count}


def public_odds(bomb: Bomb, false: Iterable[m.King] = ()) -> Odds:
    row = narrowed(by_the_kings(bomb, false), bomb.wire, ANY - sparked(bomb))
    return odds(bomb.setup.level.copies, bomb.code[: bomb.wire - 1], row)
