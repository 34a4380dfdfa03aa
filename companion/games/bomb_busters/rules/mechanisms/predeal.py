"""The red or the yellow wires are dealt first, one to a player, so that everyone knows who has one."""

from collections import Counter
from itertools import cycle, islice

from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, value_of


class Predeal(Mechanism):
    modes = "reds", "yellows"

    @property
    def colour(self) -> str:
        return RED if self.mode == "reds" else YELLOW

    def takes(self) -> set[str]:
        return {"predeal"}

    def needs(self) -> set[str]:
        return {"reds"}

    def misfit(self, mission: Mission) -> str | None:
        return None if getattr(mission, self.colour).used else f"needs_{self.colour}"

    def _shares(self, setup: Setup) -> list[list[int]]:
        """The stands among which each wire lies. Which of a player's two has it stays secret, unless both have one."""
        count = setup.wires[self.colour]
        players = setup.players[1:] if (count, len(setup.players)) == (4, 5) else setup.players
        shares = []
        for player, wires in Counter(islice(cycle(players), count)).items():
            stands = setup.stands_of(player)
            shares += [stands] if wires == 1 else [[stand] for stand in stands]
        return shares

    def deal(self, setup: Setup, seed: int, deal: m.Deal) -> m.Deal | None:
        has_one = [self.colour in map(value_of, wires) for wires in deal.stands]
        return deal if all(any(has_one[stand] for stand in share) for share in self._shares(setup)) else None

    def set_up(self, rule: Ruling) -> None:
        state = rule.state
        shares = self._shares(state.setup)
        rest = [stand for stand in range(len(state.stands)) if not any(stand in share for share in shares)]
        for stands in [*shares, rest] if state.stands else ():
            places = tuple(place for place in state.places() if place[0] in stands)
            rule(m.Known(places=places, values=(self.colour,), holds=stands is not rest))

    def view(self, state: State, viewer: int | None) -> View:
        return {"holders": [state.setup.owners[share[0]] for share in self._shares(state.setup)], "of": self.colour}
