"""The cards that an owner has entered from their own box, on disk. docs/develop/formats.md describes the file."""

import io
import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from companion.games.fuse.rules.deck import Card
from companion.storage import database
from companion.storage.database import Database, Format, Part
from vision.scene import Array

SCHEMA = "CREATE TABLE cards (name TEXT PRIMARY KEY, card TEXT, spaces TEXT NOT NULL, png BLOB NOT NULL);"
ROWS = "SELECT name, card, spaces, png FROM cards ORDER BY rowid"
ALL = Part((database.schema_of("cards", "checksums"), ROWS))


@dataclass(frozen=True)
class Entered:
    name: str  # such as "bomb 12" or "fuse red"
    card: Card | None
    spaces: tuple[complex, ...]  # where dice touch it, in lengths of the card
    png: bytes  # empty until the card has been shown

    @property
    def number(self) -> int:
        """Of a bomb."""
        return int(self.name.split()[1])

    @property
    def picture(self) -> Array:
        """Decoded without OpenCV, which the bots' process must not load."""
        try:
            with Image.open(io.BytesIO(self.png)) as image:
                return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
        except (OSError, SyntaxError):
            raise ValueError("a picture is damaged") from None


def _entered(db: Database) -> list[Entered]:
    ALL.verify(db)
    return [
        Entered(name, card and Card.model_validate_json(card), tuple(complex(*xy) for xy in json.loads(spaces)), png)
        for name, card, spaces, png in db.execute(ROWS)
    ]


def _row(entered: Entered) -> tuple[object, ...]:
    card = entered.card and entered.card.model_dump_json()
    return entered.name, card, json.dumps([(at.real, at.imag) for at in entered.spaces]), entered.png


def _pictures(db: Database) -> list[Array]:
    return [entered.picture for entered in _entered(db) if entered.png]


FORMAT = Format("fuse-box.sqlite", {1: SCHEMA, 2: database.CHECKSUMS}, lambda _: [ALL], _pictures)
BOX_FILE = FORMAT.file


class Box:
    """No folder means that there is none."""

    def __init__(self, data: Path | None) -> None:
        self._data = data

    def entries(self) -> list[Entered]:
        return database.read(self._data, FORMAT, _entered)

    def cards(self) -> list[Entered]:
        """Those that the camera can know."""
        return [entered for entered in self.entries() if entered.png]

    def bombs(self) -> dict[int, Card]:
        return {entered.number: entered.card for entered in self.entries() if entered.card}

    def _change(self, query: str, rows: Iterable[tuple[object, ...]]) -> None:
        """All the rows, or none."""
        with closing(database.opened(self._data and self._data / BOX_FILE, FORMAT)) as db, db:
            db.executemany(query, rows)
            ALL.seal(db)

    def put(self, *entries: Entered) -> None:
        self._change("REPLACE INTO cards VALUES (?, ?, ?, ?)", map(_row, entries))

    def remove(self, *names: str) -> None:
        self._change("DELETE FROM cards WHERE name = ?", zip(names))
