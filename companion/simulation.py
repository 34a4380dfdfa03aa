"""Plays whole games with nobody at the table, and says what the wins show."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from random import Random
from statistics import NormalDist
from typing import Any

from companion.game import Game
from companion.match import Match

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Tally:
    games: int
    wins: int

    def view(self) -> dict[str, float]:
        """With Wilson's 95% interval, which holds near 0 and 1 too."""
        games, wins = self.games, self.wins
        middle, reach = wins + Z**2 / 2, Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4)
        low, high = (abs(round((middle + side * reach) / (games + Z**2), 4)) for side in (-1, 1))
        return {"games": games, "wins": wins, "rate": round(wins / games, 4), "low": low, "high": high}


def dealt(name: str, game: Game[Any], players: int, rng: Random, options: Mapping[str, object]) -> Match:
    """`options` replace those that the lobby would offer."""
    seats = list(range(1, players + 1))
    return Match.dealt(0, name, game, game.setup(game.offer(None, seats)["options"] | dict(options), seats), rng)


def played_out(match: Match, rng: Random, reference: bool = False) -> Match:
    while not match.game.is_over(match.state):
        match = reduce(Match.play, match.game.simulated(match.state, match.steps, rng, reference), match)
    return match
