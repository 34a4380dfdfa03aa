"""Some wires can only be cut by pointing at all of them at once, or a yellow one only by a teammate."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import limits, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import gain_a_step, lay, number_deck
from companion.games.bomb_busters.rules.mechanism import Group, Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, YELLOW

SEVENS_YELLOWS = 5, 6, 7, 8
ANYONE_FROM = 4  # players. With fewer, it takes a holder


class GroupCut(Mechanism):
    modes = "reds", "number", "sevens", "yellows", "single_yellow"
    may_leave_stuck = True

    def takes(self) -> set[str]:
        return {"groups", *["number_cards"] * (self.mode == "number")}

    def needs(self) -> set[str]:
        return {"stands", "reds", "turn_order", "dial", *["twelve", "number_cards"] * (self.mode == "sevens")}

    def misfit(self, mission: Mission) -> str | None:
        if self.mode == "reds" and not mission.red.used:
            return "needs_red"
        return "needs_yellow" if "yellow" in self.mode and not mission.yellow.used else None

    def kit(self, setup: Setup, seed: int, kit: m.Kit) -> m.Kit:
        is_fixed = self.mode == "sevens" and setup.mission.yellow.used == len(SEVENS_YELLOWS)
        return kit.model_copy(update={"yellows": SEVENS_YELLOWS}) if is_fixed else kit

    def begin(self, rule: Ruling) -> None:
        if self.mode == "number":
            lay(rule, numbers=number_deck(rule.state)[:1])

    def _value(self, state: State) -> str:
        if self.mode == "number":
            return "".join(map(str, state.board.numbers))
        return {"reds": RED, "sevens": "7"}.get(self.mode, YELLOW)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return "only_as_a_group" if value == self._value(state) else None

    def bars_reveal(self, state: State, player: int) -> str | None:
        return "only_as_a_group" if self.mode == "reds" else None

    def _takes_a_holder(self, state: State) -> bool:
        return self.mode in ("reds", "yellows") and len(state.setup.players) < ANYONE_FROM

    def _may(self, state: State, value: str) -> bool:
        held = state.held(state.active)
        if self.mode == "single_yellow":
            return bool(held - {RED, YELLOW}) and state.uncut(YELLOW) > len(limits.twins(state, state.active, YELLOW))
        if self.mode == "sevens":
            return held == {value}
        return value in held or not self._takes_a_holder(state)

    def group(self, state: State) -> Group | None:
        value = self._value(state)
        if not state.uncut(value) or (state.setup.pi_deals and not self._may(state, value)):
            return None
        if self.mode == "single_yellow":
            return Group(value, 1, of_mates=True, is_forced=False)
        return Group(value, state.uncut(value))

    def fail_a_group(self, rule: Ruling, targets: Sequence[Place]) -> bool:
        state = rule.state
        if self._value(state) != YELLOW:
            return False
        if targets and self._takes_a_holder(state):
            rule(m.Known(places=tuple(state.hand(state.active)), values=(YELLOW,), holds=True))
        rule(*(m.Token(value=state.tile(place).value, place=place) for place in targets))
        rule(*[m.Expected(token=m.Lying(kind="token"))] * (not targets))
        turns.miss(rule)
        return True

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if self.mode == "single_yellow" and (deed.kind, deed.cut) == ("group", YELLOW):
            gain_a_step(rule)
