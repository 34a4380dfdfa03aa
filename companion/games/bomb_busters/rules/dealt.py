"""Cuts where the Pi holds the wires. No refusal depends on a wire that the mover cannot see."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import limits, tokens, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, is_blue
from errors import require


def _targets(state: State, move: m.Aim, is_equipped: bool) -> tuple[Place, ...]:
    theirs = [place for mate in state.mates(move.player) for place in state.hand(mate)]
    require(move.targets and {*move.targets} <= {*theirs}, "aim_at_a_teammate")
    require(len({stand for stand, _ in move.targets}) == 1, "one_stand")
    limits.refuse(*(limits.target_bar(state, move.player, place) for place in move.targets))
    require(not (is_equipped and any(state.tile(place).marking for place in move.targets)), "no_equipment_there")
    on_the_stand = (place for place in limits.targets(state, move.player) if place[0] == move.targets[0][0])
    detectable = tuple(place for place in on_the_stand if not state.tile(place).marking)
    if move.detector == e.SUPER_DETECTOR:
        return detectable
    wanted = {None: 1, e.DOUBLE_DETECTOR: 2, e.TRIPLE_DETECTOR: min(3, len(detectable))}[move.detector]
    require(len({*move.targets}) == len(move.targets) == wanted, "count_the_targets")
    return tuple(sorted(move.targets))


def _named(state: State, move: m.Aim) -> list[str]:
    """In their own order, since the order of the stand would tell where a yellow one stands."""
    values = {move.value} if move.value else {state.tile(place).value for place in move.own}
    return sorted(values, key=lambda value: (len(value), value))


def aim(rule: Ruling, move: m.Aim) -> None:
    state = rule.state
    player = move.player
    require(move.detector in (None, *e.DETECTORS), "not_understood")
    require(move.own and {*move.own} <= {*state.hand(player)}, "name_your_own")
    is_equipped = move.detector is not None or len(move.own) > 1
    require(not (is_equipped and any(state.tile(place).marking for place in move.own)), "no_equipment_there")
    is_blind = state.tile(move.own[0]).marking == "outward"
    require(not is_blind or state.uncut(move.value or ""), "name_a_value")
    move = move if is_blind else move.model_copy(update={"value": None})
    values = _named(state, move)
    limits.refuse(*(limits.own_bar(state, player, place) for place in move.own))
    limits.refuse(*(limits.value_bar(state, player, value) for value in values))
    require(len(values) == len(move.own) <= 2, "one_value")
    require(move.detector is None or all(map(is_blue, values)), "numbers_only")
    move = move.model_copy(update={"targets": _targets(state, move, is_equipped)})
    target = state.tile(move.targets[0])
    require(target.marking != "outward" or target.value in values, "call_what_you_see")
    if move.detector is not None:
        turns.spend(rule, move.detector, player)
    if len(values) == 2:
        require(state.is_ready(e.RAY) or state.character(player) == e.RAY, "one_value")
        turns.spend(rule, e.RAY, player)
    pool = state.sorted_hand(player) if is_equipped else state.seen_hand(player)
    halves = move.own if is_blind else tuple(place for place in limits.usable(state, player) if place in pool)
    is_any = len(halves) == state.left[player]
    rule(m.Called(player=player, targets=move.targets, values=tuple(values), halves=None if is_any else halves))
    turns.pay(rule, values)
    if turns.waits(rule, "aim") or len(move.targets) > 1:
        rule(move)  # the teammate is asked even if there is no choice, or the wait would tell
    else:
        cut_or_miss(rule, move, move.targets[0])


def after_paying(rule: Ruling) -> None:
    asked = rule.state.asked
    if not turns.waits(rule, "aim") and isinstance(asked, m.Aim) and len(asked.targets) == 1:
        cut_or_miss(rule, asked, asked.targets[0])


def choices(state: State) -> list[Place]:
    """For the teammate alone: a wire that matches, or else one that is not red, or else any."""
    if not isinstance(asked := state.asked, m.Aim):
        return state.sorted_hand(asked.mate) if asked else []
    named = _named(state, asked)
    values = {p: state.tile(p).value for p in asked.targets}
    matching = [place for place, value in values.items() if value in named]
    return matching or [place for place, value in values.items() if value != RED] or [*values]


def _miss(rule: Ruling, target: Place, named: Sequence[str]) -> None:
    state = rule.state
    if any(each.hides_a_miss(state, state.owner(target)) for each in state.mechanisms):
        rule(m.Untold())
    elif state.tile(target).value != RED:
        tokens.put(rule, target, named)
    turns.miss(rule, is_held=e.STABILIZER in state.in_use)
    turns.finish(rule, Deed(kind="miss", values=tuple(named)))


def cut_or_miss(rule: Ruling, move: m.Aim, target: Place) -> None:
    state = rule.state
    named = _named(state, move)
    tile = state.tile(target)
    cut = m.Cut(player=state.owner(target), value=tile.value, place=target)
    own = next((place for place in move.own if state.tile(place).value == tile.value), None)
    if own and tile.value in named:
        rule(cut, m.Cut(player=move.player, value=tile.value, place=own))
        for each in state.mechanisms:
            each.cut_together(rule, target)
        turns.finish(rule, Deed(kind="dual", values=(tile.value,), count=e.PAIR))
    elif tile.value == RED and e.STABILIZER not in state.in_use:
        rule(cut, m.End(outcome="red_wire"))
    elif move.value:
        end(rule, "wrong_call")
    else:
        _miss(rule, target, named)


def cut_solo(rule: Ruling, value: str, places: Sequence[Place]) -> None:
    turns.pay(rule, [value])
    rule(*(m.Cut(player=rule.state.active, value=value, place=place) for place in places))
    turns.finish(rule, Deed(kind="solo", values=(value,), count=len(places)))


def _pair(state: State, move: m.CutAlone) -> list[Place]:
    """That wire, and the next one like it."""
    twins = limits.pairs(state, move.player).get(state.tile(move.own).value, [])
    return sorted(twins, key=lambda place: place < move.own)[: e.PAIR] if move.own in twins else []


def cut_alone(rule: Ruling, move: m.CutAlone) -> None:
    state = rule.state
    player = move.player
    require(move.own in state.seen_hand(player), "name_your_own")
    value = state.tile(move.own).value
    if move.is_a_pair:
        turns.spend(rule, e.FAST_PASS, player)
    places = _pair(state, move) if move.is_a_pair else limits.solo_wires(state, player, value)
    limits.refuse(limits.solo_bar(state, player), *[limits.value_bar(state, player, value)] * (value != RED))
    require(places, "solo_takes_all")
    limits.refuse(*(limits.own_bar(state, player, place) for place in places))
    cut_solo(rule, value, places)
