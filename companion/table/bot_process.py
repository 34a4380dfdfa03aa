"""Solves puzzles in a process of its own. On a thread, a search would hold Python's lock against camera and pages."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.core.bots import Puzzle
from errors import CompanionError

NICENESS = 15
if sys.platform == "win32":  # which has these in place of niceness and process groups
    ON_WINDOWS = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    ON_WINDOWS = 0


class ThinkingError(CompanionError):
    """The process has died. The next puzzle starts another."""


class BotProcess:
    """Nothing runs until there is something to think about."""

    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1, "bots")
        self._process: subprocess.Popen[bytes] | None = None

    def think(self, puzzle: Puzzle) -> Future[Any]:
        return self._queue.submit(self._ask, puzzle)

    def _ask(self, puzzle: Puzzle) -> Any:
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Ctrl+C is for the table
            creationflags=ON_WINDOWS,
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(puzzle, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._reap()
            raise ThinkingError from None

    def _reap(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        if process := self._process:
            process.kill()
        self._queue.shutdown()
        self._reap()


def _serve() -> None:
    """Until the table closes the pipe, or dies."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer).solved(), sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    _serve()
