"""Plays whole games with nobody at the table, and says what the wins show."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from random import Random
from statistics import NormalDist

from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Tally:
    games: int
    wins: int

    def view(self) -> dict[str, float]:
        """With Wilson's 95% interval, which holds near 0 and 1 too."""
        games = self.games
        wins = self.wins
        middle = wins + Z**2 / 2
        reach = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4)
        low, high = (abs(round((middle + side * reach) / (games + Z**2), 4)) for side in (-1, 1))
        return {"games": games, "wins": wins, "rate": round(wins / games, 4), "low": low, "high": high}


def dealt(game: AnyGame, players: int, rng: Random, options: Mapping[str, object]) -> Match:
    """`options` replace those that the lobby would offer."""
    seats = list(range(1, players + 1))
    offered = game.lobby.offer(None, seats)["options"]
    return Match.dealt(0, game, game.lobby.setup(offered | dict(options), seats), rng)


def played_out(match: Match, rng: Random, reference: bool = False) -> Match:
    while not match.status.is_over:
        match = reduce(Match.play, match.game.bots.simulated(match.state, match.steps, rng, reference), match)
    return match


def _moments(match: Match, rng: Random) -> Iterator[Match]:
    """Each comes before the simulation has thought about it."""
    while not match.status.is_over:
        for move in match.game.bots.simulated(match.state, match.steps, rng, False):
            match = match.play(move)
            yield match


def thinking_ms(trial: tuple[Match, Random, Record | None]) -> list[float]:
    """For each puzzle up to the end or, if a move is given, for each just after it."""
    match, rng, move = trial
    times = []
    for moment in [match.play(move)] if move else _moments(match, rng):
        for puzzle in moment.game.bots.puzzles(moment.state, moment.steps):
            began = time.process_time()
            puzzle.solved()
            times.append(1000 * (time.process_time() - began))
    return times
