"""Moves, and the events that they cause. Lines count from 1, and so do a match's turns.

These are stored in the journal: add to them, but rename nothing.
"""

from typing import Annotated, Literal

from pydantic import Field

from companion.core import rules
from companion.core.records import Record
from companion.games.explosiv.rules.setup import Plus, Suit

Card = Annotated[str, Field(pattern=r"^[A2-8][HSDC]$")]
Rule = Literal["same_colour", "same_number"]
DISCARDS = 0  # where a line's number would stand


class Shuffle(Record):
    """The pile for each game of the match."""

    type: Literal["shuffle"] = "shuffle"
    piles: tuple[tuple[Plus, ...], ...]


class Deal(Record):
    """Begins a round. With no explosive cards named, they come from the Pi's pile."""

    type: Literal["deal"] = "deal"
    explosives: tuple[Plus, ...] = ()
    stands: bool = False  # the camera has seen these cards, or people say that their pile has them


class Play(Record):
    type: Literal["play"] = "play"
    card: Card
    line: int
    stands: bool = False  # the next player has played, so it is too late to call it illegal


class Discard(Record):
    type: Literal["discard"] = "discard"
    card: Card
    stands: bool = False


class Name(Record):
    """A bot says what it plays. The turn is made when someone lays that card."""

    type: Literal["name"] = "name"
    card: Card
    line: int

    @property
    def laid(self) -> Play | Discard:
        return Discard(card=self.card) if self.line == DISCARDS else Play(card=self.card, line=self.line)


class Hide(Record):
    """The lines' totals, for people who like to count."""

    type: Literal["hide"] = "hide"
    hidden: bool


class Dismiss(Record):
    """The camera must not act on this card where it lies."""

    type: Literal["dismiss"] = "dismiss"
    card: Card
    line: int


class Restore(Record):
    type: Literal["restore"] = "restore"
    card: Card


class Mark(Record):
    """An undo went back past a deal, so people have seen cards that are still to come."""

    type: Literal["mark"] = "mark"


class Abandon(Record):
    type: Literal["abandon"] = "abandon"


class Redeal(Record):
    """Other explosive cards head the lines, before the round's first turn."""

    type: Literal["redeal"] = "redeal"
    explosives: tuple[Plus, ...]


class Laid(Record):
    type: Literal["laid"] = "laid"
    turn: int
    card: Card
    line: int


class Foul(Record):
    """An illegal card. It is out of the round, and the turn is spent."""

    type: Literal["foul"] = "foul"
    turn: int
    card: Card
    line: int
    rule: Rule


class SetAside(Record):
    type: Literal["set_aside"] = "set_aside"
    turn: int
    card: Card


class Explosion(Record):
    type: Literal["explosion"] = "explosion"
    line: int


class Take(Record):
    suit: Suit | None  # nobody takes an empty line, or one that is tied to the last card
    points: int


class Scoring(Record):
    type: Literal["scoring"] = "scoring"
    takes: tuple[Take, ...]  # line by line


class Ending(Record):
    type: Literal["ending"] = "ending"
    outcome: Literal["finished", "abandoned"]
    winners: tuple[Suit, ...] = ()


Turn = Laid | Foul | SetAside
_Both = Shuffle | Deal | Name | Hide | Dismiss | Restore | Mark
Move = Annotated[_Both | Play | Discard | Abandon, Field(discriminator="type")]
Event = Annotated[_Both | Redeal | Turn | Explosion | Scoring | Ending, Field(discriminator="type")]
Step = rules.Step[Move, Event]
