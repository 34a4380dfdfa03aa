"""What a die that the camera has read may be, among the faces that this game has."""

from functools import lru_cache

from companion.games.fuse.rules.dice import COLOURS, FACES
from vision import scene

_ROWS = [scene.COLOURS.index(colour) for colour in COLOURS]


def chances(die: scene.Die) -> dict[str, float]:
    if die.chances is None:
        return {face: die.confidence if face == f"{die.colour} {die.value}" else 0 for face in FACES}
    own = die.chances[_ROWS].ravel() + 1e-12
    return dict(zip(FACES, (own / own.sum()).tolist(), strict=True))


@lru_cache(256)
def likeliest(die: scene.Die) -> tuple[str, float]:
    return max(chances(die).items(), key=lambda reading: reading[1])
