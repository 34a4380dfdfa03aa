"""Sets the game's puzzles going. A bot's answer is played when its time has come; a person's is shown as advice."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from companion.core.bots import Puzzle, Think
from companion.core.match import Match
from companion.core.records import BOTS, View
from companion.table.referee import Referee

log = logging.getLogger(__name__)

HOLD_S = 10  # or a bot would move again before people could undo the step before
RETRY_S = 5


@dataclass(frozen=True)
class Thought:
    puzzle: Puzzle
    answer: Future[Any]
    since: float

    @property
    def is_solved(self) -> bool:
        return self.answer.done() and not (self.answer.cancelled() or self.answer.exception())


class BotRunner:
    def __init__(self, referee: Referee, think: Think, now: Callable[[], float]) -> None:
        self._referee = referee
        self._think = think
        self._now = now
        self._match: Match | None = None
        self._thoughts: list[Thought] = []
        self._quiet_until = -float("inf")

    def _begun(self, puzzle: Puzzle) -> Thought:
        return Thought(puzzle, self._think(puzzle), self._now())

    def _current(self) -> list[Thought]:
        """An answer counts only while its puzzle is still the game's."""
        before = self._match
        match = self._referee.match
        old = self._thoughts
        if match is not before:
            undone = match and before and match.id == before.id and match.steps[: len(before.steps)] != before.steps
            self._quiet_until = self._now() + HOLD_S if undone else -float("inf")
            puzzles = match.game.bots.puzzles(match.state, match.steps) if match else []
            for thought in old:
                if thought.puzzle not in puzzles:
                    thought.answer.cancel()
            kept = (next((thought for thought in old if thought.puzzle == puzzle), None) for puzzle in puzzles)
            self._thoughts = [thought or self._begun(puzzle) for thought, puzzle in zip(kept, puzzles, strict=True)]
            self._match = match
        return self._thoughts

    def hold(self) -> None:
        """For a while, or until someone moves."""
        self._current()
        self._quiet_until = self._now() + HOLD_S

    def advice(self) -> dict[int | None, View]:
        """By player. What is under None is for everyone."""
        solved = (thought for thought in self._current() if thought.is_solved and thought.puzzle.player not in BOTS)
        return {thought.puzzle.player: thought.answer.result() for thought in solved}

    def tick(self) -> None:
        referee = self._referee
        now = self._now()
        for place, thought in enumerate(self._current()):
            if thought.is_solved:
                due = max(thought.since + referee.current().game.bots.pause_s, self._quiet_until)
                move = thought.answer.result() if thought.puzzle.player in BOTS else None
                if move and now >= due and not referee.paused:
                    referee.play(move, "bot")
                    return
            elif thought.answer.done() and now >= thought.since + RETRY_S:
                log.error("Thinking failed; trying again.")
                self._thoughts[place] = self._begun(thought.puzzle)
