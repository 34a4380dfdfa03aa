"""Group cuts: the active player points at several wires at once, and all must be right."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import limits, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end
from companion.games.bomb_busters.rules.mechanism import Group, Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED
from errors import RefusalError, require


def _of(state: State, value: str) -> tuple[Mechanism, Group]:
    for each, group in limits.groups(state).items():
        if group.value == value:
            return each, group
    raise RefusalError("no_group_now")


def reach(state: State, group: Group) -> list[Place]:
    players = state.mates(state.active) if group.of_mates else state.with_wires
    return sorted(place for player in players for place in state.hand(player))


def succeed(rule: Ruling, value: str) -> None:
    turns.finish(rule, Deed(kind="group", values=(value,), count=1))


def fail(rule: Ruling, value: str, targets: Sequence[Place] = ()) -> None:
    state = rule.state
    owner, _ = _of(state, value)
    if value != RED and any(state.tile(place).value == RED for place in targets):
        end(rule, "red_wire")
    elif owner.fail_a_group(rule, targets):
        turns.finish(rule, Deed(kind="failed_group", values=(value,)))
    else:
        end(rule, "wrong_call")


def cut(rule: Ruling, move: m.Group) -> None:
    state = rule.state
    _, group = _of(state, move.value)
    targets = tuple(sorted({*move.targets}))
    require(len(targets) == group.count, "count_the_group")
    require({*targets} <= {*reach(state, group)}, "aim_at_a_teammate")
    rule(m.Pointed(player=move.player, targets=targets, value=move.value))
    if all(state.tile(place).value == move.value for place in targets):
        rule(*(m.Cut(player=state.owner(place), value=move.value, place=place) for place in targets))
        succeed(rule, move.value)
    else:
        fail(rule, move.value, targets)
