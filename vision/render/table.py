"""A table of loose cards, drawn from above."""

from collections.abc import Callable, Iterable
from functools import cache

from vision.render import art
from vision.render.layout import BACK, CARD_WIDTH, Card
from vision.render.stage import centre_of, lay, placing
from vision.scene import Array

Deck = Callable[[str], Array]  # a card's picture, or the BACK's


@cache
def own_deck(name: str) -> Array:
    return (art.back() if name == BACK else art.face(name)).image


def draw_cards(table: Array, cards: Iterable[Card], deck: Deck = own_deck, lift: float = 2) -> None:
    for card in cards:
        picture = deck(card.name if card.face_up else card.back)
        where = placing(centre_of(picture), (card.at.real, card.at.imag), card.degrees, CARD_WIDTH / art.WIDTH)
        lay(table, picture, where, lift)
