"""What follows from an action, wherever the wires lie: the dial, spent equipment, and whose turn it is."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import limits, unlocks
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed, Stage
from companion.games.bomb_busters.rules.effects import advance_the_dial, end, lay
from companion.games.bomb_busters.rules.equipment import DETECTORS, GRAPPLING_HOOK, WALKIE_TALKIES
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED
from errors import require


def spend(rule: Ruling, card: int, player: int | None = None) -> None:
    """A character's goes first, since the shared card serves anyone."""
    state = rule.state
    is_personal = limits.is_personal(state, player, card)
    if not is_personal:
        is_own = player is not None and state.character(player) == card and not state.is_ready(card)
        limits.refuse(limits.card_bar(state, player, card, is_own))
        require(state.is_ready(card), "equipment_not_ready")
    require(card not in DETECTORS or state.in_use.isdisjoint(DETECTORS), "one_detector")
    rule(m.Used(card=card, player=player, is_personal=is_personal))
    if card in (WALKIE_TALKIES, GRAPPLING_HOOK):  # whoever was stuck may no longer be
        lay(rule, passed=())


def pay(rule: Ruling, values: Sequence[str]) -> None:
    for each in rule.state.mechanisms:
        each.pay(rule, values)


def miss(rule: Ruling, is_held: bool = False) -> None:
    """`is_held` by the Stabilizer."""
    state = rule.state
    rule(m.Missed(player=state.active))
    costs = [cost for each in state.mechanisms if (cost := each.cost_of_a_miss(state)) is not None]
    if not is_held:
        advance_the_dial(rule, min(costs, default=1))


def _is_won(state: State) -> bool:
    return not state.with_wires and all(each.allows_a_win(state) for each in state.mechanisms)


def waits(rule: Ruling, stage: Stage) -> bool:
    """Whether someone has a question to answer. Play then goes on from that stage."""
    while (asks := rule.state.board.asks) and (_is_won(rule.state) or not any(limits.answers(rule.state, asks[0]))):
        lay(rule, asks=asks[1:])
    lay(rule, stage=stage if asks else "play")
    return bool(asks)


def has_only_reds(state: State, player: int) -> bool:
    """As far as the Pi can tell."""
    if state.setup.pi_deals:
        return all(state.tile(place).value == RED for place in state.hand(player))
    return not state.left[player] or sum(state.left.values()) + state.board.robot_wires == state.uncut(RED)


def _must_reveal(state: State, player: int) -> bool:
    return not state.left[player] or (not limits.reveal_bar(state, player) and has_only_reds(state, player))


def reveal(rule: Ruling) -> None:
    """The active player's reds, as their turn."""
    player = rule.state.active
    places: Sequence[Place | None] = [*rule.state.hand(player)] or [None] * rule.state.left[player]
    rule(*(m.Cut(player=player, value=RED, place=place) for place in places))
    finish(rule, Deed(kind="reveal"))


def begin(rule: Ruling, player: int) -> None:
    """The turn of a player who has wires. Revealing their reds is not a choice."""
    if _must_reveal(rule.state, player):
        rule(m.Handed(player=player))
        reveal(rule)
        return
    rule(m.Turn(player=player))
    lay(rule, once=())
    for each in rule.state.mechanisms:
        each.start_turn(rule)


def give_the_turn(rule: Ruling, player: int) -> None:
    """To that player or, if their stands are empty, the next."""
    state = rule.state
    *others, _ = state.setup.after(player)
    player = next((seat for seat in (player, *others) if state.left[seat]), m.TEAM)
    if not player:
        end(rule, "defused" if _is_won(state) else "special_rule")
        return
    order = state.setup.after(state.active)
    if not state.opening and order.index(state.setup.captain) <= order.index(player):
        for each in state.mechanisms:
            each.start_round(rule)
    begin(rule, player)


def go_on(rule: Ruling) -> None:
    """To the next turn, once every question has its answer."""
    if rule.state.outcome or waits(rule, "next"):
        return
    state = rule.state
    if state.board.next:
        lay(rule, next=None)
        give_the_turn(rule, state.board.next)
    elif not (state.with_wires and any(each.next_turn(rule) for each in state.mechanisms)):
        give_the_turn(rule, state.setup.after(state.active)[0])


def _note_a_pass(rule: Ruling, is_free: bool) -> None:
    state = rule.state
    passed = (*state.board.passed, state.active) if is_free else ()
    is_a_deadlock = is_free and {*state.with_wires} <= {*passed}
    lay(rule, passed=() if is_a_deadlock else passed)
    if is_a_deadlock and not any(each.breaks_a_deadlock(rule) for each in state.mechanisms):
        end(rule, "stuck")


def finish(rule: Ruling, deed: Deed) -> None:
    """The active player's action is over. An explosion stops everything, so a penalty on the last cut still loses."""
    dial = rule.state.dial
    unlocks.catch_up(rule)
    if any(ask.about == "whose" for ask in rule.state.board.asks):  # more real wires went, and they count too
        lay(rule, stage="finish", deed=deed)
        return
    lay(rule, deed=None)
    for each in rule.state.mechanisms:
        if not rule.state.outcome:
            each.end_turn(rule, deed)
    unlocks.catch_up(rule)
    if not rule.state.outcome:
        _note_a_pass(rule, deed.kind == "pass" and rule.state.dial == dial)
    go_on(rule)


def finish_at_last(rule: Ruling) -> None:
    if deed := rule.state.board.deed:
        finish(rule, deed)


def settle(rule: Ruling) -> None:
    """A swap or a correction may leave the active player with nothing to cut."""
    state = rule.state
    if state.under_way and not (state.asked or state.board.asks) and _must_reveal(state, state.active):
        reveal(rule)
