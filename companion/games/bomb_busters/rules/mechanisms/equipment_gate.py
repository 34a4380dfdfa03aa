"""Equipment is harder to get: each card has a second lock, or lies face down until a shown number is finished."""

from itertools import cycle

from companion.core.records import View
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import unlocks
from companion.games.bomb_busters.rules.effects import draw_a_number, lay, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import Ruling, State


class EquipmentGate(Mechanism):
    modes = "second_lock", "blind"

    def takes(self) -> set[str]:
        return {"number_cards", "equipment"}

    def misfit(self, mission: Mission) -> str | None:
        return None if mission.cards else "needs_equipment"

    def arranged(self, setup: Setup) -> Setup:
        return setup.model_copy(update={"face_down": self.mode == "blind"})

    def _locks(self, state: State) -> dict[int, int]:
        is_laid = self.mode == "second_lock" and state.counts and not state.board.briefing
        return dict(zip(state.kit.equipment, cycle(number_deck(state)))) if is_laid else {}

    def locks(self, state: State, card: int) -> bool:
        lock = self._locks(state).get(card)
        return lock is not None and state.cut.count(str(lock)) < e.PAIR

    def _show_a_number(self, rule: Ruling, face_down: int) -> None:
        number = draw_a_number(rule) if face_down else None
        lay(rule, numbers=(number,) if number else (), prize=face_down)

    def set_up(self, rule: Ruling) -> None:
        if self.mode == "blind":
            self._show_a_number(rule, min(len(rule.state.setup.players), len(unlocks.deck(rule.state))))

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        board = rule.state.board
        if board.prize and number in board.numbers:
            unlocks.draw(rule, 1, are_ready=True)
            self._show_a_number(rule, board.prize - 1)

    def view(self, state: State, viewer: int | None) -> View:
        return {"locks": list(self._locks(state).items())}
