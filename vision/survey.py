"""What the nets have found on a table, kept up to date one patch at a time."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from vision.motion import grown
from vision.pixels import Pyramid, first_of_each, handy
from vision.read import nets
from vision.read.cards import assemble
from vision.read.corners import Corner, naming
from vision.read.corrections import Memory
from vision.read.dice import find_dice, usual_edge, zooms_for
from vision.read.indices import Index, distinct, find_indices, still_there
from vision.read.outlines import find_outlines
from vision.read.printed import Prints
from vision.scene import SURE, Array, Die, Piece

# Sizes as the nets are shown them: before the table's own are known, and after.
FINDER_WIDTHS, FINDER_STEP = (100, 62), 12  # a card's width, for usual indices and for jumbo ones; an index's step
QUICK_WIDTH, CLOSE_WIDTH = 25, 38  # as the outliner is shown a card
HALF_CARD = 0.9  # from a card's centre to its corner, in widths
SMALL_PATCH = 5  # in squares of a card's width
CELLS = 2  # across a square, in the maps of what covers the table

Within = Callable[[complex], bool]


def _patches(grid: Array) -> Iterator[Array]:
    count, labels = cv2.connectedComponents(grid.astype(np.uint8))
    return (labels == label for label in range(1, count))


def _cells(squares: Array) -> Array:
    return squares.repeat(CELLS, 0).repeat(CELLS, 1)


def _may_be_two(outline: Piece, index: Index, before: list[Index], indices: list[Index]) -> bool:
    """Cards that overlap closely get one outline, which the corner of the lower one then seems to explain."""
    lay_there = any(old.likeliest == index.likeliest and abs(old.at - index.at) < abs(index.step) for old in before)
    others = (other for other in indices if other.likeliest != index.likeliest)
    return lay_there or any(abs(other.centre - outline.at) < 0.8 * outline.width for other in others)


class Survey:
    def __init__(self, grid: tuple[int, int], square: float, card_width: float) -> None:
        self.card_width, self._side = card_width, square * grid[1]
        self.first_width = card_width  # what was read before the width was known may have been missed
        self.cards: list[Piece] = []
        self._cards: list[Piece] = []  # as the nets alone see them
        self.dice: list[Die] = []
        self.skin: Array = np.zeros((grid[0] * CELLS, grid[1] * CELLS), np.float32)
        self._indices: list[Index] = []
        self._outlines: list[Piece] = []
        self._printed: list[Piece] = []
        self._knows_the_deck = True  # whether it is one of playing cards, which is all that the nets know
        self._corner: Corner | None = None
        self.shown = QUICK_WIDTH

    def update(self, picture: Pyramid, changed: Array, busy: Array, memory: Memory) -> None:
        """Reads the changed squares again. What was known under `busy` ones stays, for when the hand has passed."""
        reach = math.ceil(HALF_CARD * self.card_width * changed.shape[1] / self._side)
        stale, zones = grown(changed) & ~busy, grown(changed, reach)
        was_stale = self._within(stale)
        before, self._indices = self._indices, [index for index in self._indices if not was_stale(index.at)]
        prints = memory.prints
        self._printed, self._knows_the_deck = self._printed if prints else [], not prints or prints.beside_indices
        # In a line of cards, an index lies too close to the next card for a search to return to it.
        self._indices += still_there(picture, [index for index in before if was_stale(index.at)], memory)
        for zone in _patches(zones):
            face, back = self._outline(picture, zone, busy, self.shown)
            if self.shown == QUICK_WIDTH and self._is_puzzling(face + back > 0.25, zone):
                self._look_closer(picture, zone, busy)
            new = _cells(stale & zone) & (self.skin < 0.6)
            if self._knows_the_deck:
                # A card that has just been covered may have been known by the covered corner alone.
                self._read_indices(picture, face > 0.5, new & (face + back > 0.05), zone & ~busy, before, memory)
            if prints:
                self._read_prints(picture, stale & zone, busy, prints)
            self._read_dice(picture, stale & zone, new, memory)
        # Cards further off would come out as they did, and are not put together again.
        affected, near = self._within(grown(zones, 2)), self._within(grown(zones, reach + 1))
        parts = [index for index in self._indices if near(index.centre)], [p for p in self._outlines if near(p.at)]
        renewed = [card for card in assemble(*parts, self.card_width) if affected(card.at)]
        self._cards = renewed + [card for card in self._cards if not affected(card.at)]
        others = (c for c in self._cards if all(abs(c.at - print_.at) > c.length / 2 for print_ in self._printed))
        self.cards = [*self._printed, *others]

    def _look_closer(self, picture: Pyramid, zone: Array, busy: Array) -> None:
        """If that finds more, this deck needs the closer look from now on."""
        before = self._outlines
        self._outline(picture, zone, busy, CLOSE_WIDTH)
        if len(self._outlines) > len(before):
            self.shown = CLOSE_WIDTH
        else:
            self._outlines = before

    def _is_puzzling(self, cardboard: Array, zone: Array) -> bool:
        """Whether a fair part of a card shows where no card was outlined."""
        least = 0.3 * (self.card_width * cardboard.shape[1] / self._side) ** 2
        near = self._within(grown(zone, 5))
        beyond = self._beyond((card for card in self._outlines if near(card.at)), 0.2, cardboard)
        return bool(cv2.countNonZero(beyond) > least)

    def _within(self, grid: Array) -> Within:
        zoom, last_row, last_column = grid.shape[1] / self._side, grid.shape[0] - 1, grid.shape[1] - 1

        def within(at: complex) -> bool:
            row, column = int(at.imag * zoom), int(at.real * zoom)
            if not (0 <= row <= last_row and 0 <= column <= last_column):
                row, column = min(max(0, row), last_row), min(max(0, column), last_column)
            return bool(grid[row, column])

        return within

    def _part(self, picture: Pyramid, grid: Array, margin: float) -> tuple[Pyramid, complex]:
        x, y, width, height = (n * self._side / grid.shape[1] for n in cv2.boundingRect(grid.astype(np.uint8)))
        return picture.part(complex(x - margin, y - margin), complex(x + width + margin, y + height + margin))

    def _outline(self, picture: Pyramid, zone: Array, busy: Array, shown: float) -> tuple[Array, Array]:
        """Renews the cards whose centres lie in the zone, and its skin. Returns maps of its faces and backs."""
        part, origin = self._part(picture, zone, 0.7 * self.card_width)
        found = find_outlines(part, self.card_width, shown)
        inside, near, under_way = self._within(zone), self._within(grown(zone)), self._within(busy)
        nearby = [piece for piece in self._outlines if near(piece.at)] if busy.any() else []
        hidden = [piece for piece in nearby if any(map(under_way, (piece.at, *piece.corners)))]
        new = [replace(piece, at=piece.at + origin) for piece in found.pieces if near(piece.at + origin)]
        # A centre on the zone's edge may be measured on either side of it.
        cards = new + hidden + [piece for piece in self._outlines if not inside(piece.at)]
        places = np.array([card.at for card in cards])
        self._outlines = [cards[i] for i in first_of_each(places, np.full(len(cards), 0.3 * self.card_width))]
        # The whole table's, since one patch of a tilted picture has larger cards than another.
        if len(widths := [card.width for card in self._outlines if card.face_up]) > 2 and self._knows_the_deck:
            self.card_width = median(widths)

        cell = self._side / self.skin.shape[1]
        zoom, shift = found.cell / cell, origin / cell + (found.cell / cell - 1) * (0.5 + 0.5j)
        matrix, at_rest = np.array([(zoom, 0, shift.real), (0, zoom, shift.imag)]), _cells(zone & ~busy)
        face, back, hand = (
            cv2.warpAffine(found.surfaces[surface], matrix, self.skin.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
            for surface in (nets.FACE, nets.BACK, nets.HAND)
        )
        np.copyto(self.skin, hand, where=at_rest)
        return face * at_rest, back * at_rest

    def _beyond(self, cards: Iterable[Piece], margin: float, cells: Array) -> Array:
        """Those cells that lie further than `margin` card widths from all the cards."""
        left, zoom = cells.astype(np.uint8), cells.shape[1] / self._side
        for card in cards:
            along, across = (card.axis * (side / 2 + margin * card.width) for side in (card.length, card.width))
            rim = [(card.at + x * along + y * across * 1j) * zoom for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
            cv2.fillConvexPoly(left, np.array([(z.real, z.imag) for z in rim], np.int32), 0)
        return left

    def _read_indices(
        self, picture: Pyramid, cardboard: Array, maybe: Array, zone: Array, before: list[Index], memory: Memory
    ) -> None:
        """Looks where the deck has its index. Only what this leaves unexplained, and may be card, is searched."""
        inside, near = self._within(zone), self._within(grown(zone, 5))
        faces = [card for card in self._outlines if card.face_up and near(card.at)]
        indices, far = [i for i in self._indices if near(i.centre)], [i for i in self._indices if not near(i.centre)]
        named = naming(faces, indices)
        if self._corner:
            found = self._corner.read(picture, [c for c in faces if c not in named and inside(c.at)], memory)
            indices += found.values()
            named |= found
        changed = self._within(maybe)  # white on white shows no change, so a card's middle alone does not tell
        touched = [c for c in named if any(changed(c.point(x, y)) for x in (-0.35, 0, 0.35) for y in (-0.4, 0, 0.4))]
        plain = [card for card in named if not (card in touched and _may_be_two(card, named[card], before, indices))]
        # The outliner's doubt blurs further past a card's edge than its certainty does.
        unexplained = self._beyond(named, 0.1, cardboard) | self._beyond(plain, 0.3, maybe)
        any_size = [shown / self.card_width for shown in FINDER_WIDTHS]
        for patch in (patch for patch in _patches(grown(unexplained, 2)) if unexplained[patch].sum() > 2):
            part, origin = self._part(picture, patch, 0.1 * self.card_width)
            within = self._within(patch)
            # The remembered size is not the last word on a card that it could not name.
            nameless = any(card not in named and within(card.at) for card in faces)
            zooms = (
                [handy(FINDER_STEP / self._corner.step / self.card_width)]
                if self._corner and not nameless
                else any_size
            )
            placed = (index.shifted(origin) for index in find_indices(part, zooms, memory))
            indices += [index for index in placed if within(index.at) and inside(index.at)]
        self._indices = distinct(indices) + far
        if not self._corner or len(named) < len(faces) / 2:  # another deck, perhaps
            self._corner = Corner.of(naming(self._outlines, self._indices)) or self._corner

    def _read_prints(self, picture: Pyramid, stale: Array, busy: Array, prints: Prints) -> None:
        if not stale.any():
            return
        inside, near, under_way = self._within(stale), self._within(grown(stale)), self._within(busy)
        # A card with one end under a hand stays as it was known, since the other end may not tell it.
        hidden = [card for card in self._printed if any(map(under_way, card.marks))]
        # A doubtful end may belong to a card that has since come to show whole.
        ends = {c: c.marks if c.confidence >= SURE else (*c.marks, c.at, c.point(0, 0.4)) for c in self._printed}
        kept = [card for card in self._printed if not any(map(inside, ends[card]))]
        hints = [c for c in self._printed if c not in kept + hidden] + [c for c in self._outlines if near(c.at)]
        # The search is slow, and needless in a small patch where a card with an index has come or gone.
        small = stale.sum() < SMALL_PATCH * (self.card_width * stale.shape[1] / self._side) ** 2
        if small and any(inside(index.at) for index in self._indices) and len(kept) == len(self._printed):
            found = prints.at(picture, hints)
        else:
            found = prints.find(picture, self.card_width, hints, self._part(picture, stale, 0.7 * self.card_width))
        new = [c for c in found if any(map(near, c.marks)) or any(abs(c.at - h.at) < 0.15 * c.width for h in hints)]
        cards = hidden + new + kept
        places = np.array([card.at for card in cards])
        self._printed = [cards[i] for i in first_of_each(places, np.full(len(cards), 0.2 * self.card_width))]
        if self._printed and not self._knows_the_deck:
            self.card_width = median(card.width for card in self._printed)

    def _read_dice(self, picture: Pyramid, stale: Array, worth: Array, memory: Memory) -> None:
        edge, inside = usual_edge(self.dice), self._within(stale)
        zooms = zooms_for(picture.image, edge)
        self.dice = [die for die in self.dice if not inside(die.at)]
        if not worth.any():
            return
        part, origin = self._part(picture, worth, edge or 0.4 * self.card_width)
        near = self._within(grown(stale))
        new = [replace(die, at=die.at + origin) for die in find_dice(part, zooms, memory) if near(die.at + origin)]
        self.dice = new + [d for d in self.dice if all(abs(d.at - other.at) > 0.6 * abs(d.edge) for other in new)]
