"""The few types that every part of the table shares."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

# The Pi's own seats have ids below zero. It may take several, whose names follow it in the alphabet.
BOTS = {-1: "Pi", -2: "Rho", -3: "Sigma", -4: "Tau"}
PI = -1


def bots_again(seats: Sequence[int], people: Sequence[int]) -> int:
    """For the game after one with those seats. Whoever has arrived since takes a bot's place."""
    return max(0, min(len(BOTS.keys() & seats), len(seats) - len(people)))


class Record(BaseModel):
    """A value that is stored or sent: unchangeable, and checked on the way in."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class RefusalError(Exception):
    """A move or tap that changes nothing. `rule` names why, and the pages put it in words."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.rule = rule


def require(holds: object, rule: str) -> None:
    if not holds:
        raise RefusalError(rule)


class InputError(Exception):
    """A file, flag or setting that cannot be used. The message is one line for its owner."""


class DamagedError(InputError):
    """A database that cannot be read. The table can go on with a backup of it, or with a new one."""

    def __init__(self, path: Path | None, cause: object) -> None:
        first_line = str(cause).partition("\n")[0]
        super().__init__(f"{path} is damaged ({first_line})")
        self.path = path
