"""A face-down pile loses a card each round, until the group cut of the shown number wins what is left."""

from collections.abc import Iterable

from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens, unlocks
from companion.games.bomb_busters.rules.effects import hide, lay, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import HIGHEST

PILE = {"equipment": 7, "hints": 8}


class ShrinkingPrize(Mechanism):
    modes = tuple(PILE)

    @property
    def has_secrets(self) -> bool:
        return self.mode == "hints"

    def takes(self) -> set[str]:
        return {"equipment"}

    def needs(self) -> set[str]:
        return {"twelve"}

    def misfit(self, mission: Mission) -> str | None:
        if self.mode == "equipment" and not mission.cards:
            return "needs_equipment"
        return None if "group_cut_number" in mission.mechanisms else "needs_a_group"

    def is_exact(self) -> bool:
        return self.mode == "equipment"

    def arranged(self, setup: Setup) -> Setup:
        return setup.model_copy(update={"face_down": self.mode == "equipment"})

    def set_up(self, rule: Ruling) -> None:
        most = len(unlocks.deck(rule.state)) if self.mode == "equipment" else HIGHEST
        lay(rule, prize=min(PILE[self.mode], most))

    def start_round(self, rule: Ruling) -> None:
        if prize := rule.state.board.prize:
            lay(rule, prize=prize - 1)

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        state = rule.state
        prize = state.board.prize
        if prize is None or number not in state.board.numbers:
            return
        lay(rule, prize=None)
        if self.mode == "equipment":
            unlocks.draw(rule, prize, are_ready=True)
            return
        players = state.setup.players
        cards = number_deck(state)[1 : 1 + prize]
        hide(rule, hands={player: sorted(cards[seat :: len(players)]) for seat, player in enumerate(players)})
        for player in players[:prize]:
            self.ask(rule, "hint", player)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        player = ask.player
        values = [str(number) for number in state.hidden.hands[player]]
        fitting = [place for place in tokens.blues(state, player) if state.tile(place).value in values]
        if not state.setup.pi_deals:
            return [self.choice("laid", player), self.choice("none", player)]
        return [self.choice("hint", player, own=place) for place in fitting] or [self.choice("none", player)]

    def act(self, rule: Ruling, act: m.Act) -> None:
        hide(rule, hands={**rule.state.hidden.hands, act.player: ()})
        if act.own:
            tokens.put(rule, act.own)
        elif act.about == "laid":
            tokens.call_for_one(rule, act.player)

    def view(self, state: State, viewer: int | None) -> View:
        return {"mine": state.hidden.hands.get(viewer or m.TEAM, ())}
