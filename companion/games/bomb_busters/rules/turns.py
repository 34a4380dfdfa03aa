"""What follows from an action, wherever the wires lie: the dial, spent equipment, and whose turn it is."""

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import DETECTORS, STABILIZER
from companion.games.bomb_busters.rules.state import Ruling
from companion.games.bomb_busters.rules.wires import RED
from errors import require


def spend(rule: Ruling, card: int, player: int | None = None) -> None:
    state = rule.state
    require(state.is_ready(card), "equipment_not_ready")
    require(card not in DETECTORS or state.in_use.isdisjoint(DETECTORS), "one_detector")
    rule(m.Used(card=card, player=player))


def advance_the_dial(rule: Ruling) -> None:
    rule(m.Dial(steps=rule.state.dial - 1))
    if not rule.state.dial:
        rule(m.End(outcome="detonator"))


def miss(rule: Ruling) -> None:
    rule(m.Missed(player=rule.state.active))
    if STABILIZER not in rule.state.in_use:
        advance_the_dial(rule)


def _reveal_reds(rule: Ruling, player: int) -> bool:
    """If the Pi can tell that they are all that this player has left. Revealing them is not a choice."""
    state = rule.state
    hand = rule.state.hand(player)
    if state.setup.pi_deals:
        reds = [m.Cut(player=player, value=RED, place=place) for place in hand if state.tile(place).value == RED]
    else:
        only_reds = sum(state.left.values()) == state.uncut(RED)
        reds = [m.Cut(player=player, value=RED)] * state.left[player] * only_reds
    if forced := len(reds) == state.left[player]:
        rule(*reds)
    return forced


def _first_with_wires(rule: Ruling, players: tuple[int, ...]) -> int | None:
    return next((player for player in players if not _reveal_reds(rule, player)), None)


def give_the_turn(rule: Ruling, player: int) -> None:
    """To that player or, if their stands are empty, the next."""
    *others, _ = rule.state.setup.after(player)
    active = _first_with_wires(rule, (player, *others))
    rule(m.End(outcome="defused") if active is None else m.Turn(player=active))


def end_the_turn(rule: Ruling) -> None:
    if not rule.state.outcome:
        give_the_turn(rule, rule.state.setup.after(rule.state.active)[0])


def settle(rule: Ruling) -> None:
    """A swap or a correction may leave the active player with nothing to cut."""
    if rule.state.under_way and not rule.state.asked and _reveal_reds(rule, rule.state.active):
        end_the_turn(rule)
