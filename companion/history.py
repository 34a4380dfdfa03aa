"""Past games, for the pages: the list, a game's debrief and its replay. The table's thread only fetches rows."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from companion import export
from companion.bots import Think
from companion.game import View
from companion.match import Match
from companion.referee import Referee
from companion.seats import Evening
from companion.storage.database import UNREADABLE
from companion.storage.journal import Journal
from companion.storage.results import Choice
from companion.views import seated

Answer = TypeVar("Answer")
A_PAGE, MOST_PEOPLE, A_FETCH = 30, 40, 100


class Ask(Protocol):
    def __call__(self, work: Callable[[], Answer]) -> Answer: ...


class History:
    """Fulfils `web.protocol.History`."""

    def __init__(self, journal: Journal, referee: Referee, ask: Ask, think: Think) -> None:
        self._journal, self._referee, self._ask, self._think = journal, referee, ask, think
        self._debrief = lru_cache(4)(self._thought_through)  # every phone will ask for the same one

    def page(self, game: str | None, player: str | None, before: int | None) -> View | str:
        results, games = self._journal.results, list(self._referee.games)
        chosen = [name for name in games if game in (None, name)]
        try:
            lines = self._ask(lambda: results.lines(Choice(game, player), before, A_PAGE + 1))
            return {
                "games": games,
                "lines": lines[:A_PAGE],
                "older": lines[A_PAGE - 1]["id"] if lines[A_PAGE:] else None,
                "records": self._ask(lambda: [line for name in chosen for line in results.records(name, player)]),
                "people": self._ask(lambda: results.people(game, MOST_PEOPLE)),
            }
        except UNREADABLE:
            return "damaged"

    def _all(self, choice: Choice) -> Iterator[View]:
        before = None
        while lines := self._ask(lambda: self._journal.results.lines(choice, before, A_FETCH)):  # noqa: B023
            yield from lines
            before = lines[-1]["id"]

    def export(self, game: str | None, player: str | None, as_csv: bool) -> bytes | str:
        """Whole before it is sent, so that a damaged journal cannot pass for a short one."""
        try:
            return "".join((export.as_csv if as_csv else export.as_json)(self._all(Choice(game, player)))).encode()
        except UNREADABLE:
            return "damaged"

    def _finished(self, id_: int) -> tuple[Match, dict[int, str]] | str:
        """Or the rule that refuses it. A lost bomb can be undone, so its code is secret until it is shown."""
        try:
            stored, keepers = self._ask(lambda: (self._journal.game(id_), self._referee.keepers()))
            if keepers:
                return "no_looking_back"
            match = stored and Match.restore(stored, self._referee.games[stored.game])
            if not (match and match.game.is_over(match.state)):
                return "no_such_game"
            return match, self._ask(lambda: self._journal.results.names(id_))
        except UNREADABLE:
            return "damaged"

    def _thought_through(self, id_: int, _made: int) -> Any:
        found = self._finished(id_)
        puzzle = None if isinstance(found, str) else found[0].game.debrief(found[0].setup, found[0].steps)
        return puzzle and self._think(puzzle).result()

    def debrief(self, id_: int) -> View | str:
        if isinstance(found := self._finished(id_), str):
            return found
        return _frame(*found, None) | {"debrief": self._debrief(id_, found[0].made)}

    def replay(self, id_: int, step: int) -> View | str:
        return found if isinstance(found := self._finished(id_), str) else _frame(*found, step)


def _frame(match: Match, names: dict[int, str], step: int | None) -> View:
    """The game just after that step. With one that it does not show, its beginning; with None, its end."""
    game = match.game
    shown = [place for place, s in enumerate(match.steps) if game.is_replayed(s.move) or s is match.steps[-1]]
    frames = {0: shown[0]} | {match.steps[place].id: place + 1 for place in shown}
    step = [*frames][-1] if step is None else step if step in frames else 0
    then = match.until(frames[step])
    left = next((s.seconds_left for s in then.steps[::-1] if s.seconds_left is not None), game.seconds(match.setup))
    panel = game.panel(then.state, left)
    return {
        "match": match.id,
        "name": match.name,
        "players": seated(Evening(), match, lambda _: names),
        "game": game.replayed(then.state, then.steps),
        "panel": {"fuse": round(panel.fuse, 2), "strikes": panel.strikes},
        "clock": None if left is None else {"seconds": math.ceil(left), "paused": True},
        "frames": [*frames],
        "frame": [*frames].index(step),
        "has_debrief": game.debrief(match.setup, match.steps) is not None,
    }
