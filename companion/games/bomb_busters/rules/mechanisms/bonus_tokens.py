"""After the first yellow pair, everyone gets one more token: as a gift from the right, or from a few on show."""

from collections import Counter
from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import YELLOW


class BonusTokens(Mechanism):
    modes = "gift", "draft"

    def takes(self) -> set[str]:
        return {"bonus"}

    def needs(self) -> set[str]:
        return {"tokens"}

    def misfit(self, mission: Mission) -> str | None:
        return None if mission.yellow.used >= e.PAIR else "needs_yellow"

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        if state.board.had_a_bonus or state.cut.count(YELLOW) < e.PAIR:
            return
        shown = tokens.drawn(state, "draft", tokens.kinds(state))[: len(state.setup.players)]
        lay(rule, had_a_bonus=True, drafted=shown if self.mode == "draft" else ())
        for player in state.with_wires:
            self.ask(rule, self.mode, player, mate=player if self.mode == "draft" else (*state.mates(player), None)[0])

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        values = dict.fromkeys(state.board.drafted or tokens.kinds(state))
        return (self.choice(self.mode, ask.player, mate=ask.mate, value=value) for value in values if ask.mate)

    def act(self, rule: Ruling, act: m.Act) -> None:
        left = Counter(rule.state.board.drafted) - Counter([str(act.value)])
        more_to_come = any(ask.by == self.name for ask in rule.state.board.asks)
        lay(rule, drafted=tuple(left.elements()) if more_to_come else ())
        tokens.give(rule, act.mate or act.player, str(act.value))
