"""Reads cards for the tracker, and knows when two readings are of one card."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, cycle

import numpy as np

from vision.pixels import grown
from vision.read.cards import assemble
from vision.read.indices import BEYOND_DOUBT, distinct, guess_indices, read_indices, read_twice
from vision.read.outlines import DICE_ACROSS, find_outlines
from vision.read.photos import OUTLINER_WIDTHS, largest_zoom, zooms_from
from vision.scene import SURE, Die, Piece
from vision.track.cards.prints import PrintSearch
from vision.track.cards.search import CLOSE, IN_PLACE, Search, has_mark, is_a_card
from vision.track.cards.size import RESIZED, Size, knows_the_deck
from vision.track.reader import Reader, View
from vision.track.schedule import Zone
from vision.track.survey import Survey, likeliest

MOST_BLUR = 0.13  # in steps from rank to suit
SURVEYED, MOST_GUESSES = 600_000, 80  # pixels in each frame, and indices that are read at the end
SEEK_S, SEEK_SQUARES = 0.4, 12  # while their size is not known, cards are sought this often after so large a change
SIZES = 1.7  # by which cards on one table may differ
# In card widths:
USUAL_STEP = 0.15
SAME_OUTLINE, SAME_NAME = 0.45, 0.6  # between two readings of one card
SAME_CORNER, SAME_INDEX, UNMOVED = 0.25, 0.08, 0.035  # between two readings of one index
BRIDGE = 1.0
TWINS = 0.3  # two equal cards lie further apart, if both can be read


def _nearest_marks(piece: Piece, seen: Piece) -> float:
    return min((abs(old - new) for old in piece.marks for new in seen.marks), default=math.inf) / piece.width


def _is_a_corner_of(seen: Piece, card: Piece) -> bool:
    """On a deck with four indices, a corner can mistake which side of it the card is on."""
    if abs(seen.at - card.at) < SAME_NAME * card.width:
        return False
    offsets = ((mark - card.at) / card.axis for mark in seen.marks)
    return any(0.27 < abs(z.real) / card.length < 0.5 and 0.3 < abs(z.imag) / card.width < 0.5 for z in offsets)


def _bridges_a_gap(outline: Piece, cards: list[Piece], width: float) -> bool:
    """The pattern between two cards can pass for a back or a nameless face, which would lie on both."""
    likelier = (card for card in cards if card.id < outline.id or (outline.face_up and (card.card or not card.face_up)))
    offsets = [card.at - outline.at for card in likelier if abs(card.at - outline.at) < BRIDGE * width]
    return any((one * other.conjugate()).real < -((BRIDGE * width / 2) ** 2) for one, other in combinations(offsets, 2))


def _are_two_ends(card: Piece, other: Piece) -> bool:
    """Of one long card. If they were two that overlap, the upper would show an index between their centres."""
    span = other.at - card.at
    is_in_line = abs(span) < card.length and abs((span / card.axis).imag) < TWINS * card.width
    marks = card.marks + other.marks
    return is_in_line and bool(marks) and not any(-0.2 < ((mark - card.at) / span).real < 1.2 for mark in marks)


def _is_seen_twice(card: Piece, later: Piece) -> bool:
    if card.card == later.card:
        is_in_its_place = abs(card.at - later.at) < TWINS * card.width
        return is_in_its_place or _is_a_corner_of(later, card) or _are_two_ends(card, later)
    # An index that another card cuts through can pass for another rank.
    return len(later.guesses) == 1 and _nearest_marks(card, later) < SAME_INDEX


def _apart(view: View, cards: Sequence[Piece]) -> list[Piece]:
    """Nameless outlines show around a card that peeps out from under another."""
    named = [card for card in view.lying.present(Piece) if card.card]
    return [c for c in cards if c.card or all(abs(c.at - other.at) > SAME_OUTLINE * c.width for other in named)]


class Cards(Reader[Piece]):
    def __init__(self) -> None:
        self._size = Size()
        self._prints = PrintSearch(self._size)
        self._search = Search(self._size, self._prints)
        self._survey: Survey | None = None
        self._shown = cycle(zip(OUTLINER_WIDTHS, CLOSE, strict=True))

    @property
    def is_busy(self) -> bool:
        return self.is_surveying or bool(self._prints.backlog)

    def survey(self, view: View) -> Sequence[Piece]:
        if not knows_the_deck(view):
            return ()
        image = view.picture.image
        self._survey = self._survey or Survey(view, zooms_from(image, largest_zoom(image)), guess_indices, SURVEYED)
        guesses = self._survey.advance(view)
        self.is_surveying = not self._survey.is_over
        if not guesses:
            return ()
        self._size.note(view)
        plain = [card for card in view.lying.present(Piece) if card.confidence >= BEYOND_DOUBT]
        new = [guess for guess in guesses if not any(has_mark(card, guess[0]) for card in plain)]
        return self._size.cards_of(view, read_twice(view.picture, likeliest(new, MOST_GUESSES), view.memory))

    def search(self, view: View, zone: Zone) -> Sequence[Piece]:
        size = self._size
        size.note(view)
        large = size.seek(view) if size.sought_at == -math.inf else []
        cards = self._search.cards(view, zone)
        if self._may_be_larger(view, zone, cards):
            presumed = size.width
            large = size.seek(view)
            if not 1 / RESIZED < size.width / presumed < RESIZED:
                view.regions.owe()
        if view.memory.prints and not size.is_known and size.sought_at == view.t:
            self._prints.measure(view, zone, view.memory.prints)
        return large + [card for card in _apart(view, cards) if not any(self.is_same(other, card) for other in large)]

    def catch_up(self, view: View) -> Sequence[Piece]:
        if self._prints.backlog:
            self._size.note(view)
        return _apart(view, self._prints.found(view))

    def _may_be_larger(self, view: View, zone: Zone, found: list[Piece]) -> bool:
        """Whether something has come that is no hand, and no card of the size presumed."""
        if self._size.is_known or view.t - self._size.sought_at <= SEEK_S or not zone.is_still:
            return False
        has_changed = view.t - view.regions.stirred_at[zone.squares].max() < 1
        is_large = np.count_nonzero(zone.squares & ~grown(view.hands.squares, 2)) > SEEK_SQUARES
        return bool(has_changed and is_large and all(card.confidence < SURE for card in found))

    def reread(self, view: View, piece: Piece) -> Piece | None:
        if piece.guesses:
            return self._reread_indices(view, piece)
        if piece.card and view.memory.prints:
            return self._prints.again(view, view.memory.prints, piece)
        reach = piece.length * (1 + 1j)
        part, origin = view.picture.part(piece.at - reach, piece.at + reach)
        # In another size each time, since a pattern passes for a card in few of them.
        usual, close = next(self._shown)
        width = self._size.width if self._size.is_known else piece.width
        found = find_outlines(part, width, close if self._search.is_close else usual)
        outlines = (outline.shifted(origin) for outline in found.pieces if is_a_card(outline, found))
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
        shares_an_index = bool(piece.guesses) and _nearest_marks(piece, seen) < SAME_INDEX
        if piece.card != seen.card:
            is_a_poor_reading = seen.confidence < SURE <= piece.confidence
            return shares_an_index or apart < (SAME_CORNER if is_a_poor_reading else IN_PLACE / 2)
        return shares_an_index or apart < SAME_NAME or _is_a_corner_of(seen, piece)

    def has_moved(self, piece: Piece, seen: Piece) -> bool:
        if piece.face_up != seen.face_up:  # it has been turned over
            return True
        if _is_a_corner_of(seen, piece):
            return False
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
        if not piece.card and _bridges_a_gap(piece, view.lying.showing(Piece), self._size.width):
            return True
        sure = (card for card in view.lying.showing(Piece) if card.confidence >= SURE)
        if piece.confidence < SURE and self._size.is_known and not 1 / SIZES < piece.width / self._size.width < SIZES:
            return True
        if piece.confidence < SURE:
            return any(abs(card.at - piece.at) < SAME_CORNER * card.width or self.is_same(card, piece) for card in sure)
        return any(_is_seen_twice(card, piece) for card in sure if card.id < piece.id)
