"""The journal's index of finished games: who played, how it ended, and the records. It follows from the entries."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from companion.core.records import BOTS
from companion.core.views import Result

# With the indices and the tallies, a page of history reads no more rows than it shows.
SCHEMA = """
CREATE TABLE results (
    id INTEGER PRIMARY KEY REFERENCES games,
    game TEXT NOT NULL,
    level TEXT NOT NULL,
    outcome TEXT NOT NULL,
    marked INTEGER NOT NULL,
    assisted INTEGER NOT NULL,
    merit INTEGER,
    details TEXT NOT NULL
);
CREATE TABLE seats (
    id INTEGER NOT NULL REFERENCES results,
    place INTEGER NOT NULL,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    person TEXT,
    won INTEGER NOT NULL,
    score INTEGER,
    level TEXT,
    merit INTEGER,
    PRIMARY KEY (id, place)
) WITHOUT ROWID;
CREATE TABLE tallies (
    person TEXT NOT NULL, game TEXT NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL, PRIMARY KEY (person, game)
) WITHOUT ROWID;
CREATE INDEX results_by_game ON results (game);
CREATE INDEX results_by_merit ON results (game, level, merit DESC, id) WHERE merit IS NOT NULL;
CREATE INDEX seats_by_person ON seats (person, id);
CREATE INDEX seats_by_game ON seats (person, game, id);
CREATE INDEX seats_by_merit ON seats (person, game, level, merit DESC, id) WHERE merit IS NOT NULL;
CREATE TRIGGER seat_counts AFTER INSERT ON seats WHEN new.person IS NOT NULL BEGIN
    INSERT INTO tallies VALUES (new.person, new.game, 1, new.won)
    ON CONFLICT DO UPDATE SET games = games + 1, wins = wins + new.won;
END;
CREATE TRIGGER seat_counts_no_more AFTER DELETE ON seats BEGIN
    UPDATE tallies SET games = games - 1, wins = wins - old.won WHERE person = old.person AND game = old.game;
END;
"""
COUNTED = "SELECT person, game, count(*), sum(won) FROM seats WHERE person IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2"


@dataclass(frozen=True)
class Choice:
    """Of games. None stands for any."""

    game: str | None = None
    player: str | None = None

    def values(self) -> dict[str, object]:
        return {"game": self.game, "person": self.player and self.player.casefold()}

    def rows(self) -> str:
        """The end of a query, with only the conditions that apply, so that an index serves it."""
        return ("seats WHERE person = :person" if self.player else "results WHERE TRUE") + (
            " AND game = :game" if self.game else ""
        )


class Results:
    """People are known by their names, in any letter case, since seats are given afresh each evening."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.changes = 0  # for those who keep what they have read

    def _rows(self, query: str, values: Mapping[str, object]) -> list[dict[str, Any]]:
        cursor = self._db.execute(query, values)
        return [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]

    def names(self, id_: int) -> dict[int, str]:
        """Of everyone who was at the table."""
        (names,) = self._db.execute("SELECT names FROM games WHERE id = ?", (id_,)).fetchone()
        return {int(player): name for player, name in json.loads(names).items()}

    def write(self, id_: int, result: Result | None) -> None:
        """Within the journal's transaction. An abandoned game has no line."""
        self._db.execute("DELETE FROM seats WHERE id = ?", (id_,))
        self.changes += self._db.execute("DELETE FROM results WHERE id = ?", (id_,)).rowcount + bool(result)
        if not result or result.outcome == "abandoned":
            return
        (game,) = self._db.execute("SELECT game FROM games WHERE id = ?", (id_,)).fetchone()
        names = self.names(id_) | BOTS
        merit = None if result.marked or result.assisted else result.merit
        line = id_, game, result.level, result.outcome, result.marked, result.assisted, merit
        self._db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*line, json.dumps(result.details)))
        for place, player in enumerate(result.players):
            person = None if player in BOTS else names[player].casefold()
            seat = id_, place, game, names[player], person, player in result.winners, result.scores.get(player)
            record = result.level, merit if player in result.winners else None
            self._db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*seat, *record))

    def recount(self) -> None:
        """Within the journal's transaction."""
        self._db.execute("DELETE FROM tallies")
        self._db.execute(f"INSERT INTO tallies {COUNTED}")

    def adds_up(self) -> bool:
        tallied = self._db.execute("SELECT * FROM tallies WHERE games OR wins ORDER BY 1, 2").fetchall()
        return tallied == self._db.execute(COUNTED).fetchall()

    def extent(self) -> tuple[int, str | None]:
        """How many there are, and when the latest began."""
        (count,) = self._db.execute("SELECT count(*) FROM results").fetchone()
        return count, next((line["started"] for line in self.lines(Choice(), None, 1)), None)

    def has(self, id_: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM results WHERE id = ?", (id_,)).fetchone())

    def line(self, id_: int) -> dict[str, Any]:
        query = "SELECT results.*, datetime(started, 'localtime') AS started FROM results JOIN games USING (id)"
        (line,) = self._rows(f"{query} WHERE id = :id", {"id": id_})
        query = "SELECT name, person IS NULL AS bot, won, score FROM seats WHERE id = :id ORDER BY place"
        players = [seat | {"bot": bool(seat["bot"]), "won": bool(seat["won"])} for seat in self._rows(query, line)]
        flags = {flag: bool(line[flag]) for flag in ("marked", "assisted")}
        return line | flags | {"details": json.loads(line["details"]), "players": players}

    def lines(self, choice: Choice, before: int | None, most: int) -> list[dict[str, Any]]:
        """The latest first."""
        query = f"SELECT id FROM {choice.rows()} AND id < :before ORDER BY id DESC LIMIT :most"
        rows = self._db.execute(query, choice.values() | {"before": before or 2**62, "most": most}).fetchall()
        return [self.line(id_) for (id_,) in rows]

    def records(self, game: str, player: str | None) -> Iterator[dict[str, Any]]:
        """The first game to reach each level's best. A player's own are those of the games that they won."""
        choice = Choice(game, player)
        level = ""
        query = f"SELECT id, level FROM {choice.rows()} AND merit IS NOT NULL AND level > :level"
        query += " ORDER BY level, merit DESC, id LIMIT 1"
        while best := self._db.execute(query, choice.values() | {"level": level}).fetchone():
            id_, level = best
            yield self.line(id_)

    def breaks_a_record(self, id_: int) -> bool:
        """Whether earlier games had set one, and that game did better."""
        earlier = "SELECT max(merit) FROM results WHERE game = this.game AND level = this.level AND id < this.id"
        query = f"SELECT merit > ({earlier} AND merit IS NOT NULL) FROM results AS this WHERE id = ?"
        return (1,) in self._db.execute(query, (id_,))

    def of_group(self, game: str, people: Collection[str]) -> list[dict[str, Any]]:
        """The games of just these people, with any bots. Those that ended alike count together, the latest first."""
        persons = sorted({name.casefold() for name in people})
        own = "SELECT id, won FROM seats WHERE person = :first AND game = :game"
        others = "SELECT count(person), sum(person IN (SELECT value FROM json_each(:all))) FROM seats WHERE id = own.id"
        query = f"SELECT details, count(*) AS games, sum(won) AS wins FROM ({own}) AS own JOIN results USING (id)"
        query += f" WHERE ({others}) = (:count, :count) GROUP BY details, won ORDER BY max(id) DESC"
        values = {"game": game, "first": min(persons, default=""), "all": json.dumps(persons), "count": len(persons)}
        return [row | {"details": json.loads(row["details"])} for row in self._rows(query, values)]

    def people(self, game: str | None, most: int) -> list[dict[str, Any]]:
        """Those who have played most first, each under the spelling of their last game."""
        name = "SELECT name FROM seats WHERE person = tallies.person ORDER BY id DESC LIMIT 1"
        query = f"SELECT ({name}) AS name, sum(games) AS games, sum(wins) AS wins FROM tallies WHERE games > 0"
        query += " AND game = coalesce(:game, game) GROUP BY person ORDER BY 2 DESC, person LIMIT :most"
        return self._rows(query, {"game": game, "most": most})
