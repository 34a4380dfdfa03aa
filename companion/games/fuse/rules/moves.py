"""Moves, and the events that they cause. A card is its number in the deck; its spaces count from 0.

There are no turns to go by, so each move names what it touches. These are stored in the journal: add to them, but
rename nothing.
"""

from typing import Annotated, Literal

from pydantic import Field

from companion.core import rules
from companion.core.records import Record
from companion.games.fuse.rules.dice import COLOURS, SIGNS

_FACE = f"({'|'.join(COLOURS)}) [1-6]"
Face = Annotated[str, Field(pattern=f"^{_FACE}$")]
Die = Annotated[str, Field(pattern=rf"^({_FACE}|\?)$")]
Sign = Annotated[str, Field(pattern=f"^({'|'.join(SIGNS)})$")]
Demand = tuple[Sign, ...]  # a die that shows any of these must go back
MIDDLE = 0  # of the table, where a player's id would stand

# Before the clock starts


class Shuffle(Record):
    """The Pi's deck from the top, with each fuse card as its sign."""

    type: Literal["shuffle"] = "shuffle"
    pile: tuple[int | Sign, ...]
    seed: int = 0  # of every roll, where the Pi rolls


class Deal(Record):
    type: Literal["deal"] = "deal"
    hands: tuple[tuple[int, ...], ...]  # in the players' order
    centre: tuple[int, ...]


class Put(Record):
    """One card of a deal that is tapped in: to a player, the `MIDDLE`, the next that has room, or off the table."""

    type: Literal["put"] = "put"
    card: int
    place: int | Literal["next"] | None


class Begin(Record):
    type: Literal["begin"] = "begin"


# Rolling


class Roll(Record):
    """Some or all of a draw. `after` counts the dice rolled before, so that a double tap counts once."""

    type: Literal["roll"] = "roll"
    dice: tuple[Face, ...] = Field(min_length=1, max_length=25)
    after: int
    seen: bool = False  # the camera's, which may find that the bag has moved on


class Misread(Record):
    """A rolled die is really another, or is not there."""

    type: Literal["misread"] = "misread"
    was: Face
    die: Face | None


class Redraw(Record):
    """Too many dice were drawn, and all go back."""

    type: Literal["redraw"] = "redraw"


class Reroll(Record):
    """An unused die is thrown again."""

    type: Literal["reroll"] = "reroll"
    was: Face
    number: int = Field(ge=1, le=6)
    seen: bool = False


class Draw(Record):
    """The Pi draws and rolls. `after` counts the dice rolled before."""

    type: Literal["draw"] = "draw"
    after: int


class RollAgain(Record):
    """The Pi throws an unused die again."""

    type: Literal["roll_again"] = "roll_again"
    was: Face


class Pass(Record):
    type: Literal["pass"] = "pass"
    player: int  # who has the bag now


# Dice on cards


class Place(Record):
    type: Literal["place"] = "place"
    card: int
    space: int
    die: Face


class GiveBack(Record):
    type: Literal["give_back"] = "give_back"
    card: int
    space: int


class Sight(Record):
    """All that lies on a real card, right or wrong."""

    type: Literal["sight"] = "sight"
    card: int
    dice: tuple[Die | None, ...]


class Correct(Record):
    """People say what lies on a space of a real card. The camera then leaves that die to them."""

    type: Literal["correct"] = "correct"
    card: int
    space: int
    die: Die | None


class Vouch(Record):
    """People say that the flagged dice on a card are right."""

    type: Literal["vouch"] = "vouch"
    card: int


class Clear(Record):
    """A stack has fallen, or a die was wrong."""

    type: Literal["clear"] = "clear"
    card: int


# Cards


class SetAside(Record):
    """A real card has gone as defused, though nobody saw it full."""

    type: Literal["set_aside"] = "set_aside"
    card: int
    lifted: tuple[Die, ...] = ()  # rolled dice that may have finished it


class BringBack(Record):
    """It had only been out of sight."""

    type: Literal["bring_back"] = "bring_back"
    card: int


class Take(Record):
    type: Literal["take"] = "take"
    player: int
    card: int


class PutBack(Record):
    """A card that was taken goes back to the centre, and one in the centre was never there."""

    type: Literal["put_back"] = "put_back"
    card: int


class Reveal(Record):
    type: Literal["reveal"] = "reveal"
    card: int


class Fuse(Record):
    type: Literal["fuse"] = "fuse"
    sign: Sign


# The end


class Tally(Record):
    """One more or one fewer on the score sheet: a bomb of so many points or, with none, a fuse card."""

    type: Literal["tally"] = "tally"
    points: Literal[0, 1, 2, 3, 4, 6]
    by: Literal[-1, 1]


class BagHolds(Record):
    """It has enough dice, whatever the count says."""

    type: Literal["bag_holds"] = "bag_holds"


class End(Record):
    type: Literal["end"] = "end"
    outcome: Literal["won", "time_up", "empty_bag", "abandoned"]


class Mark(Record):
    """An undo went back past a loss, or past a card or a roll of the Pi's."""

    type: Literal["mark"] = "mark"


# Events that are no moves


class Rolled(Record):
    type: Literal["rolled"] = "rolled"
    dice: tuple[Die, ...]
    last: bool  # of this draw


class Unused(Record):
    type: Literal["unused"] = "unused"
    was: Face
    die: Face
    fitted: bool = False  # though the team plays that such a die must be taken


class Owes(Record):
    type: Literal["owes"] = "owes"
    player: int
    demands: tuple[Demand, ...]  # all that are open, to be met in this order


class Placed(Record):
    type: Literal["placed"] = "placed"
    card: int
    space: int
    die: Die
    rolled: Die | None  # as the roll had it; None if it belongs to an earlier turn
    tapped: bool = False


class Returned(Record):
    type: Literal["returned"] = "returned"
    card: int
    space: int


class Flagged(Record):
    type: Literal["flagged"] = "flagged"
    card: int
    spaces: tuple[int, ...]


class Spoiled(Record):
    """A wrong die has gone from a card, whose other dice must follow. Or people say that it was right."""

    type: Literal["spoiled"] = "spoiled"
    card: int
    is_so: bool = True


class Defused(Record):
    type: Literal["defused"] = "defused"
    card: int
    player: int
    verified: bool


_Both = Shuffle | Deal | Begin | Misread | Redraw | Pass | Clear | BringBack | Take | Reveal | Fuse
_Last = PutBack | Tally | BagHolds | End | Mark
Move = Annotated[
    _Both | _Last | Put | Roll | Reroll | Draw | RollAgain | Place | GiveBack | Sight | Correct | Vouch | SetAside,
    Field(discriminator="type"),
]
Event = Annotated[
    _Both | _Last | Rolled | Unused | Owes | Placed | Returned | Flagged | Spoiled | Defused,
    Field(discriminator="type"),
]
Step = rules.Step[Move, Event]
