"""The SQLite file of the pieces that the owner has taught. docs/develop/formats.md describes it."""

import threading
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from companion.storage import database
from companion.storage.database import Database, Format, Part
from vision.read.corrections import Memory
from vision.scene import Array
from vision.teach.examples import PLAY, Learnt, learnt_from, memories
from vision.track.request import Request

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


def taught_memory(data: Path | None, request: Request | None = None) -> Memory:
    return memories(database.read(data, FORMAT, _learnt))(request or Request())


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
        self._memories = memories(learnt)
        self.lessons = frozenset(example.lesson for example in learnt)

    def memory_for(self, request: Request) -> Memory:
        return self._memories(request)

    @property
    def memory(self) -> Memory:
        return self.memory_for(Request())

    def learn(self, lesson: str, named: Iterable[tuple[str, Array]], are_prints: bool = False) -> None:
        """Replaces what that lesson taught before."""
        new = [example for name, glimpse in named for example in learnt_from(lesson, name, glimpse, are_prints)]
        self._change([lesson], new)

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
