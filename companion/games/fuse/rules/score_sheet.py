"""The bombs that people tap in, where the table has not seen them defused."""

from collections import Counter

from companion.games.fuse.rules.deck import POINTS
from companion.games.fuse.rules.difficulty import LARGE
from companion.games.fuse.rules.setup import FUSES, SIX_POINTERS
from companion.games.fuse.rules.state import State


def defused_by_points(state: State) -> Counter[int]:
    tallied = Counter({points: count for points, count in state.tally.items() if points})
    return tallied + Counter(state.setup.bombs[defused.card].points for defused in state.defused)


def untallied(state: State) -> int:
    """The bombs that a win takes, and that are not on its score sheet."""
    return max(0, state.setup.to_win - defused_by_points(state).total()) if state.outcome == "won" else 0


def may_tally(state: State) -> list[int]:
    """The points of which the game can have held one more bomb. 0 is a fuse card."""
    setup = state.setup
    defused = defused_by_points(state)
    if setup.way == "clock":
        deck = Counter(dict.fromkeys(POINTS, setup.to_win) | {LARGE: SIX_POINTERS * ("six_pointers" in setup.variants)})
    else:
        deck = Counter[int](setup.bombs[card].points for card in setup.in_play if state.outcome == "won")
    bombs = sorted(deck - defused) if defused.total() < setup.to_win else []
    return bombs + [0] * (setup.way == "clock" and state.tally.get(0, 0) < FUSES)
