"""A robot holds some wires, and walks the board's track. Cutting the value that it stands on takes one from it."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import gear
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import Ruling, State

HELD = {2: 5, 3: 4, 4: 4, 5: 3}  # by the number of players


class RobotWires(Mechanism):
    may_leave_stuck = True

    def takes(self) -> set[str]:
        return {"robot", "facing", "stands"}

    def needs(self) -> set[str]:
        return {"twelve"}

    def without(self) -> set[int]:
        return {e.DISINTEGRATOR}

    def arranged(self, setup: Setup) -> Setup:
        return setup.model_copy(update={"aside": HELD[len(setup.players)]})

    def brief(self, rule: Ruling) -> None:
        lay(rule, robot=1, robot_wires=rule.state.setup.aside)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        board = state.board
        robot = board.robot or 1
        stands = state.setup.stands_of(state.active)
        if board.robot_wires and deed.cut == str(robot):
            if state.setup.pi_deals and len(stands) > 1:
                self.ask(rule, "stand", state.active)
            else:
                self._give(rule, stands[0])
        robot += board.facing
        lay(rule, robot=robot, facing={1: 1, state.setup.mission.blue: -1}.get(robot, board.facing))

    def _give(self, rule: Ruling, stand: int) -> None:
        state = rule.state
        left = state.board.robot_wires - 1
        lay(rule, robot_wires=left)
        self.tell(rule, "gives", state.active)
        gear.sort_in(rule, state.active, stand, state.hidden.aside[left] if state.setup.pi_deals else None)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        return (self.choice("stand", ask.player, way=way) for way in ("first", "second"))

    def act(self, rule: Ruling, act: m.Act) -> None:
        self._give(rule, rule.state.setup.stands_of(act.player)[act.way == "second"])

    def allows_a_win(self, state: State) -> bool:
        return not state.board.robot_wires
