"""Moves, and the events that they cause. Most moves are their own event. Wires count from 1.

These are stored in the journal: add to them, but rename nothing.
"""

from typing import Annotated, Literal

from pydantic import Field

from companion.core import rules
from companion.core.records import Record

Suit = Literal["S", "H", "D", "C"]
Tool = Literal["S", "H", "D", "C", "JOKER"]
Lay = Literal["upright", "crosswise"]
Card = Annotated[str, Field(pattern=r"^(JOKER|([AJQK2-9]|10)[SHDC])$")]
Blemish = Literal["false_king", "verdict_undone", "hint_undone", "loss_undone", "code_corrected"]


class Code(Record):
    type: Literal["code"] = "code"
    suits: tuple[Suit, ...]


class MissingKing(Record):
    type: Literal["missing_king"] = "missing_king"
    suit: Suit


class Flip(Record):
    """Wire 1 is at the other end than the camera thought."""

    type: Literal["flip"] = "flip"
    flipped: bool


class Begin(Record):
    type: Literal["begin"] = "begin"


class Hint(Record):
    """Tapped by the expert, and refused if false."""

    type: Literal["hint"] = "hint"
    suit: Suit
    wire: int
    lay: Lay


class King(Record):
    """A King that lies below a wire, true or not."""

    type: Literal["king"] = "king"
    suit: Suit
    wire: int
    lay: Lay

    @property
    def card(self) -> str:
        return f"K{self.suit}"


class Signal(Record):
    """The Pi's hint as expert, or its choice to give none."""

    type: Literal["signal"] = "signal"
    king: King | None = None


class NoHint(Record):
    type: Literal["no_hint"] = "no_hint"


class Withdraw(Record):
    """The expert took a false King back in time."""

    type: Literal["withdraw"] = "withdraw"


class Expose(Record):
    """A false King stayed, and the table is told."""

    type: Literal["expose"] = "expose"


class PlayOn(Record):
    type: Literal["play_on"] = "play_on"


class Cut(Record):
    type: Literal["cut"] = "cut"
    wire: int
    tool: Tool
    card: Card | None = None  # a tap gives the suit alone


class Wait(Record):
    type: Literal["wait"] = "wait"
    drawn: Card | None = None


class Pass(Record):
    """A silent defuser will not cut this turn."""

    type: Literal["pass"] = "pass"
    player: int


class Deal(Record):
    """Cards found in the open hands that no turn brought there."""

    type: Literal["deal"] = "deal"
    cards: tuple[Card, ...]


class Draw(Record):
    type: Literal["draw"] = "draw"
    card: Card


class Show(Record):
    """People tell the suit of a card in the open hands that no camera has seen."""

    type: Literal["show"] = "show"
    tool: Tool
    unseen: int  # how many there were, so that a double tap counts once


class Identify(Record):
    """The card that a tapped cut was made with."""

    type: Literal["identify"] = "identify"
    wire: int
    card: Card


class Reveal(Record):
    """A real code card, turned up."""

    type: Literal["reveal"] = "reveal"
    wire: int
    suit: Suit


class KeepCode(Record):
    """A reveal that differs from the code was misread."""

    type: Literal["keep_code"] = "keep_code"


class Dismiss(Record):
    """The camera must not act on this card where it lies."""

    type: Literal["dismiss"] = "dismiss"
    card: Card
    place: Literal["bomb", "hand"] = "bomb"


class Restore(Record):
    type: Literal["restore"] = "restore"
    card: Card


class Mark(Record):
    type: Literal["mark"] = "mark"
    blemish: Blemish


class TimeUp(Record):
    type: Literal["time_up"] = "time_up"


class Abandon(Record):
    type: Literal["abandon"] = "abandon"


class Disclose(Record):
    """Show everyone the code of a lost bomb. Until then an undo can still save the game."""

    type: Literal["disclose"] = "disclose"


class Verdict(Record):
    type: Literal["verdict"] = "verdict"
    wire: int
    tool: Tool
    card: Card | None
    result: Literal["cut", "spark"]


class Ending(Record):
    type: Literal["ending"] = "ending"
    outcome: Literal["defused", "exploded", "abandoned"]
    cause: Literal["sparks", "fuse", "time"] | None = None


_Both = (
    Code | MissingKing | Flip | Begin | King | NoHint | Withdraw | Expose | PlayOn | Wait | Pass
    | Deal | Draw | Show | Identify | Reveal | KeepCode | Dismiss | Restore | Mark | Disclose
)  # fmt: skip
Move = Annotated[_Both | Hint | Signal | Cut | TimeUp | Abandon, Field(discriminator="type")]
Event = Annotated[_Both | Verdict | Ending, Field(discriminator="type")]
Step = rules.Step[Move, Event]
