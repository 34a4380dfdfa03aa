"""Follows the dice that lie loose: rolls, unused dice that are thrown again, and dice that are only pushed about."""

from collections import Counter
from collections.abc import Iterator

from companion.game import Finding, Notice, Proposal
from companion.games.fuse import faces
from companion.games.fuse import moves as m
from companion.games.fuse.dice import colour_of, number_of
from companion.games.fuse.state import Ship
from vision.scene import Die

BATCH_S = 0.6  # the dice of one throw come to rest within this of each other
HIDDEN_S = 15  # how long a hand may cover a die, or carry it
NUDGE = 1.5  # edges
DOUBTFUL = 0.7


def _face(die: Die) -> str:
    return faces.likeliest(die)[0]


class Throws:
    def __init__(self) -> None:
        self._known: dict[Die, float] = {}  # and when each was last seen
        self._new: list[Die] = []
        self._too_many: list[Die] = []
        self._t = self._first = self._grew = -float("inf")

    def look(self, dice: list[Die], t: float, ship: Ship) -> None:
        self._t, self._first = t, self._first if self._t > -float("inf") else t
        self._known = {die: seen for die, seen in self._known.items() if t - seen < HIDDEN_S}
        for die in dice:
            was = die if die in self._known else next((was for was in self._known if faces.lies_as(die, was)), None)
            self._known[was or die] = t
            if not was and ship.begun:
                self._new, self._grew = [*self._new, die], t

    def _lying(self) -> list[Die]:
        return [die for die, seen in self._known.items() if seen == self._t and die not in self._new]

    def in_hand(self, ship: Ship) -> list[str]:
        """The rolled dice that no longer show."""
        return list((Counter((*ship.turn.roll, *ship.turn.strays)) - Counter(map(_face, self._lying()))).elements())

    def _moved(self, die: Die, ship: Ship) -> Die | None:
        """Where it lay before, if it may only have been moved. Without cards, people lay the dice that they take by."""
        held = ship.out_of_the_bag if ship.setup.pi_deals else ship.turn.roll
        lifted = (was for was, seen in self._known.items() if seen < self._t and _face(was) == _face(die))
        return min(lifted, key=lambda was: abs(was.at - die.at), default=None) if _face(die) in held else None

    def _judge(self, batch: list[Die], ship: Ship) -> m.Move | None:
        turn, moved = ship.turn, {die: was for die in batch if (was := self._moved(die, ship))}
        if batch[0].landed <= self._first:  # they lay there when the camera started
            batch = batch if len(batch) == ship.draw and not turn.drawn and not ship.setup.pi_deals else []
        elif len(batch) == 1 and turn.roll and not ship.to_draw:
            (die,), face = batch, _face(batch[0])
            lifted = [was for was in self.in_hand(ship) if was in turn.roll and colour_of(was) == colour_of(face)]
            # One that could still be taken, and shows what it did, has likelier been handed to someone.
            pushed = moved and (any(ship.homes(face)) or abs(moved[die].at - die.at) < NUDGE * abs(die.edge))
            if lifted and not pushed:
                return m.Reroll(
                    was=min(lifted, key=lambda was: any(ship.homes(was))), number=number_of(face), seen=True
                )
        if len(moved) == len(batch) or len(batch) > (ship.to_draw or ship.draw):
            batch = [die for die in batch if die not in moved]
            self._known = {die: seen for die, seen in self._known.items() if die not in moved.values()}
        untouched = bool(turn.roll) and not (turn.takers or self.in_hand(ship)) and len(turn.roll) == turn.drawn
        if len(batch) > (ship.to_draw if untouched and ship.to_draw else ship.draw):
            self._too_many = batch
            return m.Redraw() if untouched else None
        return m.Roll(dice=tuple(map(_face, batch)), after=ship.rolled, seen=True) if batch else None

    def findings(self, ship: Ship) -> Iterator[Finding]:
        if self._new and (self._t - self._grew >= BATCH_S or 1 < len(self._new) == ship.to_draw):
            move = self._judge(self._new, ship)
            self._new = []
            if move:
                yield Proposal(move)
        lying = self._lying()
        if any(die in lying for die in self._too_many):
            yield Notice("too_many_dice")
        for face, chance in map(faces.likeliest, lying):
            if chance < DOUBTFUL and face in ship.turn.roll:
                yield Notice("doubtful_die", face)
