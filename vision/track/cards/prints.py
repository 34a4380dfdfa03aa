"""Searches zones for cards that are known by their pictures. That is slow, so the answers come some frames later."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from vision.read.printed import COMPARISON, NEAREST, Prints
from vision.read.steps import Steps, unless
from vision.scene import SURE, Array, Piece
from vision.track.backlog import Backlog
from vision.track.cards.size import RESIZED, Size, whole
from vision.track.looks import Look
from vision.track.reader import View
from vision.track.schedule import Zone

LARGEST = 3.3  # card widths from corner to corner, of the squares that one card changes
PATIENCE_S = 0.17  # a verdict waits for it, and the next card may cover this one
FIRST_MISSES = 8  # in a row end the first look at a zone. The sweep finds what it leaves
NETS = 5  # their work on a zone

Sightings = list[tuple[Piece, Look]]
Unexplained = Callable[[list[Piece]], Array]  # the squares that are worth a search by now, beside these cards


def _apart(hints: list[Piece], cards: list[Piece], lengths: float) -> list[Piece]:
    return [hint for hint in hints if all(abs(hint.at - card.at) > lengths * hint.length for card in cards)]


class PrintSearch:
    def __init__(self, size: Size) -> None:
        self._size = size
        self.backlog = Backlog[tuple[Piece, Look]](PATIENCE_S)
        self._is_measuring = False

    def search(self, view: View, zone: Zone, prints: Prints, hints: list[Piece], unexplained: Unexplained) -> None:
        """`hints` are what the nets made of the zone. They stand, unless a stored card lies there."""

        def sightings(cards: list[Piece]) -> Sightings:
            return [(card, Look(card, view.picture)) for card in cards]

        def is_a_move(card: Piece) -> bool:
            lying = (*view.lying.present(Piece), *view.lying.hidden(Piece))
            is_known = any(other.card == card.card and other.holds(card.at) for other in lying)
            return not (zone.is_first or zone.is_swept or is_known)

        def at_the_hints() -> Steps[Sightings]:
            cards = yield from prints.at(view.picture, hints)
            if (squares := unexplained(cards)).any():
                cards += yield from prints.at(view.picture, self._shaped_like_a_card(view, squares))
            if (squares := unexplained(cards)).any():
                # A wide change is mostly an arm's, and cards lie near other cards.
                is_unlikely = not cards if zone.is_first else self._is_wide(view, squares)
                self.backlog.add(by_keypoints(cards), zone, view.t, is_unlikely=is_unlikely)
                return sightings(cards)
            return sightings(cards + _apart(hints, cards, 0.5))

        def by_keypoints(first: list[Piece]) -> Steps[Sightings]:
            known = first + [card for card in view.lying.unchanged(Piece, view.t) if card.confidence >= SURE]
            cards = []
            if (squares := unexplained(first)).any():
                width = self._size.width
                part = Zone(*view.regions.box(squares), squares).part(view.picture, 0.3 * width)
                ends = _apart(hints, first, 0.2)
                patience = FIRST_MISSES if zone.is_first else math.inf
                cards = yield from prints.find(view.picture, width, ends, part, known, is_a_move, patience)
                if any(map(is_a_move, cards)):  # the rest can wait for another zone
                    view.regions.owe(unexplained(first + cards))
            return sightings(cards + _apart(hints, first + cards, 0.5))

        self.backlog.spend(NETS)
        self.backlog.add(at_the_hints(), zone, view.t, is_urgent=True)

    def _is_wide(self, view: View, squares: Array) -> bool:
        low, high = view.regions.box(squares)
        return abs(high - low) > LARGEST * self._size.width

    def _shaped_like_a_card(self, view: View, squares: Array) -> list[Piece]:
        """A new card that has changed just its own place mostly lies as its neighbours do."""
        low, high = view.regions.box(squares)
        at = (low + high) / 2
        others = (card for card in (*view.lying.showing(Piece), *view.lying.hidden(Piece)) if card.card)
        nearest = min(others, key=lambda card: abs(card.at - at), default=None)
        if not nearest or self._is_wide(view, squares):
            return []
        return [Piece(at, nearest.axis, self._size.width, nearest.length, True)]

    def measure(self, view: View, zone: Zone, prints: Prints) -> None:
        """Unless the searches before it find a card of the size presumed."""

        def steps() -> Steps[Sightings]:
            size = self._size
            if width := (yield from unless(lambda: size.is_known, prints.measure(whole(view)[0], size.width))):
                if not 1 / RESIZED < width / size.width < RESIZED:
                    view.regions.owe()
                size.width = width
            self._is_measuring = False
            return []

        if not self._is_measuring and not zone.is_swept:
            self._is_measuring = True
            self.backlog.add(steps(), replace(zone, is_first=True), view.t)

    def again(self, view: View, prints: Prints, card: Piece) -> Piece | None:
        self.backlog.spend((2 + NEAREST) * COMPARISON)
        return prints.again(view.picture, card)

    def found(self, view: View) -> Sequence[Piece]:
        """Those that still lie as they did when their search began."""
        cards = []
        for card, look in self.backlog.advance(view.t):
            if look.shows(view.picture):
                cards.append(card)
            else:
                view.regions.owe(view.regions.under(card.at, card.sides))
        return cards
