"""One game being played: its steps so far, and what a move, an undo or a correction would make of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from random import Random
from typing import Any

from companion.game import Game, Move, Setup, Step
from companion.records import RefusalError, require
from companion.storage.journal import StoredEntry, StoredGame
from companion.storage.results import Result


@dataclass(frozen=True)
class Match:
    """Unchangeable, so that the table can write the next one to disk before it takes effect."""

    id: int
    name: str
    game: Game[Any]
    setup: Setup
    state: Any
    steps: tuple[Step, ...] = ()
    made: int = 0  # steps ever made, so that an id is never used again

    @classmethod
    def dealt(cls, id_: int, name: str, game: Game[Any], setup: Setup, rng: Random) -> "Match":
        return reduce(cls.play, game.deal(setup, rng), cls(id_, name, game, setup, game.start(setup)))

    @classmethod
    def restore(cls, stored: StoredGame, game: Game[Any]) -> "Match":
        steps: list[Step] = []
        made = 0
        for entry in stored.entries:
            del steps[len(steps) - entry.takes_back :]
            for step in entry.steps:
                events = tuple(map(game.parse_event, step["events"]))
                steps.append(Step(step["id"], game.parse_move(step["move"]), events, step["seconds_left"]))
                made = max(made, step["id"])
        return cls(stored.id, stored.game, game, game.parse_setup(stored.setup), None, made=made)._with(steps)

    def _with(self, steps: Iterable[Step]) -> "Match":
        steps = tuple(steps)
        events = (event for step in steps for event in step.events)
        return replace(self, steps=steps, state=reduce(self.game.evolve, events, self.game.start(self.setup)))

    def until(self, steps: int) -> "Match":
        return self._with(self.steps[:steps])

    @property
    def result(self) -> Result | None:
        return self.game.result(self.state, self.steps) if self.game.is_over(self.state) else None

    def play(self, move: Move, seconds_left: float | None = None, id_: int | None = None) -> "Match":
        step = Step(id_ or self.made + 1, move, tuple(self.game.decide(self.state, move)), seconds_left)
        state = reduce(self.game.evolve, step.events, self.state)
        return replace(self, state=state, steps=(*self.steps, step), made=max(self.made, step.id))

    def step(self, id_: int) -> Step:
        for step in self.steps:
            if step.id == id_:
                return step
        raise RefusalError("stale")

    def action_of(self, step: Step) -> Step:
        """The step that began it."""
        earlier = reversed(self.steps[: self.steps.index(step) + 1])
        turns = (each for each in earlier if each is step or self.game.can_take_back(each.move))
        return next(turn for turn in turns if not self.game.completes(turn.move))

    def is_a_new_turn(self, step: Step) -> bool:
        return self.game.can_take_back(step.move) and not self.game.completes(step.move)

    def _hindsight(self, earlier: "Match") -> str | None:
        """The one rule for records: none counts if a move was changed after a secret was shown, or after a loss."""
        now, then = (self.game.told(match.state) for match in (self, earlier))
        is_lost = self.result and not self.result.winners and self.result.outcome != "abandoned"
        return next((kind for kind in now if now[kind] != then[kind]), "loss" if is_lost else None)

    def revise(self, wrong: Step, instead: Move | None) -> "Match":
        """Drops or replaces a step, and judges the later ones again.

        An undo that would cost later turns is refused. A correction drops them instead, because whether they
        still fit can depend on a secret, and a refusal would tell it for free.
        """
        place = self.steps.index(wrong)
        match = self.until(place)
        hindsight = self._hindsight(match)
        if instead:
            match = match.play(instead, wrong.seconds_left)
        for step in self.steps[place + 1 :]:
            try:
                *first, last = self.game.restate(match.state, step)
                match = reduce(Match.play, first, match).play(last, step.seconds_left, step.id)
            except RefusalError:
                require(instead or not self.is_a_new_turn(step), "later_turns")
        match = reduce(Match.play, self.game.amends(self.state, match.state), match)
        return match.play(self.game.mark(hindsight)) if hindsight and not self.game.is_marked(match.state) else match

    def entry(self, earlier: tuple[Step, ...], source: str) -> StoredEntry:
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
