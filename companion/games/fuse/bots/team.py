"""A team that shares each roll as well as it can, or grabs whichever die helps most. Chance is played here too."""

from random import Random

from companion.games.fuse.bots.sharing import Take, best_sharing
from companion.games.fuse.rules import dealing
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.bomb import with_die
from companion.games.fuse.rules.dice import SIGNS
from companion.games.fuse.rules.difficulty import dice_needed
from companion.games.fuse.rules.rulebook import is_dealt
from companion.games.fuse.rules.score_sheet import may_tally
from companion.games.fuse.rules.setup import SECONDS
from companion.games.fuse.rules.state import State

TURN_S = 12  # an assumption: bots need no time, so this is what the clock is held against
WORST_SETBACK = 3  # in dice; one that would cost more is left to be thrown again


def _gain(state: State, card: int, space: int, die: str | None) -> float:
    bomb = state.bomb(card)
    load = state.loads[card]
    return dice_needed(bomb, load) - dice_needed(bomb, with_die(load, space, die))


def _grabs(state: State) -> list[Take]:
    homes = [(_gain(state, *home, die), home, die) for die in state.turn.roll for home in state.homes(die)]
    wanted = (home for home in homes if home[0] > -WORST_SETBACK or "must_take" in state.setup.variants)
    return [Take(die, *home) for _, home, die in sorted(wanted, reverse=True)]


def _lay(state: State, card: int, space: int, die: str | None) -> m.Move:
    if not state.setup.pi_deals:
        return m.Sight(card=card, dice=with_die(state.loads[card], space, die))
    return m.Place(card=card, space=space, die=die) if die else m.GiveBack(card=card, space=space)


def _draw(state: State, rng: Random) -> m.Move:
    if state.setup.pi_rolls:
        return m.Draw(after=state.rolled)
    bag = state.bag
    drawn = rng.sample(bag, min(len(bag), state.to_draw))
    return m.Roll(dice=tuple(f"{colour} {rng.randint(1, 6)}" for colour in drawn), after=state.rolled)


def _turn_up(state: State, rng: Random) -> m.Move:
    """The next card of a real deck."""
    fuses_left = state.setup.fuse_cards - len(state.fuses)
    if rng.randrange(fuses_left + state.deck_left) < fuses_left:
        return m.Fuse(sign=rng.choice([sign for sign in SIGNS if sign not in state.fuses]))
    return m.Reveal(card=rng.choice(list(filter(state.is_new, state.setup.in_play))))


def _with_a_box(state: State, rng: Random) -> m.Move:
    if rng.random() < 0.9 and (points := may_tally(state)):
        return m.Tally.model_validate({"points": rng.choice(points), "by": 1})
    return m.End(outcome=rng.choice(("won", "time_up", "empty_bag")))


def move(state: State, rng: Random, turns: float = SECONDS / TURN_S, shares_well: bool = False) -> m.Move:
    """In the rulings' order: place, complete, refill, fuse cards, and then the unused dice."""
    setup = state.setup
    if not state.begun:
        return m.Begin() if is_dealt(state) else dealing.deal(setup, rng)[1]
    if setup.way == "clock":
        return _with_a_box(state, rng)
    if state.turn.number > turns:
        return m.End(outcome="time_up")
    for player in setup.players:
        if due := state.due(player):
            return _lay(state, *max(due, key=lambda place: _gain(state, place[0], place[1], None)), None)
    if state.may_reveal:
        return _turn_up(state, rng)
    if taker := next(filter(state.needs_a_card, setup.players), None):
        return m.Take(player=taker, card=min(state.on_offer, key=lambda card: setup.bombs[card].points))
    if state.bag_is_short:
        return m.End(outcome="empty_bag")
    if state.to_draw and state.in_bag:
        return _draw(state, rng)
    for take in best_sharing(state) if shares_well else _grabs(state):
        return _lay(state, take.card, take.space, take.die)
    was = state.turn.roll[0]
    return m.RollAgain(was=was) if setup.pi_rolls else m.Reroll(was=was, number=rng.randint(1, 6))
