"""A bomb turn by turn: what could be known, what came of it, and which King would have done more."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.records import View
from companion.games.defuse.bots import expert
from companion.games.defuse.bots.odds import Odds, public_odds
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.moves import Step
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.setup import Setup
from companion.games.defuse.rules.state import Bomb, evolve

WORTH_TELLING = 0.01  # of a win


def _odds(bomb: Bomb) -> Odds:
    """A corrected code may have made a King false."""
    return public_odds(bomb, (king for king in bomb.kings if not bomb.is_true(king)))


def _judgement(bomb: Bomb, turn: m.Verdict | m.Wait, odds: Odds) -> str:
    best = max((odds[suit] for suit in odds if bomb.unseen or bomb.held[suit]), default=0)
    if isinstance(turn, m.Wait):
        if bomb.unseen or 0 < best < 1:
            return "wait"
        return "needless_wait" if best else "wait" if bomb.held["JOKER"] else "had_to_wait"
    if turn.tool == "JOKER":
        return "joker"
    chance = odds.get(turn.tool, 0)
    if turn.result == "cut":
        return "certain" if chance == 1 else "lucky" if chance < best else "good_guess"
    return "deducible" if not chance else "long_shot" if chance < best else "bad_luck"


def _seat(bomb: Bomb) -> expert.Seat:
    """Hands that nobody saw are taken to hold two of each suit."""
    return replace(expert.seat_of(bomb), held=SUITS * 2) if bomb.unseen else expert.seat_of(bomb)


def _better_king(bomb: Bomb, turn: m.Verdict | m.Wait) -> View | None:
    """`bomb` is as the expert left it."""
    before = evolve(bomb, m.Withdraw()) if bomb.hinted else bomb
    seat = _seat(before)
    if not (king := expert.best_king(seat)) or (bomb.hinted and king == bomb.kings[-1]):
        return None
    would = expert.chance(seat, king)
    was = expert.chance(_seat(bomb), None)
    spark = turn.tool if isinstance(turn, m.Verdict) and turn.result == "spark" else None
    rules_out = spark in _odds(bomb) and spark not in _odds(evolve(before, king))
    better = {"king": king.model_dump(), "was": was, "would": would, "gain": would - was}
    if would - was >= WORTH_TELLING:
        return better | {"rules_out": False}
    return better | {"rules_out": True} if rules_out and would > was else None


def _turn(bomb: Bomb, step: int, turn: m.Verdict | m.Wait) -> View:
    odds = _odds(bomb)
    return {
        "number": bomb.turns + 1,
        "step": step,
        "wire": bomb.wire,
        "right": bomb.code[bomb.wire - 1],
        "king": bomb.kings[-1].model_dump() if bomb.hinted else None,
        "held": None if bomb.unseen else sorted(bomb.held),
        "odds": odds,
        "move": turn.model_dump(),
        "judgement": _judgement(bomb, turn, odds),
        "better": _better_king(bomb, turn),
    }


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    bomb = Bomb(game[0])
    turns = []
    for step in game[1]:
        for event in step.events:
            if isinstance(event, m.Verdict | m.Wait):
                turns.append(_turn(bomb, step.id, event))
            bomb = evolve(bomb, event)
    helped = (turn for turn in turns if turn["better"])
    return {"turns": turns, "most_help": max(helped, key=lambda turn: turn["better"]["gain"], default=None)}
