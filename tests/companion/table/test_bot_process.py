"""Thinking goes on in another process, and the table does not wait for it."""

import os
import signal
from concurrent.futures import Future
from contextlib import closing

import pytest

from companion.core.bots import Puzzle, at_once
from companion.table.bot_process import BotProcess, ThinkingError
from companion.table.bots import BotRunner
from tests.companion.games.defuse.test_bots import show, think, with_the_pi
from tests.support.party import KIOSK


def test_it_thinks_elsewhere_and_politely_and_comes_back_from_a_kill():
    with closing(BotProcess()) as thinker:
        assert thinker.think(Puzzle(None, os.nice, 0)).result() > os.nice(0)
        with pytest.raises(ThinkingError):
            thinker.think(Puzzle(None, signal.raise_signal, signal.SIGKILL)).result()
        assert thinker.think(Puzzle(None, abs, -3)).result() == 3
        process = thinker._process
    assert process.poll() is not None


def slow_thinking(party):
    asked = []
    party.table.bots = BotRunner(
        party.table.referee, lambda p: asked.append((p, Future())) or asked[-1][1], party.table.now
    )
    return asked


def test_play_goes_on_while_a_bot_thinks_and_its_late_answer_is_dropped():
    party = with_the_pi()
    asked = slow_thinking(party)
    assert think(party) == []
    puzzle, answer = asked[0]
    answer.set_running_or_notify_cancel()
    party.cut("H")
    show(party, "H")
    answer.set_result(puzzle.solved())
    assert (think(party), party.bomb.sparks, len(asked)) == ([], 1, 2)


def test_thinking_that_failed_is_tried_again():
    party = with_the_pi()
    asked = slow_thinking(party)
    think(party)
    asked[0][1].set_exception(ThinkingError())
    party.after(5)
    puzzle, answer = asked[1]
    answer.set_result(at_once(puzzle).result())
    assert think(party) == [("D", 1, "upright")]


def test_a_bot_holds_still_during_a_pause():
    party = with_the_pi(variants=["sand_timer"])
    party.do(KIOSK, "pause")
    assert think(party) == []
    party.do(KIOSK, "resume")
    assert think(party) == [("D", 1, "upright")]
