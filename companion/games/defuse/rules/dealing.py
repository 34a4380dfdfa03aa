"""What chance decides before a bomb."""

from random import Random

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.setup import Setup


def any_code(setup: Setup, rng: Random) -> m.Code:
    return m.Code(suits=tuple(rng.sample(SUITS * setup.level.copies, setup.level.wires)))


def deal(setup: Setup, rng: Random) -> list[m.Move]:
    if setup.dealer == "expert":
        return []
    moves: list[m.Move] = [any_code(setup, rng)]
    if setup.pi_hints and "hard_mode" in setup.variants:
        moves.append(m.MissingKing(suit=rng.choice(SUITS)))
    return moves
