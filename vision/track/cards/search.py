"""Searches a zone for cards of a known size, with as little of the slow finder as will do."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.pixels import grown, handy
from vision.read import nets
from vision.read.indices import FINDER_WIDTHS, Index, distinct, find_indices
from vision.read.outlines import Outlines, find_outlines
from vision.read.piles import chance_of, middle_of
from vision.read.printed import Prints
from vision.scene import CARDS, SURE, Array, Piece
from vision.track.cards.prints import PrintSearch
from vision.track.cards.size import Size, knows_the_deck
from vision.track.hands import CELLS, SHOWN, in_cells, in_squares
from vision.track.reader import View
from vision.track.schedule import Zone

CLOSE = 44, 38, 50  # a card's widths as the outliner is shown it, for a deck that needs a closer look
FINDER_STEP = 12  # an index's, as the finder is shown it
CHANGED_S = 1  # a card whose look has changed within this may have another one on it
SPECK = 35  # cells that a speck or two take up, with their margin
# In card widths:
HALF_CARD = 0.9  # from the centre to a corner
IN_PLACE = 0.15  # between two readings of a card that has not moved
# In squares of a card's width: too little to search, as much as must show of a print, and too much to be no card.
SCRAP, PRINT, PUZZLING = 0.1, 0.3, 0.3


def is_a_card(outline: Piece, found: Outlines) -> bool:
    """A pattern may pass for a faint back. A strange back is plainly a card, even if it is half like a face."""
    face, back = (chance_of(kind, middle_of(outline), [found]) for kind in (nets.FACE, nets.BACK))
    return outline.face_up or back > 0.6 or face + back > 0.85


def has_mark(card: Piece, at: complex) -> bool:
    return any(abs(mark - at) < IN_PLACE * card.width for mark in card.marks)


def _is_outline_of(outline: Piece, card: Piece) -> bool:
    return abs(outline.at - card.at) < IN_PLACE * card.width and abs((outline.axis / card.axis).imag) < 0.2


def _on(view: View, cards: Sequence[Piece], margin: float = 0) -> Array:
    """The cells within `margin` card widths of any of the cards."""
    cells = np.zeros(view.hands.all.shape, np.uint8)
    zoom = CELLS / view.regions.square
    for card in cards:
        wider = replace(card, width=card.width * (1 + 2 * margin), length=card.length + 2 * margin * card.width)
        rim = [(corner - view.regions.corner) * zoom for corner in wider.corners]
        cv2.fillConvexPoly(cells, np.array([(z.real, z.imag) for z in rim], np.int32), 1)
    return cells.view(bool)


def _cardboard(view: View, found: Outlines, origin: complex) -> Array:
    """For each cell, the chance that a card lies there."""
    chances: Array = view.hands.surface(found, origin, nets.FACE) + view.hands.surface(found, origin, nets.BACK)
    return chances


class Search:
    def __init__(self, size: Size, prints: PrintSearch) -> None:
        self._size = size
        self._prints = prints
        self.is_close = False

    def _area(self, view: View, cells: Array) -> float:
        """In squares of a card's width."""
        return float(np.count_nonzero(cells) * (view.regions.square / CELLS / self._size.width) ** 2)

    def cards(self, view: View, zone: Zone) -> list[Piece]:
        width = self._size.width
        known = self._known(view, zone)
        if self._is_explained(view, zone, known):
            return []
        found, origin = self._outline(view, zone)
        view.hands.note(found, origin, zone, width, view.t)
        new = in_cells(grown(zone.squares)) & ~view.hands.all
        if not new.any():
            return []
        outlines = [piece.shifted(origin) for piece in found.pieces if is_a_card(piece, found)]
        outlines = [piece for piece in outlines if zone.holds(piece.at, HALF_CARD * width)]
        # A known card explains all of its own outline. In a line, that outline is the top card's.
        explained = [piece for piece in outlines if any(_is_outline_of(piece, card) for card in known)]
        fresh = [piece for piece in outlines if piece not in explained]
        may_be_card = _cardboard(view, found, origin) > 0.05 if self._size.is_known or zone.is_first else new
        unexplained = new & ((may_be_card & ~_on(view, explained, 0.3)) | _on(view, fresh))
        indices = self._indices(view, fresh, unexplained) if knows_the_deck(view) else []
        cards = self._size.assemble(indices, fresh)
        return self._printed(view, zone, view.memory.prints, cards, new) if view.memory.prints else cards

    def _known(self, view: View, zone: Zone) -> list[Piece]:
        """The cards nearby that need no search. The sweep tries backs too, since a court card can pass for one."""
        near = (c for c in view.lying.unchanged(Piece, view.t - CHANGED_S) if zone.holds(c.at, 2 * self._size.width))
        return [card for card in near if card.confidence >= SURE or not (card.face_up or zone.is_swept)]

    def _is_explained(self, view: View, zone: Zone, known: list[Piece]) -> bool:
        """Whether all but a scrap of it lies on known cards that stand apart, as when a shadow crosses them."""
        if (zone.squares & view.hands.squares).any():
            return False
        apart = [c for c in known if all(c is other or abs(c.at - other.at) > c.width for other in known)]
        return self._area(view, in_cells(zone.squares) & ~_on(view, apart, 0.25)) < SCRAP

    def _outline(self, view: View, zone: Zone) -> tuple[Outlines, complex]:
        part, origin = zone.part(view.picture, 1.5 * self._size.width)
        found = find_outlines(part, self._size.width, CLOSE[0] if self.is_close else SHOWN)
        may_be_a_print = view.memory.prints and not zone.is_swept
        if zone.is_still and not (self.is_close or may_be_a_print) and self._is_puzzling(view, zone, found, origin):
            closer = find_outlines(part, self._size.width, CLOSE[0])
            if len(closer.pieces) > len(found.pieces):  # this deck needs the closer look from now on
                self.is_close = True
                found = closer
        return found, origin

    def _is_puzzling(self, view: View, zone: Zone, found: Outlines, origin: complex) -> bool:
        """Whether a fair part of a card shows where none was outlined, or the table seems to have no card at all."""
        if zone.is_swept and not (self._size.is_known or found.pieces):
            return True
        cards = [*(piece.shifted(origin) for piece in found.pieces), *view.lying.showing(Piece)]
        near = [card for card in cards if zone.holds(card.at, 1.5 * self._size.width)]
        cardboard = in_cells(zone.squares) & (_cardboard(view, found, origin) > 0.25)
        return self._area(view, cardboard & ~_on(view, near, 0.2)) > PUZZLING

    def _indices(self, view: View, outlines: list[Piece], unexplained: Array) -> list[Index]:
        """Looks where the deck has its index. Only what this leaves unexplained is searched."""
        faces = [card for card in outlines if card.face_up]
        corner = self._size.corner
        # Cards that overlap closely get one outline, which the corner of the lower one then seems to explain.
        lying = [*view.lying.present(Piece), *view.lying.hidden(Piece)]

        def is_old(index: Index) -> bool:
            name = CARDS[index.likeliest]
            return any(has_mark(card, index.at) or (card.card == name and card.holds(index.at)) for card in lying)

        named = corner.read(view.picture, faces, view.memory, is_old) if corner else {}
        plain = [card for card, index in named.items() if not is_old(index)]
        others = [card for card in faces if card not in plain]
        unexplained = unexplained & (~_on(view, plain, 0.3) | _on(view, others))
        indices = list(named.values())
        cell = view.regions.square / CELLS
        patches = cv2.connectedComponentsWithStats(grown(unexplained, 2).view(np.uint8))[2][1:]
        for x, y, width, height, area in patches.tolist():
            if area > SPECK:
                low = view.regions.corner + complex(x, y) * cell
                part, origin = view.picture.part(low, low + complex(width, height) * cell)
                indices += [index.shifted(origin) for index in find_indices(part, self._zooms(), view.memory)]
        return distinct(indices)

    def _zooms(self) -> list[float]:
        if corner := self._size.corner:
            return [handy(FINDER_STEP / corner.step / self._size.width)]
        return [shown / self._size.width for shown in FINDER_WIDTHS]

    def _printed(self, view: View, zone: Zone, prints: Prints, cards: list[Piece], new: Array) -> list[Piece]:
        """Returns the cards that need not wait for it. Keypoints are needless where cards explain the change."""
        sure = [card for card in cards if card.confidence >= SURE]
        changed = new & ~grown(view.hands.all, 2)
        regions = view.regions
        corner = regions.corner

        def unexplained(found: list[Piece]) -> Array:
            """It is asked in a later frame. What has stirred since will be read again."""
            named = [card for card in view.lying.unchanged(Piece, view.t) if card.confidence >= SURE] + sure
            rest = changed & ~_on(view, named, 0.5 if prints.beside_indices else 0.2) & ~_on(view, found, 0.5)
            stirred = in_squares(rest) & (regions.stirred_at > view.t) & (not zone.is_first)
            regions.owe(stirred)
            rest &= in_cells(grown(regions.drawn) & ~stirred)
            is_worth_it = zone.is_still and self._area(view, rest) >= PRINT and corner == regions.corner
            return in_squares(rest) & is_worth_it

        self._prints.search(view, zone, prints, [card for card in cards if card not in sure], unexplained)
        return sure
