"""Strength on seeds that no tuning has seen, and speed. `BOTS_SEED` picks other seeds.

Each rate must reach the low end of its interval in docs/develop/bots.md.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from random import Random
from statistics import median

import pytest

from companion.core import simulation
from companion.core.bots import Puzzle
from companion.core.simulation import Tally
from companion.games.explosiv.bots import opponent
from companion.games.explosiv.bots.reference import greedy
from companion.games.explosiv.rules import moves
from companion.games.registry import GAMES
from companion.table.bot_process import BotProcess
from companion.tools import bot_bench
from tests.support.bombs import worked_example
from tests.support.site import Site
from vision.render.film import Look, frames
from vision.track.tracker import Tracker

pytestmark = pytest.mark.accept
SEED = os.environ.get("BOTS_SEED", "2027")


def rate(title, results):
    tally = Tally(len(results), sum(results)).view()
    print(title, tally)
    return tally["rate"]


def team_wins(name, games, players, options):
    game, rngs = GAMES[name].load(None), (Random(f"{SEED} {number}") for number in range(games))
    return [bool(simulation.played_out(simulation.dealt(game, players, r, options), r).status.winners) for r in rngs]


def test_the_pi_wins_nine_in_ten_bombs_of_level_4():
    assert rate("Defuse!", team_wins("defuse", 1000, 3, {"number": 4})) >= 0.9


def test_four_bots_win_seven_in_eight_of_mission_8():
    assert rate("Bomb Busters", team_wins("bomb-busters", 500, 4, {"number": 8})) >= 0.88


def duels(games, strength, rival):
    """Seats alternate, and a shared win is no win."""
    game, results = GAMES["explosiv"].load(None), []
    for number in range(games):
        rng, seat = Random(f"{SEED} {number}"), 1 + number % 2
        match = simulation.dealt(game, 2, rng, {})
        while not (board := match.state).ending:
            playing = strength if board.player == seat else rival
            if not board.in_round or playing == "greedy":
                match = match.play(greedy(board, rng) if board.in_round else moves.Deal())
            else:
                match = match.play(opponent.name_a_card(opponent.seat_of(board, playing)).laid)
        results.append(game.rules.status(board).winners == [seat])
    return rate(f"Explosiv, {strength} against {rival}", results)


def test_the_hard_bot_beats_the_greedy_player_nearly_always():
    assert duels(400, "hard", "greedy") >= 0.986


@pytest.mark.parametrize(
    ("strength", "rival", "least"), [("easy", "greedy", 0.92), ("fair", "easy", 0.76), ("hard", "fair", 0.76)]
)
def test_each_strength_beats_the_one_below(strength, rival, least):
    assert duels(100, strength, rival) >= least


def test_every_move_and_set_of_odds_is_quick():
    lines = list(bot_bench.measure())
    print(*lines, sep="\n")
    assert [line for line in lines if line["median_ms"] > 150 or line["worst_ms"] > 500] == []


def test_thinking_delays_neither_camera_nor_pages_nor_prop():
    """Against a quiet table in the same run. The same search on a thread shows that a delay would be noticed."""
    site, film = Site().build("DSHC"), worked_example().film
    pictures = list(frames(film, Look(0), [2 + n / 10 for n in range(40)]))

    def timed(work):
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    def times():
        tracker = Tracker()
        return {
            "camera": sum(timed(partial(tracker.look, frame, n / 10)) for n, frame in enumerate(pictures)),
            "page": median(timed(lambda: site.ben.get("/phone")) for _ in range(60)),
            "prop": median(timed(lambda: (time.sleep(0.02), site.service.panel)) for _ in range(20)),
        }

    def beside(think):
        searches = [think(search) for _ in range(2000)]
        searches[0].result()
        measured = times()
        assert not searches[-1].done()
        for waiting in searches:
            waiting.cancel()
        return measured

    board = simulation.dealt(GAMES["explosiv"].load(None), 2, Random(0), {}).state
    search = Puzzle(None, opponent.name_a_card, opponent.seat_of(board, "hard"))
    with closing(BotProcess()) as thinker, ThreadPoolExecutor(1) as thread:
        ways = {"apart": thinker.think, "thread": lambda puzzle: thread.submit(puzzle.solved)}
        runs = [{"quiet": times()} | {way: beside(think) for way, think in ways.items()} for _ in range(5)]
    ratios = {w: {k: round(median(run[w][k] / run["quiet"][k] for run in runs), 2) for k in runs[0][w]} for w in ways}
    print(ratios)
    assert max(ratios["apart"].values()) < 1.5 < max(ratios["thread"].values())
