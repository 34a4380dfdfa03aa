"""Everyone has a secret constraint, but only one player is bound by theirs, and may not say so."""

from collections.abc import Iterator
from itertools import product

from companion.core.records import View
from companion.games.bomb_busters.rules import constraint_cards as cards
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay, lose_a_step, shuffled
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.state import Ruling, State

STUCK_STEPS = 2


def _bound(state: State) -> int:
    """Who has drawn the captain's character."""
    return shuffled(state.hidden.seed, "bound", state.setup.players)[0]


def _letter(state: State, player: int) -> str:
    return cards.dealt(state, cards.FIRST_FIVE)[state.setup.players.index(player)]


def _characters(state: State) -> dict[int, int]:
    others = [player for player in state.setup.players if player != _bound(state)]
    deck = shuffled(state.hidden.seed, "characters", [e.DOUBLE_DETECTOR] * 4 + list(state.setup.mission.characters))
    return dict(zip(others, deck, strict=False))


class SecretConstraint(Mechanism):
    may_leave_stuck = True

    @property
    def has_secrets(self) -> bool:
        return True

    def takes(self) -> set[str]:
        return {"constraint_cards", "characters"}

    def needs(self) -> set[str]:
        return {"no_yellow", "twelve", "dial", "number_cards", "oxygen"}

    def misfit(self, mission: Mission) -> str | None:
        return "needs_three" if mission.fewest_players < 3 else None

    def is_exact(self) -> bool:
        return False

    def _binds(self, state: State, player: int) -> bool:
        return not state.board.unmasked and player == _bound(state)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        """With real tiles, a refusal on the kiosk would tell."""
        is_barred = self._binds(state, player) and not cards.allows(_letter(state, player), value)
        return "constraint_on_values" if is_barred and state.setup.pi_deals else None

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        return "no_character_yet" if is_personal and state.board.unmasked != "guessed" else None

    def offers(self, state: State) -> Iterator[m.Act]:
        player = state.active
        if not (state.board.unmasked or self.name in state.board.once or state.in_use or self._binds(state, player)):
            guesses = product(state.setup.after(player)[:-1], cards.FIRST_FIVE)
            yield from (self.choice("guess", player, mate=mate, letter=letter) for mate, letter in guesses)

    def act(self, rule: Ruling, act: m.Act) -> None:
        state = rule.state
        is_right = (act.mate, act.letter) == (_bound(state), _letter(state, _bound(state)))
        self.tell(rule, "right" if is_right else "wrong", act.player, mate=act.mate, letter=act.letter)
        lay(rule, once=(*state.board.once, self.name))
        if is_right:
            lay(rule, unmasked="guessed", characters=_characters(state))
        else:
            lose_a_step(rule)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        if deed.kind == "pass" and self._binds(state, state.active):
            self.tell(rule, "stuck", state.active, letter=_letter(state, state.active))
            lay(rule, unmasked="stuck")
            lose_a_step(rule, STUCK_STEPS)

    def view(self, state: State, viewer: int | None) -> View:
        if viewer is None or viewer not in state.left or state.board.unmasked or state.board.briefing:
            return {}
        return {
            "letter": _letter(state, viewer),
            "character": _characters(state).get(viewer),
            "is_bound": viewer == _bound(state),
        }
