"""A team that shares each roll as well as it can, or grabs whichever die helps most. Chance is played here too."""

from random import Random

from companion.games.fuse import dealing
from companion.games.fuse import moves as m
from companion.games.fuse.bomb import with_die
from companion.games.fuse.dice import COLOURS, OF_A_COLOUR, SIGNS, colour_of
from companion.games.fuse.difficulty import dice_needed
from companion.games.fuse.rules import is_dealt
from companion.games.fuse.score_sheet import may_tally
from companion.games.fuse.setup import FUSES, SECONDS
from companion.games.fuse.sharing import Take, best_sharing
from companion.games.fuse.state import Ship

TURN_S = 12  # an assumption: bots need no time, so this is what the clock is held against
WORST_SETBACK = 3  # in dice; one that would cost more is left to be thrown again


def _gain(ship: Ship, card: int, space: int, die: str | None) -> float:
    bomb, load = ship.bomb(card), ship.loads[card]
    return dice_needed(bomb, load) - dice_needed(bomb, with_die(load, space, die))


def _grabs(ship: Ship) -> list[Take]:
    homes = [(_gain(ship, *home, die), home, die) for die in ship.turn.roll for home in ship.homes(die)]
    wanted = (home for home in homes if home[0] > -WORST_SETBACK or "must_take" in ship.setup.variants)
    return [Take(die, *home) for _, home, die in sorted(wanted, reverse=True)]


def _lay(ship: Ship, card: int, space: int, die: str | None) -> m.Move:
    if not ship.setup.pi_deals:
        return m.Sight(card=card, dice=with_die(ship.loads[card], space, die))
    return m.Place(card=card, space=space, die=die) if die else m.GiveBack(card=card, space=space)


def _draw(ship: Ship, rng: Random) -> m.Roll:
    out = list(map(colour_of, ship.out_of_the_bag))
    bag = [colour for colour in COLOURS for _ in range(OF_A_COLOUR - out.count(colour))]
    drawn = rng.sample(bag, min(len(bag), ship.to_draw))
    return m.Roll(dice=tuple(f"{colour} {rng.randint(1, 6)}" for colour in drawn), after=ship.rolled)


def _turn_up(ship: Ship, rng: Random) -> m.Move:
    """The next card of a real deck."""
    fuses_left = FUSES - len(ship.fuses)
    if rng.randrange(fuses_left + ship.deck_left) < fuses_left:
        return m.Fuse(sign=rng.choice([sign for sign in SIGNS if sign not in ship.fuses]))
    return m.Reveal(card=rng.choice(list(filter(ship.is_new, ship.setup.in_play))))


def _with_a_box(ship: Ship, rng: Random) -> m.Move:
    if rng.random() < 0.9 and (points := may_tally(ship)):
        return m.Tally.model_validate({"points": rng.choice(points), "by": 1})
    return m.End(outcome=rng.choice(("won", "time_up", "empty_bag")))


def move(ship: Ship, rng: Random, turns: float = SECONDS / TURN_S, shares_well: bool = False) -> m.Move:
    """In the rulings' order: place, complete, refill, fuse cards, and then the unused dice."""
    setup = ship.setup
    if not ship.begun:
        return m.Begin() if is_dealt(ship) else dealing.deal(setup, rng)[1]
    if setup.way == "clock":
        return _with_a_box(ship, rng)
    if ship.turn.number > turns:
        return m.End(outcome="time_up")
    for player in setup.players:
        if due := ship.due(player):
            return _lay(ship, *max(due, key=lambda place: _gain(ship, place[0], place[1], None)), None)
    if not setup.pi_deals and None in ship.centre and (ship.deck_left or len(ship.fuses) < FUSES):
        return _turn_up(ship, rng)
    if taker := next(filter(ship.needs_a_card, setup.players), None):
        return m.Take(player=taker, card=min(ship.on_offer, key=lambda card: setup.bombs[card].points))
    if ship.bag_is_short:
        return m.End(outcome="empty_bag")
    if ship.to_draw and ship.in_bag:
        return _draw(ship, rng)
    for take in best_sharing(ship) if shares_well else _grabs(ship):
        return _lay(ship, take.card, take.space, take.die)
    return m.Reroll(was=ship.turn.roll[0], number=rng.randint(1, 6))
