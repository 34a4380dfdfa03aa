"""Follows wire tiles and tokens from frame to frame, reading only what has changed and come to rest."""

from collections.abc import Callable
from dataclasses import replace

from vision.backlog import Backlog
from vision.motion import Motion, grown
from vision.pixels import Pyramid
from vision.read.corrections import NOTHING, Memory
from vision.read.tiles import guess_tiles, read_tiles, without_overlaps
from vision.scene import SURE, Array, Piece, Scene

ARM_S, FRESH_S = 0.4, 5
REACH = 2  # squares from a tile's middle to its end
UNMOVED = 0.15  # of its width
REMEMBERED = 60  # pieces that have gone, or lie under a resting hand


class TileTracker:
    def __init__(self, memory: Callable[[], Memory] = lambda: NOTHING) -> None:
        self._recall, self._memory = memory, NOTHING
        self._shape: tuple[int, ...] = ()

    def _start(self, frame: Array, t: float) -> None:
        self._shape, self._motion = frame.shape, Motion(frame)
        self._backlog, self._scene = Backlog(self._motion), Scene(t, self._motion.size, ())
        self._gone: list[Piece] = []

    def look(self, frame: Array, t: float) -> Scene:
        if frame.shape != self._shape:
            self._start(frame, t)
        motion, backlog, pieces = self._motion, self._backlog, list(self._scene.pieces)
        if (memory := self._recall()) is not self._memory:
            self._memory = memory
            backlog.owe_all()
        if not (backlog.touched.any() or motion.stirs(frame, t)):
            return replace(self._scene, t=t)
        picture = Pyramid(frame)
        changed, relit = motion.note(picture, t)
        if relit:
            backlog.owe_all()
        backlog.touched |= changed
        due, busy = backlog.due(t, ARM_S)
        due &= ~grown(busy, 2 * REACH)  # or a tile could be read while a finger hides one end
        if due.any():
            backlog.done(due)
            pieces = self._read(picture, t, grown(due, REACH), pieces)
        self._scene = motion.scene(t, tuple(pieces), backlog.touched, ())
        return self._scene

    def _read(self, picture: Pyramid, t: float, squares: Array, pieces: list[Piece]) -> list[Piece]:
        def is_due(at: complex, reach: float = 0) -> bool:
            return bool(squares[self._motion.around(at, reach)].any())

        guesses = []
        for box in self._motion.boxes(squares, 2 * REACH):
            part, origin = picture.part(*box)
            guesses += [(at + origin, down, chance) for at, down, chance in guess_tiles(part, max(self._shape))]
        # Also a tile that only reaches into those squares, or its end would pass for a token.
        near = read_tiles(picture, [guess for guess in guesses if is_due(guess[0], 2 * abs(guess[1]))], self._memory)
        found = [piece for piece in near if is_due(piece.at, piece.width / 2)]
        before = [*(piece for piece in pieces if is_due(piece.at)), *self._gone]
        new = [self._since(piece, before, t) for piece in found]
        # A doubt about a place that has long lain still is the table's own pattern, read along with a neighbour.
        new = [
            p for p in new if p.confidence >= SURE or t - p.landed < FRESH_S or any(_lies_as(p, was) for was in pieces)
        ]
        # A piece at the rim of those squares is read again too, and must not count twice.
        kept = [p for p in pieces if not is_due(p.at) and all(abs(p.at - other.at) > p.width / 2 for other in new)]
        self._gone = [was for was in before if not any(_lies_as(piece, was) for piece in new)][:REMEMBERED]
        return without_overlaps(sorted([*kept, *new], key=lambda piece: -piece.confidence))

    def _since(self, piece: Piece, before: list[Piece], t: float) -> Piece:
        moved = float(self._motion.moved_at[self._motion.around(piece.at, piece.width / 2)].max(initial=-1))
        landed = next((was.landed for was in (*before, *self._scene.pieces) if _lies_as(piece, was)), None)
        return replace(piece, landed=(moved if moved >= 0 else t) if landed is None else landed)


def _lies_as(piece: Piece, was: Piece) -> bool:
    return piece.card == was.card and abs(piece.at - was.at) < UNMOVED * piece.width
