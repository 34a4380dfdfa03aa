"""No numbers may be spoken, on pain of a step; or nothing at all, on one's honour."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lose_a_step
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State


class Speech(Mechanism):
    modes = "no_numbers", "silent"

    def takes(self) -> set[str]:
        return {"speech"}

    def needs(self) -> set[str]:
        return {"dial"} if self.mode == "no_numbers" else set()

    def offers(self, state: State) -> Iterable[m.Act]:
        return [self.choice("slip")] if self.mode == "no_numbers" else []

    def act(self, rule: Ruling, act: m.Act) -> None:
        lose_a_step(rule)
