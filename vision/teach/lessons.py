"""Names the pieces that the owner has laid out for a lesson, by the lesson and their order alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from vision.pixels import Pyramid, first_of_each
from vision.read.cards import assemble, is_in_corner
from vision.read.corrections import Memory
from vision.read.dice import distinct, guess_dice, look_at, zooms_for
from vision.read.indices import FINDER_WIDTHS, Index, guess_indices, read_indices
from vision.read.matching import cut
from vision.read.outlines import find_outlines
from vision.read.rectangles import find_rectangles
from vision.read.steps import at_once
from vision.read.tiles import guess_tiles, look_twice, without_overlaps
from vision.scene import COLOURS, JOKER, RANKS, SUITS, SURE, Array, Piece

DECK_LESSONS = *SUITS, JOKER
DICE_LESSONS = *"123456", *COLOURS[:-1]
PRINT_WIDTH = 128  # as a printed card is stored
MOST_PIECES = {JOKER: 4} | dict.fromkeys(DICE_LESSONS, 30)


@dataclass(frozen=True)
class Shown:
    corners: list[complex]
    name: str | None  # None while the pieces do not lie as the lesson asks
    glimpses: list[Array]
    known: bool  # it is read as that already, without doubt
    is_print: bool = False  # its glimpse is its whole picture


def _in_reading_order(cards: list[Piece], down: complex) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for card in sorted(cards, key=lambda card: (card.at / down).real):
        if not rows or ((card.at - rows[-1][-1].at) / down).real > 0.5 * card.length:
            rows.append([])
        rows[-1].append(card)
    return [sorted(row, key=lambda card: -(card.at / down).imag) for row in rows]


def _either_way(cards: list[Piece]) -> list[list[list[Piece]]]:
    down = complex(np.sqrt(sum(card.axis**2 for card in cards)) or 1)
    return [_in_reading_order(cards, way * down / abs(down)) for way in (1, -1)]


def _ranked(cards: list[Piece], read: dict[Piece, str | None]) -> dict[Piece, str]:
    """The camera may look from either side. Ranks that it can read tell which, or else the longer row does."""

    def fit(rows: list[list[Piece]]) -> float:
        order = (card for row in rows for card in row)
        agreeing = sum((read[card] or "?")[:-1] == rank for card, rank in zip(order, RANKS, strict=True))
        return agreeing + 1.5 * (len(rows[0]) > len(rows[-1]))

    rows = max(_either_way(cards), key=fit)
    ranks = dict(zip((card for row in rows for card in row), RANKS, strict=True))
    # One number may be misread, but two are out of order, and would spoil the whole deck.
    numbers = ((rank, (read[card] or "?")[:-1]) for card, rank in ranks.items() if rank.isdecimal())
    return ranks if sum(seen.isdecimal() and seen != rank for rank, seen in numbers) < 2 else {}


def _corners(card: Piece, indices: list[Index]) -> list[Index]:
    inside = sorted((index for index in indices if is_in_corner(index, card)), key=lambda index: -index.found)
    places = np.array([index.at for index in inside])
    return [inside[i] for i in first_of_each(places, np.full(len(inside), card.width / 2))]


def _without_indices(frame: Array, lesson: str, memory: Memory) -> list[Shown]:
    """Such a deck is known by its whole pictures."""
    if lesson != JOKER:
        return prints_shown(frame, [rank + lesson for rank in RANKS], memory)
    picture = Pyramid(frame)
    jokers = find_rectangles(picture)
    return _pictured(picture, jokers, [JOKER] * len(jokers), memory) if len(jokers) <= MOST_PIECES[JOKER] else []


def cards_shown(frame: Array, lesson: str, card_width: float, memory: Memory) -> list[Shown]:
    picture = Pyramid(frame)
    outlines = find_outlines(picture, card_width).pieces
    cards = [card for card in outlines if card.face_up]
    if lesson != JOKER and len(cards) < len(RANKS):  # a strange court card can pass for a back
        backs = (p for p in outlines if not p.face_up and all(abs(p.at - card.at) > p.width / 2 for card in cards))
        cards = [*cards, *(replace(back, face_up=True) for back in backs)]
    guesses = guess_indices(picture, [shown / card_width for shown in FINDER_WIDTHS])
    # The finder's own places, since the reader cannot correct a crop of what it does not know.
    indices = [
        index.placed(*guess[:2]) for index, guess in zip(read_indices(picture, guesses, memory), guesses, strict=True)
    ]
    corners = {card: _corners(card, indices) for card in cards}
    if 2 * sum(map(bool, corners.values())) <= len(cards) and (pictured := _without_indices(frame, lesson, memory)):
        return pictured
    pieces = {card: assemble(corners[card], [card]) for card in cards}
    read = {
        card: found[0].card if len(found) == 1 and found[0].confidence >= SURE else None
        for card, found in pieces.items()
    }
    if lesson == JOKER:
        names = dict.fromkeys(cards if len(cards) <= MOST_PIECES[JOKER] else (), JOKER)
    else:
        names = {card: rank + lesson for card, rank in _ranked(cards, read).items()} if len(cards) == len(RANKS) else {}
    return [
        Shown(
            card.corners, names.get(card), [index.glimpse for index in corners[card]], read[card] == names.get(card, "")
        )
        for card in cards
    ]


def _from_the_longer_row(cards: list[Piece], count: int) -> list[Piece]:
    """Nothing on them can be read yet, so only the longer of two rows tells which is the first."""
    rows = max(_either_way(cards), key=lambda rows: len(rows[0])) if len(cards) == count else []
    return [*rows[0], *rows[1]] if len(rows) == 2 and len(rows[0]) != len(rows[1]) else []


def tiles_shown(frame: Array, names: Sequence[str], memory: Memory) -> list[Shown]:
    picture = Pyramid(frame)
    looks = look_twice(picture, guess_tiles(picture, max(frame.shape)), memory)
    # The reader may refuse a design that it has never seen, so the finder's word counts too.
    # Either must be sure, because a wooden table between two tiles looks a little like a yellow one.
    pieces = without_overlaps([look.piece for look in looks if max(look.chance, look.found) >= SURE])
    named = dict(zip(_from_the_longer_row(pieces, len(names)), names, strict=False))
    return [
        Shown(
            piece.corners,
            named.get(piece),
            [*piece.glimpses],
            piece.card == named.get(piece) and piece.confidence >= SURE,
        )
        for piece in pieces
    ]


def _pictured(picture: Pyramid, cards: list[Piece], names: Sequence[str], memory: Memory) -> list[Shown]:
    aspect = median(card.length / card.width for card in cards) if cards else 0
    found = at_once(memory.prints.at(picture, cards)) if memory.prints else []
    shown = []
    for name, card in zip(names, cards, strict=True):
        known = any(p.card == name and p.confidence >= SURE and abs(p.at - card.at) < card.width / 2 for p in found)
        glimpse = cut(picture, card, PRINT_WIDTH, round(PRINT_WIDTH * aspect))
        shown.append(Shown(card.corners, name, [glimpse], known, is_print=True))
    return shown


def prints_shown(frame: Array, names: Sequence[str], memory: Memory) -> list[Shown]:
    picture = Pyramid(frame)
    cards = find_rectangles(picture)  # it measures them more exactly than the outliner does
    if ordered := _from_the_longer_row(cards, len(names)):
        return _pictured(picture, ordered, names, memory)
    return [Shown(card.corners, None, [], False, is_print=True) for card in cards]


def dice_shown(frame: Array, lesson: str, memory: Memory) -> list[Shown]:
    picture = Pyramid(frame)
    looks = look_at(picture, guess_dice(picture, zooms_for(frame, None)), memory)
    # The reader may refuse a face that it has never seen, so the spotter's word counts too.
    dice = [look.die for look in distinct([x for x in looks if x.chance > 0.5 or x.spotted > 0.6])]
    name = lesson if len(dice) <= MOST_PIECES[lesson] else None
    return [
        Shown(die.corners, name, list(die.glimpses), die.confidence >= SURE and lesson in (str(die.value), die.colour))
        for die in dice
    ]
