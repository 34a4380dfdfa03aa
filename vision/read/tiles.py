"""Finds the wire tiles and info tokens of Bomb Busters that lie flat and face up, and reads them."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.pixels import Pyramid, first_of_each
from vision.read import nets
from vision.read.corrections import NOTHING, Memory
from vision.scene import SURE, TILES, Array, Guess, Piece

ZOOMS = 0.5, 0.28  # for tiles of 20 to 68 pixels across, at 1080p
LEAST_FOUND, WORTH_A_LOOK, LEAST_CHANCE = 0.15, 0.05, 0.5
BESIDE = 0.3  # the chance of a tile there, before the reader has looked
TILE_LENGTH, TOKEN_LENGTH = 3.2, 1.4  # in widths


@dataclass(frozen=True)
class Look:
    at: complex
    down: complex  # along it, and as long as it is wide
    found: float
    chances: Array  # of each of `nets.TILE_LABELS`
    glimpse: Array

    @property
    def chance(self) -> float:
        """That it is a piece at all, by both nets."""
        none = float(self.chances[-1])
        yes = self.found * (1 - none)
        no = (1 - self.found) * none
        return yes / (yes + no + 1e-9)

    @property
    def piece(self) -> Piece:
        best = np.argsort(-self.chances[:-1])[:2]
        width = abs(self.down)
        chances = self.chance * self.chances / (self.chances[:-1].sum() + 1e-9)
        readings = tuple((nets.TILE_LABELS[i], round(float(chances[i]), 4)) for i in best)
        length = width * (TILE_LENGTH if readings[0][0] in TILES else TOKEN_LENGTH)
        guess = self.at, self.down, self.found
        both_ways = self.glimpse, self.glimpse[::-1, ::-1].copy()
        return Piece(self.at, self.down / width, width, length, True, readings, glimpses=both_ways, guesses=(guess,))


def _look_at(picture: Pyramid, guesses: list[Guess], memory: Memory) -> list[Look]:
    if not guesses:
        return []
    crops = [nets.tile_crop(*picture.close_up(at, down, 0.8 * nets.TILE_WIDTH)) for at, down, _ in guesses]
    labels, places, features = np.split(nets.run("tile_reader", np.stack(crops)), nets.TILE_PARTS, 1)
    chances = memory.chances("piece", labels, features)
    looks = []
    for i, ((at, down, found), (x, y, log_size, cos, sin)) in enumerate(zip(guesses, places.tolist(), strict=True)):
        turn = cmath.exp(complex(log_size, cmath.phase(complex(cos, sin)) / 2))
        looks.append(Look(at + down * complex(x, y), down * turn, found, chances[i], crops[i]))
    return looks


def _distinct(looks: list[Look]) -> list[Look]:
    looks = sorted(looks, key=lambda look: -look.found - look.chance)
    places = np.array([look.at for look in looks])
    widths = np.array([abs(look.down) for look in looks])
    return [looks[i] for i in first_of_each(places, 0.6 * widths)]


def guess_tiles(picture: Pyramid, long_side: int) -> list[Guess]:
    """`long_side` is that of the whole frame. A smaller one has smaller tiles, but none can be read below 20 pixels."""
    zooms = ZOOMS if long_side <= 1920 else (*ZOOMS, ZOOMS[1] * 1920 / long_side)
    return [
        (at / zoom, down / zoom, chance)
        for zoom in zooms
        for at, down, chance in nets.tile_guesses(picture.scaled(zoom), LEAST_FOUND)
    ]


def look_twice(picture: Pyramid, guesses: list[Guess], memory: Memory) -> list[Look]:
    """Again from the corrected place, and from both ends."""
    first = _distinct([x for x in _look_at(picture, guesses, memory) if x.chance > WORTH_A_LOOK or x.found > 0.5])
    ones, others = (_look_at(picture, [(x.at, way * x.down, x.found) for x in first], memory) for way in (1, -1))
    return _distinct(
        [
            Look((a.at + b.at) / 2, (a.down - b.down) / 2, a.found, (a.chances + b.chances) / 2, a.glimpse)
            for a, b in zip(ones, others, strict=True)
        ]
    )


def _beside(pieces: list[Piece], known: Sequence[Piece]) -> list[Guess]:
    """The free places next to tiles. In a tight row, the finder can take two for one."""
    tiles = [piece for piece in pieces if piece.card in TILES]
    places = ((tile.point(side, 0), tile) for tile in tiles for side in (-1.05, 1.05))
    return [
        (at, tile.axis * tile.width, BESIDE)
        for at, tile in places
        if not any(piece.holds(at, 0.15 * piece.width) for piece in (*pieces, *known))
    ]


def read_tiles(
    picture: Pyramid, guesses: list[Guess], memory: Memory = NOTHING, known: Sequence[Piece] = ()
) -> list[Piece]:
    """Beside those that are `known` to lie there."""
    pieces = [look.piece for look in look_twice(picture, guesses, memory) if look.chance > LEAST_CHANCE]
    more = (look.piece for look in look_twice(picture, _beside(without_overlaps(pieces), known), memory))
    return without_overlaps([*pieces, *(piece for piece in more if piece.card in TILES and piece.confidence >= SURE)])


def _lies_on(piece: Piece, tile: Piece) -> bool:
    ends = (-0.33, 0, 0.33) if piece.card in TILES else (0,)
    return any(tile.holds(piece.point(0, end)) for end in ends)


def without_overlaps(pieces: list[Piece]) -> list[Piece]:
    """A tile's end can pass for a token or for half of another tile, and a token beside a gap for a tile."""
    tiles: list[Piece] = []
    tokens = [piece for piece in pieces if piece.card not in TILES]
    for tile in (piece for piece in pieces if piece.card in TILES):  # the earlier of two wins
        is_a_token = tile.confidence < SURE and any(_lies_on(t, tile) and t.confidence >= SURE for t in tokens)
        if not (is_a_token or any(_lies_on(tile, other) for other in tiles)):
            tiles.append(tile)
    return [*tiles, *(token for token in tokens if not any(_lies_on(token, tile) for tile in tiles))]
