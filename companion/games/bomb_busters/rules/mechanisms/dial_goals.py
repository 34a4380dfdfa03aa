"""Goals lie face up, one for each player, and each turns the dial back a step when it is met."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import challenges
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import gain_a_step, lay, number_deck, shuffled
from companion.games.bomb_busters.rules.mechanism import Group, Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED


class DialGoals(Mechanism):
    modes = "challenges", "numbers"

    def takes(self) -> set[str]:
        return {"number_cards", *["groups"] * (self.mode == "challenges")}

    def needs(self) -> set[str]:
        return {"dial", "twelve"}

    def is_exact(self) -> bool:
        return self.mode == "numbers"

    def set_up(self, rule: Ruling) -> None:
        state = rule.state
        count = len(state.setup.players)
        if self.mode == "numbers":
            lay(rule, numbers=tuple(sorted(number_deck(state)[:count])))
            return
        cards = sorted(shuffled(state.hidden.seed, "challenges", challenges.CARDS)[:count])
        lay(rule, challenges=cards, numbers=number_deck(state)[:2] if challenges.FIRST_TWO in cards else ())

    def _open(self, state: State) -> list[int]:
        return [card for card in state.board.challenges if card not in state.board.met]

    def _meet(self, rule: Ruling, goal: int, stand: int | None = None) -> None:
        setup = rule.state.setup
        owner = m.TEAM if stand is None else setup.owners[stand]
        own = setup.stands_of(owner)
        which = ("first" if stand == own[0] else "second") if len(own) > 1 else None
        lay(rule, met=(*rule.state.board.met, goal))
        self.tell(rule, self.mode, owner, number=goal, way=which)
        gain_a_step(rule)

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        if self.mode == "numbers" and number in rule.state.board.numbers:
            self._meet(rule, number)

    def group(self, state: State) -> Group | None:
        is_up = challenges.CALL_A_RED in self._open(state) and state.uncut(RED) and state.mates(state.active)
        return Group(RED, 1, of_mates=True, is_forced=False) if is_up else None

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if self._open(rule.state):
            lay(rule, deeds=(*rule.state.board.deeds, deed)[-challenges.LONGEST_RUN :])
        state = rule.state
        for card in self._open(state):
            stands = [stand for stand, tiles in enumerate(state.stands) if challenges.is_on(card, tiles)]
            if stands or challenges.is_played(card, state.board):
                self._meet(rule, card, *stands[:1])

    def offers(self, state: State) -> Iterable[m.Act]:
        declared = (card for card in self._open(state) if card in challenges.ON_A_STAND and not state.setup.pi_deals)
        return (self.choice("met", number=card) for card in declared)

    def act(self, rule: Ruling, act: m.Act) -> None:
        self._meet(rule, act.number or 0)
