"""Before each turn, a neighbour lays a secret number card. Cutting that value costs a step."""

from collections.abc import Iterable
from itertools import islice

from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import hide, lose_a_step, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State

EACH = 2


class NumberTrap(Mechanism):
    @property
    def has_secrets(self) -> bool:
        return True

    def takes(self) -> set[str]:
        return {"number_cards", "turn_order"}

    def needs(self) -> set[str]:
        return {"twelve", "dial"}

    def set_up(self, rule: Ruling) -> None:
        deck = iter(number_deck(rule.state))
        players = rule.state.setup.players
        hide(rule, hands={p: sorted(islice(deck, EACH + (p == players[-1]))) for p in players}, deck=list(deck))

    def start_turn(self, rule: Ruling) -> None:
        state = rule.state
        to_the_right = state.setup.after(state.active)[-2::-1]
        if setter := next((player for player in to_the_right if state.hidden.hands[player]), None):
            self.ask(rule, "trap", setter, mate=state.active)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        return (self.choice("trap", ask.player, number=number) for number in state.hidden.hands[ask.player])

    def act(self, rule: Ruling, act: m.Act) -> None:
        hands = rule.state.hidden.hands
        kept = [number for number in hands[act.player] if number != act.number]
        hide(rule, hands={**hands, act.player: kept}, trap=act.number)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        hands = {player: list(cards) for player, cards in state.hidden.hands.items()}
        if trap := state.hidden.trap:
            hands[state.active].append(trap)
            if deed.kind != "mug":
                self.tell(rule, "sprung" if deed.cut == str(trap) else "shown", number=trap)
            if deed.cut == str(trap):
                lose_a_step(rule)
        deck = list(state.hidden.deck)
        live = state.unfinished if len(state.unfinished) > 1 else []
        for player, cards in hands.items():
            kept = [number for number in cards if number in live]
            if not state.left[player]:
                deck += kept
                kept = []
            elif len(kept) <= 1:
                deck = [number for number in deck if number in live]
                kept += deck[:1]
                del deck[:1]
            hands[player] = sorted(kept)
        hide(rule, hands=hands, deck=deck, trap=None)

    def view(self, state: State, viewer: int | None) -> View:
        hidden = state.hidden
        return {
            "sizes": [(player, len(cards)) for player, cards in hidden.hands.items()],
            "mine": hidden.hands.get(viewer or m.TEAM, ()),
            "is_laid": hidden.trap is not None,
        }
