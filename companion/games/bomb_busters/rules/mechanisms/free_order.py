"""Whoever claims the next turn first takes it, but nobody takes two in a row."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import turns
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State

ALTERNATE_FROM = 3  # players with wires


class FreeOrder(Mechanism):
    def takes(self) -> set[str]:
        return {"turn_order"}

    def without(self) -> set[int]:
        return {e.COFFEE_MUG}

    def next_turn(self, rule: Ruling) -> bool:
        self.ask(rule, "claim")
        return True

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        players = state.with_wires if len(state.with_wires) < ALTERNATE_FROM else state.mates(state.active)
        return (self.choice("claim", player) for player in players)

    def act(self, rule: Ruling, act: m.Act) -> None:
        turns.begin(rule, act.player)
