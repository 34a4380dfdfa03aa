"""What a camera knows about the table at one moment.

Places are complex numbers in pixels, x + yj with y pointing down, so that turning is multiplying. A scene's places are
fixed to the table: they are those of the first frame, however the camera has moved since.
"""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]  # pictures are BGR or BGRA bytes; OpenCV's own stubs name no narrower type
Guess = tuple[complex, complex, float]  # where a thing is, its size and angle, and the chance that it is there
Trouble = Literal["shaking", "flicker", "blur", "darkness", "glare"]

RANKS = "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"
SUITS = "S", "H", "D", "C"
JOKER = "JOKER"
CARDS = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)
COLOURS = "red", "blue", "green", "yellow", "black", "white", "other"
TOKENS = tuple(f"token {value}" for value in (*range(1, 13), "yellow"))  # of Bomb Busters, like the tiles
TILES = tuple(f"tile {value}" for value in (*range(1, 13), "yellow", "red"))
LATER_TOKENS = tuple(f"token {sign}" for sign in ("odd", "even", "x1", "x2", "x3", "X"))  # of the later missions
OTHER_TOKEN = "token other"  # with any other sign
SURE = 0.9  # the confidence from which a reading is acted on without asking


@dataclass(frozen=True)
class Motion:
    """How the camera has moved: it takes a place on the table to that place in the frame."""

    turn: complex = 1  # and zoom
    shift: complex = 0

    def __call__(self, at: complex) -> complex:
        return at * self.turn + self.shift

    def inverse(self) -> "Motion":
        return Motion(1 / self.turn, -self.shift / self.turn)

    def after(self, first: "Motion") -> "Motion":
        return Motion(self.turn * first.turn, self(first.shift))


@dataclass(frozen=True)
class Plumb:
    """Where the camera hangs, in pixels of a picture that shows the table as from above."""

    at: complex  # the place right below it, which may lie outside the picture
    height: float
    slope: complex = 0  # of its line of sight: towards the far side, and as long as the tangent of its tilt

    def detail(self, at: complex) -> float:
        """Pixels of the camera to one of the picture there, along its line of sight."""
        tilted = 1 + abs(self.slope) ** 2
        depth = 1 + ((at - self.at) * self.slope.conjugate()).real / self.height
        return float(tilted**1.5 / depth**2)


@dataclass(frozen=True)
class Piece:
    """A card or a pile of them, a tile or a token."""

    at: complex
    axis: complex  # of length 1, along the long side, either way
    width: float
    length: float
    face_up: bool
    readings: tuple[tuple[str, float], ...] = ()  # likeliest first; none for a back or an unreadable face
    landed: float = 0  # when it last moved
    glimpses: tuple[Array, ...] = field(default=(), compare=False, repr=False)  # its indices, as they were read
    marks: tuple[complex, ...] = field(default=(), compare=False, repr=False)  # and where they lie
    guesses: tuple[Guess, ...] = field(default=(), compare=False, repr=False)  # to read it again by
    taken: tuple[bool, ...] | None = None  # of a mat that lies open: whether something stands on each mark
    id: int = 0  # of its track. Ids die with the process, so the journal never holds one
    arrived: bool = False  # its place had been seen without it, so it did not lie there all along

    @property
    def card(self) -> str | None:
        return self.readings[0][0] if self.readings else None

    @property
    def confidence(self) -> float:
        return self.readings[0][1] if self.readings else 0

    @property
    def sides(self) -> tuple[complex, complex]:
        """Along it and across it."""
        return self.axis * self.length, self.axis * self.width * 1j

    @property
    def degrees(self) -> float:
        """Clockwise from upright, from -90 to 90."""
        return math.degrees(cmath.phase(-(self.axis**2))) / 2

    def point(self, across: float, along: float) -> complex:
        """A place on the card, from -0.5 to 0.5 in each direction."""
        return self.at + self.axis * (along * self.length - across * self.width * 1j)

    def holds(self, at: complex, margin: float = 0) -> bool:
        offset = (at - self.at) / self.axis
        return abs(offset.real) < self.length / 2 + margin and abs(offset.imag) < self.width / 2 + margin

    def shifted(self, by: complex) -> "Piece":
        marks = tuple(mark + by for mark in self.marks)
        guesses = tuple((at + by, size, chance) for at, size, chance in self.guesses)
        return replace(self, at=self.at + by, marks=marks, guesses=guesses)

    @property
    def corners(self) -> list[complex]:
        return [self.point(x, y) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]


@dataclass(frozen=True, eq=False)
class Side:
    """What shows of the stack that a die may lie on, as chances."""

    shapes: Array  # for each height, of each lean
    beneath: Array  # of each of `COLOURS`, for the next die down


@dataclass(frozen=True)
class Die:
    at: complex  # the middle of its top face
    edge: complex  # any one of that face's four
    value: int
    colour: str
    confidence: float  # in value and colour together
    landed: float = 0
    glimpses: tuple[Array, ...] = field(default=(), compare=False, repr=False)
    chances: Array | None = field(default=None, compare=False, repr=False)  # for each of `COLOURS`, of each value
    side: Side | None = field(default=None, compare=False, repr=False)
    spotted: float = field(default=1, compare=False, repr=False)  # how sure the spotter was
    id: int = 0
    arrived: bool = False
    tumbled: bool = False  # it was seen to roll to its place by itself, so no hand laid it there

    @property
    def corners(self) -> list[complex]:
        return [self.at + self.edge * (0.5 + 0.5j) * 1j**quarter for quarter in range(4)]

    @property
    def readings(self) -> tuple[tuple[str, float], ...]:
        return ((f"{self.colour} {self.value}", self.confidence),)

    @property
    def sides(self) -> tuple[complex, complex]:
        return self.edge, self.edge * 1j

    def holds(self, at: complex) -> bool:
        offset = (at - self.at) / self.edge
        return max(abs(offset.real), abs(offset.imag)) < 0.5

    def shifted(self, by: complex) -> "Die":
        return replace(self, at=self.at + by)

    def is_posed_as(self, other: "Die", edges: float = 0.25) -> bool:
        in_place = abs(self.at - other.at) < edges * abs(self.edge)
        return in_place and abs(cmath.phase((self.edge / other.edge) ** 4)) < 4 * edges


@dataclass(frozen=True)
class Scene:
    """The tracks that are at rest. A piece that moves, or that a hand has just brought, is not among them."""

    t: float
    size: tuple[int, int]
    pieces: tuple[Piece, ...]  # those that show
    covered: frozenset[tuple[int, int]] = frozenset()  # squares whose content is not known, as (column, row)
    square: float = 32
    light: float = 1  # how bright the brightest things are, from 0 to 1
    glare: float = 0  # the share of the picture that is burnt out
    crops: dict[Piece, bytes] = field(default_factory=dict, compare=False)  # JPEGs of doubtful cards
    dice: tuple[Die, ...] = ()
    hidden_pieces: tuple[Piece, ...] = ()  # as they last showed. Their places have not been seen without them
    hidden_dice: tuple[Die, ...] = ()
    motion: Motion = Motion()  # of the camera, since tracking began
    troubles: tuple[Trouble, ...] = ()  # what has kept the camera from seeing for some seconds
    plumb: Plumb | None = None  # None is a usual camera that points straight down

    @property
    def middle(self) -> complex:
        """Where the camera is aimed. A tilted one sees much further beyond that place than before it."""
        centre = complex(*self.size) / 2
        if not (self.plumb and self.plumb.slope):
            return centre
        aim = self.plumb.at + self.plumb.height * self.plumb.slope
        return aim if abs(aim - centre) < min(self.size) / 3 else centre  # or the host has cropped another part

    def frames(self, at: complex) -> bool:
        """Whether a place is in the picture."""
        at = self.motion(at)
        return 0 <= at.real < self.size[0] and 0 <= at.imag < self.size[1]

    def shows(self, at: complex, reach: float = 0) -> bool:
        """Whether a place is in the picture, with nothing covering it within `reach`."""
        if not self.frames(at):
            return False
        columns, rows = (
            range(int((middle - reach) // self.square), int((middle + reach) // self.square) + 1)
            for middle in (at.real, at.imag)
        )
        return not any((column, row) in self.covered for column in columns for row in rows)
