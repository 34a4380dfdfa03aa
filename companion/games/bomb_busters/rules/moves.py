"""Moves, and the events that they cause. Stands and places count from 0, from the captain's and the owner's left.

These are stored in the journal: add to them, but rename nothing.
"""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue

from companion.core import rules
from companion.core.records import Record
from companion.games.bomb_busters.rules.equipment import POST_IT, Card, Shared
from companion.games.bomb_busters.rules.wires import Number, Sign, Value, Wire

# A stand and a place on it. A form writes "2 7".
Place = Annotated[tuple[int, int], BeforeValidator(lambda place: place.split() if isinstance(place, str) else place)]
Outcome = Literal["defused", "red_wire", "detonator", "time_up", "abandoned", "wrong_call", "stuck", "special_rule"]
Marking = Literal["x", "outward"]  # of a wire that stands out of order, and to which no equipment applies
TEAM = 0  # in place of a player: anyone at the table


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
    value: Value | Sign | None = None
    player: int | None = None
    spot: Spot | None = None


# Setting up


class Shuffle(Record):
    """Secret. The order of every deck of a later mission follows from it, so that no undo can shuffle again."""

    type: Literal["shuffle"] = "shuffle"
    seed: int


class Deal(Record):
    type: Literal["deal"] = "deal"
    stands: tuple[tuple[Wire, ...], ...]
    marked: tuple[tuple[Place, Marking], ...] = ()
    aside: tuple[Wire, ...] = ()


class Kit(Record):
    """What lies open on the board: the equipment, and the numbers of the red and yellow wires that may be in play."""

    type: Literal["kit"] = "kit"
    equipment: tuple[Shared, ...] = ()
    reds: tuple[Number, ...] = ()
    yellows: tuple[Number, ...] = ()


class Character(Record):
    """Before the deal, a player takes the character with that equipment."""

    type: Literal["character"] = "character"
    player: int
    card: Card


class Ready(Record):
    """The table has read the mission's rule, and the deal may show."""

    type: Literal["ready"] = "ready"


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
    """An info token for one's own wire: the opening one, or that of a card."""

    type: Literal["point"] = "point"
    player: int
    own: Place
    card: Card = POST_IT


class Aim(Record):
    """A dual cut. Its value is named by the wire that would be cut with it; two make it the X or Y ray."""

    type: Literal["aim"] = "aim"
    player: int
    targets: tuple[Place, ...] = ()
    own: tuple[Place, ...] = ()
    detector: Annotated[Card | None, BeforeValidator(lambda card: None if card == "" else card)] = None
    value: Value | None = None  # that is named for a wire which faces outward


class CutAlone(Record):
    type: Literal["cut_alone"] = "cut_alone"
    player: int
    own: Place
    is_a_pair: bool = False  # with the Fast Pass


class Group(Record):
    """Points at several wires at once, or at one that needs no twin."""

    type: Literal["group"] = "group"
    player: int
    value: Value
    targets: tuple[Place, ...] = Field(default=(), max_length=8)


class Grab(Record):
    """The Grappling Hook."""

    type: Literal["grab"] = "grab"
    player: int
    target: Place
    stand: int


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
    players: tuple[int, ...] = ()  # for the Batteries, the Coffee Mug and the Grappling Hook
    number: Number | None = None  # for the Radar
    by: int | None = None  # the kiosk need not say


class Words(Record):
    """A mechanism's question, choice or news. What `about` means, and which of the rest it has, is up to `by`."""

    by: str = Field(max_length=40)
    about: str = Field(max_length=40)
    player: int = TEAM
    mate: int | None = None
    number: int | None = None
    other: int | None = None  # a second number
    value: Value | None = None
    letter: str | None = Field(default=None, max_length=1)  # of a constraint card
    way: str | None = Field(default=None, max_length=10)
    own: Place | None = None


class Act(Words):
    """One of the choices that a mechanism has listed."""

    type: Literal["act"] = "act"
    answers: bool = False  # a question, or else it was only on offer


class Chime(Record):
    """The next event of a timed mission is due."""

    type: Literal["chime"] = "chime"
    at: float  # seconds of play


class ByHand(Record):
    """What an owner's own rule does, or a slip calls for: a step of the dial, a turn, or one cut wire."""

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


class Handed(Record):
    """The turn is someone else's to finish."""

    type: Literal["handed"] = "handed"
    player: int


class Seated(Record):
    """The players from the captain's seat on. The stands stay where they are."""

    type: Literal["seated"] = "seated"
    players: tuple[int, ...]
    were: tuple[int, ...]


class Laid(Record):
    """A part of the board, or of what is hidden, as it is from now on."""

    type: Literal["laid"] = "laid"
    part: str
    to: JsonValue
    is_hidden: bool = False


class Told(Words):
    type: Literal["told"] = "told"


class Known(Record):
    """What the rules have let everyone know: one of these wires has one of these values, or none has."""

    type: Literal["known"] = "known"
    places: tuple[Place, ...]
    values: tuple[Value, ...]
    holds: bool


class Stock(Record):
    """So many wires count as that value, cut or not."""

    type: Literal["stock"] = "stock"
    value: Value
    count: int


class Pointed(Record):
    """What the table sees of a group cut."""

    type: Literal["pointed"] = "pointed"
    player: int
    targets: tuple[Place, ...]
    value: Value


class Called(Record):
    """What the table hears of a dual cut. Which wire the caller would cut stays theirs to know."""

    type: Literal["called"] = "called"
    player: int
    targets: tuple[Place, ...]
    values: tuple[Value, ...]
    halves: tuple[Place, ...] | None = None  # those that it may be, unless that is any of the caller's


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
    stays: bool = True


class Signed(Record):
    """A token that says something else than its wire's value."""

    type: Literal["signed"] = "signed"
    sign: Sign
    place: Place


class Untold(Record):
    """This miss gets no token, whatever its wire is."""

    type: Literal["untold"] = "untold"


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
    is_personal: bool = False  # it was that player's character


class Drawn(Record):
    """More equipment is turned up."""

    type: Literal["drawn"] = "drawn"
    cards: tuple[Shared, ...]


class Restocked(Record):
    """Spent equipment is ready again."""

    type: Literal["restocked"] = "restocked"
    cards: tuple[Shared, ...]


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


class Joined(Record):
    """A wire is sorted into a stand: a teammate's, or a secret `wire` from elsewhere."""

    type: Literal["joined"] = "joined"
    player: int
    place: Place | None = None  # with phones
    giver: int | None = None
    left: Place | None = None
    wire: Wire | None = None


class Restored(Record):
    """A cut wire stands again."""

    type: Literal["restored"] = "restored"
    player: int
    value: Value
    place: Place | None = None


class Disguised(Record):
    """Another cut wire lies in this one's place, or none."""

    type: Literal["disguised"] = "disguised"
    place: Place
    shows: Wire | Literal[""]


def completes(move: object) -> bool:
    """Whether it belongs to the action before it."""
    opens_a_turn = "claim", "nobody", "remark", "pick", "reds", "trap"
    return isinstance(move, Choose) or (isinstance(move, Act) and move.answers and move.about not in opens_a_turn)


Own = Point | Aim | CutAlone | Label | Offer | Choose | Group | Grab
Reported = Begin | Open | DualCut | SoloCut | Miss | HitRed | RevealReds | Foul | Recount
_Both = Shuffle | Deal | Kit | Locate | Dismiss | Assist | Mark | End
_Told = Turn | Called | Cut | Missed | Token | Expected | Dial | Used | Recharged | Echo | Swapped
_OfMechanisms = Handed | Seated | Laid | Told | Known | Stock | Pointed | Signed | Untold | Restored | Disguised
_OfCards = Drawn | Restocked | Joined
Move = Annotated[_Both | Own | Reported | Use | ByHand | Character | Ready | Act | Chime, Field(discriminator="type")]
Event = Annotated[
    _Both | _Told | _OfMechanisms | _OfCards | Begin | Aim | Offer | Label | Recount | Foul, Field(discriminator="type")
]
Step = rules.Step[Move, Event]
