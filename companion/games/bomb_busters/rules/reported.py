"""The rules where the wires are real. The Pi hears what happened, and holds it against what is public."""

from itertools import zip_longest

from companion.games.bomb_busters.rules import limits, opening, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import advance_the_dial, lay
from companion.games.bomb_busters.rules.equipment import DETECTORS, FAST_PASS, PAIR, STABILIZER
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, is_blue
from errors import require


def begin(rule: Ruling, move: m.Begin) -> None:
    require(not rule.state.counts, "stale")
    require(sorted(move.counts) == sorted(rule.state.setup.counts), "uneven_deal")
    rule(move)
    opening.set_up(rule)


def is_a_token(state: State, value: str) -> bool:
    """That could be an opening one in this mission."""
    signs = [sign for each in state.mechanisms for sign in each.signs()]
    return value in signs if signs else is_blue(value)


def open_(rule: Ruling, move: m.Open) -> None:
    state = rule.state
    require(state.counts and state.opening, "stale")
    require(not state.board.asks, "answer_first")
    require(all(token.player in state.left for token in move.tokens), "not_understood")
    require(
        all(token.kind == "token" and is_a_token(state, token.value or "") for token in move.tokens), "token_on_blue"
    )
    rule(*(m.Expected(token=token) for token in move.tokens))
    opening.begin(rule)


def _cut(rule: Ruling, value: str, players: list[int], spots: tuple[m.Spot, ...]) -> None:
    require(0 < len(players) <= rule.state.uncut(value), "all_cut")
    require(all(players.count(player) <= rule.state.left[player] for player in players), "needs_wires")
    require(len(spots) <= len(players), "not_understood")
    if value != RED:
        turns.pay(rule, [value])
    rule(*(m.Cut(player=player, value=value, spot=spot) for player, spot in zip_longest(players, spots)))


def solo_count(state: State, value: str) -> int:
    return min(PAIR, state.uncut(value)) if FAST_PASS in state.in_use else state.uncut(value)


def _miss(rule: Ruling) -> None:
    turns.miss(rule, is_held=STABILIZER in rule.state.in_use)
    state = rule.state
    if any(each.needs_the_value for each in state.mechanisms) and not state.outcome:
        lay(rule, asks=(m.Words(by="basics", about="named", player=state.active),))
    else:
        turns.finish(rule, Deed(kind="miss"))


def _act(rule: Ruling, move: m.Move) -> None:
    state = rule.state
    active = rule.state.active
    match move:
        case m.DualCut():
            require(move.mate in state.mates(active), "aim_at_a_teammate")
            limits.refuse(limits.value_bar(state, active, move.value))
            require(is_blue(move.value) or state.in_use.isdisjoint(DETECTORS), "numbers_only")
            _cut(rule, move.value, [active, move.mate], move.spots)
            turns.finish(rule, Deed(kind="dual", values=(move.value,), count=PAIR))
        case m.SoloCut():
            count = solo_count(state, move.value)
            limits.refuse(limits.value_bar(state, active, move.value), limits.solo_bar(state, active))
            require(count % 2 == 0 and count <= state.left[active], "solo_takes_all")
            _cut(rule, move.value, [active] * count, move.spots)
            turns.finish(rule, Deed(kind="solo", values=(move.value,), count=count))
        case m.RevealReds():
            limits.refuse(limits.reveal_bar(state, active))
            require(state.left[active] <= state.uncut(RED), "only_reds")
            _cut(rule, RED, [active] * state.left[active], move.spots)
            turns.finish(rule, Deed(kind="reveal"))
        case m.Miss():
            require(state.mates(active) and move.token.player in (None, *state.mates(active)), "aim_at_a_teammate")
            require(move.token.kind == "token", "not_understood")
            rule(m.Expected(token=move.token))
            _miss(rule)
        case m.HitRed():
            require(state.uncut(RED), "all_cut")
            if STABILIZER in state.in_use:
                _miss(rule)
            else:
                rule(m.End(outcome="red_wire"))


def report(rule: Ruling, move: m.Move) -> None:
    if isinstance(move, m.Foul):  # the player goes on to cut a value that they do hold
        rule(move)
        advance_the_dial(rule)
    elif isinstance(move, m.Recount):
        require(move.more in rule.state.left and move.fewer in rule.state.mates(move.more), "needs_wires")
        rule(move)
    else:
        _act(rule, move)
