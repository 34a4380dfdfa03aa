"""Other opening tokens: none, a random one, or two values that the hand lacks."""

from collections.abc import Iterable

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import is_blue

CAPTAINS = {"not_captain": "none", "captain_random": "random"}  # for the captain alone


class Opening(Mechanism):
    modes = "none", "random", "absent", *CAPTAINS

    @property
    def kind(self) -> str:
        return CAPTAINS.get(self.mode, self.mode)

    def takes(self) -> set[str]:
        return {"captains_token" if self.mode in CAPTAINS else "opening"}

    def opens(self, state: State, player: int) -> bool:
        return self.mode not in CAPTAINS or player == state.setup.captain

    def open(self, rule: Ruling, player: int) -> None:
        state = rule.state
        if self.kind == "random":
            supply = tokens.drawn(state, "opening", filter(is_blue, tokens.kinds(state)))
            tokens.give(rule, player, supply[state.setup.players.index(player)])
        elif self.kind == "absent":
            self.ask(rule, "absent", player)

    def _laid(self, state: State, player: int) -> list[str]:
        return [value for stand, value in state.board.beside if state.setup.owners[stand] == player]

    def _unsaid(self, state: State, player: int) -> list[str]:
        return [value for value in tokens.kinds(state) if value not in self._laid(state, player)]

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        held = {state.tile(place).value for place in state.sorted_hand(ask.player)}
        lacked = [value for value in self._unsaid(state, ask.player) if value not in held]
        return [self.choice("absent", ask.player, value=value) for value in lacked] or [
            self.choice("no_more", ask.player)
        ]

    def act(self, rule: Ruling, act: m.Act) -> None:
        state = rule.state
        player = act.player
        if not act.value:
            self.tell(rule, "holds_the_rest", player)
            hand = tuple(state.sorted_hand(player))
            rule(*(m.Known(places=hand, values=(value,), holds=True) for value in self._unsaid(state, player)))
            return
        is_first = not self._laid(state, player)
        tokens.put_beside(rule, state.setup.stands_of(player)[0 if is_first else -1], act.value)
        if is_first:
            self.ask(rule, "absent", player)
