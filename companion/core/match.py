"""One game being played: its steps so far, and what a move, an undo or a correction would make of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from random import Random
from typing import Any

from companion.core.game import AnyGame
from companion.core.records import Record
from companion.core.rules import Status, Step
from companion.core.stored import StoredEntry, StoredGame
from companion.core.views import Result
from errors import RefusalError, require

AnyStep = Step[Any, Any]


@dataclass(frozen=True)
class Match:
    """Unchangeable, so that the table can write the next one to disk before it takes effect."""

    id: int
    game: AnyGame
    setup: Record
    state: Any
    steps: tuple[AnyStep, ...] = ()
    made: int = 0  # steps ever made, so that an id is never used again

    @classmethod
    def dealt(cls, id_: int, game: AnyGame, setup: Record, rng: Random) -> "Match":
        undealt = cls(id_, game, setup, game.rules.start(setup))
        return reduce(cls.play, game.lobby.deal(setup, rng), undealt)

    @classmethod
    def restore(cls, stored: StoredGame, game: AnyGame) -> "Match":
        steps: list[AnyStep] = []
        made = 0
        for entry in stored.entries:
            del steps[len(steps) - entry.takes_back :]
            for step in entry.steps:
                move = game.rules.moves.validate_python(step["move"])
                events = tuple(map(game.rules.events.validate_python, step["events"]))
                steps.append(Step(step["id"], move, events, step["seconds_left"]))
                made = max(made, step["id"])
        setup = game.rules.setups.validate_python(stored.setup)
        return cls(stored.id, game, setup, None, made=made)._with(steps)

    def _with(self, steps: Iterable[AnyStep]) -> "Match":
        steps = tuple(steps)
        events = (event for step in steps for event in step.events)
        state = reduce(self.game.rules.evolve, events, self.game.rules.start(self.setup))
        return replace(self, steps=steps, state=state)

    def until(self, steps: int) -> "Match":
        return self._with(self.steps[:steps])

    @property
    def name(self) -> str:
        return self.game.name

    @cached_property
    def status(self) -> Status:
        return self.game.rules.status(self.state)

    @property
    def result(self) -> Result | None:
        if not self.status.is_over:
            return None
        result = self.game.views.result(self.state, self.steps)
        is_edited = self.game.lobby.is_edited(self.setup)
        return replace(
            result, details=result.details | {"edited": is_edited}, merit=None if is_edited else result.merit
        )

    def play(self, move: Record, seconds_left: float | None = None, id_: int | None = None) -> "Match":
        events = tuple(self.game.rules.decide(self.state, move))
        step = Step(id_ or self.made + 1, move, events, seconds_left)
        state = reduce(self.game.rules.evolve, events, self.state)
        return replace(self, state=state, steps=(*self.steps, step), made=max(self.made, step.id))

    def step(self, id_: int) -> AnyStep:
        for step in self.steps:
            if step.id == id_:
                return step
        raise RefusalError("stale")

    def action_of(self, step: AnyStep) -> AnyStep:
        """The step that began it."""
        undo = self.game.undo
        earlier = reversed(self.steps[: self.steps.index(step) + 1])
        turns = (each for each in earlier if each is step or undo.can_take_back(each.move))
        return next(turn for turn in turns if not undo.completes(turn.move))

    def is_a_new_turn(self, step: AnyStep) -> bool:
        return self.game.undo.can_take_back(step.move) and not self.game.undo.completes(step.move)

    @property
    def is_lost(self) -> bool:
        return bool(self.result and not self.result.winners and self.result.outcome != "abandoned")

    def _hindsight(self, earlier: "Match") -> str | None:
        """The one rule for records: none counts if a move was changed after a secret was shown, or after a loss."""
        now = self.game.undo.told(self.state)
        then = self.game.undo.told(earlier.state)
        shown = (kind for kind in now if now[kind] != then[kind])
        return next(shown, "loss" if self.is_lost else None)

    def revise(self, wrong: AnyStep, instead: Record | None) -> "Match":
        """Drops or replaces a step, and judges the later ones again.

        An undo that would cost later turns is refused. A correction drops them instead, because whether they
        still fit can depend on a secret, and a refusal would tell it for free.
        """
        undo = self.game.undo
        place = self.steps.index(wrong)
        match = self.until(place)
        hindsight = self._hindsight(match)
        if instead:
            match = match.play(instead, wrong.seconds_left)
        for step in self.steps[place + 1 :]:
            try:
                *first, last = undo.restate(match.state, step)
                match = reduce(Match.play, first, match).play(last, step.seconds_left, step.id)
            except RefusalError:
                require(instead or not self.is_a_new_turn(step), "later_turns")
        match = reduce(Match.play, undo.amends(self.state, match.state), match)
        if hindsight and not match.status.is_marked:
            match = match.play(undo.mark(hindsight))
        return match

    def entry(self, earlier: tuple[AnyStep, ...], source: str) -> StoredEntry:
        """What the journal must add to get from those steps to these."""
        kept = 0
        while kept < min(len(earlier), len(self.steps)) and earlier[kept] == self.steps[kept]:
            kept += 1
        steps = [
            {
                "id": step.id,
                "move": step.move.model_dump(),
                "events": [event.model_dump() for event in step.events],
                "seconds_left": step.seconds_left,
            }
            for step in self.steps[kept:]
        ]
        return StoredEntry(source, len(earlier) - kept, steps)
