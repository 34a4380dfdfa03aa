"""Past games as files. docs/play/history.md describes both, and programs may rely on them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator

from companion.core.records import View

VERSION = 1
OF_A_GAME = "id", "started", "game", "level", "outcome", "marked", "assisted"
OF_A_PLAYER = "name", "bot", "won", "score"
# What a spreadsheet would take for a formula, a number, a date or a truth value, in English or German.
MONTHS = "jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]"
NOT_TEXT = re.compile(rf"[\W\d_]|(true|false|wahr|falsch)$|({MONTHS})\D*\d", re.IGNORECASE)


def as_json(lines: Iterable[View]) -> Iterator[str]:
    yield f'{{"version": {VERSION}, "games": ['
    for place, line in enumerate(lines):
        yield "," * bool(place) + "\n" + json.dumps({key: line[key] for key in (*OF_A_GAME, "players")})
    yield "\n]}\n"


def as_text(name: str) -> str:
    """A German spreadsheet splits at semicolons, so what follows one may become a cell too."""
    return ";".join("'" + part if NOT_TEXT.match(part) else part for part in name.split(";"))


def _row(cells: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(int(cell) if isinstance(cell, bool) else cell for cell in cells)
    return row.getvalue()


def as_csv(lines: Iterable[View]) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}" + _row((*OF_A_GAME, *OF_A_PLAYER))  # without the mark, Excel garbles umlauts
    for line in lines:
        for player in line["players"]:
            cells = line | player | {"name": as_text(player["name"])}
            yield _row(cells[key] for key in (*OF_A_GAME, *OF_A_PLAYER))
