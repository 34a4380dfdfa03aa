"""The twelve constraint cards, by their letters."""

from companion.games.bomb_busters.rules.effects import shuffled
from companion.games.bomb_busters.rules.state import State

VALUES = {
    "A": (2, 4, 6, 8, 10, 12),
    "B": (1, 3, 5, 7, 9, 11),
    "C": (1, 2, 3, 4, 5, 6),
    "D": (7, 8, 9, 10, 11, 12),
    "E": (4, 5, 6, 7, 8, 9),
    "F": (1, 2, 3, 10, 11, 12),
}
NO_EQUIPMENT, NO_TOKENS, NOT_THE_RIGHTMOST, NOT_THE_LEFTMOST, NO_SOLO, TWO_STEPS = "GHIJKL"
FIRST_FIVE, THE_REST = "ABCDE", "FGHIJKL"


def allows(letter: str | None, value: str) -> bool:
    return letter not in VALUES or value in map(str, VALUES[str(letter)])


def dealt(state: State, letters: str, occasion: str = "") -> tuple[str, ...]:
    return shuffled(state.hidden.seed, f"constraints {occasion}", letters)
