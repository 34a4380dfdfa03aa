"""How often a level is won, for someone who is editing it. The figures sharpen batch by batch."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from pydantic import ValidationError

from companion.core.bots import Puzzle, Think
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.core.simulation import Tally, played_out
from errors import RefusalError

BATCHES = 20
A_BATCH = {"simple": 50, "planning": 10}  # bombs, by the kind of expert. A bot may have to wait for one batch


def _wins(batch: tuple[AnyGame, Record, int]) -> dict[str, int]:
    game, setup, number = batch
    wins = dict.fromkeys(A_BATCH, 0)
    for expert, bombs in A_BATCH.items():
        for bomb in range(bombs):
            rng = Random(f"{number} {bomb}")
            match = played_out(Match.dealt(0, game, setup, rng), rng, reference=expert == "simple")
            wins[expert] += bool(match.status.winners)
    return wins


class Forecast:
    def __init__(self, game: AnyGame, think: Think) -> None:
        self._game = game.without_camera()
        self._think = think
        self._batch = lru_cache(50 * BATCHES)(self._played)

    def _played(self, setup: Record, number: int) -> dict[str, int]:
        wins: dict[str, int] = self._think(Puzzle(None, _wins, (self._game, setup, number))).result()
        return wins

    def __call__(self, options: object, players: Sequence[int], batches: int) -> View:
        try:
            setup = self._game.lobby.setup(options, players or [1, 2]).model_copy(update={"dealer": "pi"})
        except ValidationError:
            raise RefusalError("not_understood") from None
        done = [self._batch(setup, number) for number in range(batches)]
        wins = {expert: sum(batch[expert] for batch in done) for expert in A_BATCH}
        tallies = {expert: Tally(bombs * batches, wins[expert]).view() for expert, bombs in A_BATCH.items()}
        return tallies | {"more": batches < BATCHES}
