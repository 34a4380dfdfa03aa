"""Tells from the table when a round begins, and with which explosive cards."""

from collections.abc import Iterator

from companion.core.camera import Finding, Notice, Proposal
from companion.follow.timers import Timers
from companion.games.explosiv.camera.heads import plus_of
from companion.games.explosiv.camera.order import in_turn_order
from companion.games.explosiv.camera.sightings import Sightings
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.state import Board

FRESH_S, CLEARED_S = 1, 5  # for heads that were laid anew, and for those that were left lying
BEGUN_S = 1.5
TROUBLE_S = 2
BY_CHANCE = 2  # so many cards of a new round may lie where they did in the last

Pluses = tuple[int | None, ...]


class Dealing:
    def __init__(self, seen: Sightings, lasted: Timers) -> None:
        self._seen = seen
        self._lasted = lasted
        self._round: int | None = None
        self._read: Pluses = ()  # the last deal as the camera saw it, which a tap may have corrected
        self._stale: set[Pluses] = set()  # heads that make no deal, until they have been taken away

    def look(self, board: Board) -> None:
        seen = self._seen
        pluses = tuple(line.plus for line in board.lines)
        if self._round is not None and board.round < self._round:  # the deal was undone, and is to be made again
            self._read = ()
        elif board.in_round and self._heads() == pluses and not board.setup.pi_deals:
            self._read = pluses
            self._stale = {pluses}
        if board.under_way or (pluses and self._round is None):
            self._stale = {pluses, pluses[::-1], self._read}
        elif seen.taken_away and not seen.in_place:
            self._stale = set()
        self._round = board.round
        if not board.under_way and self._has_begun(board):
            seen.cleared = True

    def _heads(self) -> Pluses:
        return tuple(map(plus_of, self._seen.heads.cards)) if self._seen.heads else ()

    def findings(self, board: Board) -> Iterator[Finding]:
        """Before a round's first turn."""
        seen = self._seen
        if not seen.heads:
            return
        heads = self._heads()
        begun = self._has_begun(board)
        tidying = any(map(seen.visibility.is_busy, seen.places("head", "end")))
        bare_for = self._lasted(("bare", heads), seen.is_bare() and not tidying)
        if board.setup.pi_deals:
            if not board.in_round and (begun or bare_for > (CLEARED_S if self._stale else FRESH_S)):
                yield Proposal(m.Deal())
        elif all(heads):
            # Until the first card counts, a changed head mends the deal. One that stays as it was must not undo a tap.
            laid_out = bare_for > FRESH_S / 2 or (seen.cleared and board.in_round and seen.lying)
            is_dealt = board.in_round and heads == tuple(line.plus for line in board.lines)
            if (laid_out and heads not in self._stale and not is_dealt) or (begun and not board.in_round):
                yield Proposal(m.Deal.model_validate({"explosives": heads, "stands": True}))
        if self._lasted("crowded", seen.crowded and seen.cleared) > TROUBLE_S:
            yield Notice("crowded", loud=True)
        for number, head in enumerate(seen.heads.cards, 1):
            known = f"+{board.lines[number - 1].plus}" in dict(head.readings) if board.lines else False
            doubtful = str(head.card).startswith("+") and not (plus_of(head) or known or board.setup.pi_deals)
            if self._lasted(("doubtful", number), doubtful) > TROUBLE_S:
                yield Notice("head_unread", place=number, loud=True)

    def _has_begun(self, board: Board) -> bool:
        """People did not wait: all that lies in the lines is the opening of a round."""
        seen = self._seen
        lying = self._seen.lying
        as_before = sum((s.card, s.line) in seen.left_over for s in lying)
        if not (seen.settled and lying) or not all(s.sure for s in lying) or as_before > BY_CHANCE:
            return False
        if as_before == len(lying) and not seen.cleared:
            return False
        return len(in_turn_order(board, lying)) == len(lying) and max(s.age for s in lying) > BEGUN_S
