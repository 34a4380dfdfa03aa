"""Times the bots' moves and the odds, in the process that thinks for the table: one thread, and nothing warmed up."""

import time
from collections.abc import Iterator
from contextlib import closing
from random import Random
from statistics import median

from companion import simulation
from companion.game import Puzzle, View
from companion.games.bomb_busters.moves import Assist
from companion.games.registry import GAMES
from companion.match import Match
from companion.records import BOTS, PI
from companion.thinker import Thinker

# The game, its people, its options, and how many games are played. Bots are timed where they have a seat.
Work = tuple[str, int, View, int]
MOST_COLOURS = {"number": 0, "red": "2 of 3", "yellow": "2 of 4"}
WORKS: dict[str, Work] = {
    "Defuse!, a King at level 3": ("defuse", 2, {"number": 3, "expert": PI}, 20),
    "Defuse!, a King at level 4": ("defuse", 2, {"number": 4, "expert": PI}, 20),
    "Explosiv, a hard bot's card, two players": ("explosiv", 1, {"bots": 1, "strength": "hard"}, 2),
    "Explosiv, a hard bot's card, four players": ("explosiv", 1, {"bots": 3, "strength": "hard"}, 1),
    "Bomb Busters, a move, five players": ("bomb-busters", 1, {"number": 8, "bots": 4}, 10),
    "Bomb Busters, odds, five players' opening": ("bomb-busters", 5, {"number": 8}, 10),
    "Bomb Busters, the same with seven coloured wires": ("bomb-busters", 5, MOST_COLOURS, 5),
    "FUSE, the best sharing, one player": ("fuse", 1, {"hints": True, "variants": ["six_pointers"]}, 5),
    "FUSE, the best sharing, five players": ("fuse", 5, {"hints": True, "variants": ["six_pointers"]}, 5),
}


def _puzzles(match: Match, rng: Random) -> Iterator[Puzzle]:
    """Each comes before the simulation has thought about that moment."""
    game = match.game
    if match.name == "bomb-busters" and not BOTS.keys() & game.players(match.state):
        match = match.play(Assist(on=True))
        yield from game.puzzles(match.state, match.steps)
        return
    while not game.is_over(match.state):
        for move in game.simulated(match.state, match.steps, rng, False):
            match = match.play(move)
            yield from game.puzzles(match.state, match.steps)


def _times(work: Work) -> list[float]:
    (name, people, options, games), times = work, []
    for rng in map(Random, range(games)):
        for puzzle in _puzzles(simulation.dealt(name, GAMES[name](None), people, rng, options), rng):
            began = time.process_time()
            puzzle.solved()
            times.append(1000 * (time.process_time() - began))
    return times


def measure() -> Iterator[View]:
    for title, work in WORKS.items():
        with closing(Thinker()) as thinker:
            times = thinker.think(Puzzle(None, _times, work)).result()
        typical, worst = round(median(times), 1), round(max(times), 1)
        yield {"work": title, "count": len(times), "median_ms": typical, "worst_ms": worst}
