"""The bots as the table calls them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from companion.core.bots import Bots, Puzzle
from companion.games.fuse.bots import sharing, team
from companion.games.fuse.bots.debrief import debrief
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.moves import Step
from companion.games.fuse.rules.setup import Setup
from companion.games.fuse.rules.state import State


class FuseBots(Bots[Setup, State, m.Move, m.Event]):
    random_move = staticmethod(team.move)

    def puzzles(self, state: State, steps: Sequence[Step]) -> list[Puzzle]:
        is_open = state.turn.roll and not (state.to_draw or state.outcome or any(state.owes.values()))
        return [Puzzle(None, sharing.hint, replace(state, pile=(), seed=0))] if state.setup.hinted and is_open else []

    def simulated(self, state: State, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        return [team.move(state, rng, shares_well=True)]

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle:
        return Puzzle(None, debrief, (setup, steps))
