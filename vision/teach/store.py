"""The owner's examples, on disk. They are kept as pictures, so that they outlive any one set of weights."""

import sqlite3
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.read.corrections import TRAITS, Example, Memory
from vision.read.printed import Prints
from vision.scene import CARDS, JOKER, Array
from vision.teach import boxes

TAUGHT_FILE = "taught.sqlite"
VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE examples (
    id INTEGER PRIMARY KEY, lesson TEXT NOT NULL, trait TEXT NOT NULL, name TEXT NOT NULL, png BLOB NOT NULL
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
PLAY = "play "  # begins the name of a lesson that a correction gave
MOST_FROM_PLAY = 200
PRINT = "print"  # the trait of a whole card's picture


class TaughtError(Exception):
    """The file of examples cannot be used. The message is one line for its owner."""


def _traits(lesson: str, name: str) -> list[tuple[str, str]]:
    """A name is a card, just a suit, a die's value or colour, or a tile or token."""
    if lesson in boxes.CARDS_OF:
        return [(PRINT, name)]
    if name in CARDS:
        return [("rank", JOKER)] if name == JOKER else [("rank", name[:-1]), ("suit", name[-1])]
    return [(trait, name) for trait in ("suit", "value", "colour", "piece") if name in TRAITS[trait][2]]


class Taught:
    """No path means that nothing is stored."""

    def __init__(self, path: Path | None = None) -> None:
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        except sqlite3.Error as error:
            raise TaughtError(f"cannot open {path}: {error}") from None
        try:
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise ValueError(f"a newer Bomb Companion wrote it, in format {version}")
            if not version:
                self._db.executescript(SCHEMA)
            self._recall()
        except (sqlite3.Error, ValueError, KeyError, cv2.error) as error:
            self._db.close()
            cause = "a picture in it is damaged" if isinstance(error, cv2.error) else error
            raise TaughtError(f"cannot use {path} ({cause}); it is untouched; move it away to start afresh") from None

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _recall(self) -> None:
        rows = self._db.execute("SELECT lesson, trait, name, png FROM examples ORDER BY id").fetchall()
        pictures = [(lesson, trait, name, _decoded(png)) for lesson, trait, name, png in rows]
        lessons = frozenset(row[0] for row in rows)
        memory = Memory.of(
            [Example(*row[1:], from_play=row[0].startswith(PLAY)) for row in pictures if row[1] != PRINT]
        )

        @cache  # the tracker reads the whole table again whenever it is given another memory
        def memory_for(box: str | None) -> Memory:
            """With the printed cards of that box."""
            if not box:
                return memory
            course = boxes.LESSONS.get(box, {}).keys()
            named = [(name, picture) for lesson, _, name, picture in pictures if lesson in course]
            # A box counts once it is all taught. Shown red cards alone, it would take a blue 6 for the red one.
            return replace(memory, prints=Prints(named) if named and course <= lessons else boxes.own_prints(box))

        self.memory, self.memory_for, self.lessons = memory, memory_for, lessons

    def learn(self, lesson: str, named: Iterable[tuple[str, Array]]) -> None:
        """Replaces what that lesson taught before."""
        rows = [
            (lesson, trait, part, cv2.imencode(".png", glimpse)[1].tobytes())
            for name, glimpse in named
            for trait, part in _traits(lesson, name)
        ]
        self._change([lesson], rows)

    def forget(self, lessons: Iterable[str]) -> None:
        self._change(list(lessons), [])

    def _change(self, gone: list[str], rows: list[tuple[str, str, str, bytes]]) -> None:
        with self._lock:
            if not rows and self.lessons.isdisjoint(gone):
                return
            with self._db:
                self._db.executemany("DELETE FROM examples WHERE lesson = ?", [(lesson,) for lesson in gone])
                self._db.executemany("INSERT INTO examples (lesson, trait, name, png) VALUES (?, ?, ?, ?)", rows)
                oldest = "SELECT id FROM examples WHERE lesson LIKE ? ORDER BY id DESC LIMIT -1 OFFSET ?"
                self._db.execute(f"DELETE FROM examples WHERE id IN ({oldest})", (f"{PLAY}%", MOST_FROM_PLAY))
            self._recall()


def _decoded(png: bytes) -> Array:
    image = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise ValueError("a picture in it is damaged")
    return image
