"""Reads cards for the tracker. Knowing their size, and where the deck prints its index, saves most searching."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from statistics import median

import cv2
import numpy as np

from vision.pixels import grown, handy
from vision.read import nets
from vision.read.cards import assemble
from vision.read.corners import Corner
from vision.read.dice import usual_edge
from vision.read.indices import (
    BEYOND_DOUBT,
    FINDER_WIDTHS,
    Index,
    distinct,
    find_indices,
    guess_indices,
    read_indices,
    read_twice,
)
from vision.read.outlines import DICE_ACROSS, Outlines, find_outlines, measure_cards
from vision.read.photos import LARGEST_BACK, OUTLINER_WIDTHS, largest_zoom, zooms_from
from vision.read.piles import chance_of, middle_of
from vision.read.printed import Prints
from vision.scene import SURE, Array, Die, Piece
from vision.track.hands import CELLS, in_cells
from vision.track.reader import Reader, View
from vision.track.schedule import Zone
from vision.track.survey import Survey

USUAL_ACROSS, LEAST_USUAL_WIDTH = 16, 100  # cards in the picture's long side, and pixels: until one has been seen
# Sizes as the nets are shown them.
QUICK_WIDTH, CLOSE_WIDTH = 25, 38  # a card, for the outliner
FINDER_STEP = 12  # an index, for the finder
WIDE_SIDE, WIDE_S = 480, 0.4  # the picture's long side, when it is searched for cards of any size; and how often
MOST_BLUR = 0.13  # in steps from rank to suit
LEAST_STEP = 5  # in pixels
SURVEYED = 600_000  # pixels in each frame
RESIZED = 1.2  # by so much the cards must differ from what was presumed, for the table to be read again
CHANGED_S = 1
# In card widths.
USUAL_STEP = 0.15
HALF_CARD = 0.9  # from the centre to a corner
IN_PLACE, SAME_OUTLINE, SAME_NAME = 0.15, 0.45, 0.6  # between two readings of one card
TWINS = 0.3  # two equal cards lie further apart, if both can be read
SIZES = 1.7  # by which cards on one table may differ
SAME_CORNER, UNMOVED = 0.25, 0.035  # between two readings of one index
# In squares of a card's width: too little to search, as much as must show of a print, and too much to be no card.
SCRAP, PRINT, PUZZLING = 0.1, 0.3, 0.3


def _knows_the_deck(view: View) -> bool:
    """Whether it is one of playing cards, which is all that the nets know."""
    return not view.memory.prints or view.memory.prints.beside_indices


def _beyond(view: View, cards: Sequence[Piece], margin: float, cells: Array) -> Array:
    """Those cells that lie further than `margin` card widths from all the cards."""
    left, zoom = cells.astype(np.uint8), CELLS / view.regions.square
    for card in cards:
        wider = replace(card, width=card.width * (1 + 2 * margin), length=card.length + 2 * margin * card.width)
        rim = [(corner - view.regions.corner) * zoom for corner in wider.corners]
        cv2.fillConvexPoly(left, np.array([(z.real, z.imag) for z in rim], np.int32), 0)
    return left


def _is_a_card(outline: Piece, found: Outlines) -> bool:
    """A pattern passes for a back more easily than for a face. A strange back is plainly a card, if half like a face."""
    face, back = (chance_of(kind, middle_of(outline), [found]) for kind in (nets.FACE, nets.BACK))
    return outline.face_up or back > 0.6 or face + back > 0.85


def _nearest_marks(piece: Piece, seen: Piece) -> float:
    return min((abs(old - new) for old in piece.marks for new in seen.marks), default=math.inf) / piece.width


class Cards(Reader[Piece]):
    def __init__(self) -> None:
        self._width, self._shown = 0.0, QUICK_WIDTH
        self._corner: Corner | None = None
        self._sizes = cycle(OUTLINER_WIDTHS)
        self._is_sized = False  # whether cards on the table tell their size
        self._survey: Survey | None = None
        self._sized_at = self._looked_wide_at = -math.inf

    # The cards' size

    def _note_the_size(self, view: View) -> None:
        if self._sized_at == view.t:
            return
        self._sized_at, lying = view.t, [*view.lying.unchanged(Piece, math.inf), *view.lying.hidden(Piece)]
        sure = [card for card in lying if card.confidence >= SURE]
        backs = [card for card in lying if not card.face_up]
        telling = sure or (backs if len(backs) > 1 else [])
        self._is_sized = bool(telling)
        usual = max(LEAST_USUAL_WIDTH, max(view.picture.image.shape) / USUAL_ACROSS)
        self._width = median(card.width for card in telling) if telling else self._width or usual
        self._corner = Corner.of([card for card in sure if card.guesses][-9:])

    def survey(self, view: View) -> Sequence[Piece]:
        image = view.picture.image
        if not _knows_the_deck(view):
            return ()
        self._survey = self._survey or Survey(view, zooms_from(image, largest_zoom(image)), guess_indices, SURVEYED)
        guesses, self.is_surveying = self._survey.advance(view), not self._survey.is_over
        sure = [card for card in view.lying.unchanged(Piece, math.inf) if card.confidence >= BEYOND_DOUBT]
        new = [guess for guess in guesses if not any(self._has_mark(card, guess[0]) for card in sure)]
        return self._cards_of(view, read_twice(view.picture, new, view.memory))

    def _cards_of(self, view: View, indices: list[Index]) -> list[Piece]:
        """Whatever their size."""
        # Specks of a pattern can read as cards that would be far too small to read.
        indices = [index for index in indices if abs(index.step) > LEAST_STEP]
        if not (cards := assemble(indices, [])):
            return []
        sure = [card for card in cards if card.confidence >= SURE]
        proven = [card for card in sure if len(card.marks) > 1] or ([] if self._is_sized else sure)
        self._width = median(card.width for card in proven) if proven else self._width
        whole, origin = view.picture.part(*view.regions.box(np.ones(view.regions.grid, bool)))
        outlines = [outline.shifted(origin) for outline in find_outlines(whole, self._width).pieces]
        return [card for card in assemble(indices, outlines, self._width if self._is_sized else None) if card.card]

    def _look_wide(self, view: View) -> list[Piece]:
        """At a small copy of the whole picture, for cards that are larger than expected."""
        self._looked_wide_at, side = view.t, max(view.picture.image.shape)
        whole, origin = view.picture.part(*view.regions.box(np.ones(view.regions.grid, bool)))
        if view.memory.prints and not _knows_the_deck(view):
            self._width = view.memory.prints.measure(whole, self._width) or self._width
            return []
        indices = find_indices(whole, zooms_from(whole.image, min(1, WIDE_SIDE / side)), view.memory)
        cards = self._cards_of(view, [index.shifted(origin) for index in indices])
        if all(card.confidence < SURE for card in cards):
            width = measure_cards(whole, usual_edge(view.lying.showing(Die)), WIDE_SIDE)
            self._width = width if width and width < LARGEST_BACK * side else self._width
        return cards

    # Searching

    def search(self, view: View, zone: Zone) -> Sequence[Piece]:
        self._note_the_size(view)
        first = self._look_wide(view) if self._looked_wide_at == -math.inf else []
        return [*first, *self._search(view, zone, first)]

    def _search(self, view: View, zone: Zone, found_already: list[Piece]) -> Sequence[Piece]:
        if self._is_explained(view, zone):
            return ()
        found, origin = self._outline(view, zone)
        view.hands.note(found, origin, zone, self._width, view.t)
        new = in_cells(grown(zone.squares)) & ~view.hands.all
        if not new.any():
            return ()
        outlines = [piece.shifted(origin) for piece in found.pieces if _is_a_card(piece, found)]
        outlines = [piece for piece in outlines if zone.holds(piece.at, HALF_CARD * self._width)]
        unchanged = [card for card in self._explaining(view, zone) if zone.holds(card.at, 2 * self._width)]
        fresh = [piece for piece in outlines if not any(self._is_outline_of(piece, card) for card in unchanged)]
        face, back = (view.hands.surface(found, origin, kind) for kind in (nets.FACE, nets.BACK))
        maybe = new & (face + back > 0.05) if self._is_sized or zone.squares.all() else new
        # A known card explains all of its own outline. In a line, that outline is the top card's.
        known = [piece for piece in outlines if piece not in fresh]
        unexplained = _beyond(view, known, 0.3, maybe).view(bool) | (new & ~_beyond(view, fresh, 0, new).view(bool))
        indices = self._read_indices(view, fresh, unexplained) if _knows_the_deck(view) else []
        cards = assemble(indices, fresh, self._width if self._is_sized else None)
        if prints := view.memory.prints:
            printed = self._read_prints(view, zone, prints, cards, new)
            cards = printed + [c for c in cards if all(abs(c.at - other.at) > c.length / 2 for other in printed)]
        if self._needs_a_wide_look(view, zone, cards):
            width, cards = self._width, cards + self._look_wide(view)
            if not 1 / RESIZED < self._width / width < RESIZED:
                view.regions.owe()
        lying = [card for card in view.lying.unchanged(Piece, math.inf) if card.card]
        # Nameless outlines show around a card that peeps out from under another.
        cards = [c for c in cards if not any(self.is_same(other, c) for other in found_already)]
        return [c for c in cards if c.card or all(abs(c.at - other.at) > SAME_OUTLINE * c.width for other in lying)]

    def _explaining(self, view: View, zone: Zone) -> list[Piece]:
        """The cards that need no search. One whose look has just changed may have another on it."""
        cards = view.lying.unchanged(Piece, view.t - CHANGED_S)
        return [card for card in cards if card.face_up or not zone.is_swept]

    def _is_explained(self, view: View, zone: Zone) -> bool:
        """Whether all but a scrap of it lies on known cards that stand apart, as when a shadow crosses them."""
        if (zone.squares & view.hands.squares).any():
            return False
        near = [card for card in self._explaining(view, zone) if zone.holds(card.at, card.length)]
        apart = [card for card in near if all(card is other or abs(card.at - other.at) > card.width for other in near)]
        known = [card for card in apart if card.confidence >= SURE or not card.face_up]
        return self._area(view, _beyond(view, known, 0.25, in_cells(zone.squares))) < SCRAP

    def _needs_a_wide_look(self, view: View, zone: Zone, cards: list[Piece]) -> bool:
        has_changed = view.t - view.regions.stirred_at[zone.squares].max() < 1
        is_large = np.count_nonzero(zone.squares & ~grown(view.hands.squares, 2)) > 12
        is_due = view.t - self._looked_wide_at > WIDE_S and zone.is_still and has_changed and is_large
        return bool(is_due and not self._is_sized and all(card.confidence < SURE for card in cards))

    @staticmethod
    def _is_outline_of(outline: Piece, card: Piece) -> bool:
        is_read = card.confidence >= SURE or not card.face_up
        return (
            is_read and abs(outline.at - card.at) < IN_PLACE * card.width and abs((outline.axis / card.axis).imag) < 0.2
        )

    def _outline(self, view: View, zone: Zone) -> tuple[Outlines, complex]:
        part, origin = zone.part(view.picture, 1.5 * self._width)
        found = find_outlines(part, self._width, self._shown)
        if self._shown == QUICK_WIDTH and zone.is_still and self._is_puzzling(view, zone, found, origin):
            closer = find_outlines(part, self._width, CLOSE_WIDTH)
            if len(closer.pieces) > len(found.pieces):  # this deck needs the closer look from now on
                self._shown, found = CLOSE_WIDTH, closer
        return found, origin

    def _is_puzzling(self, view: View, zone: Zone, found: Outlines, origin: complex) -> bool:
        """Whether a fair part of a card shows where none was outlined, and none is known."""
        cardboard = sum(view.hands.surface(found, origin, kind) for kind in (nets.FACE, nets.BACK)) > 0.25
        cards = [*(piece.shifted(origin) for piece in found.pieces), *view.lying.showing(Piece)]
        near = [card for card in cards if zone.holds(card.at, 1.5 * self._width)]
        beyond = _beyond(view, near, 0.2, cardboard & in_cells(zone.squares))
        return self._area(view, beyond) > PUZZLING

    def _read_indices(self, view: View, outlines: list[Piece], maybe: Array) -> list[Index]:
        """Looks where the deck has its index. Only what this leaves unexplained, and may be card, is searched."""
        faces, lying = [card for card in outlines if card.face_up], view.lying.unchanged(Piece, math.inf)
        named = self._corner.read(view.picture, faces, view.memory) if self._corner else {}
        # Cards that overlap closely get one outline, which the corner of the lower one then seems to explain.
        plain = [card for card, index in named.items() if not any(self._has_mark(c, index.at) for c in lying)]
        unexplained = _beyond(view, plain, 0.3, maybe)
        unexplained |= maybe & ~_beyond(view, [card for card in faces if card not in plain], 0, maybe).view(bool)
        indices, cell = list(named.values()), view.regions.square / CELLS
        stats = cv2.connectedComponentsWithStats(grown(unexplained, 2).view(np.uint8))[2][1:]
        for x, y, width, height, area in stats.tolist():
            if area <= 35:  # a cell or two
                continue
            low = view.regions.corner + complex(x, y) * cell
            part, origin = view.picture.part(low, low + complex(width, height) * cell)
            indices += [index.shifted(origin) for index in find_indices(part, self._zooms(), view.memory)]
        return distinct(indices)

    @staticmethod
    def _has_mark(card: Piece, at: complex) -> bool:
        return any(abs(mark - at) < IN_PLACE * card.width for mark in card.marks)

    def _zooms(self) -> list[float]:
        if self._corner:
            return [handy(FINDER_STEP / self._corner.step / self._width)]
        return [shown / self._width for shown in FINDER_WIDTHS]

    def _read_prints(self, view: View, zone: Zone, prints: Prints, cards: list[Piece], new: Array) -> list[Piece]:
        """The search is slow. It is needless where known cards, or those with an index, explain the change."""
        named = [card for card in (*view.lying.unchanged(Piece, view.t), *cards) if card.confidence >= SURE]
        hints = [card for card in cards if card.confidence < SURE]
        unexplained = _beyond(view, named, 0.5 if prints.beside_indices else 0.2, new & ~grown(view.hands.all, 2))
        if self._area(view, unexplained) < PRINT or not zone.is_still:
            return prints.at(view.picture, hints)
        return prints.find(view.picture, self._width, hints, zone.part(view.picture, 0.7 * self._width))

    def _area(self, view: View, cells: Array) -> float:
        """In squares of a card's width."""
        return float(cv2.countNonZero(cells) * (view.regions.square / CELLS / self._width) ** 2)

    # Known cards

    def reread(self, view: View, piece: Piece) -> Piece | None:
        if piece.guesses:
            return self._reread_indices(view, piece)
        if piece.card and view.memory.prints:
            return view.memory.prints.again(view.picture, piece)
        reach = piece.length * (1 + 1j)
        part, origin = view.picture.part(piece.at - reach, piece.at + reach)
        # In another size each time, since a pattern passes for a card in few of them.
        found = find_outlines(part, self._width, next(self._sizes))
        outlines = (outline.shifted(origin) for outline in found.pieces if _is_a_card(outline, found))
        return next((outline for outline in outlines if self.is_same(piece, outline)), None)

    @staticmethod
    def _reread_indices(view: View, piece: Piece) -> Piece | None:
        first, *others = piece.guesses
        indices = read_indices(view.picture, [first], view.memory)
        if indices[0].chance < BEYOND_DOUBT or piece.confidence < BEYOND_DOUBT:
            indices += read_indices(view.picture, others, view.memory)
        anchored = [replace(index, centre=piece.at) for index in distinct(indices)]
        if not (seen := max(assemble(anchored, []), key=lambda card: card.confidence, default=None)):
            return None
        shift = min((seen.marks[0] - mark for mark in piece.marks), key=abs)
        moved = piece.shifted(shift) if abs(shift) > UNMOVED * piece.width else piece
        return replace(moved, readings=seen.readings, glimpses=seen.glimpses)

    def most_blur(self, piece: Piece) -> float:
        return MOST_BLUR * (abs(piece.guesses[0][1]) if piece.guesses else USUAL_STEP * piece.width)

    def is_told_by_look(self, piece: Piece) -> bool:
        return bool(piece.card) and not piece.guesses  # a print is too slow to read again for less cause

    def is_same(self, piece: Piece, seen: Piece) -> bool:
        apart = abs(piece.at - seen.at) / piece.width
        if not (piece.card or seen.card):  # in poor light, a back may be taken for a face
            return apart < SAME_OUTLINE
        if not (piece.card and seen.card):
            return piece.face_up == seen.face_up and apart < SAME_OUTLINE
        shares_an_index = bool(piece.guesses) and _nearest_marks(piece, seen) < 0.08
        return shares_an_index or apart < (SAME_NAME if piece.card == seen.card else IN_PLACE / 2)

    def has_moved(self, piece: Piece, seen: Piece) -> bool:
        if piece.face_up != seen.face_up:  # it has been turned over
            return True
        if piece.guesses and (apart := _nearest_marks(piece, seen)) < SAME_CORNER:
            return apart > UNMOVED
        return abs(piece.at - seen.at) > IN_PLACE * piece.width or abs((piece.axis / seen.axis).imag) > 0.2

    def may_have_become(self, piece: Piece, seen: Piece, unseen_s: float) -> bool:
        if piece.card or seen.card:  # a deck has each card once
            return piece.card == seen.card and (seen.confidence >= SURE or self.is_same(piece, seen))
        return self.is_same(piece, seen)

    def refutes(self, view: View, piece: Piece) -> bool:
        """A die or a court card's picture can pass for a back, and a card's second corner for another card."""
        dice = (die for die in view.lying.showing(Die) if piece.holds(die.at))
        if not piece.card and any(piece.width < DICE_ACROSS * abs(die.edge) for die in dice):
            return True
        sure = (card for card in view.lying.showing(Piece) if card.confidence >= SURE)
        if piece.confidence < SURE and self._is_sized and not 1 / SIZES < piece.width / self._width < SIZES:
            return True
        if piece.confidence < SURE:
            return any(abs(card.at - piece.at) < SAME_CORNER * card.width or self.is_same(card, piece) for card in sure)
        twins = (card for card in sure if card.card == piece.card and card.id < piece.id)
        return any(abs(card.at - piece.at) < TWINS * card.width for card in twins)
