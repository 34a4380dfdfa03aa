"""Times the bots' moves and the odds, in the process that thinks for the table: one thread, and nothing warmed up."""

from collections.abc import Iterator
from contextlib import closing
from random import Random
from statistics import median

from companion.core import simulation
from companion.core.bots import Puzzle
from companion.core.records import View
from companion.games.registry import GAMES
from companion.table.bot_process import BotProcess


def measure() -> Iterator[View]:
    for declared in GAMES.values():
        game = declared.load(None).without_camera()
        for work, bench in declared.benches.items():
            rngs = map(Random, range(bench.games))
            dealt = [(simulation.dealt(game, bench.people, rng, bench.options), rng) for rng in rngs]
            with closing(BotProcess()) as process:
                answers = [
                    process.think(Puzzle(None, simulation.thinking_ms, (*each, bench.only_after))) for each in dealt
                ]
                times = [ms for answer in answers for ms in answer.result()]
            yield {
                "work": f"{declared.title}, {work}",
                "count": len(times),
                "median_ms": round(median(times), 1),
                "worst_ms": round(max(times), 1),
            }
