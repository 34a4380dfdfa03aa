"""The bots as the table calls them."""

from collections.abc import Iterable, Sequence
from random import Random

from companion.core.bots import Bots, Puzzle
from companion.core.records import BOTS
from companion.games.explosiv.bots import coach, opponent
from companion.games.explosiv.bots.reference import greedy
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules import rulebook
from companion.games.explosiv.rules.moves import Step
from companion.games.explosiv.rules.setup import Setup
from companion.games.explosiv.rules.state import Board


class ExplosivBots(Bots[Setup, Board, m.Move, m.Event]):
    def random_move(self, state: Board, rng: Random) -> m.Move:
        setup = state.setup
        if not state.in_round:
            return m.Deal(
                explosives=() if setup.pi_deals else tuple(rng.sample(sorted(state.pile.elements()), setup.lines))
            )
        if state.named:
            return state.named.laid
        plays = rulebook.legal_plays(state)
        move = rng.choice(plays) if plays else m.Discard(card=rng.choice(state.hand(state.suit)))
        line = move.line if isinstance(move, m.Play) else m.DISCARDS
        return m.Name(card=move.card, line=line) if state.player in BOTS else move

    def puzzles(self, state: Board, steps: Sequence[Step]) -> list[Puzzle]:
        if not state.in_round or state.named:
            return []
        if state.player in BOTS:
            return [Puzzle(state.player, opponent.name_a_card, opponent.seat_of(state, state.setup.strength))]
        return [Puzzle(None, coach.suggestion, opponent.seat_of(state, "fair"))] if state.setup.first else []

    def simulated(self, state: Board, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        if not state.in_round or state.named:
            return [self.random_move(state, rng)]
        if reference and state.player != min(state.setup.players):
            return [greedy(state, rng)]
        named = opponent.name_a_card(opponent.seat_of(state, "hard"))
        return [named if state.player in BOTS else named.laid]
