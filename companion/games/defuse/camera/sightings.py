"""What a scene shows of a bomb: where the wires are, and which card lies where beside them."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from companion.follow.gate import UNREAD, Sighted
from companion.follow.rows import AS_LIKELY, Landmarks, StandIn, Tally, all_pieces, untidiness_of
from companion.follow.visibility import Visibility
from companion.games.defuse.camera.row import Place, Row, find_rows
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.state import CODE_RANKS, Bomb, tool_of
from vision.scene import JOKER, SURE, Piece, Scene

# The places at a wire, in card lengths towards the defusers:
SPARKS, WIRE, KINGS = -1, 0, 1
CODE_CARDS = frozenset(rank + suit for rank in CODE_RANKS for suit in SUITS)


@dataclass(frozen=True)
class Sighting(Sighted):
    place: Place

    @property
    def may_be_code(self) -> bool:
        """Then it may be the expert's peek, and neither its picture nor its readings may be shown."""
        return any(is_code_card(card) for card, _ in self.piece.readings)


def is_king(card: str) -> bool:
    return card[0] == "K"


def is_code_card(card: str) -> bool:
    return card in CODE_CARDS


def is_tool(card: str) -> bool:
    return card != UNREAD and not is_king(card) and not is_code_card(card)


def _name(piece: Piece, bomb: Bomb, taken: list[str | None]) -> tuple[str, bool]:
    """A doubtful reading is settled if just one of its likely cards is known to be out, and is nowhere else."""
    if piece.card is None:  # jokers are the cards most often printed without an index
        return JOKER if "safety_pin" in bomb.setup.variants and JOKER not in taken else UNREAD, False
    if piece.confidence >= SURE:
        return piece.card, taken.count(piece.card) == 1
    known = bomb.hands | bomb.spent | {king.card for king in bomb.kings}
    fits = [(card, odds) for card, odds in piece.readings if card in known and card not in taken]
    if len(fits) == 1 and fits[0][1] > 0.2 and not is_code_card(piece.card):
        return fits[0][0], True
    return piece.card, False


@dataclass(frozen=True)
class Home:
    """Where a card last lay in the open hands."""

    track: int
    offset: complex


class Sightings:
    def __init__(self) -> None:
        self.scene = Scene(0, (0, 0), ())
        self.row: Row | None = None
        self.in_place = False  # whether the row lies where `row` says
        self.crowded = False  # another face-down card lies in line with it, and could be a wire
        self.all: list[Sighting] = []
        self.homes: dict[str, Home] = {}
        self.visibility = Visibility()
        self._landmarks = Landmarks()
        self._stand_in = StandIn()
        self._flipped = False

    @property
    def settled(self) -> bool:
        """Whether enough of the table has been read to put its moves in order."""
        return self.in_place and not self.visibility.catching_up

    def look(self, scene: Scene, bomb: Bomb) -> None:
        self.scene = scene
        self._stand_in.look(scene)
        self._follow_row(bomb)
        if not (self.row and self.in_place):
            self.all = [replace(sighting, hidden=True) for sighting in self.all]
            return
        self.visibility.look(scene)
        self.all = self._sightings(self.row, bomb)
        hands = [s for s in self.in_hands(bomb) if s.sure]
        self.homes |= {s.card: Home(s.piece.id, self.row.offset(s.piece.at)) for s in hands}
        showing: dict[Hashable, bool] = {place: self.shows(*place) for place in self.places(SPARKS, WIRE, KINGS)}
        self.visibility.watch(showing | {s.card: not s.hidden for s in hands})

    def _sightings(self, row: Row, bomb: Bomb) -> list[Sighting]:
        taken = [piece.card for piece in self.scene.pieces if piece.confidence >= SURE]
        shown = {piece.id for piece in self.scene.pieces}
        sightings: list[Sighting] = []
        for piece in all_pieces(self.scene):
            if not piece.face_up:
                continue
            hidden = piece.id not in shown
            card, sure = _name(piece, bomb, [*taken, piece.card] if hidden and piece.confidence >= SURE else taken)
            # The tracker cannot follow a card that it reads in doubt where it has been laid.
            if hidden and any(s.sure and s.card == card for s in sightings):
                continue
            age = self.visibility.age(piece)
            missed = self.visibility.missed(piece)
            sightings.append(Sighting(card, sure, piece, age, hidden, missed, row.place(piece)))
        return sightings

    def find(self, card: str | None) -> Sighting | None:
        return next((s for s in self.all if s.card == card), None)

    def places(self, *depths: int, first: int = 1) -> list[tuple[int, int]]:
        wires = range(first, len(self.row.wires) + 1) if self.row else ()
        return [(wire, depth) for wire in wires for depth in depths]

    def shows(self, wire: int, lengths: float = WIRE) -> bool:
        """Whether nothing covers a wire, or the place so many card lengths below it."""
        row = self.row
        return bool(row and self.scene.shows(row.beside(wire, lengths), row.wires[wire - 1].width / 2))

    def kings(self) -> list[Sighting]:
        return [s for s in self.all if is_king(s.card) and s.place.zone in ("on", "touching", "below")]

    def _is_at_bomb(self, s: Sighting, bomb: Bomb) -> bool:
        if s.place.zone not in ("above", "far above"):
            return s.place.zone in ("on", "touching")
        if not (bomb.begun and self.row):
            return False
        # That is where sparks go, but a defuser who sits across the table keeps a hand there too.
        offset = self.row.offset(s.piece.at)
        return all(abs(home.offset - offset) >= 1.2 * s.piece.length for home in self.homes.values())

    def _tools(self, bomb: Bomb, at_bomb: bool) -> list[Sighting]:
        spent = bomb.spent
        unspent = (s for s in self.all if is_tool(s.card) and s.card not in spent)
        return [s for s in unspent if self._is_at_bomb(s, bomb) == at_bomb]

    def at_bomb(self, bomb: Bomb) -> list[Sighting]:
        """Tools on or above a wire that no cut accounts for."""
        return self._tools(bomb, at_bomb=True)

    def in_hands(self, bomb: Bomb) -> list[Sighting]:
        return self._tools(bomb, at_bomb=False)

    def played(self, bomb: Bomb) -> list[Sighting]:
        """In the order of play. A card above a wire has sparked already, so it came before one that lies on it."""
        played = (s for s in self.at_bomb(bomb) if m.Dismiss(card=s.card) not in bomb.dismissed)
        return sorted(played, key=lambda s: (s.place.wire, "above" not in s.place.zone, s.piece.landed))

    def played_again(self, bomb: Bomb) -> list[Sighting]:
        """Spent cards on the wire that is next."""
        on_next = (s for s in self.all if (s.place.zone, s.place.wires) == ("on", (bomb.wire,)))
        return [s for s in on_next if any(v.card == s.card and v.wire != bomb.wire for v in bomb.verdicts)]

    def missing(self, bomb: Bomb) -> list[str]:
        """Cards of the open hands that are nowhere on the table, less those that a tapped cut may have used."""
        gone = sorted(bomb.hands - {s.card for s in self.all})
        for verdict in bomb.verdicts:
            if not verdict.card and (used := [card for card in gone if tool_of(card) == verdict.tool]):
                gone.remove(used[-1])
        return gone

    def is_renamed(self, s: Sighting, bomb: Bomb) -> bool:
        """Whether this is a missing card, read again as another."""
        return any(self.homes[card].track == s.piece.id for card in self.missing(bomb) if card in self.homes)

    def _follow_row(self, bomb: Bomb) -> None:
        scene = self.scene
        if bomb.flipped != self._flipped:
            self._flipped = bomb.flipped
            self.row = None
        tally = self._landmarks.tally(self.row.wires, scene) if self.row else Tally(bomb.setup.level.wires)
        # One bare place is an expert having a look.
        self.in_place = tally.recognised and tally.bare <= 1
        in_doubt = not self.in_place or (tally.bare and not tally.steady)
        # The fuse could pass for a wire that is out of sight, so once play has begun a search needs cause.
        rows = self._find_rows(bomb, tally) if in_doubt or bomb.dealt is None else []
        if not rows and not (bomb.turns or bomb.kings):
            rows = self._tidier_rows(bomb, tally)
        if rows:
            self.row = rows[0]
            self.in_place = True
            self.crowded = len(rows) > 1
        if self.row and self.in_place:
            self.row = self.row.nudged(scene)
        if rows or (self.in_place and tally.certain):
            self._landmarks.note(scene)

    def _tidier_rows(self, bomb: Bomb, tally: Tally) -> list[Row]:
        """A wire may have been overlooked at first, or a pattern taken for one."""
        to_beat = untidiness_of(self.row.wires) - AS_LIKELY if self.row else 0
        rows = self._find_rows(bomb, tally) if to_beat > AS_LIKELY else []
        return [row for row in rows if untidiness_of(row.wires) < to_beat]

    def _find_rows(self, bomb: Bomb, tally: Tally) -> list[Row]:
        # When all has moved, the hidden pieces are not where they last showed.
        pieces = all_pieces(self.scene) if self.in_place and not tally.bare else self.scene.pieces
        tools = [piece for piece in pieces if piece.card and is_tool(piece.card) and piece.card not in bomb.spent]
        if 2 * len(tools) < len(bomb.hands):  # the defusers' side would be a guess
            return []
        count = bomb.setup.level.wires
        backs = tuple(
            replace(piece, face_up=False) for piece in pieces if not piece.card
        )  # a dim one passes for a face
        if bomb.dealt is None and bomb.wire == 1:
            pieces = (*backs, *tools)  # the first cut may have been quicker than the camera
        marks = CODE_CARDS | {verdict.card for verdict in bomb.verdicts if verdict.card and verdict.result == "cut"}
        rows = find_rows(pieces, count, bomb.wire - 1, tools, marks, bomb.flipped)
        if not rows and (bomb.dealt is None or tally.jolted):  # a hand may have rested on one of them all along
            pieces += tuple(self._stand_in.presumed(backs, count, self.scene))
            rows = find_rows(pieces, count, bomb.wire - 1, tools, marks, bomb.flipped)
        return rows
