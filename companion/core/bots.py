"""What a game thinks about: its bots' moves, advice and debriefs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from random import Random
from typing import Any, Generic

from companion.core.rules import Event, Move, Setup, State, Step


@dataclass(frozen=True)
class Puzzle:
    """Something to think about in another process, which gets these `facts` and nothing else."""

    player: int | None  # a bot, whose move the answer is, if any; or who is shown it, with None for everyone
    solve: Callable[[Any], Any]
    facts: object

    def solved(self) -> Any:
        return self.solve(self.facts)


Think = Callable[[Puzzle], Future[Any]]


def at_once(puzzle: Puzzle) -> Future[Any]:
    answer: Future[Any] = Future()
    answer.set_result(puzzle.solved())
    return answer


class Bots(ABC, Generic[Setup, State, Move, Event]):
    pause_s: float = 1  # before a bot's move, so that people can follow and its thinking time tells nothing

    @abstractmethod
    def random_move(self, state: State, rng: Random, /) -> Move:
        """A legal move of any seat, or of chance."""

    def puzzles(self, state: State, steps: Sequence[Step[Move, Event]], /) -> list[Puzzle]:
        """Each holds only what its player may see."""
        return []

    def simulated(
        self, state: State, steps: Sequence[Step[Move, Event]], rng: Random, reference: bool, /
    ) -> Iterable[Move]:
        """The next moves of chance and of the strongest bots, or of those that strength is measured against."""
        return [self.random_move(state, rng)]

    def debrief(self, setup: Setup, steps: Sequence[Step[Move, Event]], /) -> Puzzle | None:
        return None
