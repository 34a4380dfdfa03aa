"""Reads the cards and dice in a single photograph."""

from dataclasses import dataclass, replace
from statistics import median

from vision.pixels import Pyramid
from vision.read.cards import assemble
from vision.read.corrections import NOTHING, Memory
from vision.read.dice import find_dice, usual_edge
from vision.read.indices import find_indices
from vision.read.outlines import find_outlines, measure_cards
from vision.read.piles import find_piles
from vision.read.printed import Prints
from vision.read.steps import at_once
from vision.read.tiles import guess_tiles, read_tiles
from vision.scene import SURE, Array, Die, Piece

SMALLEST_SIDE = 48
USUAL_ACROSS = 16  # cards in the picture's long side
OUTLINER_WIDTHS = 30, 24, 38
DIE_EDGES = 0.12, 0.6  # in card widths: 8 to 38 mm
LARGEST_BACK = 0.25  # of the picture. With no face to give the scale, what is wider is taken for a mat


@dataclass(frozen=True)
class Reading:
    size: tuple[int, int]
    cards: list[Piece]  # face up, named or not
    piles: list[Piece]  # face down
    dice: list[Die]


def zooms_from(image: Array, largest: float) -> list[float]:
    """Every size at which it is worth searching."""
    return [zoom for n in range(20) if (zoom := largest * 0.5 ** (n / 2)) * min(image.shape[:2]) >= SMALLEST_SIDE]


def largest_zoom(image: Array) -> float:
    side = max(image.shape)
    return 2**0.5 if side < 1300 else 1.0 if side <= 2600 else 0.5


def is_in_scale(die: Die, cards: list[Piece]) -> bool:
    """Beside cards that are sure. A small card's pips can pass for a die as wide as itself, and so can a pattern."""
    widest = 0.5 if die.confidence >= SURE else 0.4
    if any(abs(die.at - card.at) <= card.length / 2 and abs(die.edge) >= widest * card.width for card in cards):
        return False
    if die.confidence >= SURE or not cards:
        return True
    return DIE_EDGES[0] < abs(die.edge) / median(card.width for card in cards) < DIE_EDGES[1]


def read_tiles_photo(image: Array, memory: Memory = NOTHING) -> Reading:
    """The wire tiles and tokens of Bomb Busters, which come as its `cards`."""
    picture = Pyramid(image)
    tiles = read_tiles(picture, guess_tiles(picture, max(image.shape)), memory)
    return Reading((image.shape[1], image.shape[0]), tiles, [], [])


def read_photo(image: Array, memory: Memory = NOTHING) -> Reading:
    picture = Pyramid(image)
    reading = _by_the_nets(picture, memory)
    return _with_prints(reading, picture, memory.prints) if memory.prints else reading


def _with_prints(reading: Reading, picture: Pyramid, prints: Prints) -> Reading:
    about = median(card.width for card in reading.cards) if reading.cards else max(reading.size) / USUAL_ACROSS
    unread = [card for card in reading.cards if card.confidence < SURE]
    found = at_once(prints.find(picture, at_once(prints.measure(picture, about)) or about, unread))

    def others(pieces: list[Piece]) -> list[Piece]:
        return [piece for piece in pieces if not any(card.holds(piece.at) for card in found)]

    return replace(reading, cards=found + others(reading.cards), piles=others(reading.piles))


def _by_the_nets(picture: Pyramid, memory: Memory) -> Reading:
    """Nothing is known about the pieces' size, so every zoom is searched."""
    image = picture.image
    largest = largest_zoom(image)
    size = image.shape[1], image.shape[0]
    indices = find_indices(picture, zooms_from(image, largest), memory)
    dice = find_dice(picture, zooms_from(image, largest / 2**0.5), memory)
    cards = assemble(indices, [])
    sure = [card for card in cards if card.confidence >= SURE]
    width = median(card.width for card in sure) if sure else measure_cards(picture, usual_edge(dice))
    if not width or (not sure and width > LARGEST_BACK * max(size)):
        return Reading(size, cards, [], dice)
    looks = [find_outlines(picture, width, shown) for shown in OUTLINER_WIDTHS]
    pieces = assemble(indices, looks[0].pieces)
    dice = [die for die in dice if is_in_scale(die, sure)]
    return Reading(size, [piece for piece in pieces if piece.face_up], find_piles(image, indices, looks), dice)
