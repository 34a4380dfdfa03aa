"""What every later mission has: passing, tokens that a player is given, and what real tiles leave to be asked."""

from collections.abc import Iterable, Iterator

from companion.games.bomb_busters.rules import groups, limits, tokens, turns, unlocks
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.state import Ruling, State


class Basics(Mechanism):
    def offers(self, state: State) -> Iterator[m.Act]:
        if any(each.may_pass() for each in state.mechanisms) or limits.is_stuck(state):
            yield self.choice("pass", state.active)
        for group in limits.groups(state).values() if not state.setup.pi_deals else ():
            if group.of_mates and not state.mates(state.active):
                continue
            yield self.choice("group", state.active, value=group.value, number=group.count)
            yield self.choice("wrong_group", state.active, value=group.value, number=group.count)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        player = ask.player
        match ask.about:
            case "token" if state.setup.pi_deals:
                fitting = [place for place in state.sorted_hand(player) if state.tile(place).value == ask.value]
                at_a_wire = [self.choice("token", player, value=ask.value, own=place) for place in fitting]
                return at_a_wire or [self.choice("lay_beside", player, value=ask.value)]
            case "any_token":
                return (self.choice("any_token", player, own=place) for place in tokens.places(state, player))
            case "whose":
                told = ask.model_dump(include={"value", "number", "way"})
                of_mates = ask.way and any(group.of_mates for group in limits.groups(state).values())
                owners = state.mates(state.active) if of_mates else state.with_wires
                return (self.choice("whose", mate=owner, **told) for owner in owners)
            case "named":
                values = limits.values(state, player) or map(str, state.unfinished)
                return (self.choice("named", player, value=value) for value in values)
        return [self.choice("go_on")]

    def act(self, rule: Ruling, act: m.Act) -> None:
        value = str(act.value)
        match act.about:
            case "pass":
                self._pass(rule)
            case "token" if act.own:
                rule(m.Token(value=value, place=act.own))
            case "any_token" if act.own:
                tokens.put(rule, act.own)
            case "lay_beside":
                tokens.put_beside(rule, rule.state.setup.stands_of(act.player)[0], value)
            case "group":
                unlocks.ask_whose(rule, value, act.number or 1, "group")
            case "wrong_group":
                groups.fail(rule, value)
            case "whose" if act.mate and act.number:
                rule(m.Cut(player=act.mate, value=value))
                if act.number > 1:
                    unlocks.ask_whose(rule, value, act.number - 1, act.way)
                elif act.way:
                    groups.succeed(rule, value)
            case "named":
                turns.pay(rule, [value])
                turns.finish(rule, Deed(kind="miss", values=(value,)))

    def _pass(self, rule: Ruling) -> None:
        state = rule.state
        player = state.active
        is_telling = all(each.is_exact() and not each.may_pass() for each in state.mechanisms)
        if is_telling and limits.targets(state, player):
            lacked = tuple(limits.values(state, player))
            rule(m.Known(places=tuple(limits.usable(state, player)), values=lacked, holds=False))
        if not any(each.spares_a_pass(rule) for each in state.mechanisms):
            self.tell(rule, "passed", player)
            turns.finish(rule, Deed(kind="pass"))
