"""A cut needs face-up number cards: one of the shared twelve, two that make its value, or one of the player's own."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end, lay, lose_a_step, number_deck
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import is_blue


def _face_up(state: State, numbers: Iterable[int]) -> list[int]:
    return [number for number in numbers if number not in state.board.down]


def _sums(state: State, value: int) -> list[tuple[int, int]]:
    pairs = combinations(_face_up(state, state.board.numbers), 2)
    return [(high, low) for low, high in pairs if value in (high + low, high - low)]


class NumberPermit(Mechanism):
    modes = "single", "sum", "owned"
    may_leave_stuck = needs_the_value = True

    def takes(self) -> set[str]:
        return {"number_cards"}

    def needs(self) -> set[str]:
        return {"no_yellow", "twelve", "dial"}

    def without(self) -> set[int]:
        return {e.RAY}

    def may_pass(self) -> bool:
        return self.mode == "sum"

    def set_up(self, rule: Ruling) -> None:
        players = rule.state.setup.players
        if self.mode == "owned":
            deck = number_deck(rule.state)
            lay(rule, owned={player: tuple(sorted(deck[seat :: len(players)])) for seat, player in enumerate(players)})
        else:
            lay(rule, numbers=rule.state.setup.numbers)

    def _cards(self, state: State, player: int) -> list[int]:
        return _face_up(state, state.board.owned.get(player, state.board.numbers))

    def start_turn(self, rule: Ruling) -> None:
        state = rule.state
        if self.mode != "owned" and not self._cards(state, state.active):
            lay(rule, down=())
        self.next_turn(rule)  # which the Coffee Mug passes over

    def next_turn(self, rule: Ruling) -> bool:
        state = rule.state
        if self.mode == "owned" and any(self._cards(state, p) for p in state.left if p not in state.with_wires):
            self.tell(rule, "card_left")
            end(rule, "special_rule")
        return bool(rule.state.outcome)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        if self.mode == "sum":
            return None if is_blue(value) and _sums(state, int(value)) else "no_such_sum"
        return None if value in map(str, self._cards(state, player)) else "no_number_card"

    def pay(self, rule: Ruling, values: Sequence[str]) -> None:
        state = rule.state
        if self.mode == "single":
            lay(rule, down=(*state.board.down, int(values[0])))
        elif self.mode == "sum":
            self.ask(rule, "sum", state.active, value=values[0])

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        board = rule.state.board
        if self.mode == "single":
            lay(rule, numbers=tuple(other for other in board.numbers if other != number))
        elif self.mode == "owned":
            lay(rule, down=(*board.down, number))

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        state = rule.state
        if deed.kind == "pass" and self.mode != "single":
            lose_a_step(rule)
        for player in state.setup.after(state.active)[::-1] if self.mode == "owned" else ():
            if not state.left[player] or (player == state.active and deed.kind != "mug"):
                self.ask(rule, "give", player)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        player = ask.player
        if ask.value:
            sums = _sums(state, int(ask.value))
            return (self.choice("sum", player, value=ask.value, number=high, other=low) for high, low in sums)
        gifts = product(self._cards(state, player), state.mates(player))
        return (self.choice("give", player, number=number, mate=mate) for number, mate in gifts)

    def act(self, rule: Ruling, act: m.Act) -> None:
        board = rule.state.board
        if not act.mate:
            lay(rule, down=(*board.down, act.number, act.other))
            return
        owned = {player: [number for number in cards if number != act.number] for player, cards in board.owned.items()}
        lay(rule, owned=owned | {act.mate: sorted([*owned[act.mate], act.number or 0])})
