"""Where loose pieces lie on a drawn table."""

from dataclasses import dataclass

SIZE = 1920, 1080
CARD_WIDTH = 118
MILLIMETRE = 3  # pixels, for all but playing cards on the simulated table, so that a mouse can take them
DIE_EDGE, TILE_WIDTH, FUSE_CARD = 16, 15, 96 + 63j  # in millimetres
BACK, TILE_BACK, FUSE_BACK, BAG = "BACK", "tile back", "fuse back", "bag"
BAG_AT = complex(SIZE[0] + 120, SIZE[1] / 2)  # out of the camera's sight


@dataclass(frozen=True)
class Card:
    """Or any other piece. A die is named like "red 3", and is face down while it is in the bag."""

    name: str
    at: complex  # on a table of `SIZE`
    degrees: float = 0
    face_up: bool = True
    back: str = BACK
    is_standing: bool = False  # a tile on its stand, whose face only its owner sees

    @property
    def is_a_die(self) -> bool:
        return self.back == BAG
