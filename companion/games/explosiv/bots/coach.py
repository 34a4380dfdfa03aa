"""Help in the first game: what each turn teaches, and a card to try."""

from companion.core.records import View
from companion.games.explosiv.bots import opponent
from companion.games.explosiv.rules.state import Board

LESSONS = "heads", "totals", "same_colour", "same_number", "explosion", "rivals", "ties", "last_cards"


def lesson(board: Board) -> View:
    """They are spread over the round. The first is part of the set-up, which ends with the first card."""
    later = len(LESSONS) - 1
    place = len(board.turns) and 1 + (len(board.turns) - 1) * later // (board.setup.turns - 1)
    return {"name": LESSONS[place], "number": place + 1, "of": len(LESSONS)}


def suggestion(seat: opponent.Seat) -> View:
    return opponent.name_a_card(seat).laid.model_dump()
