"""The table's one thread. Pages, camera and buttons queue their work here, and nothing else touches the referee."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Answer = TypeVar("Answer")


class Queue:
    def __init__(self, after_change: Callable[[], None]) -> None:
        self._thread = ThreadPoolExecutor(1, "table")
        self._after_change = after_change

    def ask(self, work: Callable[[], Answer]) -> Answer:
        """For work that changes nothing. Its error is raised here."""
        return self._thread.submit(work).result()

    def change(self, work: Callable[[], Answer]) -> Answer:
        def work_and_tell() -> Answer:
            try:
                return work()
            finally:
                self._after_change()

        return self.ask(work_and_tell)
