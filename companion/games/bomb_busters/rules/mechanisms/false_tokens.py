"""A player's tokens say what a wire is not."""

from collections.abc import Iterable, Sequence

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, is_blue

AT_THE_OPENING = 2


class FalseTokens(Mechanism):
    modes = "captain", "everyone"

    def takes(self) -> set[str]:
        return {"tokens", "opening"}

    def without(self) -> set[int]:
        return {e.LABEL_EQUAL, e.LABEL_UNEQUAL} if self.mode == "everyone" else set()

    def _is_false(self, state: State, player: int) -> bool:
        return self.mode == "everyone" or player == state.setup.captain

    def _never_at(self, state: State) -> tuple[str, ...]:
        return (YELLOW,) if state.opening and self.mode == "everyone" else (YELLOW, RED)

    opens = _is_false

    def open(self, rule: Ruling, player: int) -> None:
        for _ in range(AT_THE_OPENING):
            self.ask(rule, "wire", player)

    def token_places(self, state: State, player: int) -> list[Place] | None:
        places = [place for place in state.sorted_hand(player) if state.tile(place).value not in self._never_at(state)]
        unmarked = [place for place in places if not (state.opening and state.tile(place).signs)]
        return unmarked if self._is_false(state, player) else None

    def token(self, rule: Ruling, place: Place, named: Sequence[str]) -> bool:
        owner = rule.state.owner(place)
        if not self._is_false(rule.state, owner):
            return False
        rule(m.Known(places=(place,), values=(RED,) if named else self._never_at(rule.state), holds=False))
        if len(named) == 1:
            rule(m.Signed(sign=f"not {named[0]}", place=place))
        else:
            self.ask(rule, "value", owner, is_urgent=True, own=place, way=" ".join(named))
        return True

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        if not ask.own:
            return (self.choice("wire", ask.player, own=place) for place in tokens.places(state, ask.player))
        numbers = (
            value for value in tokens.kinds(state) if is_blue(value) and value != state.tile(ask.own or (0, 0)).value
        )
        return (self.choice("value", ask.player, own=ask.own, value=value) for value in str(ask.way).split() or numbers)

    def act(self, rule: Ruling, act: m.Act) -> None:
        if act.own and act.value:
            rule(m.Signed(sign=f"not {act.value}", place=act.own))
        elif act.own:
            self.token(rule, act.own, ())
