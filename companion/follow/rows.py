"""Cards that lie in a row: finding them, and telling whether they still lie there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, permutations
from statistics import median, pstdev
from typing import TypeVar

from companion.follow.timers import Timers
from vision.scene import SURE, Piece, Scene

PRESUMED_S = 0.8

Found = TypeVar("Found")

NEAR = 0.6  # in card widths: a card this near to a place of the row lies in it
TIDY = 0.5  # the most untidiness for a row of which one card has not been seen
WIDEST_GAP = 1.7  # of the usual one. A wider gap may hold an overlooked card, and all beyond it would be misnumbered
AS_LIKELY = 0.15  # two rows whose untidiness differs by less could each be the one


@dataclass(frozen=True)
class Tally:
    """What a scene shows of a row."""

    size: int
    taken: int = 0  # places with a card in them
    bare: int = 0  # places seen to have none
    stayed: int = 0  # named cards anywhere on the table that lie where they did
    moved: int = 0

    @property
    def whole(self) -> bool:
        return self.taken == self.size

    @property
    def steady(self) -> bool:
        """The other cards show that the table is where it was, whatever covers the row."""
        return self.stayed >= 2

    @property
    def jolted(self) -> bool:
        """When the camera loses its bearings all cards seem to move, and one of the row may pass for the next."""
        return self.moved >= 2 and not self.steady

    @property
    def recognised(self) -> bool:
        return self.whole or self.steady or (self.taken >= 2 and not self.jolted)

    @property
    def certain(self) -> bool:
        return self.whole or self.steady or (self.recognised and not self.bare and not self.moved)


class Landmarks:
    """Where the named cards lay when the row was last beyond doubt."""

    def __init__(self) -> None:
        self._at: dict[str | None, complex] = {}

    def note(self, scene: Scene) -> None:
        self._at = {piece.card: piece.at for piece in all_pieces(scene) if piece.confidence >= SURE}

    def tally(self, row: Sequence[Piece], scene: Scene) -> Tally:
        empty = [card for card in row if not lying_at(card, scene.pieces)]
        bare = [card for card in empty if scene.shows(card.at, card.length / 2)]
        known = [piece for piece in scene.pieces if piece.confidence >= SURE and piece.card in self._at]
        stayed = sum(abs(piece.at - self._at[piece.card]) < piece.width / 4 for piece in known)
        return Tally(len(row), len(row) - len(empty), len(bare), stayed, len(known) - stayed)


def all_pieces(scene: Scene) -> tuple[Piece, ...]:
    """Those that show, then the hidden ones. A card that shows is not also where it was last seen."""
    shown = {piece.card for piece in scene.pieces if piece.confidence >= SURE}
    return *scene.pieces, *(piece for piece in scene.hidden_pieces if piece.card not in shown)


def lying_at(card: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that lie about where this card did."""
    return [piece for piece in pieces if abs(piece.at - card.at) < NEAR * card.width]


def likeliest(rows: Sequence[tuple[float, Found]]) -> list[Found]:
    """The tidiest row, and any that is nearly as tidy."""
    ranked = sorted(rows, key=lambda found: found[0])
    return [row for untidiness, row in ranked if untidiness < ranked[0][0] + AS_LIKELY]


def stacks(pieces: Sequence[Piece]) -> list[Piece]:
    """One piece for each heap of cards."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.face_up):
        if all(abs(piece.at - other.at) > 0.7 * other.width for other in kept):
            kept.append(piece)
    return kept


def _gaps(line: Sequence[Piece]) -> list[float]:
    """From centre to centre, in card widths."""
    return [2 * abs(a.at - b.at) / (a.width + b.width) for a, b in pairwise(line)]


def untidiness_of(line: Sequence[Piece]) -> float:
    span = line[-1].at - line[0].at
    heading = span / abs(span)
    astray = max(abs(((piece.at - line[0].at) / heading).imag) / piece.length for piece in line)
    askew = pstdev(abs((piece.axis / heading).real) for piece in line)
    return pstdev(_gaps(line)) + astray + askew


def runs(pieces: Sequence[Piece], count: int) -> Iterator[tuple[float, list[Piece]]]:
    """Each run of exactly `count` cards in a line, with how untidy it is."""
    for first, last in combinations(pieces, 2):
        span = last.at - first.at
        offsets = [((piece.at - first.at) / span, piece) for piece in pieces]
        placed = [(offset.real, abs(offset.imag * span) / piece.length, piece) for offset, piece in offsets]
        near = sorted((p for p in placed if -0.01 < p[0] < 1.01 and p[1] < 0.45), key=lambda p: p[0])
        if len(near) == count:
            line = [piece for _, _, piece in near]
            gaps = _gaps(line)
            if max(gaps) < min(3.6, WIDEST_GAP * median(gaps)):
                yield untidiness_of(line), line


class StandIn:
    """Flicker covers a place for a frame or two, so a card is presumed only under what stays."""

    def __init__(self) -> None:
        self._lasted = Timers()

    def look(self, scene: Scene) -> None:
        self._lasted.next_scene(scene.t)

    def presumed(self, pieces: Sequence[Piece], count: int, scene: Scene) -> list[Piece]:
        unseen = _unseen_card(pieces, count, scene)
        return unseen if self._lasted("unseen", unseen) > PRESUMED_S else []


def _unseen_card(pieces: Sequence[Piece], count: int, scene: Scene) -> list[Piece]:
    """A back to stand in for the one card that a row lacks, if there is just one covered place where it can lie."""
    guesses: list[Piece] = []
    for a, b in permutations(pieces, 2):
        for at in (a.at + b.at) / 2, 2 * b.at - a.at:
            is_free = all(abs(at - other.at) > b.width for other in (*pieces, *guesses))
            if is_free and scene.frames(at) and not scene.shows(at, b.width / 2):
                guess = replace(b, at=at, face_up=False, readings=(), marks=(), id=0)
                if any(untidiness < TIDY and guess in row for untidiness, row in runs([*pieces, guess], count)):
                    guesses.append(guess)
    return guesses if len(guesses) == 1 else []
