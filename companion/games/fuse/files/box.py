"""The cards that an owner has entered from their own box, on disk. docs/develop/formats.md describes the file."""

import io
import json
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
    png: bytes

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


def _pictures(db: Database) -> list[Array]:
    return [entered.picture for entered in _entered(db)]


FORMAT = Format("fuse-box.sqlite", {1: SCHEMA, 2: database.CHECKSUMS}, lambda _: [ALL], _pictures)
BOX_FILE = FORMAT.file


class Box:
    """No folder means that there is none."""

    def __init__(self, data: Path | None) -> None:
        self._data = data

    def cards(self) -> list[Entered]:
        return database.read(self._data, FORMAT, _entered)

    def bombs(self) -> dict[int, Card]:
        return {int(entered.name.split()[1]): entered.card for entered in self.cards() if entered.card}

    def _change(self, query: str, *values: object) -> None:
        with closing(database.opened(self._data and self._data / BOX_FILE, FORMAT)) as db, db:
            db.execute(query, values)
            ALL.seal(db)

    def put(self, entered: Entered) -> None:
        card = entered.card and entered.card.model_dump_json()
        spaces = json.dumps([(at.real, at.imag) for at in entered.spaces])
        self._change("REPLACE INTO cards VALUES (?, ?, ?, ?)", entered.name, card, spaces, entered.png)

    def remove(self, name: str) -> None:
        self._change("DELETE FROM cards WHERE name = ?", name)
