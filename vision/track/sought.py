"""The kinds of piece that a game can ask the camera to look for."""

from typing import TYPE_CHECKING, Final, Literal, TypeAlias

if TYPE_CHECKING:  # the bots' process needs these names, and must not load OpenCV for them
    from vision.read.mats.mat import Deck

PLAYING_CARDS: Final = "playing cards"  # and any dice beside them
WIRE_TILES: Final = "wire tiles"
DICE: Final = "dice"
Named = Literal["playing cards", "wire tiles", "dice"]
Sought: TypeAlias = "Deck | Named"  # a deck is of cards that dice are put on
