"""The rules for dice on cards. A card on a screen refuses a wrong die; a real one takes it, and is flagged."""

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import rolling
from companion.games.fuse.rules.bomb import Load, with_die
from companion.games.fuse.rules.dice import UNSEEN, are_in_the_set
from companion.games.fuse.rules.state import Ruling, State
from errors import RefusalError, require


def _load(state: State, card: int, space: int = 0) -> Load:
    require(card in state.loads, "stale")
    require(0 <= space < len(state.loads[card]), "not_understood")
    return state.loads[card]


def _judge(rule: Ruling, card: int, before: Load) -> None:
    bomb = rule.state.bomb(card)
    load = rule.state.loads[card]
    if card in rule.state.spoiled:
        return
    if bomb.is_defused(load):
        rule(m.Defused(card=card, player=rule.state.owner(card), verified=UNSEEN not in load))
    elif (wrong := bomb.misfits(load)) and all(load[space] != before[space] for space in wrong & bomb.misfits(before)):
        rule(m.Flagged(card=card, spaces=tuple(sorted(wrong))))


def place(rule: Ruling, move: m.Place) -> None:
    state = rule.state
    load = _load(rule.state, move.card, move.space)
    bomb = state.bomb(move.card)
    player = state.owner(move.card)
    require(move.die in (*state.turn.roll, *state.turn.strays) and not load[move.space], "stale")
    require(state.is_due(player, move.die), "share_taken")
    require(are_in_the_set([move.die, *(die for dice in state.loads.values() for die in dice)]), "five_of_a_colour")
    require(not state.owes.get(player), "give_back_first")
    require(move.space in bomb.open_spaces(load), "needs_support")
    if broken := bomb.broken_rule(with_die(load, move.space, move.die)):
        raise RefusalError(broken)
    rule(m.Placed(card=move.card, space=move.space, die=move.die, rolled=move.die))
    _judge(rule, move.card, load)


def _returned(rule: Ruling, card: int, space: int) -> None:
    die = str(rule.state.loads[card][space])
    rule(m.Returned(card=card, space=space))
    rolling.gave_back(rule, rule.state.owner(card), die)


def give_back(rule: Ruling, move: m.GiveBack) -> None:
    state = rule.state
    load = _load(rule.state, move.card, move.space)
    require(load[move.space], "stale")
    require(move.space in state.bomb(move.card).exposed(load), "die_is_safe")
    require((move.card, move.space) in state.due(state.owner(move.card)), "die_stays")
    _returned(rule, move.card, move.space)


def clear(rule: Ruling, move: m.Clear) -> None:
    require(any(_load(rule.state, move.card)), "stale")
    rule(move)


def catch_up(rule: Ruling, card: int, dice: Load, tapped: frozenset[int] = frozenset()) -> None:
    """Whatever must have happened for these dice to lie there."""
    load = _load(rule.state, card)
    bomb = rule.state.bomb(card)
    player = rule.state.owner(card)
    require(len(dice) == len(load), "not_understood")
    require(bomb.stands(dice), "needs_support")
    require(dice != load, "stale")
    if not any(dice) and sum(map(bool, load)) > max(1, len(rule.state.owes.get(player, ()))):
        rule(m.Clear(card=card))
        return
    for space in reversed(range(len(load))):
        swapped = dice[space] != load[space] and dice[space] in rule.state.turn.roll and space not in tapped
        if load[space] and (not dice[space] or (swapped and (card, space) in rule.state.due(player))):
            _returned(rule, card, space)
            if space in bomb.misfits(load) - tapped and any(rule.state.loads[card]):
                rule(m.Spoiled(card=card))
    for space, die in enumerate(dice):
        if die and die != (there := rule.state.loads[card][space]):
            rolled = None if there else rolling.as_rolled(rule, player, die)
            rule(m.Placed(card=card, space=space, die=die, rolled=rolled, tapped=space in tapped))
    _judge(rule, card, load)


def correct(rule: Ruling, move: m.Correct) -> None:
    dice = with_die(_load(rule.state, move.card, move.space), move.space, move.die)
    catch_up(rule, move.card, dice, frozenset({move.space}))


def vouch(rule: Ruling, move: m.Vouch) -> None:
    load = _load(rule.state, move.card)
    require(rule.state.is_flagged(move.card), "stale")
    if move.card in rule.state.spoiled:
        rule(m.Spoiled(card=move.card, is_so=False))
    for space in sorted(rule.state.bomb(move.card).misfits(load)):
        rule(m.Placed(card=move.card, space=space, die=UNSEEN, rolled=None, tapped=True))
    _judge(rule, move.card, load)


def set_aside(rule: Ruling, move: m.SetAside) -> None:
    """Its last dice leave the roll, or the bag would not move on."""
    _load(rule.state, move.card)
    for die in move.lifted * 2:  # a stack takes them in its own order
        homes = (space for card, space in rule.state.homes(die) if card == move.card)
        if die in rule.state.turn.roll and (space := next(homes, None)) is not None:
            rule(m.Placed(card=move.card, space=space, die=die, rolled=die))
    rule(m.Defused(card=move.card, player=rule.state.owner(move.card), verified=False))
