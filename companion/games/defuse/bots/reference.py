"""The players that strength is measured with. They are frozen: a change makes the published figures meaningless."""

from collections.abc import Collection

from companion.games.defuse.bots.odds import Odds, meaning, public_odds
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import true_hints
from companion.games.defuse.rules.state import Bomb


def likeliest(odds: Odds, held: Collection[m.Tool]) -> list[m.Tool]:
    """What literal defusers pick from at random. With none, they wait. They keep a joker while a suit is certain."""
    best = max((odds[suit] for suit in odds if suit in held), default=0)
    if "JOKER" in held and best < 1:
        return ["JOKER"]
    return [suit for suit in odds if suit in held and odds[suit] == best]


def simple_hint(bomb: Bomb) -> m.Hint | None:
    """Whenever the next wire is in doubt: its own King or, failing that, the other of its colour."""
    doubts = public_odds(bomb).keys()
    hints = (hint for hint in true_hints(bomb) if hint.wire == bomb.wire)
    return next((hint for hint in hints if doubts - meaning(hint.suit, hint.lay)), None)
