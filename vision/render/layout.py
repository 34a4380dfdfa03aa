"""Where loose cards lie on a drawn table."""

from dataclasses import dataclass

SIZE = 1920, 1080
CARD_WIDTH = 118
BACK = "BACK"


@dataclass(frozen=True)
class Card:
    name: str
    at: complex  # on a table of `SIZE`
    degrees: float = 0
    face_up: bool = True
