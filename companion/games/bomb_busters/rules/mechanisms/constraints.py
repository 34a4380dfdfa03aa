"""Face-up constraint cards limit the active player. The modes differ in who has which, and when they change."""

from collections import deque
from collections.abc import Iterable, Iterator

from companion.core.records import View
from companion.games.bomb_busters.rules import constraint_cards as cards
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay, lose_a_step
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State

ALL = cards.FIRST_FIVE + cards.THE_REST
SPARES = {2: 2, 3: 1}  # in the ring, by the number of players


def letter_of(state: State, player: int) -> str | None:
    return state.board.constraints.get(player) or state.board.constraints.get(m.TEAM)


class Constraints(Mechanism):
    modes = "draft", "swap", "rolling", "linked", "ring"
    may_leave_stuck = True

    def takes(self) -> set[str]:
        return {"constraint_cards", *["number_cards"] * (self.mode == "linked")}

    def needs(self) -> set[str]:
        return {"no_yellow", "twelve", "dial"}

    # What the cards do

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return None if cards.allows(letter_of(state, player), value) else "constraint_on_values"

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        letter = letter_of(state, player)
        is_barred = letter == cards.NO_EQUIPMENT or (letter, card) == (cards.NO_TOKENS, e.POST_IT)
        return "constraint_on_equipment" if is_barred else None

    def bars_own(self, state: State, player: int, place: Place) -> str | None:
        is_barred = letter_of(state, player) == cards.NO_TOKENS and state.tile(place).has_a_token
        return "constraint_on_tokens" if is_barred else None

    def bars_target(self, state: State, player: int, place: Place) -> str | None:
        end_ = {cards.NOT_THE_LEFTMOST: 0, cards.NOT_THE_RIGHTMOST: -1}.get(letter_of(state, player) or "")
        if (
            end_ is not None
            and place[1] == [at for at, tile in enumerate(state.stands[place[0]]) if not tile.cut][end_]
        ):
            return "constraint_on_ends"
        return self.bars_own(state, player, place)

    def bars_solo(self, state: State, player: int) -> str | None:
        return "constraint_on_solos" if letter_of(state, player) == cards.NO_SOLO else None

    def hides_a_miss(self, state: State, owner: int) -> bool:
        return cards.NO_TOKENS in (letter_of(state, state.active), letter_of(state, owner))

    def cost_of_a_miss(self, state: State) -> int | None:
        return 2 if letter_of(state, state.active) == cards.TWO_STEPS else None

    # Who has which

    def set_up(self, rule: Ruling) -> None:
        state = rule.state
        players = state.setup.players
        if self.mode == "draft":
            for player in players:
                self.ask(rule, "pick", player)
        elif self.mode == "linked":
            lay(rule, linked=dict(zip(state.setup.numbers, cards.dealt(state, ALL), strict=False)))
        elif self.mode == "ring":
            five = cards.dealt(state, cards.FIRST_FIVE)
            spares = five[len(players) :][: SPARES.get(len(players), 0)]
            lay(rule, constraints=dict(zip(players, five, strict=False)), spares=spares)
        else:
            self._replace(rule, m.TEAM, ALL)

    def _replace(self, rule: Ruling, player: int, deck: str) -> None:
        """After the last card there is none."""
        board = rule.state.board
        others = {other: letter for other, letter in board.constraints.items() if other != player}
        drawn = dict(zip([player], cards.dealt(rule.state, deck)[board.replaced :], strict=False))
        lay(rule, constraints=others | drawn, replaced=board.replaced + 1, passed=())

    def _rotate(self, rule: Ruling, places: int) -> None:
        board = rule.state.board
        captain, *others = (board.constraints[player] for player in rule.state.setup.players)
        ring = deque([captain, *board.spares[:1], *others, *board.spares[1:]])
        ring.rotate(places)
        letters = list(ring)
        spares = [letters.pop(at) for at in (1, -1)[: len(board.spares)]]
        lay(rule, constraints=dict(zip(rule.state.setup.players, letters, strict=True)), spares=spares, passed=())

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        if self.mode == "rolling":
            self._replace(rule, m.TEAM, ALL)
        elif self.mode == "linked":
            lay(rule, constraints={m.TEAM: rule.state.board.linked[number]})

    def spares_a_pass(self, rule: Ruling) -> bool:
        state = rule.state
        if is_freed := self.mode == "draft" and state.active in state.board.constraints:
            self.tell(rule, "freed", state.active)
            lay(rule, constraints={p: card for p, card in state.board.constraints.items() if p != state.active})
        return is_freed

    def breaks_a_deadlock(self, rule: Ruling) -> bool:
        if not (self.mode in ("swap", "rolling") and rule.state.board.constraints):
            return False
        if self.mode == "rolling":
            lose_a_step(rule)
        self._replace(rule, m.TEAM, ALL)
        return True

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        free = (letter for letter in cards.FIRST_FIVE if letter not in state.board.constraints.values())
        return (self.choice("pick", ask.player, letter=letter) for letter in free)

    def offers(self, state: State) -> Iterator[m.Act]:
        board = state.board
        is_fresh = self.name not in board.once and not state.in_use
        if self.mode == "swap" and is_fresh and board.constraints:
            yield self.choice("replace")
        if self.mode == "ring" and is_fresh and state.active in state.with_wires[:1]:
            yield from (self.choice("rotate", way=way) for way in ("left", "right"))
        if self.mode == "ring" and board.replaced < len(cards.THE_REST):
            yield from (self.choice("trade", player) for player in state.with_wires)

    def act(self, rule: Ruling, act: m.Act) -> None:
        board = rule.state.board
        if act.about in ("replace", "rotate"):
            lay(rule, once=(*board.once, self.name))
        if act.about == "pick":
            lay(rule, constraints={**board.constraints, act.player: act.letter})
        elif act.about == "rotate":
            self._rotate(rule, 1 if act.way == "left" else -1)
        elif act.about == "trade":
            lose_a_step(rule)
            self._replace(rule, act.player, cards.THE_REST)
        else:
            self._replace(rule, m.TEAM, ALL)
        self.tell(rule, "changed")

    def view(self, state: State, viewer: int | None) -> View:
        letters = {*state.board.constraints.values()}
        return {"never_meet": len(state.setup.players) == 2 and self.mode == "draft" and letters in ({*"AB"}, {*"CD"})}
