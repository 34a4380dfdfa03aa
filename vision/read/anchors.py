"""Crops of plain cards, dice and tiles, drawn on the spot, with their names."""

from collections.abc import Callable
from functools import cache
from itertools import cycle, product

import cv2
import numpy as np

from vision.pixels import scaled
from vision.read import nets
from vision.render import art, marks, tiles
from vision.render.dice import BODIES, Thrown, draw_dice, plain_make
from vision.render.stage import centre_of, lay, placing
from vision.scene import LATER_TOKENS, RANKS, SUITS, TILES, TOKENS, Array

Named = tuple[dict[str, str], Array]  # a name for each trait, and the crop


def _index(rank: str, suit: str) -> Named:
    printed = art.face(rank + suit)
    card = cv2.copyMakeBorder(printed.image[..., :3], *(20,) * 4, cv2.BORDER_CONSTANT, value=(70, 90, 60))
    rank_at, suit_at = (complex(*place + 20) / 2 for place in printed.indices[0])
    return {"rank": rank, "suit": suit}, nets.crop(scaled(card, 0.5), (rank_at + suit_at) / 2, suit_at - rank_at)


def _tile(name: str) -> Named:
    table = art.blank(128, 128, (70, 110, 140))
    design = tiles.Design()
    sprite = tiles.named(design, name) if name != "none" else tiles.back(design)
    lay(table, sprite, placing(centre_of(sprite), (64, 64), 0, 0.5))
    return {"piece": name}, nets.tile_crop(table, 64 + 64j, 32j)


@cache
def crops(net: str) -> list[Named]:
    if net == "reader":
        return [_index(rank, suit) for rank, suit in product(RANKS, SUITS)]
    if net == "tile_reader":
        return [_tile(name) for name in (*TILES, *TOKENS, *LATER_TOKENS, "none")]
    rng = np.random.default_rng(0)
    named = []
    styles: list[Callable[[int], Array]] = [marks.pips, marks.numeral, marks.pips, marks.segments, marks.pips]
    for (value, colour), mark in zip(product(range(1, 7), BODIES), cycle(styles), strict=False):
        table = art.blank(64, 64, rng.uniform(60, 190, 3).tolist())
        draw_dice(rng, table, [Thrown(value, 32 + 32j, 32, 0, plain_make(colour, mark), 0.15j)])
        named.append(({"value": str(value), "colour": colour}, nets.die_crop(table, 32 + 32j, 32)))
    return named
