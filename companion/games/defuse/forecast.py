"""How often a level is won, for someone who is editing it. The figures sharpen batch by batch."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from pydantic import ValidationError

from companion.bots import Think
from companion.game import Game, Puzzle, Setup, View
from companion.games.defuse.game import Defuse
from companion.match import Match
from companion.records import RefusalError
from companion.simulation import Tally, played_out

BATCHES = 20
A_BATCH = {"simple": 50, "planning": 10}  # bombs, by the kind of expert. A bot may have to wait for one batch


def _wins(batch: tuple[Setup, int]) -> dict[str, int]:
    (setup, number), game, wins = batch, Defuse(None), dict.fromkeys(A_BATCH, 0)
    for expert, bombs in A_BATCH.items():
        for rng in (Random(f"{number} {bomb}") for bomb in range(bombs)):
            match = played_out(Match.dealt(0, "defuse", game, setup, rng), rng, reference=expert == "simple")
            wins[expert] += bool(game.winners(match.state))
    return wins


class Forecast:
    """Fulfils `web.protocol.Forecast`."""

    def __init__(self, game: Game[Any], players: Callable[[], Sequence[int]], think: Think) -> None:
        self._game, self._players = game, players
        self._batch = lru_cache(50 * BATCHES)(lambda *batch: think(Puzzle(None, _wins, batch)).result())

    def __call__(self, options: object, batches: int) -> View | str:
        try:
            setup = self._game.setup(options, self._players() or [1, 2]).model_copy(update={"dealer": "pi"})
        except RefusalError as refusal:
            return refusal.rule
        except ValidationError:
            return "not_understood"
        done = [self._batch(setup, number) for number in range(batches)]
        wins = {expert: sum(batch[expert] for batch in done) for expert in A_BATCH}
        tallies = {expert: Tally(bombs * batches, wins[expert]).view() for expert, bombs in A_BATCH.items()}
        return tallies | {"more": batches < BATCHES}
