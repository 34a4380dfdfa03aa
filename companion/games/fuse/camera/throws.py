"""Follows the dice that lie loose: rolls, unused dice that are thrown again, and dice that are only pushed about."""

from collections import Counter
from collections.abc import Iterable, Iterator

from companion.core.camera import Finding, Notice, Proposal
from companion.games.fuse.camera import faces
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import UNSEEN, colour_of, number_of
from companion.games.fuse.rules.state import State
from vision.scene import Die

BATCH_S = 0.6  # the dice of one throw come to rest within this of each other
STRAGGLER_S, DRAW_S = 1.5, 4
HIDDEN_S = 15  # how long a hand may cover a die, or carry it
NUDGE = 1.5  # edges
DOUBTFUL = 0.7


def _face(die: Die) -> str:
    return faces.likeliest(die)[0]


def _without(dice: Iterable[Die], others: Iterable[Die]) -> list[Die]:
    ids = {other.id for other in others}
    return [die for die in dice if die.id not in ids]


class Throws:
    def __init__(self) -> None:
        self._known: dict[int, Die] = {}  # by their tracks
        self._seen_at: dict[int, float] = {}
        self._new: list[Die] = []
        self._too_many: list[Die] = []
        self._rolled = 0
        self._t = self._first = self._grew = self._rolled_at = -float("inf")

    def look(self, dice: list[Die], on_cards: list[Die], t: float, state: State) -> None:
        self._new = _without(self._new, on_cards)  # its card was found only after it
        if state.rolled != self._rolled:
            self._rolled = state.rolled
            self._rolled_at = t
        self._t, self._first = t, self._first if self._t > -float("inf") else t
        self._seen_at = {id_: seen for id_, seen in self._seen_at.items() if t - seen < HIDDEN_S}
        self._known = {id_: die for id_, die in self._known.items() if id_ in self._seen_at}
        if state.begun and (new := _without(dice, self._known.values())):
            self._new = [*self._new, *new]
            self._grew = t
        self._known |= {die.id: die for die in dice}
        self._seen_at |= {die.id: t for die in dice}
        self._new = [self._known.get(die.id, die) for die in self._new]  # their readings may have improved

    def _lying(self) -> list[Die]:
        return _without([die for die in self._known.values() if self._seen_at[die.id] == self._t], self._new)

    def in_hand(self, state: State) -> list[str]:
        """The rolled dice that no longer show."""
        return list((Counter((*state.turn.roll, *state.turn.strays)) - Counter(map(_face, self._lying()))).elements())

    def _moved(self, die: Die, state: State) -> Die | None:
        """Where it lay before, if it may only have been moved. Without cards, people lay the dice that they take by."""
        held = state.out_of_the_bag if state.setup.pi_deals else state.turn.roll
        others = _without(self._known.values(), [die])
        lifted = (was for was in others if self._seen_at[was.id] < self._t and _face(was) == _face(die))
        return min(lifted, key=lambda was: abs(was.at - die.at), default=None) if _face(die) in held else None

    @property
    def _is_late(self) -> bool:
        """Whether the new dice come too long after the last to be the rest of that draw."""
        return self._grew - self._rolled_at > DRAW_S

    def _clear_the_way(self, state: State) -> m.Move | None:
        """A draw that was left unfinished was no draw, if nothing came of it. Otherwise the camera missed a die."""
        turn = state.turn
        count = len(self._new)
        if not (turn.drawn and state.to_draw) or not (count > state.to_draw or (count > 1 and self._is_late)):
            return None
        if not turn.takers:
            gone = next((die for die in self.in_hand(state) if die in turn.roll and die != UNSEEN), None)
            return m.Misread(was=gone, die=None) if gone else None
        return m.Pass(player=state.next_player) if self._is_late else None

    def _unused(self, state: State) -> str | None:
        """The leftover die that the first new die may be, if that was thrown alone."""
        die, *later = self._new
        if any(other.landed - die.landed < STRAGGLER_S for other in later) or (state.to_draw and not state.turn.takers):
            return None
        face = _face(die)
        # One that shows what it did, and could still be taken, has likelier been handed to someone.
        if (was := self._moved(die, state)) and (
            any(state.homes(face)) or abs(was.at - die.at) < NUDGE * abs(die.edge)
        ):
            return None
        lifted = (
            left for left in self.in_hand(state) if left in state.turn.roll and colour_of(left) == colour_of(face)
        )
        # It may be the last die of this draw or the first of the next, unless the leftover was of no use.
        may_be_drawn = later or (state.to_draw and not self._is_late)
        unused = (left for left in lifted if not (may_be_drawn and any(state.homes(left))))
        return min(unused, key=lambda left: any(state.homes(left)), default=None)

    def _roll(self, state: State) -> m.Roll | m.Redraw | None:
        batch = self._new
        turn = state.turn
        if batch[0].landed <= self._first and (len(batch) != state.draw or turn.drawn or state.setup.pi_deals):
            return None  # they lay there when the camera started
        moved = {die: was for die in batch if (was := self._moved(die, state))}
        if len(moved) == len(batch) or len(batch) > (state.to_draw or state.draw):
            batch = [die for die in batch if die not in moved]
            self._known = {die.id: die for die in _without(self._known.values(), moved.values())}
        untouched = 0 < len(turn.roll) == turn.drawn and not self.in_hand(state)
        if untouched and not state.to_draw and len(batch) < state.draw and self._t - self._rolled_at > STRAGGLER_S:
            return None  # dropped on their way to the bag
        if len(batch) > (state.to_draw if untouched and len(batch) != state.draw else state.draw):
            self._too_many = batch
            return m.Redraw() if untouched else None
        return m.Roll(dice=tuple(map(_face, batch)), after=state.rolled, seen=True) if batch else None

    def findings(self, state: State) -> Iterator[Finding]:
        if self._new:
            unused = self._unused(state)
            # A leftover that fits somewhere may lie on a covered card, and this be the start of the next draw.
            wait = STRAGGLER_S if unused and any(state.homes(unused)) else BATCH_S
            is_whole = 1 < len(self._new) == state.draw == state.to_draw
            if self._t - self._grew >= wait or is_whole or (unused and len(self._new) > 1):
                if not unused and (first := self._clear_the_way(state)):
                    yield Proposal(first)
                number = number_of(_face(self._new[0]))
                move = m.Reroll(was=unused, number=number, seen=True) if unused else self._roll(state)
                self._new = self._new[1:] if unused else []
                if move:
                    yield Proposal(move)
        lying = self._lying()
        if _without(lying, self._too_many) != lying:
            yield Notice("too_many_dice")
        for face, chance in map(faces.likeliest, lying):
            if chance < DOUBTFUL and face in state.turn.roll:
                yield Notice("doubtful_die", face)
