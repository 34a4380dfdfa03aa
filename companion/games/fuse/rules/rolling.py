"""The rules of the bag: draws, unused dice, and the dice that people must give back."""

from companion.games.fuse.rules import chance, first_game
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import UNSEEN, are_in_the_set, colour_of, shows
from companion.games.fuse.rules.state import Ruling, State, without
from errors import require


def _drawn(rule: Ruling, dice: tuple[str, ...]) -> None:
    state = rule.state
    emptied = "short_draw" in state.setup.variants and len(dice) >= state.in_bag
    rule(m.Rolled(dice=dice, last=len(dice) >= state.to_draw or emptied))


def roll(rule: Ruling, move: m.Roll) -> None:
    require(move.after == rule.state.rolled, "stale")
    if move.seen and len(move.dice) > rule.state.to_draw and rule.state.turn.drawn:
        rule(m.Pass(player=rule.state.next_player))  # the camera has missed the end of a turn
    state = rule.state
    require(len(move.dice) <= state.to_draw, "too_many_dice")
    require(move.seen or are_in_the_set([*state.out_of_the_bag, *move.dice]), "five_of_a_colour")
    _drawn(rule, move.dice)


def draw(rule: Ruling, move: m.Draw) -> None:
    """It waits for the last turn to be settled, which decides what is in the bag."""
    state = rule.state
    require(move.after == state.rolled and state.to_draw, "stale")
    require(not any(state.owes.values()), "give_back_first")
    require(not any(map(state.needs_a_card, state.hands)), "take_first")
    _drawn(rule, first_game.draw(state) if state.setup.guided else chance.draw(state))


def may_be(state: State, misread: m.Misread) -> bool:
    """Whether the bag has one of that colour to spare."""
    others = without(tuple(state.out_of_the_bag), misread.was)
    return are_in_the_set(die for die in (*others, misread.die) if colour_of(str(die)) == colour_of(str(misread.die)))


def as_rolled(rule: Ruling, player: int, die: str) -> str | None:
    """The rolled die that one on a real card must be. It may have been turned, misread, or grabbed as it fell."""
    state = rule.state
    turn = rule.state.turn
    open_ = (*turn.roll * state.may_take(player), *turn.strays)
    if die in (*turn.roll, *turn.strays):
        return die
    if not (state.may_take(player) and state.to_draw):
        if alike := [other for other in open_ if die == UNSEEN or shows(other, die.split())]:
            return max(alike, key=lambda other: colour_of(other) == colour_of(die))
        if turn.roll:  # it is likelier left over from an earlier turn than the first of the next
            return None
        rule(m.Pass(player=rule.state.next_player))
    _drawn(rule, (die,))
    return die


def demand(rule: Ruling, signs: m.Demand) -> None:
    for player in rule.state.setup.players:
        owed = rule.state.owes.get(player, ())
        if owed or rule.state.may_give(player, signs):
            rule(m.Owes(player=player, demands=(*owed, signs)))


def reroll(rule: Ruling, move: m.Reroll) -> None:
    state = rule.state
    require(move.was in (*state.turn.roll, *state.turn.strays), "stale")
    fitted = "must_take" in state.setup.variants and any(state.homes(move.was))
    require(move.seen or not fitted, "must_take")
    die = f"{colour_of(move.was)} {move.number}"
    rule(m.Unused(was=move.was, die=die, fitted=fitted))
    demand(rule, tuple(die.split()))


def roll_again(rule: Ruling, move: m.RollAgain) -> None:
    state = rule.state
    number = first_game.throw_again(state) if state.setup.guided else chance.throw_again(state, move.was)
    reroll(rule, m.Reroll(was=move.was, number=number))


def gave_back(rule: Ruling, player: int, die: str) -> None:
    owed = rule.state.owes.get(player, ())
    if met := next((signs for signs in owed if die == UNSEEN or shows(die, signs)), None):
        rule(m.Owes(player=player, demands=without(owed, met)))


def settle(rule: Ruling) -> None:
    """After each move. Demands are met one at a time, so a die that one uncovers may go to the next."""
    for player, owed in rule.state.owes.items():
        open_ = next((place for place, signs in enumerate(owed) if rule.state.may_give(player, signs)), len(owed))
        if open_:
            rule(m.Owes(player=player, demands=owed[open_:]))
    turn = rule.state.turn
    if turn.drawn and not (rule.state.to_draw or turn.roll):
        rule(m.Pass(player=rule.state.next_player))
