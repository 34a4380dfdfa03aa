"""A wire faces away from its owner, who has to deduce it. Teammates may not cut it, or pay a step if they do."""

from collections.abc import Iterator

from companion.games.bomb_busters.rules import dealt, limits, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import end, lose_a_step
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED


class OutwardWire(Mechanism):
    modes = "captain", "everyone", "two"
    may_leave_stuck = True

    @property
    def is_barred(self) -> bool:
        return self.mode == "captain"

    def takes(self) -> set[str]:
        return {"ends"}

    def needs(self) -> set[str]:
        return {"dial", "turn_order", "number_cards", "groups"}

    def is_exact(self) -> bool:
        return not self.is_barred

    def deal(self, setup: Setup, seed: int, deal: m.Deal) -> m.Deal | None:
        stands = list(map(list, deal.stands))
        marked = []
        for player in setup.players[:1] if self.is_barred else setup.players:
            own = setup.stands_of(player)
            first, last = stands[own[0]], stands[own[-1]]
            marked.append((own[-1], len(last) - 1))
            if self.mode == "two":
                marked.append((own[0], 0))
                first[0], last[-1] = sorted((first[0], last[-1]), key=float)
        return m.Deal(
            stands=tuple(map(tuple, stands)), marked=tuple((at, "outward") for at in marked), aside=deal.aside
        )

    def bars_target(self, state: State, player: int, place: Place) -> str | None:
        return "outward_is_barred" if self.is_barred and state.tile(place).marking else None

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        captain = state.setup.captain
        outward = [state.tile(place).value for place in limits.unseen(state, captain) if player != captain]
        is_the_only_twin = outward == [value] and len(limits.twins(state, player, value)) + 1 == state.uncut(value)
        return "only_the_outward_wire" if self.is_barred and is_the_only_twin else None

    def bars_reveal(self, state: State, player: int) -> str | None:
        return "claim_your_reds" if limits.unseen(state, player) else None

    def cut_together(self, rule: Ruling, target: Place) -> None:
        if rule.state.tile(target).marking:
            lose_a_step(rule)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if self.is_barred and deed.kind == "pass":
            lose_a_step(rule)

    def offers(self, state: State) -> Iterator[m.Act]:
        player = state.active
        if not state.setup.pi_deals:
            yield self.choice("blunder")
            yield from [self.choice("toll")] * (not self.is_barred)
        unseen = limits.unseen(state, player)
        if unseen and state.held(player) <= {RED} and state.left[player] <= state.uncut(RED):
            yield self.choice("reds", player)
        for value in limits.values(state, player) if unseen and not limits.solo_bar(state, player) else ():
            lacking = state.uncut(value) - len(limits.twins(state, player, value))
            if lacking == 1 and state.uncut(value) % 2 == 0:
                yield from (self.choice("solo", player, value=value, own=place) for place in unseen)
            elif lacking == len(unseen) == 2:
                yield self.choice("solo_of_both", player, value=value)

    def act(self, rule: Ruling, act: m.Act) -> None:
        state = rule.state
        committed = [act.own] if act.own else limits.unseen(state, act.player)
        if act.about == "toll":
            lose_a_step(rule)
        elif act.about == "blunder" or any(state.tile(place).value != (act.value or RED) for place in committed):
            end(rule, "wrong_call")
        elif act.value:
            dealt.cut_solo(rule, act.value, [*limits.twins(state, act.player, act.value), *committed])
        else:
            turns.reveal(rule)
