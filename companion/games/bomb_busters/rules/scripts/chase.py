"""Seven number cards come one by one against the clock, then three at once, and then the yellows."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import limits, unlocks
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end, hide, lay, lose_a_step, number_deck
from companion.games.bomb_busters.rules.mechanism import Group
from companion.games.bomb_busters.rules.scripts.script import AT_ONCE, TIME_UP, Script
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import YELLOW

FIRST_S, CARD_S, LAST_S = 67, (20, 20, 20, 20, 15, 15, 15), 120
AT_A_TIME = 3


class Chase(Script):
    modes = ("chase",)
    may_leave_stuck = True
    cues = (
        *((seconds, "card") for seconds in (FIRST_S, *CARD_S)),
        (LAST_S, "yellows"),
        (AT_ONCE, "last"),
        (LAST_S, TIME_UP),
    )

    def takes(self) -> set[str]:
        return {"clock", "number_cards", "groups"}

    def needs(self) -> set[str]:
        return {"twelve", "dial", "stands", "turn_order", "reds"}

    def is_exact(self) -> bool:
        return False

    def chime(self, rule: Ruling, at: float) -> None:
        hide(rule, due=at)  # a card that has waited for a cut still has all its time
        super().chime(rule, at)

    def run(self, rule: Ruling, name: str, now: float) -> None:
        state = rule.state
        if name == "card":
            self._next_card(rule, state.hidden.cue - 1, now)
        elif name == "yellows" and state.uncut(YELLOW):
            lay(rule, phase="yellows", numbers=(), ends_at=None)
            hide(rule, due=None)
            self.announce(rule, "yellows", state.active)
        elif name == "last":
            lay(rule, phase="", numbers=(), ends_at=now + LAST_S)
            self.announce(rule, "last")

    def _next_card(self, rule: Ruling, turned: int, now: float) -> None:
        deck = number_deck(rule.state)
        if turned:
            self._check(rule, turned, str(deck[turned - 1]))
        if turned < len(CARD_S):
            lay(rule, numbers=(deck[turned],), ends_at=now + CARD_S[turned])
            self.announce(rule, "card", number=deck[turned], other=CARD_S[turned])
        elif three := [number for number in deck[::-1] if number in rule.state.unfinished][:AT_A_TIME]:
            lay(rule, phase="three", numbers=three, ends_at=now + LAST_S)
            self.announce(rule, "three")

    def _check(self, rule: Ruling, card: int, value: str) -> None:
        state = rule.state
        player = state.active
        is_met = state.cut.count(value) >= e.PAIR
        self.tell(rule, "met" if is_met else "not_met", value=value)
        match card, is_met:
            case 1, False:
                lose_a_step(rule)
            case 3, False:
                self._discard(rule)
            case 4, True if state.setup.pi_deals:
                for holder in state.with_wires:
                    self.tell(rule, "has_yellows", holder, number=len(limits.twins(state, holder, YELLOW)))
            case 4, True:
                self.tell(rule, "say_yellows")
            case 5, False:
                lay(rule, mime=player)
                self.tell(rule, "mime", player)
            case 6, True:
                other = str(number_deck(state)[len(CARD_S)])
                holds = other in state.held(player)
                self.tell(rule, ("holds" if holds else "lacks") if state.setup.pi_deals else "say", player, value=other)
                rule(
                    *[m.Known(places=tuple(state.seen_hand(player)), values=(other,), holds=holds)]
                    * state.setup.pi_deals
                )
            case 7, True:
                unlocks.cut_the_rest(rule, value)
                unlocks.catch_up(rule)

    def _discard(self, rule: Ruling) -> None:
        state = rule.state
        face_up = [card for card in state.kit.equipment if card not in state.spent]
        if face_up:
            values = {card: e.UNLOCKED_BY[card][0] for card in face_up}
            lowest = min(face_up, key=lambda card: (len(values[card]), values[card]))
            lay(rule, discarded=(lowest,))
            self.tell(rule, "discarded", number=lowest)

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        if state.board.phase == "three" and value not in map(str, state.board.numbers):
            return "only_the_three"
        return "yellows_first" if state.board.phase == "yellows" else None

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        return "yellows_first" if state.board.phase == "yellows" else None

    def group(self, state: State) -> Group | None:
        return Group(YELLOW, state.uncut(YELLOW)) if state.board.phase == "yellows" else None

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        board = rule.state.board
        if board.phase == "three" and {*board.numbers} <= {*board.finished}:
            end(rule, "defused")
        elif deed.kind == "group":
            lay(rule, phase="")
            hide(rule, due=AT_ONCE)

    def breaks_a_deadlock(self, rule: Ruling) -> bool:
        return rule.state.board.phase == "three"

    def offers(self, state: State) -> Iterable[m.Act]:
        return [self.choice("slip", mate=state.board.mime)] if state.board.mime else []

    def act(self, rule: Ruling, act: m.Act) -> None:
        lose_a_step(rule)
