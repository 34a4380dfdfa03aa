"""Referees a film with the same referee as live play. The game's `Watch` stands in for the players."""

from collections.abc import Iterable, Iterator
from typing import Any

from companion.core.camera import Notice, Question
from companion.core.match import Match
from companion.core.records import Record, View
from companion.games.declaration import Watch
from companion.storage.journal import Journal
from companion.table.referee import Referee
from vision.scene import Scene


class _Film:
    def __init__(self, watch: Watch[Any, Any]) -> None:
        self._watch = watch
        self._t = 0.0
        self._told = len(watch.match.steps)
        self._said: list[Question | Notice] = []
        self.referee = Referee(Journal(), {watch.match.name: watch.match.game}, lambda: self._t)
        self.referee.begin(watch.match, {player: str(player) for player in watch.match.status.players})

    def _answer(self) -> Record | None:
        referee = self.referee
        state = referee.current().state
        return self._watch.answer(state, referee.question, referee.follower.view(state) if referee.follower else {})

    def _new_steps(self, match: Match) -> Iterator[View]:
        for count in range(self._told + 1, len(match.steps) + 1):
            after = match.until(count)
            for event in after.steps[-1].events:
                yield from self._watch.lines(event, after.state)
        self._told = len(match.steps)

    def lines(self, scene: Scene) -> Iterator[View | None]:
        referee = self.referee
        self._t = scene.t
        referee.see(scene)
        while move := self._answer():
            if referee.question:
                yield self._watch.remark(referee.question, True)
            referee.play(move, "film")
            referee.see(scene)
        referee.tick()
        yield from self._new_steps(referee.current())
        standing: list[Question | Notice] = [*referee.notices, *([referee.question] if referee.question else [])]
        if not self._watch.is_done(referee.current()):
            yield from (self._watch.remark(finding, False) for finding in standing if finding not in self._said)
        self._said = standing


def refereed(watch: Watch[Any, Any], scenes: Iterable[Scene]) -> Iterator[View]:
    """The lines of `companion watch`."""
    film = _Film(watch)
    t = 0.0
    for scene in scenes:
        t = round(scene.t, 2)
        yield from (line | {"t": t} for line in film.lines(scene) if line)
        if watch.is_done(film.referee.current()):
            return
    yield {"outcome": "unfinished", "t": t}
