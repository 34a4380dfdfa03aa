"""Moves, and the events that they cause. Stands and places count from 0, from the captain's and the owner's left.

These are stored in the journal: add to them, but rename nothing.
"""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from companion.core import rules
from companion.core.records import Record
from companion.games.bomb_busters.rules.wires import Number, Value, Wire

# A stand and a place on it. A form writes "2 7".
Place = Annotated[tuple[int, int], BeforeValidator(lambda place: place.split() if isinstance(place, str) else place)]
Card = Annotated[int, Field(ge=0, le=12)]
Outcome = Literal["defused", "red_wire", "detonator", "time_up", "abandoned"]


class Spot(Record):
    """Where the camera saw a tile or a token."""

    x: int
    y: int
    degrees: int
    width: int


Spots = Annotated[tuple[Spot, ...], Field(max_length=4)]


class Lying(Record):
    """A cut tile or an info token on the real table. A tap leaves open what it does not tell."""

    kind: Literal["tile", "token"]
    value: Value | None = None
    player: int | None = None
    spot: Spot | None = None


# Setting up


class Deal(Record):
    type: Literal["deal"] = "deal"
    stands: tuple[tuple[Wire, ...], ...]


class Kit(Record):
    """What lies open on the board: the equipment, and the numbers of the red and yellow wires that may be in play."""

    type: Literal["kit"] = "kit"
    equipment: tuple[Number, ...] = ()
    reds: tuple[Number, ...] = ()
    yellows: tuple[Number, ...] = ()


class Begin(Record):
    """Confirms how many real tiles each stand holds."""

    type: Literal["begin"] = "begin"
    counts: tuple[int, ...]


class Open(Record):
    """The real opening tokens have been placed."""

    type: Literal["open"] = "open"
    tokens: tuple[Lying, ...] = Field(default=(), max_length=5)


# With phones as stands. Only `player` may make these.


class Point(Record):
    """An info token for one's own wire: the opening one, or the Post-It."""

    type: Literal["point"] = "point"
    player: int
    own: Place


class Aim(Record):
    """A dual cut. Its value is named by the wire that would be cut with it; two make it the X or Y ray."""

    type: Literal["aim"] = "aim"
    player: int
    targets: tuple[Place, ...] = ()
    own: tuple[Place, ...] = ()
    detector: Annotated[Card | None, BeforeValidator(lambda card: None if card == "" else card)] = None


class CutAlone(Record):
    type: Literal["cut_alone"] = "cut_alone"
    player: int
    own: Place


class Label(Record):
    """Between a wire and the next one."""

    type: Literal["label"] = "label"
    player: int
    own: Place
    equal: bool


class Offer(Record):
    """The Walkie-Talkies."""

    type: Literal["offer"] = "offer"
    player: int
    own: Place
    mate: int


class Choose(Record):
    """The teammate's answer to a detector or an offer."""

    type: Literal["choose"] = "choose"
    player: int
    own: Place


# With the box: what happened on the real table, in the turn of whoever is active.


class DualCut(Record):
    type: Literal["dual_cut"] = "dual_cut"
    value: Value
    mate: int
    spots: Spots = ()  # the active player's tile, then the teammate's


class SoloCut(Record):
    type: Literal["solo_cut"] = "solo_cut"
    value: Value
    spots: Spots = ()


class Miss(Record):
    type: Literal["miss"] = "miss"
    token: Lying = Lying(kind="token")


class HitRed(Record):
    type: Literal["hit_red"] = "hit_red"
    spots: Spots = ()


class RevealReds(Record):
    type: Literal["reveal_reds"] = "reveal_reds"
    spots: Spots = ()


class Foul(Record):
    """The active player named a value that they do not hold."""

    type: Literal["foul"] = "foul"


class Recount(Record):
    """A cut was put down to the wrong teammate: `more` has a wire more than is shown, and `fewer` one fewer."""

    type: Literal["recount"] = "recount"
    more: int
    fewer: int


class Locate(Record):
    """The camera has found what a tap told of."""

    type: Literal["locate"] = "locate"
    piece: Lying


class Dismiss(Record):
    """The camera must not act on these where they lie."""

    type: Literal["dismiss"] = "dismiss"
    pieces: tuple[Lying, ...]


# Either way


class Use(Record):
    """Equipment that touches no hidden wire. With the box, any equipment."""

    type: Literal["use"] = "use"
    card: Card
    players: tuple[int, ...] = ()  # for the Batteries and the Coffee Mug
    number: Number | None = None  # for the Radar


class ByHand(Record):
    """What a later mission's special rule does, or a slip calls for: a step of the dial, a turn, or one cut wire."""

    type: Literal["by_hand"] = "by_hand"
    steps: Literal[-1, 0, 1] = 0
    player: int | None = None
    value: Value | None = None  # with the box
    own: Place | None = None  # with phones


class Assist(Record):
    type: Literal["assist"] = "assist"
    on: bool


class Mark(Record):
    """An undo took back something that people had seen."""

    type: Literal["mark"] = "mark"


class End(Record):
    type: Literal["end"] = "end"
    outcome: Outcome


# Events alone


class Turn(Record):
    type: Literal["turn"] = "turn"
    player: int
    opening: bool = False


class Called(Record):
    """What the table hears of a dual cut. Which wire the caller would cut stays theirs to know."""

    type: Literal["called"] = "called"
    player: int
    targets: tuple[Place, ...]
    values: tuple[Value, ...]


class Cut(Record):
    type: Literal["cut"] = "cut"
    player: int
    value: Value
    place: Place | None = None
    spot: Spot | None = None


class Missed(Record):
    type: Literal["missed"] = "missed"
    player: int


class Token(Record):
    type: Literal["token"] = "token"
    value: Value
    place: Place


class Expected(Record):
    """A real token that is, or may soon be, laid."""

    type: Literal["expected"] = "expected"
    token: Lying


class Dial(Record):
    type: Literal["dial"] = "dial"
    steps: int  # that are left to the skull


class Used(Record):
    type: Literal["used"] = "used"
    card: Card
    player: int | None = None


class Recharged(Record):
    type: Literal["recharged"] = "recharged"
    players: tuple[int, ...]


class Echo(Record):
    """Whether each stand has the Radar's number."""

    type: Literal["echo"] = "echo"
    number: int
    stands: tuple[bool, ...]


class Swapped(Record):
    type: Literal["swapped"] = "swapped"
    left: tuple[Place, Place]
    arrived: tuple[Place, Place]  # on the same stands


Own = Point | Aim | CutAlone | Label | Offer | Choose
Reported = Begin | Open | DualCut | SoloCut | Miss | HitRed | RevealReds | Foul | Recount
_Both = Deal | Kit | Locate | Dismiss | Assist | Mark | End
_Told = Turn | Called | Cut | Missed | Token | Expected | Dial | Used | Recharged | Echo | Swapped
Move = Annotated[_Both | Own | Reported | Use | ByHand, Field(discriminator="type")]
Event = Annotated[_Both | _Told | Begin | Aim | Offer | Label | Recount | Foul, Field(discriminator="type")]
Step = rules.Step[Move, Event]
