"""The best sharing of a roll: that which leaves the team the fewest dice to wait for, on average."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from statistics import fmean

from companion.games.fuse.rules.bomb import Load, with_die
from companion.games.fuse.rules.dice import NUMBERS, colour_of
from companion.games.fuse.rules.difficulty import dice_needed
from companion.games.fuse.rules.state import State, without

DEAD_END = 40  # dice; what a bomb counts as that needs more, or cannot be finished
MUST_TAKE = 1000
Dice = tuple[str, ...]


@dataclass(frozen=True)
class Take:
    die: str
    card: int
    space: int


Takes = tuple[Take, ...]


def needed(state: State, card: int, load: Load) -> float:
    return min(DEAD_END, dice_needed(state.bomb(card), load))


def gain(state: State, card: int, load: Load, space: int, die: str | None) -> float:
    return needed(state, card, load) - needed(state, card, with_die(load, space, die))


def unused_costs(state: State, die: str) -> float:
    """It is thrown again, and everyone gives back the die that they miss least. Reckoned on the cards as they lie."""

    def lost(player: int, number: str) -> float:
        places = state.may_give(player, (colour_of(die), number))
        return min((-gain(state, card, state.loads[card], space, None) for card, space in places), default=0)

    cost = fmean(sum(lost(player, number) for player in state.setup.players) for number in NUMBERS)
    return cost + MUST_TAKE * ("must_take" in state.setup.variants)


def _shares(state: State, loads: Mapping[int, Load], dice: Dice, most: int) -> Iterator[tuple[float, Takes, Dice]]:
    """All that one player could take, with the gain and the dice that it leaves."""
    yield 0, (), dice
    for (card, load), die in product(loads.items(), sorted({*dice})) if most > 0 else ():
        for space in state.bomb(card).open_spaces(load):
            if state.bomb(card).fits(load, space, die):
                after = {**loads, card: with_die(load, space, die)}
                first = gain(state, card, load, space, die)
                for then, takes, left in _shares(state, after, without(dice, die), most - 1):
                    yield first + then, (Take(die, card, space), *takes), left


def best_sharing(state: State) -> Takes:
    """In the order of laying. A card that is taken after a defusal is not foreseen."""
    costs = {die: unused_costs(state, die) for die in state.turn.roll}

    @cache
    def best(players: tuple[int, ...], dice: Dice) -> tuple[float, Takes]:
        if not players:
            return -sum(costs[die] for die in dice), ()
        loads = {card: state.loads[card] for card in state.cards(players[0]) if not state.is_flagged(card)}
        shares = _shares(state, loads, dice, state.setup.dice_each - state.turn.takers.count(players[0]))
        rests = ((worth, takes, *best(players[1:], left)) for worth, takes, left in shares)
        return max(((worth + more, takes + others) for worth, takes, more, others in rests), key=lambda way: way[0])

    return best(state.setup.players, state.turn.roll)[1]


def hint(state: State) -> dict[str, object]:
    return {"takes": [vars(take) | {"player": state.owner(take.card)} for take in best_sharing(state)]}
