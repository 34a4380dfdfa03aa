"""The row of wires: finding it, keeping up with it, and saying where a card lies beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from companion.follow.rows import runs, stacks
from companion.games.defuse.moves import Lay
from vision.scene import Piece, Scene

Zone = Literal["away", "far above", "above", "on", "touching", "below"]
# Where each zone ends, in card lengths from the wire's centre towards the defusers.
ZONES: tuple[tuple[float, Zone], ...] = (
    (-2.3, "away"), (-1.5, "far above"), (-0.55, "above"), (0.62, "on"), (0.88, "touching"), (2.8, "below"),
)  # fmt: skip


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

    def moved(self, turn: complex, shift: complex) -> "Row":
        zoom, heading = abs(turn), turn / abs(turn)
        wires = (
            replace(w, at=w.at * turn + shift, axis=w.axis * heading, width=w.width * zoom, length=w.length * zoom)
            for w in self.wires
        )
        return Row(tuple(wires), self.down * heading)

    def tally(self, scene: Scene) -> tuple[int, int]:
        """How many wires have a card in their place, and how many places are seen to be bare."""
        taken = [any(abs(piece.at - wire.at) < 0.6 * wire.width for piece in scene.pieces) for wire in self.wires]
        bare = (not there and scene.shows(w.at, w.length / 2) for w, there in zip(self.wires, taken, strict=True))
        return sum(taken), sum(bare)

    def misfit(self, scene: Scene) -> float:
        """How far the wires are from any card, in card widths."""
        return sum(min([0.6, *(abs(piece.at - w.at) / w.width for piece in scene.pieces)]) for w in self.wires)

    def nudged(self, scene: Scene) -> "Row":
        """Each wire follows the face-down card that lies about where it did."""
        backs = [piece for piece in scene.pieces if not piece.face_up]
        wires = []
        for wire in self.wires:
            near = [back for back in backs if abs(back.at - wire.at) < 0.7 * wire.width]
            # A back that peeps out from under a tool gives a poor outline.
            alone = near and not any(p.face_up and abs(p.at - near[0].at) < 0.8 * wire.width for p in scene.pieces)
            wires.append(near[0] if len(near) == 1 and alone else wire)
        return replace(self, wires=tuple(wires))


def common_motion(pairs: Sequence[tuple[complex, complex]], slack: float) -> tuple[complex, complex] | None:
    """The turn and shift that take most of these places from before to after, if there is one."""
    best: list[tuple[complex, complex]] = []
    for (a, a_after), (b, b_after) in combinations(pairs, 2):
        if abs(a - b) > slack:
            turn = (a_after - b_after) / (a - b)
            agreeing = [(was, now) for was, now in pairs if abs(a_after + (was - a) * turn - now) < slack]
            best = max(best, agreeing, key=len)
        if len(best) == len(pairs):
            break
    if len(best) < max(3, len(pairs) / 2):
        return None
    before, after = (sum(side) / len(best) for side in zip(*best, strict=True))
    spread = sum(abs(was - before) ** 2 for was, _ in best)
    turn = sum((now - after) * (was - before).conjugate() for was, now in best) / spread
    return (turn, after - before * turn) if 0.5 < abs(turn) < 2 else None


def find_rows(scene: Scene, count: int, cut: int, hands: Sequence[Piece], flipped: bool) -> list[Row]:
    """The likeliest row of `count` wires, and any that is nearly as likely.

    The first `cut` wires may have a tool on them. `hands` marks the defusers' side.
    """
    rows = []
    heaps = stacks([piece for piece in scene.pieces if cut or not piece.face_up])
    for untidiness, line in runs(heaps, count):
        down = (line[-1].at - line[0].at) * 1j
        down /= abs(down)
        sides = [((piece.at - line[0].at) / down).real / piece.length for piece in hands if piece not in line]
        lean = sum(1 if side > 0 else -1 for side in sides if abs(side) > 0.55)
        # With no hands in view, the defusers are taken to sit at the bottom of the picture.
        facing = lean > 0 if lean else (down.imag > 0) != flipped
        row = Row(tuple(line), down) if facing else Row(tuple(line[::-1]), -down)
        row = row.flipped() if flipped and lean else row
        if not any(wire.face_up for wire in row.wires[cut + 1 :]):
            rows.append((untidiness + sum(wire in hands for wire in row.wires), row))
    rows.sort(key=lambda found: found[0])
    return [row for untidiness, row in rows if untidiness < rows[0][0] + 0.15]
