"""The bots as the table calls them."""

from collections.abc import Iterable, Sequence
from random import Random

from companion.core.bots import Bots, Puzzle
from companion.core.records import BOTS
from companion.games.bomb_busters.bots import random_play, teammate
from companion.games.bomb_busters.bots.clues import clues_for
from companion.games.bomb_busters.bots.debrief import debrief
from companion.games.bomb_busters.bots.odds import for_the_assist
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State


def _events(steps: Sequence[Step]) -> list[m.Event]:
    return [event for step in steps for event in step.events]


class BombBustersBots(Bots[Setup, State, m.Move, m.Event]):
    pause_s = 4  # nobody may look an earlier turn up
    random_move = staticmethod(random_play.move)

    def puzzles(self, state: State, steps: Sequence[Step]) -> list[Puzzle]:
        if not state.setup.pi_deals or state.outcome:
            return []
        events = _events(steps)
        mover = state.chooser or state.active
        moves = [Puzzle(mover, teammate.move, teammate.seat_of(mover, state, events))] if mover in BOTS else []
        people = [player for player in state.setup.players if player not in BOTS and state.assist]
        return moves + [Puzzle(player, for_the_assist, clues_for(player, state, events)) for player in people]

    def simulated(self, state: State, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        return [teammate.move(teammate.seat_of(state.chooser or state.active, state, _events(steps)))]

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle | None:
        """The Pi never learns what stood on real stands."""
        return Puzzle(None, debrief, (setup, steps)) if setup.pi_deals else None
