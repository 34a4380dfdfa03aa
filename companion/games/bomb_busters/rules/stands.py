"""The tiles on the stands that the Pi holds, and how they are moved."""

from bisect import bisect
from dataclasses import dataclass, replace

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.wires import value_of

Place = tuple[int, int]


@dataclass(frozen=True)
class Tile:
    wire: str  # secret until it is cut
    cut: bool = False
    token: bool = False
    equals_next: bool | None = None  # by a label
    signs: tuple[str, ...] = ()  # on tokens that do not say its value
    marking: m.Marking | None = None
    shows: str | None = None  # once it is cut, if that is not its own wire

    @property
    def value(self) -> str:
        return value_of(self.wire)

    @property
    def has_a_token(self) -> bool:
        return self.token or bool(self.signs)


Stand = tuple[Tile, ...]
Stands = tuple[Stand, ...]


def dealt(deal: m.Deal) -> Stands:
    marked = dict(deal.marked)
    return tuple(
        tuple(Tile(wire, marking=marked.get((stand, at))) for at, wire in enumerate(wires))
        for stand, wires in enumerate(deal.stands)
    )


def _with_stand(stands: Stands, stand: int, tiles: Stand) -> Stands:
    return (*stands[:stand], tiles, *stands[stand + 1 :])


def with_tile(stands: Stands, place: Place, tile: Tile) -> Stands:
    stand, at = place
    return _with_stand(stands, stand, (*stands[stand][:at], tile, *stands[stand][at + 1 :]))


def _unlabelled(tiles: Stand) -> Stand:
    """A label goes when the last of these gets another neighbour."""
    return (*tiles[:-1], *(replace(tile, equals_next=None) for tile in tiles[-1:]))


def without(stands: Stands, place: Place) -> Stands:
    stand, at = place
    return _with_stand(stands, stand, (*_unlabelled(stands[stand][:at]), *stands[stand][at + 1 :]))


def joined(stands: Stands, place: Place, tile: Tile) -> Stands:
    """A token travels with its wire, unless it counts the wires of the stand that it leaves."""
    stand, at = place
    tile = replace(tile, equals_next=None, signs=tuple(sign for sign in tile.signs if not sign.startswith("x")))
    return _with_stand(stands, stand, (*_unlabelled(stands[stand][:at]), tile, *stands[stand][at:]))


def swapped(stands: Stands, swap: m.Swapped) -> Stands:
    given = [stands[stand][at] for stand, at in swap.left]
    for gone, new, tile in zip(swap.left, swap.arrived, given[::-1], strict=True):
        stands = joined(without(stands, gone), new, tile)
    return stands


def sorted_in(stands: Stands, stand: int, wire: str) -> Place:
    """To the right of its equals, and between the marked wires at the ends."""
    tiles = stands[stand]
    first = next((at for at, tile in enumerate(tiles) if not tile.marking), 0)
    return stand, first + bisect([float(tile.wire) for tile in tiles if not tile.marking], float(wire))
