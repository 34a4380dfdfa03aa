"""Learns how large the cards are in the picture, and finds cards whatever their size."""

import math
from statistics import median

import numpy as np

from vision.pixels import Pyramid
from vision.read.cards import assemble
from vision.read.corners import Corner
from vision.read.dice import usual_edge
from vision.read.indices import Index, find_indices
from vision.read.outlines import find_outlines, measure_cards
from vision.read.photos import LARGEST_BACK, USUAL_ACROSS, zooms_from
from vision.scene import SURE, Die, Piece
from vision.track.reader import View

LEAST_USUAL_WIDTH = 100  # pixels, until a card has been seen
WIDE_SIDE = 480  # the picture's long side, when it is searched for large cards
LEAST_WIDTH = 45  # pixels. A nameless outline that is narrower is likelier a die
RESIZED = 1.2  # by so much the cards must differ from what was presumed, for the table to be read again
LEAST_STEP = 5  # pixels. Specks of a pattern can read as cards that would be far too small to read


def knows_the_deck(view: View) -> bool:
    """Whether it is one of playing cards, which is all that the nets know."""
    return not view.memory.prints or view.memory.prints.beside_indices


def whole(view: View) -> tuple[Pyramid, complex]:
    return view.picture.part(*view.regions.box(np.ones(view.regions.grid, bool)))


class Size:
    def __init__(self) -> None:
        self.width = 0.0
        self.is_known = False  # from cards that lie on the table now
        self.corner: Corner | None = None
        self.sought_at = -math.inf

    def note(self, view: View) -> None:
        lying = [*view.lying.present(Piece), *view.lying.hidden(Piece)]
        sure = [card for card in lying if card.confidence >= SURE]
        backs = [card for card in lying if not card.face_up]
        telling = sure or (backs if len(backs) > 1 else [])
        usual = max(LEAST_USUAL_WIDTH, max(view.picture.image.shape) / USUAL_ACROSS)
        self.is_known = bool(telling)
        self.width = median(card.width for card in telling) if telling else self.width or usual
        self.corner = Corner.of([card for card in sure if card.guesses][-9:])

    def assemble(self, indices: list[Index], outlines: list[Piece]) -> list[Piece]:
        return assemble(indices, outlines, self.width if self.is_known else None)

    def cards_of(self, view: View, indices: list[Index]) -> list[Piece]:
        """From indices of any size, anywhere in the picture."""
        indices = [index for index in indices if abs(index.step) > LEAST_STEP]
        if not (cards := assemble(indices, [])):
            return []
        sure = [card for card in cards if card.confidence >= SURE]
        proven = [card for card in sure if len(card.marks) > 1] or ([] if self.is_known else sure)
        self.width = median(card.width for card in proven) if proven else self.width
        picture, origin = whole(view)
        outlines = [outline.shifted(origin) for outline in find_outlines(picture, self.width).pieces]
        return [card for card in self.assemble(indices, outlines) if card.card]

    def seek(self, view: View) -> list[Piece]:
        """In a small copy of the whole picture. Returns the cards that were large enough to read in it."""
        self.sought_at = view.t
        side = max(view.picture.image.shape)
        picture, origin = whole(view)
        if not knows_the_deck(view):
            return []
        indices = find_indices(picture, zooms_from(picture.image, min(1, WIDE_SIDE / side)), view.memory)
        cards = self.cards_of(view, [index.shifted(origin) for index in indices])
        if all(card.confidence < SURE for card in cards):
            width = measure_cards(picture, usual_edge(view.lying.showing(Die)), WIDE_SIDE)
            self.width = width if width and LEAST_WIDTH < width < LARGEST_BACK * side else self.width
        return cards
