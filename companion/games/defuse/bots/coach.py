"""Help for beginners: the odds and a move for the defusers, a King for the expert, and the hints of the first bomb."""

from companion.core.records import View
from companion.games.defuse.bots import expert
from companion.games.defuse.bots.odds import public_odds
from companion.games.defuse.bots.reference import likeliest
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.state import Bomb

# While a wire is next: the wire that gets its own King, and how. The last needs none, if people count the suits.
LESSONS: dict[int, tuple[int, m.Lay]] = {1: (1, "upright"), 2: (2, "crosswise"), 3: (4, "upright")}


def for_the_defusers(bomb: Bomb) -> View:
    odds = public_odds(bomb)
    return {"odds": odds, "tools": None if bomb.unseen or not odds else likeliest(odds, bomb.held)}


def for_the_expert(seat: expert.Seat) -> View:
    king = expert.best_king(seat)
    return {"king": king and king.model_dump()}


def lesson(seat: expert.Seat) -> m.Signal:
    wire, lay = LESSONS.get(seat.wire, (1, "upright"))
    king = m.King(suit=seat.code[wire - 1], wire=wire, lay=lay)
    return m.Signal(king=king if king in expert.true_kings(seat) else None)
