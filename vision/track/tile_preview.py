"""Between games the tracker looks for cards and dice. This lets the camera's page name tiles and tokens too."""

import math
from collections.abc import Callable
from dataclasses import replace

from vision.read.corrections import Memory
from vision.read.photos import read_tiles_photo
from vision.scene import SURE, Array, Die, Motion, Piece, Scene

READ_S = 2  # between two readings, each of which takes the whole picture


class TilePreview:
    def __init__(self, memory: Callable[[], Memory]) -> None:
        self._memory = memory
        self._tiles: list[Piece] = []
        self._read_at = -math.inf

    def scene(self, frame: Array, scene: Scene) -> Scene | None:
        """The table as one of tiles, if they outnumber the cards and dice."""
        if scene.t - self._read_at >= READ_S:
            self._read_at = scene.t
            self._tiles = [tile for tile in read_tiles_photo(frame, self._memory()).cards if tile.confidence >= SURE]
        things: tuple[Piece | Die, ...] = (*scene.pieces, *scene.dice)
        places = (scene.motion(thing.at) for thing in things if thing.confidence >= SURE)
        others = sum(not any(tile.holds(at) for tile in self._tiles) for at in places)
        if len(self._tiles) <= others:
            return None
        return replace(scene, pieces=tuple(self._tiles), dice=(), hidden_pieces=(), hidden_dice=(), motion=Motion())
