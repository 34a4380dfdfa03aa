"""The rules for dice on cards. A card on a screen refuses a wrong die; a real one takes it, and is flagged."""

from companion.games.fuse import moves as m
from companion.games.fuse import rolling
from companion.games.fuse.bomb import Load, with_die
from companion.games.fuse.dice import UNSEEN, are_in_the_set
from companion.games.fuse.state import Ruling, Ship
from companion.records import require


def _load(ship: Ship, card: int, space: int = 0) -> Load:
    require(card in ship.loads, "stale")
    require(0 <= space < len(ship.loads[card]), "not_understood")
    return ship.loads[card]


def _judge(rule: Ruling, card: int, before: Load) -> None:
    bomb, load = rule.ship.bomb(card), rule.ship.loads[card]
    if card in rule.ship.spoiled:
        return
    if bomb.is_defused(load):
        rule(m.Defused(card=card, player=rule.ship.owner(card), verified=UNSEEN not in load))
    elif (wrong := bomb.misfits(load)) and all(load[space] != before[space] for space in wrong & bomb.misfits(before)):
        rule(m.Flagged(card=card, spaces=tuple(sorted(wrong))))


def place(rule: Ruling, move: m.Place) -> None:
    ship, load = rule.ship, _load(rule.ship, move.card, move.space)
    bomb, player = ship.bomb(move.card), ship.owner(move.card)
    require(move.die in (*ship.turn.roll, *ship.turn.strays) and not load[move.space], "stale")
    require(ship.is_due(player, move.die), "share_taken")
    require(are_in_the_set([move.die, *(die for dice in ship.loads.values() for die in dice)]), "five_of_a_colour")
    require(not ship.owes.get(player), "give_back_first")
    require(move.space in bomb.open_spaces(load), "needs_support")
    require(bomb.fits(load, move.space, move.die), "does_not_fit")
    rule(m.Placed(card=move.card, space=move.space, die=move.die, rolled=move.die))
    _judge(rule, move.card, load)


def _returned(rule: Ruling, card: int, space: int) -> None:
    die = str(rule.ship.loads[card][space])
    rule(m.Returned(card=card, space=space))
    rolling.gave_back(rule, rule.ship.owner(card), die)


def give_back(rule: Ruling, move: m.GiveBack) -> None:
    ship, load = rule.ship, _load(rule.ship, move.card, move.space)
    require(load[move.space], "stale")
    require(move.space in ship.bomb(move.card).exposed(load), "die_is_safe")
    require((move.card, move.space) in ship.due(ship.owner(move.card)), "die_stays")
    _returned(rule, move.card, move.space)


def clear(rule: Ruling, move: m.Clear) -> None:
    require(any(_load(rule.ship, move.card)), "stale")
    rule(move)


def catch_up(rule: Ruling, card: int, dice: Load, tapped: frozenset[int] = frozenset()) -> None:
    """Whatever must have happened for these dice to lie there."""
    load = _load(rule.ship, card)
    bomb, player = rule.ship.bomb(card), rule.ship.owner(card)
    require(len(dice) == len(load), "not_understood")
    require(bomb.stands(dice), "needs_support")
    require(dice != load, "stale")
    if not any(dice) and sum(map(bool, load)) > max(1, len(rule.ship.owes.get(player, ()))):
        rule(m.Clear(card=card))
        return
    for space in reversed(range(len(load))):
        swapped = dice[space] != load[space] and dice[space] in rule.ship.turn.roll and space not in tapped
        if load[space] and (not dice[space] or (swapped and (card, space) in rule.ship.due(player))):
            _returned(rule, card, space)
            if space in bomb.misfits(load) - tapped and any(rule.ship.loads[card]):
                rule(m.Spoiled(card=card))
    for space, die in enumerate(dice):
        if die and die != (there := rule.ship.loads[card][space]):
            rolled = None if there else rolling.as_rolled(rule, player, die)
            rule(m.Placed(card=card, space=space, die=die, rolled=rolled, tapped=space in tapped))
    _judge(rule, card, load)


def correct(rule: Ruling, move: m.Correct) -> None:
    dice = with_die(_load(rule.ship, move.card, move.space), move.space, move.die)
    catch_up(rule, move.card, dice, frozenset({move.space}))


def vouch(rule: Ruling, move: m.Vouch) -> None:
    load = _load(rule.ship, move.card)
    require(rule.ship.is_flagged(move.card), "stale")
    if move.card in rule.ship.spoiled:
        rule(m.Spoiled(card=move.card, is_so=False))
    for space in sorted(rule.ship.bomb(move.card).misfits(load)):
        rule(m.Placed(card=move.card, space=space, die=UNSEEN, rolled=None, tapped=True))
    _judge(rule, move.card, load)


def set_aside(rule: Ruling, move: m.SetAside) -> None:
    """Its last dice leave the roll, or the bag would not move on."""
    _load(rule.ship, move.card)
    for die in move.lifted * 2:  # a stack takes them in its own order
        homes = (space for card, space in rule.ship.homes(die) if card == move.card)
        if die in rule.ship.turn.roll and (space := next(homes, None)) is not None:
            rule(m.Placed(card=move.card, space=space, die=die, rolled=die))
    rule(m.Defused(card=move.card, player=rule.ship.owner(move.card), verified=False))
