"""The row of wires: finding it, keeping up with it, and saying where a card lies beside it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from companion.follow.rows import likeliest, lying_at, runs, stacks
from companion.games.defuse.rules.moves import Lay
from vision.scene import Piece, Scene

Zone = Literal["away", "far above", "above", "on", "touching", "below"]
# Where each zone ends, in card lengths from the wire's centre towards the defusers.
ZONES: tuple[tuple[float, Zone], ...] = (
    (-2.3, "away"), (-1.5, "far above"), (-0.55, "above"), (0.62, "on"), (0.88, "touching"), (2.8, "below"),
)  # fmt: skip
IN_LINE = 0.55  # in card lengths from the row


@dataclass(frozen=True)
class Place:
    zone: Zone
    wires: tuple[int, ...]  # the nearest, and its neighbour if that is nearly as near
    lay: Lay | None  # None when the card lies askew

    @property
    def wire(self) -> int:
        return self.wires[0]


@dataclass(frozen=True)
class Row:
    wires: tuple[Piece, ...]  # wire 1 first
    down: complex  # of length 1, towards the defusers

    def flipped(self) -> "Row":
        return replace(self, wires=self.wires[::-1])

    def beside(self, wire: int, lengths: float) -> complex:
        """The place so many card lengths below a wire."""
        return self.wires[wire - 1].at + self.down * lengths * self.wires[wire - 1].length

    def place(self, piece: Piece) -> Place:
        def sideways(wire: int) -> float:
            return abs(((piece.at - self.wires[wire - 1].at) / self.down).imag)

        number, second = sorted(range(1, len(self.wires) + 1), key=sideways)[:2]
        wire = self.wires[number - 1]
        depth = ((piece.at - wire.at) / self.down).real / wire.length
        zone: Zone = "away"
        if sideways(number) < 0.9 * wire.width:
            zone = next((name for end, name in ZONES if depth < end), zone)
        parallel = abs((piece.axis / wire.axis).real)
        lay: Lay | None = "upright" if parallel > 0.82 else "crosswise" if parallel < 0.57 else None
        return Place(zone, (number, second) if sideways(second) < 1.4 * sideways(number) else (number,), lay)

    def offset(self, at: complex) -> complex:
        """A place as seen from wire 1, which stays true if the row is found again elsewhere."""
        return (at - self.wires[0].at) / self.down

    def depth(self, piece: Piece) -> float:
        """In card lengths towards the defusers."""
        return self.offset(piece.at).real / piece.length

    def nudged(self, scene: Scene) -> "Row":
        """Each wire follows the face-down card that lies about where it did."""
        backs = [piece for piece in scene.pieces if not piece.face_up]
        wires = []
        for wire in self.wires:
            near = lying_at(wire, backs)
            # A back that peeps out from under a tool gives a poor outline.
            alone = near and not any(p.face_up and abs(p.at - near[0].at) < 0.8 * wire.width for p in scene.pieces)
            wires.append(near[0] if len(near) == 1 and alone else wire)
        return replace(self, wires=tuple(wires))


def _facing(line: Sequence[Piece], tools: Sequence[Piece], flipped: bool) -> Row:
    """The row as the defusers see it. Most of the tools lie on their side."""
    down = (line[-1].at - line[0].at) * 1j
    row = Row(tuple(line), down / abs(down))
    lean = sum(1 if depth > 0 else -1 for depth in map(row.depth, tools) if abs(depth) > IN_LINE)
    # With no hands in view, the defusers are taken to sit at the bottom of the picture.
    faces_them = lean > 0 if lean else (down.imag > 0) != flipped
    row = row if faces_them else Row(row.wires[::-1], -row.down)
    return row.flipped() if flipped and lean else row


def _may_be_wires(row: Row, cut: int, tools: Sequence[Piece], pieces: Sequence[Piece], marks: Collection[str]) -> bool:
    """Beyond the wire that is next, a face can only be a cut that the camera has missed."""
    backs = [wire for wire in row.wires if not wire.face_up]
    if not backs and not any(piece.card in marks for wire in row.wires for piece in lying_at(wire, pieces)):
        return False
    # A hand of cards that ends at the fuse looks like wires with tools on them, but for the rest of that hand.
    apart = (tool for tool in tools if not lying_at(tool, row.wires))
    if any(wire in tools for wire in row.wires) and any(abs(row.depth(tool)) < IN_LINE for tool in apart):
        return False
    untouched = [not wire.face_up and not lying_at(wire, tools) for wire in row.wires[cut:]]
    return untouched == sorted(untouched) or not any(wire.face_up for wire in row.wires[cut + 1 :])


def find_rows(
    pieces: Sequence[Piece], count: int, cut: int, tools: Sequence[Piece], marks: Collection[str], flipped: bool
) -> list[Row]:
    """The likeliest row of `count` wires, and any that is nearly as likely.

    The first `cut` wires are known to be cut. `tools` are the unspent ones, and `marks` lie only on wires.
    """
    rows = []
    for untidiness, line in runs(stacks(pieces), count):
        row = _facing(line, tools, flipped)
        if _may_be_wires(row, cut, tools, pieces, marks):
            rows.append((untidiness + 0.2 * any(wire in tools for wire in row.wires), row))
    return likeliest(rows)
