"""Each cut costs oxygen, hit or miss. A player who cannot afford any passes, and loses a step."""

from collections.abc import Iterable, Sequence

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay, lose_a_step
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import is_blue

# For two to five players: the team's in all, or each one's.
AT_THE_START = {"pool": (4, 6, 8, 10), "gift": (7, 6, 5, 4), "own": (9, 6, 3, 2), "relay": (14, 18, 24, 30)}
BAND = 4  # values that cost the same


class Oxygen(Mechanism):
    modes = tuple(AT_THE_START)
    may_leave_stuck = needs_the_value = True

    @property
    def is_shared(self) -> bool:
        return self.mode in ("pool", "relay")

    def takes(self) -> set[str]:
        return {"oxygen"}

    def needs(self) -> set[str]:
        return {"no_yellow", "twelve", "dial", "turn_order"}

    def without(self) -> set[int]:
        return {e.RAY}

    def may_pass(self) -> bool:
        return self.mode in ("pool", "gift")

    def cost(self, value: str) -> int:
        number = int(value) if is_blue(value) else 0
        return -(-number // BAND) if self.mode in ("pool", "own") else number

    def holder(self, player: int) -> int:
        return m.TEAM if self.is_shared else player

    def set_up(self, rule: Ruling) -> None:
        players = rule.state.setup.players
        lay(rule, oxygen=dict.fromkeys(map(self.holder, players), AT_THE_START[self.mode][len(players) - 2]))

    def start_round(self, rule: Ruling) -> None:
        if self.is_shared:
            self.set_up(rule)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return "too_little_oxygen" if self.cost(value) > state.board.oxygen.get(self.holder(player), 0) else None

    def pay(self, rule: Ruling, values: Sequence[str]) -> None:
        player = rule.state.active
        give(rule, self.holder(player), -self.cost(values[0]))
        if self.mode == "gift":
            self.ask(rule, "give", player, number=self.cost(values[0]))

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        return (self.choice("give", ask.player, number=ask.number, mate=mate) for mate in state.mates(ask.player))

    def act(self, rule: Ruling, act: m.Act) -> None:
        give(rule, act.mate or act.player, act.number or 0)

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        for player in rule.state.with_wires if self.mode == "own" else ():
            give(rule, player, 1)

    def breaks_a_deadlock(self, rule: Ruling) -> bool:
        """Only the Stabilizer makes a pass free, and then the next round brings oxygen."""
        return True

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        if deed.kind == "pass" and not (self.mode == "pool" and e.STABILIZER in state.in_use):
            lose_a_step(rule)
        if self.mode == "gift":
            lay(
                rule,
                oxygen={player: amount * bool(state.left[player]) for player, amount in state.board.oxygen.items()},
            )


def give(rule: Ruling, holder: int, amount: int) -> None:
    oxygen = rule.state.board.oxygen
    lay(rule, oxygen={**oxygen, holder: max(0, oxygen[holder] + amount)})
