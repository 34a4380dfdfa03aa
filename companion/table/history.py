"""Past games, for the pages: the list, a game's debrief and its replay. The table's thread only fetches rows."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from companion.core.match import Match
from companion.core.records import View
from companion.core.stored import StoredGame
from companion.storage.database import UNREADABLE
from companion.storage.results import Choice
from companion.table import export, highlights
from companion.table.queue import Queue
from companion.table.seats import Evening
from companion.table.table import Table
from companion.table.views import seated
from errors import RefusalError, require

A_PAGE, MOST_PEOPLE, A_FETCH = 30, 40, 100


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except UNREADABLE:
        raise RefusalError("damaged") from None


class History:
    """Fulfils `web.protocol.History`."""

    def __init__(self, table: Table, queue: Queue) -> None:
        self._table = table
        self._games = table.referee.games
        self._results = table.journal.results
        self._ask = queue.ask
        self._debrief = lru_cache(4)(self._thought_through)  # every phone will ask for the same one

    @_reading()
    def page(self, game: str | None, player: str | None, before: int | None) -> View:
        results = self._results
        chosen = [name for name in self._games if game in (None, name)]
        lines = self._ask(lambda: results.lines(Choice(game, player), before, A_PAGE + 1))
        return {
            "games": list(self._games),
            "lines": lines[:A_PAGE],
            "older": lines[A_PAGE - 1]["id"] if lines[A_PAGE:] else None,
            "records": self._ask(lambda: [line for name in chosen for line in results.records(name, player)]),
            "people": self._ask(lambda: results.people(game, MOST_PEOPLE)),
        }

    @_reading()
    def evening(self) -> View:
        results = self._results
        after = self._table.evening.after or 0
        latest = self._ask(lambda: results.lines(Choice(), None, A_FETCH))
        lines = [line for line in reversed(latest) if line["id"] > after]
        records = self._ask(lambda: [line["id"] for line in lines if results.breaks_a_record(line["id"])])
        return {"lines": lines, "wins": highlights.wins(lines), "highlights": highlights.highlights(lines, records)}

    def _all(self, choice: Choice) -> Iterator[View]:
        before = None
        while lines := self._ask(partial(self._results.lines, choice, before, A_FETCH)):
            yield from lines
            before = lines[-1]["id"]

    @_reading()
    def export(self, game: str | None, player: str | None, as_csv: bool) -> bytes:
        """Whole before it is sent, so that a damaged journal cannot pass for a short one."""
        write = export.as_csv if as_csv else export.as_json
        return "".join(write(self._all(Choice(game, player)))).encode()

    def _stored(self, id_: int) -> StoredGame | None:
        """A lost bomb can be undone, so its code is secret until it is shown."""
        require(not self._table.referee.keepers(), "no_looking_back")
        return self._table.journal.game(id_)

    @_reading()
    def _finished(self, id_: int) -> tuple[Match, dict[int, str]]:
        stored = self._ask(partial(self._stored, id_))
        match = Match.restore(stored, self._games[stored.game]) if stored else None
        if not (match and match.status.is_over):
            raise RefusalError("no_such_game")
        return match, self._ask(partial(self._results.names, id_))

    def _thought_through(self, id_: int, _made: int) -> Any:
        match, _ = self._finished(id_)
        puzzle = match.game.bots.debrief(match.setup, match.steps)
        return self._table.think(puzzle).result() if puzzle else None

    def debrief(self, id_: int) -> View:
        match, names = self._finished(id_)
        return _frame(match, names, None) | {"debrief": self._debrief(id_, match.made)}

    def replay(self, id_: int, step: int) -> View:
        return _frame(*self._finished(id_), step)


def _frame(match: Match, names: dict[int, str], step: int | None) -> View:
    """The game just after that step. With one that it does not show, its beginning; with None, its end."""
    game = match.game
    shown = [place for place, s in enumerate(match.steps) if game.views.is_replayed(s.move) or s is match.steps[-1]]
    frames = {0: shown[0]} | {match.steps[place].id: place + 1 for place in shown}
    step = [*frames][-1] if step is None else step if step in frames else 0
    then = match.until(frames[step])
    left = next(
        (s.seconds_left for s in then.steps[::-1] if s.seconds_left is not None), game.rules.seconds(match.setup)
    )
    panel = game.views.panel(then.state, left)
    return {
        "match": match.id,
        "name": match.name,
        "players": seated(Evening(), match, lambda _: names),
        "game": game.views.replayed(then.state, then.steps),
        "panel": {"fuse": round(panel.fuse, 2), "strikes": panel.strikes},
        "clock": None if left is None else {"seconds": math.ceil(left), "paused": True},
        "frames": [*frames],
        "frame": [*frames].index(step),
        "has_debrief": game.bots.debrief(match.setup, match.steps) is not None,
    }
