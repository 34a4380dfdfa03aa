"""Act, wait or ask: a sure card that shows counts at once, and any other is given time before people are troubled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from companion.core.camera import Notice, Proposal, Question
from companion.core.records import Record
from vision.scene import Piece

UNREAD = "?"  # in place of a card's name

# In seconds from when a card was first seen as it lies:
MOMENT_S = 0.29  # for another card that may be landing with it
NOTICE_S = 0.75
ASK_S = 1.5  # people often put a doubtful card right by themselves
# From when something was last seen:
GONE_S = 1.5
LOST_S = 4


@dataclass(frozen=True)
class Sighted:
    """A face-up card on the table. Each game adds where it lies."""

    card: str
    sure: bool
    piece: Piece
    age: float
    hidden: bool  # covered now
    missed: bool  # it was laid while the camera was away, so when it landed says nothing about the order of play

    def act(self, move: Record) -> Iterator[Proposal]:
        if not self.hidden:
            yield Proposal(move, self.piece.landed, self.piece)

    def say(self, notice: Notice, after: float = NOTICE_S) -> Iterator[Notice]:
        if self.age >= after:
            yield notice

    def ask(self, question: Question) -> Iterator[Question]:
        if self.age > ASK_S:
            yield question


class Unread:
    """A card that cannot be read has no name to be known by, so it is asked about until the game has moved on."""

    def __init__(self) -> None:
        self._first: dict[tuple[int, float], object] = {}  # by its track and landing: how the game stood then
        self._settled: set[tuple[int, float]] = set()

    def look(self, lying: Iterable[Sighted], stand: object) -> None:
        """`stand` changes with any answer."""
        keys = {_key(s) for s in lying if s.card == UNREAD}
        self._first = {key: self._first.get(key, stand) for key in keys}
        self._settled |= {key for key, first in self._first.items() if first != stand}

    def is_open(self, s: Sighted) -> bool:
        return _key(s) in self._first and _key(s) not in self._settled and s.piece.arrived


def _key(s: Sighted) -> tuple[int, float]:
    return s.piece.id, s.piece.landed
