"""Wires as they are printed, such as 7, 7.1 and 7.5, and the values that they count as."""

from typing import Annotated

from pydantic import Field

YELLOW, RED = "yellow", "red"
HIGHEST, COPIES = 12, 4

Wire = Annotated[str, Field(pattern=r"^([1-9]|1[0-2])(\.[15])?$")]
Value = Annotated[str, Field(pattern=r"^([1-9]|1[0-2]|yellow|red)$")]
Number = Annotated[int, Field(ge=1, le=HIGHEST)]


def value_of(wire: str) -> str:
    return {"1": YELLOW, "5": RED}.get(wire.partition(".")[2], wire)


def is_blue(value: str) -> bool:
    return value.isdecimal()


def printed(number: int, colour: str) -> str:
    return f"{number}.{1 if colour == YELLOW else 5}"
