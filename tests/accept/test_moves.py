"""A thousand moves of Defuse! and Explosiv in living rooms, with decks that training never saw."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count
from multiprocessing import get_context
from statistics import median

import pytest

from tests.accept.evenings import game_of, in_words, play
from tests.accept.given import unmet

pytestmark = pytest.mark.accept

FIRST_SEED = int(os.environ.get("MOVES_SEED", 9_500_000))  # tuning has used those below


def seeds_for(moves):
    for seed in count(FIRST_SEED):
        yield seed
        moves -= len(game_of(seed)[0].moves)
        if moves <= 0:
            return


@cache
def played(moves, slowness=0):
    seeds = list(seeds_for(moves))
    with ProcessPoolExecutor(2, get_context("spawn")) as workers:
        games = list(workers.map(partial(play, slowness=slowness), seeds))
    print(*map(in_words, seeds, games), sep="\n")
    moves = sum(marks.moves for marks in games)
    wrong, missed, asked, delays = (
        [each for marks in games for each in getattr(marks, kind)] for kind in ("wrong", "missed", "asked", "delays")
    )
    print(f"{len(games)} games, {moves} moves: {len(wrong)} wrong, {len(missed)} missed, {len(asked)} asked")
    print(f"verdicts after {median(delays):.2f} s, at worst {max(delays):.2f} s")
    print(f"{sum(delay > 1.5 for delay in delays)} took over 1.5 s")
    return wrong, (len(missed) + len(asked)) / moves, delays


@pytest.mark.parametrize("most", [(3, 0.06), pytest.param((0, 0.02), marks=unmet("see docs/develop/accuracy.md"))])
def test_a_thousand_moves_get_no_wrong_verdict_and_few_need_a_tap(most):
    wrong, share_tapped, delays = played(1000)
    assert len(wrong) <= most[0]
    assert share_tapped <= most[1]
    assert median(delays) <= 0.5


@pytest.mark.parametrize("share", [0.9, pytest.param(1, marks=unmet("a card that one look overlooks waits"))])
def test_a_machine_eight_times_slower_is_right_within_a_second_and_a_half(share):
    wrong, share_tapped, delays = played(200, slowness=8)
    assert wrong == []
    assert share_tapped <= 0.02
    assert sum(delay <= 1.5 for delay in delays) >= share * len(delays)
