"""The rules where the wires are real. The Pi hears what happened, and holds it against what is public."""

from itertools import zip_longest

from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters import turns
from companion.games.bomb_busters.equipment import DETECTORS, STABILIZER
from companion.games.bomb_busters.state import Ruling
from companion.games.bomb_busters.wires import RED, is_blue
from companion.records import require


def begin(rule: Ruling, move: m.Begin) -> None:
    require(not rule.bomb.counts, "stale")
    require(sorted(move.counts) == sorted(rule.bomb.setup.counts), "uneven_deal")
    rule(move)


def open_(rule: Ruling, move: m.Open) -> None:
    bomb = rule.bomb
    require(bomb.counts and bomb.opening, "stale")
    require(all(token.player in bomb.left for token in move.tokens), "not_understood")
    require(all(token.kind == "token" and is_blue(token.value or "") for token in move.tokens), "token_on_blue")
    rule(*(m.Expected(token=token) for token in move.tokens))
    turns.give_the_turn(rule, bomb.setup.players[0])


def _cut(rule: Ruling, value: str, players: list[int], spots: tuple[m.Spot, ...]) -> None:
    require(0 < len(players) <= rule.bomb.uncut(value), "all_cut")
    require(all(players.count(player) <= rule.bomb.left[player] for player in players), "needs_wires")
    require(len(spots) <= len(players), "not_understood")
    rule(*(m.Cut(player=player, value=value, spot=spot) for player, spot in zip_longest(players, spots)))


def _act(rule: Ruling, move: m.Move) -> None:
    bomb, active = rule.bomb, rule.bomb.active
    match move:
        case m.DualCut():
            require(move.mate in bomb.mates(active), "aim_at_a_teammate")
            require(move.value != RED, "red_is_never_cut")
            require(is_blue(move.value) or bomb.in_use.isdisjoint(DETECTORS), "numbers_only")
            _cut(rule, move.value, [active, move.mate], move.spots)
        case m.SoloCut():
            require(move.value != RED, "red_is_never_cut")
            require(bomb.uncut(move.value) % 2 == 0 and bomb.uncut(move.value) <= bomb.left[active], "solo_takes_all")
            _cut(rule, move.value, [active] * bomb.uncut(move.value), move.spots)
        case m.RevealReds():
            require(bomb.left[active] <= bomb.uncut(RED), "only_reds")
            _cut(rule, RED, [active] * bomb.left[active], move.spots)
        case m.Miss():
            require(bomb.mates(active) and move.token.player in (None, *bomb.mates(active)), "aim_at_a_teammate")
            require(move.token.kind == "token", "not_understood")
            rule(m.Expected(token=move.token))
            turns.miss(rule)
        case m.HitRed():
            require(bomb.uncut(RED), "all_cut")
            if STABILIZER in bomb.in_use:
                turns.miss(rule)
            else:
                rule(m.End(outcome="red_wire"))
    turns.end_the_turn(rule)


def report(rule: Ruling, move: m.Move) -> None:
    if isinstance(move, m.Foul):  # the player goes on to cut a value that they do hold
        rule(move)
        turns.advance_the_dial(rule)
    elif isinstance(move, m.Recount):
        require(move.more in rule.bomb.left and move.fewer in rule.bomb.mates(move.more), "needs_wires")
        rule(move)
    else:
        _act(rule, move)
