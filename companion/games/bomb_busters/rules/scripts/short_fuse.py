"""The clock claims fifteen minutes, and halfway through the true ten it owns up."""

from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.scripts.script import TIME_UP, Script, in_turn
from companion.games.bomb_busters.rules.state import Ruling

CLAIMED_S, TRUE_S = 900, 600


class ShortFuse(Script):
    modes = ("short_fuse",)
    limit = TRUE_S
    cues = in_turn({"left": (180, 480, 570), "drop": (300,), TIME_UP: (TRUE_S,)})

    def begin(self, rule: Ruling) -> None:
        super().begin(rule)
        lay(rule, ends_at=CLAIMED_S)

    def run(self, rule: Ruling, name: str, now: float) -> None:
        if name == "drop":
            self.announce(rule, "drop")
        self.warn(rule, now, TRUE_S if name == "drop" else rule.state.board.ends_at or TRUE_S)
