"""What new loose dice mean: a draw, the rest of one, the penalty roll of an unused die, or nothing.

The bag moves on with each draw that is seen, however many of its dice the camera then follows to their cards.
"""

import math
from collections import deque
from collections.abc import Iterator

from companion.core.camera import Finding, Notice, Proposal
from companion.games.fuse.camera import faces
from companion.games.fuse.camera.loose import Loose, face_of, without
from companion.games.fuse.camera.throwers import Throwers
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import colour_of, number_of
from companion.games.fuse.rules.state import State
from vision.scene import Die

BATCH_S = 0.6  # the dice of one throw come to rest within this of each other
STRAGGLER_S = 1.5  # and the rest of that draw within this
NUDGE, SCATTER = 1.5, 6  # edges
REMEMBERED = 30
DOUBTFUL = 0.7


class Throws:
    def __init__(self, loose: Loose, throwers: Throwers) -> None:
        self._loose = loose
        self._throwers = throwers
        self._too_many: list[Die] = []
        self._places = deque[complex](maxlen=REMEMBERED)  # where dice were drawn
        self._drawn_in = 0  # the last turn in which several dice were thrown
        self._rolled = 0
        self._rolled_at = self._landed = -math.inf  # the second: of the last die that was seen drawn

    def look(self, state: State) -> None:
        if state.rolled != self._rolled:
            self._rolled = state.rolled
            self._rolled_at = self._loose.t

    def _is_a_turn(self, state: State) -> bool:
        return self._drawn_in == state.turn.number or 2 * state.turn.drawn > state.draw

    def _is_untouched(self, state: State) -> bool:
        turn = state.turn
        return 0 < len(turn.roll) == turn.drawn and set(self._loose.in_hand(state)).isdisjoint(turn.roll)

    def _is_drawing(self, state: State) -> bool:
        """Whether more dice would be the rest of this draw. Some people throw them one by one."""
        is_soon = self._loose.new[0].landed - self._landed < STRAGGLER_S
        return bool(state.turn.drawn and state.to_draw and (is_soon or self._is_untouched(state)))

    def _is_thrown_again(self, state: State) -> bool:
        """Whether the first new die came by itself, after the draw."""
        die, *later = self._loose.new
        if any(other.landed - die.landed < STRAGGLER_S for other in later) or self._is_drawing(state):
            return False
        # One that shows what it did, and could still be taken, has likelier been handed to someone.
        was = self._loose.moved(die, state)
        is_handed = was and (any(state.homes(face_of(die))) or abs(was.at - die.at) < NUDGE * abs(die.edge))
        return bool(state.turn.drawn) and not is_handed

    def _unused(self, state: State) -> str | None:
        """The leftover die that the first new die may be."""
        colour = colour_of(face_of(self._loose.new[0]))
        lifted = (left for left in self._loose.in_hand(state) if colour_of(left) == colour)
        return min(lifted, key=lambda left: (left not in state.turn.roll, any(state.homes(left))), default=None)

    def _uncounted(self, state: State) -> m.Roll | m.Misread | None:
        """Puts a leftover into the roll that the camera missed there, or took for another. It may also have fallen."""
        die = self._loose.new[0]
        is_among_the_draws = any(abs(at - die.at) < SCATTER * abs(die.edge) for at in self._places)
        if not (die.tumbled and is_among_the_draws and self._is_a_turn(state)):
            return None
        if state.to_draw:
            return m.Roll(dice=(face_of(die),), after=state.rolled, seen=True)
        lifted = (left for left in self._loose.in_hand(state) if left in state.turn.roll)
        return next((m.Misread(was=left, die=face_of(die)) for left in lifted), None)

    def _wait(self, state: State, unused: str | None) -> float:
        """For more dice, which would make it a draw."""
        count = len(self._loose.new)
        if 1 < count == state.draw == state.to_draw or (unused and count > 1):
            return 0
        is_plain = unused in state.turn.roll and not any(state.homes(str(unused)))
        is_in_doubt = count == 1 and state.turn.drawn and not (is_plain or self._is_drawing(state))
        return STRAGGLER_S if is_in_doubt else BATCH_S

    def _new_turn(self, state: State, count: int) -> m.Pass | None:
        """For so many dice. A turn that began with a stray die or two was none, and its player keeps the bag."""
        turn = state.turn
        is_the_rest = count <= state.to_draw and (count == 1 or self._is_drawing(state))
        if not turn.drawn or is_the_rest:
            return None
        return m.Pass(player=state.next_player if self._is_a_turn(state) else turn.player)

    def _thrown(self, state: State) -> list[Die]:
        """The new dice, but for those that were only moved."""
        loose = self._loose
        batch = loose.new
        if batch[0].landed <= loose.began and (len(batch) != state.draw or state.turn.drawn or state.setup.pi_deals):
            return []  # they lay there when the camera started
        moved = {die: was for die in batch if (was := loose.moved(die, state))}
        if len(moved) < len(batch) <= (state.to_draw or state.draw):
            return batch
        loose.forget(moved.values())
        return without(batch, moved)

    def _roll(self, state: State) -> m.Move | None:
        batch = self._thrown(state)
        count = len(batch)
        is_untouched = self._is_untouched(state)
        was_dropped = is_untouched and not state.to_draw and count < state.draw  # on the way to the bag
        if not batch or (was_dropped and self._loose.t - self._rolled_at > STRAGGLER_S):
            return None
        if count > (state.to_draw if is_untouched and count != state.draw else state.draw):
            self._too_many = batch
            return m.Redraw() if is_untouched else None
        if passing := self._new_turn(state, count):
            return passing
        player = state.turn.player
        if not state.turn.drawn and (holder := self._throwers.holder(player, batch)) != player:
            return m.Pass(player=holder)
        if count > 1 or self._is_drawing(state):
            self._drawn_in = state.turn.number
            self._places += (die.at for die in batch)
        self._landed = max(die.landed for die in batch)
        return m.Roll(dice=tuple(map(face_of, batch)), after=state.rolled, seen=True)

    def _move(self, state: State) -> m.Move | None:
        loose = self._loose
        is_again = self._is_thrown_again(state)
        unused = self._unused(state) if is_again else None
        thrown = [die for die in loose.new if die.landed > loose.began and not loose.moved(die, state)]
        # Two dice begin a turn, however many more may still be rolling.
        is_a_draw = len(thrown) > 1 and not (is_again or self._is_untouched(state))
        if is_a_draw and (passing := self._new_turn(state, len(thrown))):
            return passing
        if loose.t - loose.grew < self._wait(state, unused):
            return None
        if unused:
            return m.Reroll(was=unused, number=number_of(face_of(loose.new.pop(0))), seen=True)
        if is_again and (counting := self._uncounted(state)):
            return counting
        move = self._roll(state)
        loose.new = loose.new if isinstance(move, m.Pass) else []
        return move

    def findings(self, state: State) -> Iterator[Finding]:
        if self._loose.new and (move := self._move(state)):
            yield Proposal(move)
        lying = self._loose.lying()
        if without(lying, self._too_many) != lying:
            yield Notice("too_many_dice")
        for face, chance in map(faces.likeliest, lying):
            if chance < DOUBTFUL and face in state.turn.roll:
                yield Notice("doubtful_die", face)
