"""The SQLite file of the pieces that the owner has taught. docs/formats.md describes it."""

import threading
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from companion.storage import database
from companion.storage.database import Database, Format, Part
from vision.read.corrections import Memory
from vision.scene import Array
from vision.teach.examples import PLAY, Learnt, learnt_from, memories

SCHEMA = """
CREATE TABLE examples (
    id INTEGER PRIMARY KEY, lesson TEXT NOT NULL, trait TEXT NOT NULL, name TEXT NOT NULL, png BLOB NOT NULL
);
"""
ROWS = "SELECT lesson, trait, name, png FROM examples ORDER BY id"
ALL = Part((database.schema_of("examples", "checksums"), ROWS))
MOST_FROM_PLAY = 200


def _learnt(db: Database) -> list[Learnt]:
    ALL.verify(db)
    learnt = [Learnt(*row) for row in db.execute(ROWS)]
    return [example for example in learnt if example.picture.size]  # which raises if it is none


FORMAT = Format("taught.sqlite", {1: SCHEMA, 2: database.CHECKSUMS}, lambda _: [ALL], _learnt)
TAUGHT_FILE = FORMAT.file


def taught_memory(data: Path | None, box: str | None = None) -> Memory:
    return memories(database.read(data, FORMAT, _learnt))(box)


class Taught:
    """No path means that nothing is stored."""

    def __init__(self, path: Path | None = None) -> None:
        self._lock = threading.Lock()
        self._db = database.opened(path, FORMAT)
        self._recall()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _recall(self) -> None:
        learnt = _learnt(self._db)
        self.memory_for, self.lessons = memories(learnt), frozenset(example.lesson for example in learnt)

    @property
    def memory(self) -> Memory:
        return self.memory_for(None)

    def learn(self, lesson: str, named: Iterable[tuple[str, Array]]) -> None:
        """Replaces what that lesson taught before."""
        self._change([lesson], [example for name, glimpse in named for example in learnt_from(lesson, name, glimpse)])

    def forget(self, lessons: Iterable[str]) -> None:
        self._change(list(lessons), [])

    def _change(self, gone: list[str], new: list[Learnt]) -> None:
        with self._lock:
            if not new and self.lessons.isdisjoint(gone):
                return
            with self._db as db:
                db.executemany("DELETE FROM examples WHERE lesson = ?", [(lesson,) for lesson in gone])
                db.executemany("INSERT INTO examples (lesson, trait, name, png) VALUES (?, ?, ?, ?)", map(astuple, new))
                oldest = "SELECT id FROM examples WHERE lesson LIKE ? ORDER BY id DESC LIMIT -1 OFFSET ?"
                db.execute(f"DELETE FROM examples WHERE id IN ({oldest})", (f"{PLAY}%", MOST_FROM_PLAY))
                ALL.seal(db)
            self._recall()
