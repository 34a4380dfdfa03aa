"""Thinking goes on in another process, and the table does not wait for it."""

import os
import signal
import subprocess
import sys
from concurrent.futures import Future
from contextlib import closing

import pytest

from companion.bots import Bots, at_once
from companion.game import Puzzle
from companion.thinker import Thinker, ThinkingError
from tests.bots.test_defuse import show, think, with_the_pi
from tests.party import KIOSK


def test_it_thinks_elsewhere_and_politely_and_comes_back_from_a_kill():
    with closing(Thinker()) as thinker:
        assert thinker.think(Puzzle(None, os.nice, 0)).result() > os.nice(0)
        with pytest.raises(ThinkingError):
            thinker.think(Puzzle(None, signal.raise_signal, signal.SIGKILL)).result()
        assert thinker.think(Puzzle(None, abs, -3)).result() == 3
        process = thinker._process
    assert process.poll() is not None


def slow_thinking(party):
    asked = []
    party.table.bots = Bots(party.table.referee, lambda p: asked.append((p, Future())) or asked[-1][1], party.table.now)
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


def test_the_bots_process_does_without_the_cameras_libraries():
    """With them it would take 109 MB instead of 47."""
    solvers = "bomb_busters.teammate bomb_busters.odds bomb_busters.debrief defuse.coach defuse.debrief"
    solvers += " defuse.expert defuse.forecast explosiv.opponent fuse.debrief fuse.sharing"
    imports = ", ".join(f"companion.games.{solver}" for solver in solvers.split())
    script = f"import sys, companion.thinker, {imports}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"cv2", "onnxruntime", "PIL"} & set(loaded) == set()
