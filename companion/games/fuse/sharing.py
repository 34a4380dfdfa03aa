"""The best sharing of a roll: that which leaves the team the fewest dice to wait for, on average."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from statistics import fmean

from companion.games.fuse.bomb import Load, with_die
from companion.games.fuse.dice import NUMBERS, colour_of
from companion.games.fuse.difficulty import dice_needed
from companion.games.fuse.state import Ship, without

DEAD_END = 40  # dice; what a bomb counts as that needs more, or cannot be finished
MUST_TAKE = 1000
Dice = tuple[str, ...]


@dataclass(frozen=True)
class Take:
    die: str
    card: int
    space: int


Takes = tuple[Take, ...]


def needed(ship: Ship, card: int, load: Load) -> float:
    return min(DEAD_END, dice_needed(ship.bomb(card), load))


def gain(ship: Ship, card: int, load: Load, space: int, die: str | None) -> float:
    return needed(ship, card, load) - needed(ship, card, with_die(load, space, die))


def unused_costs(ship: Ship, die: str) -> float:
    """It is thrown again, and everyone gives back the die that they miss least. Reckoned on the cards as they lie."""

    def lost(player: int, number: str) -> float:
        places = ship.may_give(player, (colour_of(die), number))
        return min((-gain(ship, card, ship.loads[card], space, None) for card, space in places), default=0)

    cost = fmean(sum(lost(player, number) for player in ship.setup.players) for number in NUMBERS)
    return cost + MUST_TAKE * ("must_take" in ship.setup.variants)


def _shares(ship: Ship, loads: Mapping[int, Load], dice: Dice, most: int) -> Iterator[tuple[float, Takes, Dice]]:
    """All that one player could take, with the gain and the dice that it leaves."""
    yield 0, (), dice
    for (card, load), die in product(loads.items(), sorted({*dice})) if most > 0 else ():
        for space in ship.bomb(card).open_spaces(load):
            if ship.bomb(card).fits(load, space, die):
                after, first = {**loads, card: with_die(load, space, die)}, gain(ship, card, load, space, die)
                for then, takes, left in _shares(ship, after, without(dice, die), most - 1):
                    yield first + then, (Take(die, card, space), *takes), left


def best_sharing(ship: Ship) -> Takes:
    """In the order of laying. A card that is taken after a defusal is not foreseen."""
    costs = {die: unused_costs(ship, die) for die in ship.turn.roll}

    @cache
    def best(players: tuple[int, ...], dice: Dice) -> tuple[float, Takes]:
        if not players:
            return -sum(costs[die] for die in dice), ()
        loads = {card: ship.loads[card] for card in ship.cards(players[0]) if not ship.is_flagged(card)}
        shares = _shares(ship, loads, dice, ship.setup.dice_each - ship.turn.takers.count(players[0]))
        rests = ((worth, takes, *best(players[1:], left)) for worth, takes, left in shares)
        return max(((worth + more, takes + others) for worth, takes, more, others in rests), key=lambda way: way[0])

    return best(ship.setup.players, ship.turn.roll)[1]


def hint(ship: Ship) -> dict[str, object]:
    return {"takes": [vars(take) | {"player": ship.owner(take.card)} for take in best_sharing(ship)]}
