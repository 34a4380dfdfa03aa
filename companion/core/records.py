"""The few types that every part of the table shares."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

View = dict[str, Any]  # what a template or a line of JSON is given

# The Pi's own seats have ids below zero. It may take several, whose names follow it in the alphabet.
BOTS = {-1: "Pi", -2: "Rho", -3: "Sigma", -4: "Tau"}
PI = -1


def bots_again(seats: Sequence[int], people: Sequence[int]) -> int:
    """For the game after one with those seats. Whoever has arrived since takes a bot's place."""
    return max(0, min(len(BOTS.keys() & seats), len(seats) - len(people)))


class Record(BaseModel):
    """A value that is stored or sent: unchangeable, and checked on the way in."""

    model_config = ConfigDict(frozen=True, extra="forbid")
