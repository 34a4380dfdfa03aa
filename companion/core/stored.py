"""A match as the journal and recordings hold it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class StoredEntry:
    """Takes back the last `takes_back` steps, then adds `steps`."""

    source: str
    takes_back: int
    steps: list[dict[str, Any]]


@dataclass(frozen=True)
class StoredGame:
    id: int
    game: str
    setup: Any
    seconds_left: float | None
    closed: bool
    entries: list[StoredEntry]
