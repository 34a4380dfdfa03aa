"""The cards that an owner has entered from their own box, on disk. docs/fuse-cards.md describes the format."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.games.fuse.deck import Card
from companion.records import DamagedError, InputError
from vision.scene import Array

BOX_FILE = "fuse-box.sqlite"
VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE cards (name TEXT PRIMARY KEY, card TEXT, spaces TEXT NOT NULL, png BLOB NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Entered:
    name: str  # such as "bomb 12" or "fuse red"
    card: Card | None
    spaces: tuple[complex, ...]  # where dice touch it, in lengths of the card
    png: bytes

    @property
    def picture(self) -> Array | None:
        return cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR)


class Box:
    """No folder means that there is none. Its methods raise sqlite3.Error."""

    def __init__(self, data: Path | None) -> None:
        self._path = data / BOX_FILE if data else None
        try:
            if any(entered.picture is None for entered in self.cards()):
                raise ValueError("a picture in it is damaged")
        except (sqlite3.Error, ValueError, TypeError, cv2.error) as error:
            raise DamagedError(self._path, error) from None

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path or ":memory:")) as db, db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise InputError(f"{self._path} is from a newer Bomb Companion (format {version}); upgrade this one")
            if not version:
                db.executescript(SCHEMA)
            yield db

    def cards(self) -> list[Entered]:
        if not (self._path and self._path.exists()):
            return []
        with self._opened() as db:
            rows = db.execute("SELECT name, card, spaces, png FROM cards ORDER BY rowid").fetchall()
        return [
            Entered(
                name, card and Card.model_validate_json(card), tuple(complex(*xy) for xy in json.loads(spaces)), png
            )
            for name, card, spaces, png in rows
        ]

    def bombs(self) -> dict[int, Card]:
        return {int(entered.name.split()[1]): entered.card for entered in self.cards() if entered.card}

    def put(self, entered: Entered) -> None:
        card, spaces = entered.card and entered.card.model_dump_json(), [(at.real, at.imag) for at in entered.spaces]
        with self._opened() as db:
            db.execute("REPLACE INTO cards VALUES (?, ?, ?, ?)", (entered.name, card, json.dumps(spaces), entered.png))

    def remove(self, name: str) -> None:
        with self._opened() as db:
            db.execute("DELETE FROM cards WHERE name = ?", (name,))
