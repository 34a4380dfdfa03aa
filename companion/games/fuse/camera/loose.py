"""Keeps count of the dice that lie on no card: which are new, which still lie there, and which were picked up."""

import math
from collections import Counter
from collections.abc import Iterable

from companion.games.fuse.camera import faces
from companion.games.fuse.rules.state import State
from vision.scene import Die, Scene

HIDDEN_S = 15  # how long a hand may cover a die, or carry it


def face_of(die: Die) -> str:
    return faces.likeliest(die)[0]


def without(dice: Iterable[Die], others: Iterable[Die]) -> list[Die]:
    ids = {other.id for other in others}
    return [die for die in dice if die.id not in ids]


class Loose:
    def __init__(self) -> None:
        self.new: list[Die] = []  # that no move accounts for yet
        self.t = self.began = self.grew = -math.inf  # the last: when the newest came
        self._known: dict[int, Die] = {}  # by their tracks
        self._seen_at: dict[int, float] = {}

    def look(self, dice: list[Die], scene: Scene, state: State) -> None:
        t = self.t = scene.t
        self.began = t if self.began == -math.inf else self.began
        self.new = without(self.new, without(scene.dice, dice))  # its card was found only after it
        self._seen_at = {id_: seen for id_, seen in self._seen_at.items() if t - seen < HIDDEN_S}
        self._known = {id_: die for id_, die in self._known.items() if id_ in self._seen_at}
        if state.begun and (new := without(dice, self._known.values())):
            self.new = [*self.new, *new]
            self.grew = t
        self._known |= {die.id: die for die in dice}
        self._seen_at |= {die.id: t for die in dice}
        self.new = [self._known.get(die.id, die) for die in self.new]  # their readings may have improved

    def lying(self) -> list[Die]:
        return without([die for die in self._known.values() if self._seen_at[die.id] == self.t], self.new)

    def in_hand(self, state: State) -> list[str]:
        """The rolled dice that no longer show."""
        rolled = Counter((*state.turn.roll, *state.turn.strays))
        return list((rolled - Counter(map(face_of, self.lying()))).elements())

    def moved(self, die: Die, state: State) -> Die | None:
        """Where it lay before, if it may only have been moved. Without cards, people lay the dice that they take by."""
        held = state.out_of_the_bag if state.setup.pi_deals else state.turn.roll
        if die.tumbled or face_of(die) not in held:
            return None
        others = without(self._known.values(), [die])
        lifted = (was for was in others if self._seen_at[was.id] < self.t and face_of(was) == face_of(die))
        return min(lifted, key=lambda was: abs(was.at - die.at), default=None)

    def forget(self, dice: Iterable[Die]) -> None:
        self._known = {die.id: die for die in without(self._known.values(), dice)}
