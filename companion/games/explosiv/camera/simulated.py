"""A round as the rulebook lays it out, for the simulated table."""

from random import Random

from companion.games.explosiv.rules.moves import DISCARDS
from companion.games.explosiv.rules.state import Board, value_of
from vision.render.layout import Card

PITCH = 178
FIRST, OVERLAP = 185j, 58j  # from a head to its first card, and from card to card
HEADS = "KS", "KH", "KD", "KC", "QS"


def head_at(line: int) -> complex:
    return complex(line * PITCH - 50, 120)


def card_at(line: int, place: int) -> complex:
    return head_at(line) + FIRST + place * OVERLAP


def discard_at(lines: int, place: int) -> complex:
    return head_at(lines + 1) + 40 * place


def lay_out(board: Board, rng: Random) -> list[Card]:
    count = board.setup.lines
    cards = [Card(name, head_at(line), face_up=False) for line, name in enumerate(HEADS[:count], 1)]
    for number, line in enumerate(board.lines, 1):
        cards += [Card(card, card_at(number, place)) for place, card in enumerate(line.cards)]
    discards = (card for card, place in board.places.items() if place == DISCARDS)
    cards += [Card(card, discard_at(count, place)) for place, card in enumerate(discards)]
    for seat, suit in enumerate(board.setup.suits):
        cards += [Card(card, complex(1130 + 88 * value_of(card), 350 + 200 * seat)) for card in board.hand(suit)]
    return cards
