"""Plays a bomb out by the real rules, with a shuffled deck and literal defusers."""

from collections.abc import Callable, Iterator
from functools import reduce
from random import Random

from companion.games.defuse.bots import expert
from companion.games.defuse.bots.odds import public_odds
from companion.games.defuse.bots.reference import likeliest
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import decide
from companion.games.defuse.rules.state import TOOLS, Bomb, evolve, tool_of

TURN_S = 10  # an assumption: bots need no time, so this is what the sand timer is held against
Expert = Callable[[Bomb], m.Hint | None]


def planned_hint(bomb: Bomb) -> m.Hint | None:
    king = expert.best_king(expert.seat_of(bomb))
    return m.Hint(suit=king.suit, wire=king.wire, lay=king.lay) if king else None


def _cutter(bomb: Bomb, hands: list[list[str]], rng: Random) -> tuple[list[str], str | None]:
    """Whose hand it is, and the card. Of silent defusers, any who holds a possible suit may be the first."""
    odds = public_odds(bomb)
    silent = "silent_defusers" in bomb.setup.variants
    for hand in rng.sample(hands, len(hands)):
        cards = hand if silent else [card for other in hands for card in other]
        if tools := likeliest(odds, {*map(tool_of, cards)}):
            tool = rng.choice(tools)
            card = next(card for card in cards if tool_of(card) == tool)
            return next(hand for hand in hands if card in hand), card
    return rng.choice(hands), None


def moves(bomb: Bomb, rng: Random, hint: Expert = planned_hint) -> Iterator[m.Move]:
    """From a bomb that has its code, to its ending."""
    setup = bomb.setup
    pile = rng.sample([*TOOLS, "JOKER"][: setup.tools], setup.tools)
    dealt = pile[: setup.dealt]
    pile = pile[setup.dealt :]
    hands = [dealt[seat :: len(setup.defusers)] for seat in range(len(setup.defusers))]

    def played(move: m.Move) -> m.Move:
        nonlocal bomb
        bomb = reduce(evolve, decide(bomb, move), bomb)
        return move

    yield played(m.Begin())
    yield played(m.Deal(cards=tuple(dealt)))
    while not bomb.ending:
        if bomb.fuse is None and (bomb.turns + 1) * TURN_S > setup.level.seconds:
            yield played(m.TimeUp())
            return
        if king := hint(bomb):
            yield played(king)
        hand, card = _cutter(bomb, hands, rng)
        drawn = pile.pop() if pile else None
        if card:
            hand.remove(card)
            yield played(m.Cut(wire=bomb.wire, tool=tool_of(card), card=card))
            if drawn and not bomb.ending:
                yield played(m.Draw(card=drawn))
        else:
            yield played(m.Wait(drawn=drawn) if drawn else m.TimeUp())  # with the pile gone, waiting cannot help
        hand.extend([drawn] if drawn else [])
