"""What a game can ask the camera to look for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

if TYPE_CHECKING:  # the bots' process needs these names, and must not load OpenCV for them
    from vision.read.mats.mat import Deck
    from vision.read.printed import Prints

PLAYING_CARDS: Final = "playing cards"  # and any dice beside them
WIRE_TILES: Final = "wire tiles"
DICE: Final = "dice"
Named = Literal["playing cards", "wire tiles", "dice"]
Sought: TypeAlias = "Deck | Named"  # a deck is of cards that dice are put on


@dataclass(frozen=True)
class Request:
    sought: Sought = PLAYING_CARDS
    lessons: tuple[str, ...] = ()  # in which the owner teaches the cards of a box
    prints: "Prints | None" = None  # cards whose pictures the game brings itself

    @property
    def is_for_tiles(self) -> bool:
        return self.sought == WIRE_TILES
