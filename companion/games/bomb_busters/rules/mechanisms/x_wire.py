"""Each stand has one wire out of order at its right end. A locked one is blue, and waits for the yellows."""

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import STABILIZER
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, is_blue


class XWire(Mechanism):
    modes = "any", "locked"
    may_leave_stuck = True

    def takes(self) -> set[str]:
        return {"ends"}

    def needs(self) -> set[str]:
        return {"reds"}

    def misfit(self, mission: Mission) -> str | None:
        return "needs_yellow" if self.mode == "locked" and not mission.yellow.used else None

    def deal(self, setup: Setup, seed: int, deal: m.Deal) -> m.Deal | None:
        if self.mode == "locked" and not all(is_blue(wires[-1]) for wires in deal.stands):
            return None
        ends = tuple(((stand, len(wires) - 1), "x") for stand, wires in enumerate(deal.stands))
        return deal.model_copy(update={"marked": ends})

    def set_up(self, rule: Ruling) -> None:
        places = tuple(place for place in rule.state.places() if rule.state.tile(place).marking)
        if self.mode == "locked":
            rule(m.Known(places=places, values=(RED, YELLOW), holds=False))

    def bars_target(self, state: State, player: int, place: Place) -> str | None:
        if not state.tile(place).marking:
            return None
        if self.mode == "locked" and state.uncut(YELLOW):
            return "x_is_locked"
        return "no_equipment_there" if STABILIZER in state.in_use else None

    bars_own = bars_target
