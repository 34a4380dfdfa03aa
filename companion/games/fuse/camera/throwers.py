"""Whose arm threw the dice. One draw proves little, so the bag is put right only when several in a row agree."""

import cmath
from collections import Counter, deque
from collections.abc import Mapping, Sequence

from vision.scene import Die, Scene

REACHING_S, THROWN_S, KEPT_S = 1.3, 0.3, 6  # before dice come to rest: the arm comes; it has let go
NEAREST, FARTHEST = 4, 20  # edges of a die, between which an arm shows whose it is
LEAST, CLEARLY = 8, 2  # squares; and times as many as speak for anyone else
AGREEING = 2  # draws


class Throwers:
    def __init__(self) -> None:
        self._scenes = deque[Scene]()
        self._seats: Mapping[int, complex] = {}
        self._behind: dict[int, int] = {}  # by how many seats the bag lagged, by the first die of each draw

    def look(self, scene: Scene, seats: Mapping[int, complex]) -> None:
        """`seats` has a place for each player in the order of play, or is empty."""
        self._seats = seats
        self._scenes.append(scene)
        while self._scenes[0].t < scene.t - KEPT_S:
            self._scenes.popleft()

    def _stirred(self, landed: float) -> list[complex]:
        """The places that were covered as the dice were thrown, and not just before."""
        before = next((s.covered for s in reversed(self._scenes) if s.t < landed - REACHING_S), frozenset())
        reaching = (scene for scene in self._scenes if THROWN_S < landed - scene.t <= REACHING_S)
        return [(complex(*square) + 0.5 + 0.5j) * s.square for s in reaching for square in s.covered - before]

    def _thrower(self, dice: Sequence[Die]) -> int | None:
        seats = self._seats
        middle = sum(die.at for die in dice) / len(dice)
        edge = abs(dice[0].edge)
        offsets = (at - middle for at in self._stirred(min(die.landed for die in dice)))
        votes = Counter(
            min(seats, key=lambda player: abs(cmath.phase((seats[player] - middle) / offset)))
            for offset in offsets
            if NEAREST < abs(offset) / edge < FARTHEST
        )
        (player, most), (_, next_most), *_ = *votes.most_common(2), (None, 0), (None, 0)
        return player if most >= max(LEAST, CLEARLY * next_most) else None

    def holder(self, presumed: int, dice: Sequence[Die]) -> int:
        """Of the bag that these dice were drawn from."""
        players = list(self._seats)
        if not players or (thrower := self._thrower(dice)) is None:
            return presumed
        self._behind[dice[0].id] = behind = (players.index(thrower) - players.index(presumed)) % len(players)
        self._behind = dict(list(self._behind.items())[-AGREEING:])
        return thrower if Counter(self._behind.values())[behind] == AGREEING else presumed
