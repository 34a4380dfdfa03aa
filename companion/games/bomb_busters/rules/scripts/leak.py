"""Ten minutes, in which red wires leak into the hands and oxygen comes and goes."""

from collections.abc import Iterator

from companion.games.bomb_busters.rules import gear
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay, shuffled
from companion.games.bomb_busters.rules.mechanisms import oxygen
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.scripts.script import TIME_UP, Script, in_turn
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import HIGHEST, RED, printed

LIMIT_S = 600


class Leak(Script):
    modes = ("leak",)
    limit = LIMIT_S
    cues = in_turn(
        {
            "red": (45, 195, 300, 385, 445, 470),
            "again": (85, 325),
            "air": (120, 270),
            "share": (220, 410, 505),
            "left": (360, 480, 560),
            TIME_UP: (LIMIT_S,),
        }
    )

    def takes(self) -> set[str]:
        return {"clock", "stands", "reds"}

    def misfit(self, mission: Mission) -> str | None:
        if mission.red.shown:
            return "brings_its_own_reds"
        return super().misfit(mission) if "oxygen_own" in mission.mechanisms else "needs_own_oxygen"

    def is_exact(self) -> bool:
        return False

    def begin(self, rule: Ruling) -> None:
        super().begin(rule)
        lay(rule, ends_at=LIMIT_S)

    def run(self, rule: Ruling, name: str, now: float) -> None:
        state = rule.state
        player = state.active
        if name == "left":
            self.warn(rule, now, LIMIT_S)
            return
        self.announce(rule, name, player)
        stands = state.setup.stands_of(player)
        if name == "red" and state.setup.pi_deals and len(stands) > 1:
            self.ask(rule, "stand", player)
        elif name == "red":
            self._draw_a_red(rule, stands[0])
        elif name == "again":
            lay(rule, next=player)
        elif name == "air":
            oxygen.give(rule, player, 1)
        else:
            self.ask(rule, "share", player)

    def _draw_a_red(self, rule: Ruling, stand: int) -> None:
        state = rule.state
        number = shuffled(state.hidden.seed, "reds", range(1, HIGHEST))[state.stock[RED]]
        rule(m.Stock(value=RED, count=state.stock[RED] + 1))
        gear.sort_in(rule, state.active, stand, printed(number, RED) if state.setup.pi_deals else None)

    def choices(self, state: State, ask: m.Words) -> Iterator[m.Act]:
        player = ask.player
        if ask.about == "stand":
            yield from (self.choice("stand", player, way=way) for way in ("first", "second"))
            return
        yield self.choice("keep", player)
        for mate in state.setup.after(player)[:-1]:
            for about, giver in ("give", player), ("take", mate):
                amounts = range(1, state.board.oxygen[giver] + 1)
                yield from (self.choice(about, player, mate=mate, number=amount) for amount in amounts)

    def act(self, rule: Ruling, act: m.Act) -> None:
        if act.way:
            self._draw_a_red(rule, rule.state.setup.stands_of(act.player)[act.way == "second"])
        elif act.mate and act.number:
            given = act.number if act.about == "give" else -act.number
            oxygen.give(rule, act.mate, given)
            oxygen.give(rule, act.player, -given)
