"""What a scene shows of a round: where the lines are, and which card lies in which."""

from collections.abc import Hashable
from dataclasses import dataclass

from companion.follow.gate import UNREAD, Sighted
from companion.follow.rows import Landmarks, StandIn, Tally, all_pieces
from companion.follow.visibility import Visibility
from companion.games.explosiv.camera.heads import Heads, find_heads, plus_of
from companion.games.explosiv.rules.moves import DISCARDS
from companion.games.explosiv.rules.state import Board
from vision.scene import SURE, Piece, Scene


@dataclass(frozen=True)
class Sighting(Sighted):
    line: int  # or DISCARDS
    depth: float


def is_value_card(card: str | None, board: Board) -> bool:
    return bool(card and card[:-1] in set(board.setup.ranks) and card[-1] in board.setup.suits)


class Sightings:
    def __init__(self) -> None:
        self.scene = Scene(0, (0, 0), ())
        self.heads: Heads | None = None
        self.in_place = False  # whether they lie where `heads` says
        self.taken_away = False  # the places of several heads are seen to be bare
        self.crowded = False  # another card lies in line with them, and could be a head
        self.all: list[Sighting] = []  # from the heads down
        self.depths: dict[tuple[str, int], float] = {}  # the nearest to its head that a card has lain in a line
        self.scorings = 0  # when it last looked
        self.cleared = False  # since the last scoring. Until then, what lies in the lines is left over
        self.left_over: set[tuple[str, int]] = set()  # from the last round, or from another game
        self.visibility = Visibility()  # of each line's "head", and of its "end", where the next card goes
        self._landmarks = Landmarks()
        self._stand_in = StandIn()
        self._away: dict[str, complex] = {}  # where cards lie that are in no line, from the middle of the heads
        self._down: complex | None = None
        self._mirrored = False

    @property
    def settled(self) -> bool:
        """Whether enough of the table has been read to put its moves in order."""
        return self.in_place and not self.visibility.catching_up

    def look(self, scene: Scene, board: Board) -> None:
        self.scene = scene
        self._note_scoring(board)
        self._stand_in.look(scene)
        self._follow_heads(board)
        if not (self.heads and self.in_place):
            return
        self.visibility.look(scene)
        playing = board.in_round and (self.cleared or bool(board.turns))
        self.heads, lines = self._likeliest_way(self.heads, board, playing)
        seen = [self._sighting(self.heads, piece, line) for piece, line in lines.items() if playing or line != DISCARDS]
        self.all = sorted(seen, key=lambda s: s.depth)
        self.visibility.watch(self._showing(self.heads))
        self.cleared = self.cleared or self.is_bare()
        if not self.cleared and len(self.lying) > 2 * len(board.setup.suits):
            self.left_over |= {(s.card, s.line) for s in self.lying}
        for s in seen:
            self.depths[s.card, s.line] = min(s.depth, self.depths.get((s.card, s.line), s.depth))
        self._note_hands(self.heads, {s.piece.id for s in seen})

    def _note_scoring(self, board: Board) -> None:
        if len(board.scorings) != self.scorings:
            self.scorings = len(board.scorings)
            self.cleared = False
            self.depths = {}
            self._away = {}
            self.left_over = {(card, n) for n, line in enumerate(board.scored_lines, 1) for card in line.cards}

    def _sighting(self, heads: Heads, piece: Piece, line: int) -> Sighting:
        return Sighting(
            card=piece.card or UNREAD,
            sure=piece.confidence >= SURE,
            piece=piece,
            age=self.visibility.age(piece),
            hidden=all(shown.id != piece.id for shown in self.scene.pieces),
            missed=self.visibility.missed(piece),
            line=line,
            depth=heads.depth(piece),
        )

    def _showing(self, heads: Heads) -> dict[Hashable, bool]:
        showing: dict[Hashable, bool] = {}
        for line, head in enumerate(heads.cards, 1):
            end = max((s.depth + 0.5 for s in self.lying if s.line == line), default=1)
            showing["head", line] = self.scene.shows(head.at)
            showing["end", line] = self.scene.shows(heads.below(line, end), head.width / 2)
        return showing

    def places(self, *parts: str) -> list[tuple[str, int]]:
        lines = range(1, len(self.heads.cards) + 1) if self.heads else ()
        return [(part, line) for part in parts for line in lines]

    @property
    def lying(self) -> list[Sighting]:
        """In the lines."""
        return [s for s in self.all if s.line != DISCARDS and s.card != UNREAD]

    def is_bare(self) -> bool:
        """Whether nothing lies below the heads. A resting hand may have kept one line out of sight."""
        unseen = sum(not self.visibility.has_seen(end) for end in self.places("end"))
        return self.in_place and not self.lying and unseen <= self.settled

    def find(self, card: str, line: int) -> Sighting | None:
        return next((s for s in self.all if (s.card, s.line) == (card, line)), None)

    def _follow_heads(self, board: Board) -> None:
        scene = self.scene
        under_way = board.under_way
        tally = self._landmarks.tally(self.heads.cards, scene) if self.heads else Tally(board.setup.lines)
        # Heads may be covered or taken off, while the cards below them show that the table is where it was.
        steady = under_way and tally.steady
        self.in_place = steady or (tally.recognised and tally.bare <= under_way)
        self.taken_away = tally.bare > 1
        intact = self.in_place and not tally.bare
        # When all has moved, the hidden pieces are not where they last showed.
        pieces = all_pieces(scene) if intact else scene.pieces
        # A head that stands in for an explosive card may be turned over when its line explodes.
        candidates = [piece for piece in pieces if not is_value_card(piece.card, board)]
        rows = [] if steady or (intact and under_way) else find_heads(candidates, board.setup.lines)
        if not rows and (not self.heads or tally.jolted):  # a hand may have rested on one of them all along
            rows = find_heads(
                [*candidates, *self._stand_in.presumed(candidates, board.setup.lines, scene)], board.setup.lines
            )
            rows = [row for row in rows if not self.heads or row.is_spaced_as(self.heads)]
        if rows:
            self.heads = rows[0]
            self.in_place = True
            self.crowded = len(rows) > 1
        elif self.heads and self.in_place:
            self.heads = self.heads.nudged(candidates)
        if rows or (self.in_place and tally.certain):
            self._landmarks.note(scene)

    def _likeliest_way(self, heads: Heads, board: Board, playing: bool) -> tuple[Heads, dict[Piece, int]]:
        """The cards that have been played tell how the lines run. Before that: as last time, or where there is room."""
        known = board.places if board.in_round else {}
        faces = [piece for piece in all_pieces(self.scene) if piece.face_up and piece not in heads.cards]
        faces = [piece for piece in faces if piece.card in known or not self._lies_away(piece, heads)]
        names = {piece.card for piece in faces}
        unseen = [0] * len(heads.cards)
        for card, line in known.items():
            unseen[line - 1] += line != DISCARDS and card not in names
        towards = self._down or self.scene.middle - heads.middle

        def fit(found: tuple[Heads, dict[Piece, int]]) -> tuple[float, ...]:
            way, places = found
            in_lines = [(piece, line) for piece, line in places.items() if line != DISCARDS and piece.card and playing]
            dealt = zip(way.cards, board.lines if board.in_round else (), strict=False)
            agreeing = sum(known.get(piece.card or UNREAD) == line for piece, line in in_lines)
            agreeing += sum(plus_of(head) == line.plus for head, line in dealt)
            return agreeing, len(in_lines), (towards / way.down).real > 0, way.mirrored == self._mirrored

        way, places = max(((way, way.sort(faces, unseen)) for way in heads.ways()), key=fit)
        if any(known.get(piece.card or UNREAD) == line != DISCARDS for piece, line in places.items()):
            self._down = way.down
            self._mirrored = way.mirrored
        return way, places

    def _lies_away(self, piece: Piece, heads: Heads) -> bool:
        was = self._away.get(piece.card or UNREAD)
        return was is not None and abs(piece.at - heads.middle - was) < 0.4 * piece.width

    def _note_hands(self, heads: Heads, placed: set[int]) -> None:
        """A line may grow towards an open hand, whose cards are not played until they move."""
        for piece in self.scene.pieces:
            if piece.card and piece.id in placed:
                self._away.pop(piece.card, None)
            elif piece.card and self._is_apart(piece, heads):
                self._away[piece.card] = piece.at - heads.middle

    def _is_apart(self, piece: Piece, heads: Heads) -> bool:
        """Whether no unseen card can be joining it to a line."""
        between = (piece.at - heads.down * heads.length * lengths for lengths in (0.5, 1, 1.5))
        return self.settled and all(map(self.scene.shows, between))
