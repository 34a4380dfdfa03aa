"""The cards that head the lines: finding them, keeping up with them, and saying which line a card lies in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from companion.follow.rows import likeliest, lying_at, runs, stacks
from companion.games.explosiv.rules.moves import DISCARDS
from vision.scene import SURE, Piece

# In card lengths, from centre to centre:
FIRST_GAP, GAP = 2, 1.55  # the most from a head to its first card, and from card to card
UNSEEN_GAP = 0.5  # more, for each card of the line that is not made out
TO_INDEX = 0.4
RESPACED = 0.25  # of a row's length. A knock leaves it more alike
# In card widths:
ASTRAY = 0.85  # from the card before
DISCARDS_REACH = 4  # beyond the last head


@dataclass(frozen=True)
class Heads:
    cards: tuple[Piece, ...]  # line 1 first
    down: complex  # of length 1, the way that the lines grow

    @classmethod
    def of(cls, row: Sequence[Piece]) -> "Heads":
        across = row[-1].at - row[0].at
        return cls(tuple(row), across * 1j / abs(across))

    @property
    def middle(self) -> complex:
        return (self.cards[0].at + self.cards[-1].at) / 2

    @property
    def length(self) -> float:
        return fmean(card.length for card in self.cards)

    @property
    def mirrored(self) -> bool:
        """Line 1 is usually on the left of someone whom the lines grow towards."""
        return (Heads.of(self.cards).down / self.down).real < 0

    def is_spaced_as(self, other: "Heads") -> bool:
        own, others = (abs(heads.cards[0].at - heads.middle) / heads.length for heads in (self, other))
        return abs(own - others) < RESPACED * others

    def ways(self) -> Iterator["Heads"]:
        """The row does not show by itself which end is line 1, or on which side the lines lie."""
        return (Heads(cards, down) for cards in (self.cards, self.cards[::-1]) for down in (self.down, -self.down))

    def below(self, line: int, depth: float) -> complex:
        """The place so many card lengths below a line's head."""
        return self.cards[line - 1].at + self.down * depth * self.length

    def nudged(self, candidates: Sequence[Piece]) -> "Heads":
        """Each head follows the best read card that lies about where it did."""
        near = (lying_at(head, candidates) or [head] for head in self.cards)
        return replace(self, cards=tuple(max(cards, key=lambda card: card.confidence) for cards in near))

    def depth(self, piece: Piece) -> float:
        """In card lengths below the heads. A card that is mostly covered is best placed by its index."""
        centre, *marks = (((at - self.middle) / self.down).real / self.length for at in (piece.at, *piece.marks))
        return min((mark + TO_INDEX for mark in marks if mark < centre), default=centre)

    def _sideways(self, piece: Piece, other: Piece) -> float:
        return abs(((piece.at - other.at) / self.down).imag) / other.width

    def sort(self, pieces: Sequence[Piece], unseen: Sequence[int]) -> dict[Piece, int]:
        """The line of each piece that lies in one. It goes from card to card, since lines slant and wander."""
        ends = list(self.cards)
        places = {}
        for piece in sorted(pieces, key=self.depth):
            line = min(range(len(ends)), key=lambda line: self._sideways(piece, ends[line]))
            head = self.cards[line]
            end = ends[line]
            below_head = self.depth(piece) - self.depth(head)
            aside = self._sideways(piece, head)
            reach = (FIRST_GAP if end is head else GAP) + UNSEEN_GAP * unseen[line]
            if self._sideways(piece, end) < ASTRAY:
                if below_head > 0.15 and self.depth(piece) - self.depth(end) < reach:
                    places[piece], ends[line] = line + 1, piece
            elif abs(below_head) < 0.75 and aside < DISCARDS_REACH and self._is_beyond_the_row(piece):
                places[piece] = DISCARDS
        return places

    def _is_beyond_the_row(self, piece: Piece) -> bool:
        return abs(piece.at - self.middle) > abs(self.cards[0].at - self.middle)


def find_heads(candidates: Sequence[Piece], count: int) -> list[Heads]:
    """The likeliest row of `count` heads, and any that is nearly as likely."""
    rows = [
        (untidiness + 0.3 * sum(head.face_up and not plus_of(head) for head in row), row)
        for untidiness, row in runs(stacks(candidates), count)
    ]
    return [Heads.of(row) for row in likeliest(rows)]


def plus_of(head: Piece) -> int | None:
    """What a real explosive card is worth, if it was read beyond doubt."""
    return int(head.card) if head.card and head.card.startswith("+") and head.confidence >= SURE else None
