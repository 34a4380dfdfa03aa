"""The deck that the project prints, or the owner's own, from `fuse.toml`."""

import re
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, StrictInt, TypeAdapter

from companion.core.records import Record
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import MOST_BOMBS, Card, Points
from companion.games.fuse.rules.difficulty import tries
from companion.storage import toml_file

DECK_FILE = "fuse.toml"
MOST_IN_A_ROW = 4  # of spaces and totals, on a printed card
MOST_TRIES = 1000  # at defusing each card, so that no deck holds up the start


def _printable(dice: str) -> str:
    bomb = notation.read(dice)
    search = tries(bomb, bomb.bare)
    if not any(islice(search, MOST_TRIES)):
        gave_up = f"{MOST_TRIES} tries found no way to defuse this; make it simpler"
        raise ValueError("the 25 dice cannot defuse this" if next(search, None) is None else gave_up)
    if bomb.shape == "row" and sum(str(part).isdecimal() for part in bomb.lines[0]) > MOST_IN_A_ROW:
        raise ValueError(f"a printed row has room for {MOST_IN_A_ROW} spaces, and a total takes that of one")
    return dice


def _numbered(name: str) -> int:
    if not (re.fullmatch("[0-9]+", name) and 1 <= int(name) <= MOST_BOMBS):
        raise ValueError(f"a bomb's name is a number from 1 to {MOST_BOMBS}")
    return int(name)


class _Printed(Card):
    points: Annotated[Points, BeforeValidator(TypeAdapter(StrictInt).validate_python)]  # a Literal takes true for 1
    dice: Annotated[str, AfterValidator(_printable)]


def _countable(bombs: object) -> object:
    """Before any of them is tried with the dice, which takes time."""
    if isinstance(bombs, dict) and not 1 <= len(bombs) <= MOST_BOMBS:
        raise ValueError(f"a deck has 1 to {MOST_BOMBS} bombs, not {len(bombs)}")
    return bombs


class Deck(Record):
    version: toml_file.Version = 1
    bombs: Annotated[dict[Annotated[int, BeforeValidator(_numbered)], _Printed], BeforeValidator(_countable)]


def load_deck(data: Path | None) -> dict[int, Card]:
    deck = toml_file.own_or_shipped(data, Path(__file__).parents[1] / DECK_FILE, Deck)
    return {number: Card(**card.model_dump()) for number, card in sorted(deck.bombs.items())}
