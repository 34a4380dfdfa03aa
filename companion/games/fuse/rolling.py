"""The rules of the bag: draws, unused dice, and the dice that people must give back."""

from companion.games.fuse import moves as m
from companion.games.fuse.dice import UNSEEN, are_in_the_set, colour_of, shows
from companion.games.fuse.state import Ruling, Ship, without
from companion.records import require


def _drawn(rule: Ruling, dice: tuple[str, ...]) -> None:
    ship = rule.ship
    emptied = "short_draw" in ship.setup.variants and len(dice) >= ship.in_bag
    rule(m.Rolled(dice=dice, last=len(dice) >= ship.to_draw or emptied))


def roll(rule: Ruling, move: m.Roll) -> None:
    require(move.after == rule.ship.rolled, "stale")
    if move.seen and len(move.dice) > rule.ship.to_draw and rule.ship.turn.drawn:
        rule(m.Pass(player=rule.ship.next_player))  # the camera has missed the end of a turn
    ship = rule.ship
    require(len(move.dice) <= ship.to_draw, "too_many_dice")
    require(move.seen or are_in_the_set([*ship.out_of_the_bag, *move.dice]), "five_of_a_colour")
    _drawn(rule, move.dice)


def may_be(ship: Ship, misread: m.Misread) -> bool:
    """Whether the bag has one of that colour to spare."""
    others = without(tuple(ship.out_of_the_bag), misread.was)
    return are_in_the_set(die for die in (*others, misread.die) if colour_of(str(die)) == colour_of(str(misread.die)))


def as_rolled(rule: Ruling, player: int, die: str) -> str | None:
    """The rolled die that one on a real card must be. It may have been turned, misread, or grabbed as it fell."""
    ship, turn = rule.ship, rule.ship.turn
    open_ = (*turn.roll * ship.may_take(player), *turn.strays)
    if die in (*turn.roll, *turn.strays):
        return die
    if not (ship.may_take(player) and ship.to_draw):
        if alike := [other for other in open_ if die == UNSEEN or shows(other, die.split())]:
            return max(alike, key=lambda other: colour_of(other) == colour_of(die))
        if turn.roll:  # it is likelier left over from an earlier turn than the first of the next
            return None
        rule(m.Pass(player=rule.ship.next_player))
    _drawn(rule, (die,))
    return die


def demand(rule: Ruling, signs: m.Demand) -> None:
    for player in rule.ship.setup.players:
        owed = rule.ship.owes.get(player, ())
        if owed or rule.ship.may_give(player, signs):
            rule(m.Owes(player=player, demands=(*owed, signs)))


def reroll(rule: Ruling, move: m.Reroll) -> None:
    ship = rule.ship
    require(move.was in (*ship.turn.roll, *ship.turn.strays), "stale")
    fitted = "must_take" in ship.setup.variants and any(ship.homes(move.was))
    require(move.seen or not fitted, "must_take")
    die = f"{colour_of(move.was)} {move.number}"
    rule(m.Unused(was=move.was, die=die, fitted=fitted))
    demand(rule, tuple(die.split()))


def gave_back(rule: Ruling, player: int, die: str) -> None:
    owed = rule.ship.owes.get(player, ())
    if met := next((signs for signs in owed if die == UNSEEN or shows(die, signs)), None):
        rule(m.Owes(player=player, demands=without(owed, met)))


def settle(rule: Ruling) -> None:
    """After each move. Demands are met one at a time, so a die that one uncovers may go to the next."""
    for player, owed in rule.ship.owes.items():
        open_ = next((place for place, signs in enumerate(owed) if rule.ship.may_give(player, signs)), len(owed))
        if open_:
            rule(m.Owes(player=player, demands=owed[open_:]))
    turn = rule.ship.turn
    if turn.drawn and not (rule.ship.to_draw or turn.roll):
        rule(m.Pass(player=rule.ship.next_player))
