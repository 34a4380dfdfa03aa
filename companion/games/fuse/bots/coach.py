"""What a first game teaches at each moment."""

from companion.games.fuse.bots.sharing import gain
from companion.games.fuse.rules.bomb import Bomb
from companion.games.fuse.rules.state import State


def _topic(bomb: Bomb) -> str:
    """The least obvious thing about it."""
    if bomb.shape != "row":
        return bomb.shape
    if bomb.links:
        return bomb.links[0].rule
    return "split" if any(space.either for space in bomb.spaces) else "place"


def _sharing(state: State) -> str:
    homes = [(card, space, die) for die in state.turn.roll for card, space in state.homes(die)]
    gains = [(gain(state, card, state.loads[card], space, die), card) for card, space, die in homes]
    if not (useful := [card for worth, card in sorted(gains, reverse=True) if worth > 0]):
        return "unused"
    if state.turn.number == 1 and not state.turn.takers:
        return "place"
    known = {"place", *(_topic(state.bomb(defused.card)) for defused in state.defused)}
    return next((topic for card in useful if (topic := _topic(state.bomb(card))) not in known), "share")


def lesson(state: State) -> str:
    if not state.begun:
        return "goal"
    if demand := next((demands[0] for demands in state.owes.values() if demands), None):
        return "fuse" if len(demand) == 1 else "penalty"
    if any(map(state.needs_a_card, state.hands)):
        return "take"
    if state.may_reveal:
        return "turn_up"
    if state.to_draw:
        return "roll" if state.turn.number == 1 else "hurry" if state.defused else "pass"
    return _sharing(state)
