"""Finds cards that lie in a row."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median, pstdev

from vision.scene import Piece


def stacks(pieces: Sequence[Piece]) -> list[Piece]:
    """One piece for each heap of cards."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.face_up):
        if all(abs(piece.at - other.at) > 0.7 * other.width for other in kept):
            kept.append(piece)
    return kept


def runs(pieces: Sequence[Piece], count: int) -> Iterator[tuple[float, list[Piece]]]:
    """Each run of exactly `count` cards in a line, with how untidy it is."""
    for first, last in combinations(pieces, 2):
        span = last.at - first.at
        offsets = [((piece.at - first.at) / span, piece) for piece in pieces]
        placed = [(offset.real, abs(offset.imag * span) / piece.length, piece) for offset, piece in offsets]
        near = sorted((p for p in placed if -0.01 < p[0] < 1.01 and p[1] < 0.45), key=lambda p: p[0])
        if len(near) == count:
            line = [piece for _, _, piece in near]
            gaps = [2 * abs(a.at - b.at) / (a.width + b.width) for a, b in pairwise(line)]
            if max(gaps) < min(3.6, 2 * median(gaps)):
                heading = span / abs(span)
                askew = pstdev(abs((piece.axis / heading).real) for piece in line)
                yield pstdev(gaps) + max(astray for _, astray, _ in near) + askew, line
