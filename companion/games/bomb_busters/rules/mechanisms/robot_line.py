"""A robot walks a row of number cards, and only what lies under it or ahead may be named."""

from collections.abc import Iterable, Sequence

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Board, Deed
from companion.games.bomb_busters.rules.effects import lay, lose_a_step, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State

START = 7


def ahead(board: Board, facing: int) -> tuple[int, ...]:
    """With the card that it stands on."""
    return board.numbers[board.numbers.index(board.robot or START) :: facing]


class RobotLine(Mechanism):
    may_leave_stuck = needs_the_value = True

    def takes(self) -> set[str]:
        return {"robot", "facing", "number_cards"}

    def needs(self) -> set[str]:
        return {"twelve", "no_yellow", "dial"}

    def without(self) -> set[int]:
        return {e.RAY}

    def set_up(self, rule: Ruling) -> None:
        row = number_deck(rule.state)
        lay(rule, numbers=row, robot=START, facing=1 if row.index(START) < len(row) / 2 else -1)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        board = state.board
        return "behind_the_robot" if board.numbers and value not in map(str, ahead(board, board.facing)) else None

    def pay(self, rule: Ruling, values: Sequence[str]) -> None:
        lay(rule, robot=int(values[0]))

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        lay(rule, down=(*rule.state.board.down, number))

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if deed.kind == "pass":
            lose_a_step(rule)
            lay(rule, facing=-rule.state.board.facing)
        elif deed.is_a_cut and rule.state.unfinished:
            self.ask(rule, "face", rule.state.active)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        return (self.choice("face", ask.player, way=way) for way in ("west", "east"))

    def act(self, rule: Ruling, act: m.Act) -> None:
        lay(rule, facing=1 if act.way == "east" else -1)
