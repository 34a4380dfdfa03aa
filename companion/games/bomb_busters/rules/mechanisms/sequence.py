"""Number cards lie in a row, and their values are cut in that order."""

from collections.abc import Iterable

from companion.core.records import View
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end, lay, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import COPIES


class Sequence(Mechanism):
    modes = "pairs", "fours", "either_end"
    may_leave_stuck = True

    @property
    def wanted(self) -> int:
        """Cut wires that clear a card."""
        return COPIES if self.mode == "fours" else e.PAIR

    def takes(self) -> set[str]:
        return {"number_cards", "facing"}

    def set_up(self, rule: Ruling) -> None:
        lay(rule, numbers=number_deck(rule.state)[: 5 if self.mode == "either_end" else 3])
        self._ask_for_an_end(rule, rule.state.setup.captain)

    def _ask_for_an_end(self, rule: Ruling, player: int) -> None:
        if self.mode == "either_end" and len(rule.state.board.numbers) > 1:
            self.ask(rule, "end", player)

    def _row(self, state: State) -> tuple[int, ...]:
        """From the front."""
        return state.board.numbers[:: state.board.facing]

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return "out_of_sequence" if value in map(str, self._row(state)[1:]) else None

    def _clear(self, rule: Ruling, player: int) -> None:
        state = rule.state
        if (row := self._row(state)) and state.cut.count(str(row[0])) >= self.wanted:
            lay(rule, numbers=row[1:][:: state.board.facing])
            self._ask_for_an_end(rule, player)
            if not rule.state.board.asks:
                self._clear(rule, player)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if deed.kind == "pass":
            end(rule, "stuck")
        else:
            self._clear(rule, rule.state.active)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        numbers = state.board.numbers
        return (self.choice("end", ask.player, number=number) for number in (numbers[0], numbers[-1]))

    def act(self, rule: Ruling, act: m.Act) -> None:
        lay(rule, facing=1 if act.number == rule.state.board.numbers[0] else -1)
        self._clear(rule, act.player)

    def view(self, state: State, viewer: int | None) -> View:
        return {"front": next(iter(self._row(state)), None), "wanted": self.wanted}
