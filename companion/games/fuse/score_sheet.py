"""The bombs that people tap in, where the table has not seen them defused."""

from collections import Counter

from companion.games.fuse.deck import POINTS
from companion.games.fuse.difficulty import LARGE
from companion.games.fuse.setup import FUSES, SIX_POINTERS
from companion.games.fuse.state import Ship


def defused_by_points(ship: Ship) -> Counter[int]:
    tallied = Counter({points: count for points, count in ship.tally.items() if points})
    return tallied + Counter(ship.setup.bombs[defused.card].points for defused in ship.defused)


def untallied(ship: Ship) -> int:
    """The bombs that a win takes, and that are not on its score sheet."""
    return max(0, ship.setup.to_win - defused_by_points(ship).total()) if ship.outcome == "won" else 0


def may_tally(ship: Ship) -> list[int]:
    """The points of which the game can have held one more bomb. 0 is a fuse card."""
    setup, defused = ship.setup, defused_by_points(ship)
    if setup.way == "clock":
        deck = Counter(dict.fromkeys(POINTS, setup.to_win) | {LARGE: SIX_POINTERS * ("six_pointers" in setup.variants)})
    else:
        deck = Counter[int](setup.bombs[card].points for card in setup.in_play if ship.outcome == "won")
    bombs = sorted(deck - defused) if defused.total() < setup.to_win else []
    return bombs + [0] * (setup.way == "clock" and ship.tally.get(0, 0) < FUSES)
