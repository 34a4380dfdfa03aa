"""No tokens at all, and a Double Detector that is never used up."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State


class NoTokens(Mechanism):
    def takes(self) -> set[str]:
        return {"tokens", "opening", "characters"}

    def without(self) -> set[int]:
        return {e.POST_IT, e.BATTERIES}

    def opens(self, state: State, player: int) -> bool:
        return True

    def hides_a_miss(self, state: State, owner: int) -> bool:
        return True

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if rule.state.flat:
            rule(m.Recharged(players=tuple(rule.state.flat)))
