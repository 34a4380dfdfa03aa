"""Wires as they are printed, such as 7, 7.1 and 7.5, and the values that they count as."""

from typing import Annotated

from pydantic import Field

YELLOW, RED = "yellow", "red"
HIGHEST, COPIES = 12, 4
DECIMALS = {YELLOW: "1", RED: "5"}
AS_RED = "0"  # the decimal of a blue wire that counts as red, and so sorts as it always does

Wire = Annotated[str, Field(pattern=r"^([1-9]|1[0-2])(\.[015])?$")]
Value = Annotated[str, Field(pattern=r"^([1-9]|1[0-2]|yellow|red)$")]
Sign = Annotated[str, Field(pattern=r"^(odd|even|x[1-4]|not ([1-9]|1[0-2]|yellow))$")]  # on a token, for a value
Number = Annotated[int, Field(ge=1, le=HIGHEST)]


def value_of(wire: str) -> str:
    return {DECIMALS[YELLOW]: YELLOW, DECIMALS[RED]: RED, AS_RED: RED}.get(wire.partition(".")[2], wire)


def is_blue(value: str) -> bool:
    return value.isdecimal()


def printed(number: int, colour: str) -> str:
    return f"{number}.{DECIMALS[colour]}"


def as_red(number: int) -> str:
    return f"{number}.{AS_RED}"


def copies(wire: str) -> int:
    return COPIES if float(wire).is_integer() else 1


def parity(number: int) -> str:
    return "odd" if number % 2 else "even"
