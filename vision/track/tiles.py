"""Reads the wire tiles and tokens of Bomb Busters for the tracker."""

import math
from collections.abc import Sequence
from statistics import median

from vision.pixels import grown
from vision.read.outlines import find_outlines
from vision.read.tiles import LEAST_CHANCE, guess_tiles, look_twice, read_tiles, without_overlaps
from vision.scene import SURE, TILES, Piece
from vision.track.hands import SHOWN
from vision.track.reader import Reader, View
from vision.track.schedule import Zone

USUAL_ACROSS = 64  # tiles in the picture's long side
CARD = 3.9  # a playing card's width in tiles, by which the outliner is told the size of a hand
FRESH_S = 5
UNMOVED, MOST_BLUR = 0.15, 0.08  # in widths


def _is_its_end(token: Piece, tile: Piece) -> bool:
    """With a finger on the rest of it, a tile's end passes for a token."""
    offset = (token.at - tile.at) / tile.axis
    is_at_its_end = abs(offset.real) < 0.55 * tile.length and abs(offset.imag) < 0.4 * tile.width
    return is_at_its_end and tile.card in TILES and tile.confidence >= SURE


class Tiles(Reader[Piece]):
    held_s = 0.7  # fingers hide a tile that they hold, and those that rest on its stand reach its end
    sees_still_hands = False  # dark cloth between tiles passes for one

    def search(self, view: View, zone: Zone) -> Sequence[Piece]:
        known = view.lying.unchanged(Piece, view.t)
        side = max(view.picture.image.shape)
        width = median(piece.width for piece in known) if known else side / USUAL_ACROSS
        part, origin = zone.part(view.picture, 1.3 * CARD * width)
        view.hands.note(find_outlines(part, CARD * width, SHOWN), origin, zone, CARD * width, view.t)
        if not (worth := zone.squares & ~view.hands.squares).any():
            return ()
        # Also a tile that only reaches into the zone, or its end would pass for a token.
        part, origin = zone.part(view.picture, 4 * width)
        near = grown(worth, math.ceil(2 * width / view.regions.square))
        guesses = [
            (at + origin, down, chance)
            for at, down, chance in guess_tiles(part, side)
            if near[view.regions.between(at + origin, at + origin)].any()
            and not any(piece.confidence >= SURE and abs(piece.at - at - origin) < piece.width / 2 for piece in known)
        ]
        found = read_tiles(view.picture, guesses, view.memory, known)
        return [piece for piece in found if piece.confidence >= SURE or self._is_fresh(view, piece)]

    @staticmethod
    def _is_fresh(view: View, piece: Piece) -> bool:
        """A doubt about a place that has long lain still is the table's own pattern."""
        regions = view.regions
        return bool(
            view.t - regions.stirred_at[regions.under(piece.at, piece.sides)].max(initial=regions.began) < FRESH_S
        )

    def reread(self, view: View, piece: Piece) -> Piece | None:
        looks = look_twice(view.picture, list(piece.guesses), view.memory)
        return next((look.piece for look in looks if look.chance > LEAST_CHANCE), None)

    def most_blur(self, piece: Piece) -> float:
        return MOST_BLUR * piece.width

    def is_same(self, piece: Piece, seen: Piece) -> bool:
        return abs(piece.at - seen.at) < 0.6 * piece.width

    def has_moved(self, piece: Piece, seen: Piece) -> bool:
        return abs(piece.at - seen.at) > UNMOVED * piece.width

    def may_have_become(self, piece: Piece, seen: Piece, unseen_s: float) -> bool:
        return piece.card == seen.card and abs(piece.at - seen.at) < UNMOVED * piece.width

    def refutes(self, view: View, piece: Piece) -> bool:
        near = [other for other in view.lying.showing(Piece) if abs(other.at - piece.at) < 4 * piece.width]
        if any(other.id < piece.id and other.card == piece.card and self.is_same(other, piece) for other in near):
            return True
        if piece.card not in TILES and any(_is_its_end(piece, tile) for tile in (*near, *view.lying.hidden(Piece))):
            return True
        return piece not in without_overlaps(sorted(near, key=lambda other: -other.confidence))
