"""The rules where the wires are real. The Pi hears what happened, and holds it against what is public."""

from itertools import zip_longest

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import turns
from companion.games.bomb_busters.rules.equipment import DETECTORS, STABILIZER
from companion.games.bomb_busters.rules.state import Ruling
from companion.games.bomb_busters.rules.wires import RED, is_blue
from errors import require


def begin(rule: Ruling, move: m.Begin) -> None:
    require(not rule.state.counts, "stale")
    require(sorted(move.counts) == sorted(rule.state.setup.counts), "uneven_deal")
    rule(move)


def open_(rule: Ruling, move: m.Open) -> None:
    state = rule.state
    require(state.counts and state.opening, "stale")
    require(all(token.player in state.left for token in move.tokens), "not_understood")
    require(all(token.kind == "token" and is_blue(token.value or "") for token in move.tokens), "token_on_blue")
    rule(*(m.Expected(token=token) for token in move.tokens))
    turns.give_the_turn(rule, state.setup.players[0])


def _cut(rule: Ruling, value: str, players: list[int], spots: tuple[m.Spot, ...]) -> None:
    require(0 < len(players) <= rule.state.uncut(value), "all_cut")
    require(all(players.count(player) <= rule.state.left[player] for player in players), "needs_wires")
    require(len(spots) <= len(players), "not_understood")
    rule(*(m.Cut(player=player, value=value, spot=spot) for player, spot in zip_longest(players, spots)))


def _act(rule: Ruling, move: m.Move) -> None:
    state = rule.state
    active = rule.state.active
    match move:
        case m.DualCut():
            require(move.mate in state.mates(active), "aim_at_a_teammate")
            require(move.value != RED, "red_is_never_cut")
            require(is_blue(move.value) or state.in_use.isdisjoint(DETECTORS), "numbers_only")
            _cut(rule, move.value, [active, move.mate], move.spots)
        case m.SoloCut():
            require(move.value != RED, "red_is_never_cut")
            require(
                state.uncut(move.value) % 2 == 0 and state.uncut(move.value) <= state.left[active], "solo_takes_all"
            )
            _cut(rule, move.value, [active] * state.uncut(move.value), move.spots)
        case m.RevealReds():
            require(state.left[active] <= state.uncut(RED), "only_reds")
            _cut(rule, RED, [active] * state.left[active], move.spots)
        case m.Miss():
            require(state.mates(active) and move.token.player in (None, *state.mates(active)), "aim_at_a_teammate")
            require(move.token.kind == "token", "not_understood")
            rule(m.Expected(token=move.token))
            turns.miss(rule)
        case m.HitRed():
            require(state.uncut(RED), "all_cut")
            if STABILIZER in state.in_use:
                turns.miss(rule)
            else:
                rule(m.End(outcome="red_wire"))
    turns.end_the_turn(rule)


def report(rule: Ruling, move: m.Move) -> None:
    if isinstance(move, m.Foul):  # the player goes on to cut a value that they do hold
        rule(move)
        turns.advance_the_dial(rule)
    elif isinstance(move, m.Recount):
        require(move.more in rule.state.left and move.fewer in rule.state.mates(move.more), "needs_wires")
        rule(move)
    else:
        _act(rule, move)
