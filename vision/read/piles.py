"""Counts what lies face down. Backs that overlap are one pile, even if only strips of them show."""

import cmath
from dataclasses import replace

import cv2
import numpy as np

from vision.read import nets
from vision.read.cards import assemble
from vision.read.indices import Index
from vision.read.outlines import Outlines
from vision.scene import Array, Piece

OVERLAP = 0.1  # of a card; outlines of cards that only touch overlap by less
ACROSS = np.linspace(-0.3, 0.3, 7)  # in widths
STRIP, THIN_STRIP = np.linspace(0.47, 0.58, 4), np.linspace(0.54, 0.58, 4)  # in lengths from a card's centre


def _box(piece: Piece) -> cv2.typing.RotatedRect:
    return (piece.at.real, piece.at.imag), (piece.length, piece.width), np.degrees(cmath.phase(piece.axis))


def _overlap(one: Piece, other: Piece) -> bool:
    _, shared = cv2.rotatedRectangleIntersection(_box(one), _box(other))
    return shared is not None and cv2.contourArea(shared) > OVERLAP * one.width * one.length


def _holds(piece: Piece, place: complex) -> bool:
    offset = (place - piece.at) / piece.axis
    return abs(offset.real) < 0.52 * piece.length and abs(offset.imag) < 0.52 * piece.width


def _at(image: Array, places: Array) -> Array:
    x, y = (part.reshape(1, -1).astype(np.float32) for part in (places.real, places.imag))
    row: Array = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]
    return row


def chance_of(surface: int, places: Array, looks: list[Outlines]) -> float:
    return float(np.mean([_at(look.surfaces[surface], places / look.cell - 0.5 - 0.5j) for look in looks]))


def middle_of(piece: Piece) -> Array:
    return piece.at + piece.axis * piece.width * (ACROSS[:, None] + ACROSS * 1j)


def _end(piece: Piece, end: complex, lengths: Array) -> Array:
    return piece.at + end * (lengths * piece.length + ACROSS[:, None] * piece.width * 1j)


def _covered(image: Array, card: Piece, faces: list[Piece], backs: list[Piece], looks: list[Outlines]) -> list[Piece]:
    """Backs that show from under either end of a card, as in a column of patience."""

    def is_like_a_back(places: Array) -> bool:
        """The outliner loses a thin strip. But a table has one deck, and so one colour of back."""
        if not backs or any(other is not card and _holds(other, complex(places.mean())) for other in faces):
            return False
        table = cv2.resize(image, looks[0].surfaces.shape[:0:-1])[looks[0].surfaces[nets.TABLE] > 0.5]
        strip, back = (np.median(_at(image, at), 0) for at in (places, np.array([middle_of(b) for b in backs])))
        return bool(len(table) and abs(strip - back).sum() < 0.35 * abs(np.median(table, 0) - back).sum())

    shown = (
        end
        for end in (card.axis, -card.axis)
        if chance_of(nets.BACK, _end(card, end, STRIP), looks) > 0.45 or is_like_a_back(_end(card, end, THIN_STRIP))
    )
    return [replace(card, at=card.at + end * card.length * 0.4, face_up=False, readings=()) for end in shown]


def find_piles(image: Array, indices: list[Index], looks: list[Outlines]) -> list[Piece]:
    """One card of each. `looks` are at several sizes, since a strip is lost at one and a mat's pattern at another."""
    pieces = assemble(indices, looks[0].pieces + [p for look in looks[1:] for p in look.pieces if not p.face_up])
    faces = [piece for piece in pieces if piece.face_up]
    backs = [p for p in pieces if not p.face_up and chance_of(nets.BACK, middle_of(p), looks) > 0.6]
    return one_of_each_pile(
        backs + [back for card in faces if card.card for back in _covered(image, card, faces, backs, looks)]
    )


def one_of_each_pile(backs: list[Piece]) -> list[Piece]:
    heaps: list[list[Piece]] = []
    for back in backs:
        under = [heap for heap in heaps if any(_overlap(back, other) for other in heap)]
        heaps = [heap for heap in heaps if heap not in under] + [[*(card for heap in under for card in heap), back]]
    return [heap[0] for heap in heaps]
