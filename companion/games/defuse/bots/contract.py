"""The bots as the table calls them."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import get_args

from companion.core.bots import Bots, Puzzle
from companion.games.defuse.bots import coach, expert, trial
from companion.games.defuse.bots.debrief import debrief
from companion.games.defuse.bots.reference import simple_hint
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules import rulebook
from companion.games.defuse.rules.dealing import any_code
from companion.games.defuse.rules.moves import Step
from companion.games.defuse.rules.setup import FIRST_BOMB, Setup
from companion.games.defuse.rules.state import Bomb


class DefuseBots(Bots[Setup, Bomb, m.Move, m.Event]):
    def random_move(self, state: Bomb, rng: Random) -> m.Move:
        if not state.code:
            return any_code(state.setup, rng)
        moves: list[m.Move] = [m.MissingKing(suit=rng.choice(rulebook.SUITS)), m.Begin(), m.PlayOn(), m.KeepCode()]
        moves += [m.NoHint(), m.Wait(), *rulebook.true_hints(state), *(m.Pass(player=p) for p in state.setup.defusers)]
        moves += [m.Cut(wire=state.wire, tool=tool) for tool in get_args(m.Tool)]
        return rng.choice([move for move in moves if not rulebook.refusal(state, move)])

    def puzzles(self, state: Bomb, steps: Sequence[Step]) -> list[Puzzle]:
        setup = state.setup
        if not (setup.pi_hints or setup.coach) or state.unseen or rulebook.refusal(state, m.NoHint()):
            return []
        signal = coach.lesson if setup.number == FIRST_BOMB else expert.signal
        return [Puzzle(setup.expert, signal if setup.pi_hints else coach.for_the_expert, expert.seat_of(state))]

    def simulated(self, state: Bomb, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        if "hard_mode" in state.setup.variants and not state.missing_king:
            return [m.MissingKing(suit=rng.choice(rulebook.SUITS))]
        return trial.moves(state, rng, simple_hint if reference else trial.planned_hint)

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle:
        return Puzzle(None, debrief, (setup, steps))
