"""The 25 dice. One that lies on the table is written as its colour and number, such as "red 5"."""

from collections.abc import Iterable

COLOURS = "red", "blue", "green", "yellow", "black"
NUMBERS = tuple("123456")
SIGNS = *COLOURS, *NUMBERS  # one for each fuse card
FACES = tuple(f"{colour} {number}" for colour in COLOURS for number in NUMBERS)
OF_A_COLOUR = 5
ALL_DICE = OF_A_COLOUR * len(COLOURS)
UNSEEN = "?"  # a die that is known to be there, and is taken to be right


def colour_of(die: str) -> str:
    return die[:-2]


def number_of(die: str) -> int:
    return int(die[-1])


def shows(die: str, signs: Iterable[str]) -> bool:
    """Whether it has any of these colours or numbers."""
    return any(sign in die.split() for sign in signs)


def are_in_the_set(dice: Iterable[str | None]) -> bool:
    colours = [colour_of(die) for die in dice if die]
    return all(colours.count(colour) <= OF_A_COLOUR for colour in COLOURS)
