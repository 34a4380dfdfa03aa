"""Deck files: the one that the project prints, the owner's own `fuse.toml`, and a box that is exported."""

import re
import tempfile
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, BeforeValidator, StrictInt, TypeAdapter

from companion.core.records import Record
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import MOST_BOMBS, Card, Points
from companion.games.fuse.rules.difficulty import tries
from companion.storage import toml_file
from errors import InputError

DECK_FILE = "fuse.toml"
MOST_IN_A_ROW = 4  # of spaces and totals, on a printed card
MOST_TRIES = 1000  # at defusing each card, so that no deck holds up the start


def defusable(dice: str) -> str:
    bomb = notation.read(dice)
    search = tries(bomb, bomb.bare)
    if not any(islice(search, MOST_TRIES)):
        gave_up = f"{MOST_TRIES} tries found no way to defuse this; make it simpler"
        raise ValueError("the 25 dice cannot defuse this" if next(search, None) is None else gave_up)
    return dice


def _printable(dice: str) -> str:
    bomb = notation.read(defusable(dice))
    if bomb.shape == "row" and sum(str(part).isdecimal() for part in bomb.lines[0]) > MOST_IN_A_ROW:
        raise ValueError(f"a printed row has room for {MOST_IN_A_ROW} spaces, and a total takes that of one")
    return dice


def _numbered(name: str) -> int:
    if not (re.fullmatch("[0-9]+", name) and 1 <= int(name) <= MOST_BOMBS):
        raise ValueError(f"a bomb's name is a number from 1 to {MOST_BOMBS}")
    return int(name)


class _Bomb(Card):
    points: Annotated[Points, BeforeValidator(TypeAdapter(StrictInt).validate_python)]  # a Literal takes true for 1
    dice: Annotated[str, AfterValidator(defusable)]


class _Printed(_Bomb):
    dice: Annotated[str, AfterValidator(_printable)]


Kind = TypeVar("Kind", bound=_Bomb)


def _countable(bombs: object) -> object:
    """Before any of them is tried with the dice, which takes time."""
    if isinstance(bombs, dict) and not 1 <= len(bombs) <= MOST_BOMBS:
        raise ValueError(f"a deck has 1 to {MOST_BOMBS} bombs, not {len(bombs)}")
    return bombs


class Deck(Record, Generic[Kind]):
    version: toml_file.Version = 1
    bombs: Annotated[dict[Annotated[int, BeforeValidator(_numbered)], Kind], BeforeValidator(_countable)]

    @property
    def cards(self) -> dict[int, Card]:
        return {number: Card(**card.model_dump()) for number, card in sorted(self.bombs.items())}


def load_deck(data: Path | None) -> dict[int, Card]:
    return toml_file.own_or_shipped(data, Path(__file__).parents[1] / DECK_FILE, Deck[_Printed]).cards


def imported(file: bytes) -> dict[int, Card]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, DECK_FILE)
        path.write_bytes(file)
        try:
            return toml_file.load(path, Deck[_Bomb]).cards
        except InputError as error:
            raise InputError(str(error).replace(f"{path}, ", "").replace(str(path), "the file")) from None


def exported(bombs: Mapping[int, Card]) -> str:
    head = "# The bombs of a FUSE box, for Bomb Companion.", f"version = {toml_file.VERSION}", "", "[bombs]"
    rows = (
        f'{n} = {{ points = {card.points}, dice = "{notation.plain(card.dice)}" }}' for n, card in sorted(bombs.items())
    )
    return "\n".join((*head, *rows, ""))
