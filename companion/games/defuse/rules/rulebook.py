"""The rules of Defuse!: a bomb and a move in, events or a refusal out."""

from collections import Counter
from typing import get_args

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.state import Bomb, evolve, tool_of, unnamed_cut
from errors import RefusalError, require

SUITS: tuple[m.Suit, ...] = get_args(m.Suit)
LAYS: tuple[m.Lay, ...] = get_args(m.Lay)


def _in_play(bomb: Bomb) -> None:
    require(bomb.begun, "not_begun")
    require(not bomb.ending, "game_over")
    require(not bomb.halted, "false_king_first")
    require(not bomb.dispute, "dispute_first")


def _king(bomb: Bomb, king: m.King) -> list[m.Event]:
    _in_play(bomb)
    require(all(laid.suit != king.suit for laid in bomb.kings), "king_used")
    require(bomb.wire <= king.wire <= bomb.setup.level.wires, "hint_uncut_wire")
    require(not bomb.hinted, "one_king_a_turn")
    return [king]


def _hint(bomb: Bomb, hint: m.Hint) -> list[m.Event]:
    king = m.King(suit=hint.suit, wire=hint.wire, lay=hint.lay)
    events = _king(bomb, king)
    require(hint.suit != bomb.missing_king, "king_missing")
    require(bomb.is_true(king), "hint_must_be_true")
    return events


def _signal(bomb: Bomb, signal: m.Signal) -> list[m.Event]:
    require(bomb.setup.pi_hints, "not_understood")
    require(not bomb.no_hint, "one_king_a_turn")
    return decide(bomb, m.Hint(**signal.king.model_dump(exclude={"type"})) if signal.king else m.NoHint())


def _exposure() -> list[m.Event]:
    return [m.Expose(), m.Mark(blemish="false_king")]


def _end_turn(bomb: Bomb, event: m.Verdict | m.Wait) -> list[m.Event]:
    if bomb.false_king:  # nobody pays for trusting it: the table chooses first, and then plays this turn
        return _exposure()
    after = evolve(bomb, event)
    level = bomb.setup.level
    if after.wire > level.wires:
        return [event, m.Ending(outcome="defused")]
    if after.sparks >= level.explodes_on:
        return [event, m.Ending(outcome="exploded", cause="sparks")]
    if after.fuse == 0:
        return [event, m.Ending(outcome="exploded", cause="fuse")]
    return [event]


def _cut(bomb: Bomb, cut: m.Cut) -> list[m.Event]:
    _in_play(bomb)
    require(cut.wire == bomb.wire, "cut_in_order")
    require(cut.card is None or tool_of(cut.card) == cut.tool, "not_understood")
    require(cut.card not in bomb.spent, "card_spent")
    if cut.tool == "JOKER":
        require("safety_pin" in bomb.setup.variants, "no_joker")
        require(all(verdict.tool != "JOKER" for verdict in bomb.verdicts), "card_spent")
    right = cut.tool in ("JOKER", bomb.code[cut.wire - 1])
    return _end_turn(bomb, m.Verdict(wire=cut.wire, tool=cut.tool, card=cut.card, result="cut" if right else "spark"))


def _wait(bomb: Bomb, wait: m.Wait) -> list[m.Event]:
    _in_play(bomb)
    # Silent defusers who draw a card have all let it happen.
    require(wait.drawn or "silent_defusers" not in bomb.setup.variants, "everyone_passes")
    return _end_turn(bomb, wait)


def _pass(bomb: Bomb, move: m.Pass) -> list[m.Event]:
    _in_play(bomb)
    waiting_for = set(bomb.setup.defusers) - bomb.passed
    require("silent_defusers" in bomb.setup.variants and move.player in waiting_for, "stale")
    return _end_turn(bomb, m.Wait()) if waiting_for == {move.player} else [move]


def _check_preparation(bomb: Bomb, move: m.Code | m.MissingKing | m.Begin) -> None:
    level = bomb.setup.level
    hard = "hard_mode" in bomb.setup.variants
    require(not bomb.begun and not bomb.ending, "already_begun")
    match move:
        case m.Code():
            require(len(move.suits) == level.wires, "code_length")
            require(max(Counter(move.suits).values()) <= level.copies, "code_copies")
        case m.MissingKing():
            require(hard, "not_understood")
        case m.Begin():
            require(bomb.code, "code_first")
            require(bomb.missing_king or not hard, "missing_king_first")


def decide(bomb: Bomb, move: m.Move) -> list[m.Event]:
    match move:
        case m.Code() | m.MissingKing() | m.Begin():
            _check_preparation(bomb, move)
        case m.Hint():
            return _hint(bomb, move)
        case m.Signal():
            return _signal(bomb, move)
        case m.King():
            require(not bomb.setup.pi_hints, "pi_lays_the_kings")  # or anyone could try a King, and see if it is true
            return _king(bomb, move)
        case m.NoHint():
            _in_play(bomb)
            require(not bomb.hinted and not bomb.no_hint, "one_king_a_turn")
        case m.Cut():
            return _cut(bomb, move)
        case m.Wait():
            return _wait(bomb, move)
        case m.Pass():
            return _pass(bomb, move)
        case m.Withdraw():
            require(bomb.hinted and not bomb.halted and not bomb.ending, "stale")
        case m.Expose():
            require(bomb.false_king and not bomb.ending, "stale")
            return _exposure()
        case m.PlayOn():
            require(bomb.halted, "stale")
        case m.Draw():
            require(bomb.owed and move.card not in bomb.hands | bomb.spent, "no_draw_owed")
        case m.Show():
            _in_play(bomb)
            require(move.unseen == bomb.unseen > 0, "stale")
            require(move.tool != "JOKER" or "safety_pin" in bomb.setup.variants, "no_joker")
        case m.Identify():
            require(unnamed_cut(bomb, move.wire, move.card) is not None and move.card not in bomb.spent, "stale")
        case m.Reveal():
            require(may_reveal(bomb, move), "stale")
        case m.KeepCode():
            require(bomb.dispute, "stale")
        case m.TimeUp():
            require(bomb.begun and not bomb.ending and bomb.fuse is None, "stale")
            return [m.Ending(outcome="exploded", cause="time")]
        case m.Abandon():
            require(not bomb.ending, "game_over")
            return [m.Ending(outcome="abandoned")]
        case m.Disclose():
            require(bomb.ending and not bomb.disclosed, "stale")
    return [move]


def may_reveal(bomb: Bomb, reveal: m.Reveal) -> bool:
    """A wire is turned up once it is cut, or when the expert sees a match that was called a spark.

    Any other face-up code card is a peek, and must have no effect at all.
    """
    if bomb.setup.dealer != "expert" or any(earlier.wire == reveal.wire for earlier in bomb.reveals):
        return False
    return any(v.wire == reveal.wire and (v.result == "cut" or v.tool == reveal.suit) for v in bomb.verdicts)


def refusal(bomb: Bomb, move: m.Move) -> str | None:
    try:
        decide(bomb, move)
    except RefusalError as refused:
        return refused.rule
    return None


def true_hints(bomb: Bomb) -> list[m.Hint]:
    wires = range(bomb.wire, bomb.setup.level.wires + 1)
    hints = (m.Hint(suit=suit, wire=wire, lay=lay) for wire in wires for lay in LAYS for suit in SUITS)
    return [hint for hint in hints if not refusal(bomb, hint)]


def amends(before: Bomb, after: Bomb) -> list[m.Move]:
    """What was taken back still lies on the table, and a mark stays on the game."""
    kings = {king.card for king in before.kings} - {king.card for king in after.kings}
    moves: list[m.Move] = [m.Dismiss(card=card) for card in sorted(kings | (before.spent - after.spent))]
    moves += [m.Dismiss(card=card, place="hand") for card in sorted(before.hands - after.hands - after.spent)]
    blemishes = set(before.blemishes)
    if before.code != after.code and before.begun:
        blemishes.add("code_corrected")
    return moves + [m.Mark(blemish=blemish) for blemish in sorted(blemishes - after.blemishes)]
