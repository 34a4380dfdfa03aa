"""A number card says what must be cut next, by a player who is picked or who volunteers."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import gear, tokens, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import draw_a_number, end, lay, lose_a_step
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED


class CalledNumber(Mechanism):
    modes = "radar", "order", "volunteer"
    may_leave_stuck = True

    def takes(self) -> set[str]:
        return {"number_cards", "turn_order"}

    def needs(self) -> set[str]:
        return {"no_yellow", "dial", "constraint_cards", "oxygen", "stands", "ends"}

    def without(self) -> set[int]:
        return {e.RAY, *[e.COFFEE_MUG] * (self.mode == "volunteer")}

    def start_turn(self, rule: Ruling) -> None:
        state = rule.state
        still_open = [number for number in state.board.numbers if number in state.unfinished]
        number = still_open[0] if still_open else draw_a_number(rule)
        lay(rule, numbers=(number,) if number else (), picker=None)
        if number and self.mode == "volunteer":
            self.ask(rule, "claim", number=number)
        elif number:
            self.ask(rule, "pick", state.active, number=number)
        if number and self.mode == "radar" and state.setup.pi_deals:
            gear.radar(rule, number)

    def opens_the_turn(self, ask: m.Words) -> bool:
        return ask.by == self.name

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        return "not_the_called_number" if card == e.COFFEE_MUG and state.board.picker else None

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return None if value in map(str, state.board.numbers) else "not_the_called_number"

    def bars_reveal(self, state: State, player: int) -> str | None:
        return "claim_your_reds" if self.mode == "volunteer" and state.setup.pi_deals and state.unfinished else None

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        if ask.about == "claim":
            claims = [self.choice("claim", player) for player in state.with_wires]
            return [*claims, self.choice("nobody"), self.choice("remark")]
        echo = state.echo.stands if state.echo and self.mode == "radar" and state.echo.number == ask.number else ()
        said_yes = [owner for owner, yes in zip(state.setup.owners, echo, strict=False) if yes]
        picks = [self.choice("pick", ask.player, mate=mate) for mate in dict.fromkeys(said_yes or state.with_wires)]
        may_have_only_reds = not state.setup.pi_deals and state.left[ask.player] <= state.uncut(RED)
        return picks + [self.choice("reds", ask.player)] * (may_have_only_reds and self.mode != "volunteer")

    def act(self, rule: Ruling, act: m.Act) -> None:
        number = rule.state.board.numbers[0]
        if act.about == "remark":
            lose_a_step(rule)
            self.ask(rule, "claim", number=number)
        elif act.about == "nobody":
            self.ask(rule, "pick", rule.state.setup.captain, number=number)
        elif act.about == "reds":
            turns.reveal(rule)
        else:
            self._hand_over(rule, act.mate or act.player, act.player if act.mate else None)

    def _hand_over(self, rule: Ruling, cutter: int, picker: int | None) -> None:
        rule(m.Handed(player=cutter))
        lay(rule, picker=picker)
        state = rule.state
        value = str(state.board.numbers[0])
        if not state.setup.pi_deals:
            return
        holds = value in state.held(cutter)
        rule(m.Known(places=tuple(state.hand(cutter)), values=(value,), holds=holds))
        if holds:
            return
        if turns.has_only_reds(state, cutter) and picker:
            self._explode(rule)
        elif turns.has_only_reds(state, cutter):
            turns.reveal(rule)
        else:
            self.tell(rule, "lacks", cutter, value=value)
            turns.finish(rule, Deed(kind="pass"))

    def _explode(self, rule: Ruling) -> None:
        self.tell(rule, "only_reds", rule.state.active)
        end(rule, "special_rule")

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        if deed.kind == "reveal" and state.board.picker not in (None, state.active):
            self._explode(rule)
        if deed.kind == "pass":
            lose_a_step(rule)
        if deed.kind == "pass" and state.board.picker:
            tokens.call_for_one(rule, state.active)
        if deed.is_a_cut or state.board.picker:
            lay(rule, numbers=())

    def next_turn(self, rule: Ruling) -> bool:
        if picker := rule.state.board.picker:
            lay(rule, picker=None)
            turns.give_the_turn(rule, rule.state.setup.after(picker)[0])
        return bool(picker)
