"""A robot takes the dial's place. It steps towards 12 with every cut, and back if that is the value it stands on."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end, lay
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import HIGHEST

FOR_A_MISS = 2


class RobotDial(Mechanism):
    def takes(self) -> set[str]:
        return {"robot", "dial"}

    def needs(self) -> set[str]:
        return {"twelve", "handicap"}

    def without(self) -> set[int]:
        return {e.REWINDER, e.STABILIZER}

    def _move(self, rule: Ruling, to: int) -> None:
        """The prop's needle shows how many misses are left."""
        lay(rule, robot=min(to, HIGHEST))
        rule(m.Dial(steps=max(0, -(-(HIGHEST - to) // FOR_A_MISS))))
        if to >= HIGHEST:
            self.tell(rule, "arrived")
            end(rule, "special_rule")

    def set_up(self, rule: Ruling) -> None:
        self._move(rule, 0)

    def cost_of_a_miss(self, state: State) -> int:
        return 0

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        robot = rule.state.board.robot or 0
        if deed.kind == "miss":
            self._move(rule, robot + FOR_A_MISS)
        elif deed.cut:
            self._move(rule, robot - 1 if deed.cut == str(robot) else robot + 1)
