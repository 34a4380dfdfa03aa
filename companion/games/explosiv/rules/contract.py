"""The rules as the table calls them."""

from collections.abc import Mapping

from pydantic import TypeAdapter

from companion.core.rules import Controls, Rules, Status, Undo
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules import rulebook
from companion.games.explosiv.rules.moves import Step
from companion.games.explosiv.rules.setup import Setup
from companion.games.explosiv.rules.state import Board, evolve


def status(board: Board) -> Status:
    setup = board.setup
    winning_suits = board.ending.winners if board.ending else ()
    return Status(
        players=setup.players,
        is_over=board.ending is not None,
        winners=[setup.players[setup.suits.index(suit)] for suit in winning_suits],
        is_marked=board.marked,
        is_ticking=board.under_way,
        turn=board.turn + board.round,
    )


class ExplosivRules(Rules[Setup, Board, m.Move, m.Event]):
    setups = TypeAdapter(Setup)
    moves: TypeAdapter[m.Move] = TypeAdapter(m.Move)
    events: TypeAdapter[m.Event] = TypeAdapter(m.Event)
    start = staticmethod(Board)
    decide = staticmethod(rulebook.decide)
    evolve = staticmethod(evolve)
    status = staticmethod(status)
    abandon = staticmethod(m.Abandon)


class ExplosivControls(Controls[Board, m.Move]):
    def may_tap(self, state: Board, move: m.Move, player: int | None) -> bool:
        """Nothing is secret from anyone, so whoever is nearest taps."""
        if isinstance(move, m.Deal):
            return not (move.explosives and state.setup.pi_deals)
        return isinstance(move, m.Play | m.Discard | m.Hide | m.Abandon)

    def button(self, state: Board) -> m.Move | None:
        if state.in_round:
            return state.named and state.named.laid
        return m.Deal() if state.setup.pi_deals and not state.ending else None

    def late_press_s(self, state: Board) -> float:
        return 1 if state.named else super().late_press_s(state)


class ExplosivUndo(Undo[Board, m.Move, m.Event]):
    amends = staticmethod(rulebook.amends)

    def can_take_back(self, move: m.Move) -> bool:
        return isinstance(move, m.Play | m.Discard | m.Abandon)

    def told(self, state: Board) -> Mapping[str, object]:
        return {"deal": state.setup.pi_deals and state.round}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()

    def restate(self, state: Board, step: Step) -> list[m.Move]:
        return [rulebook.restated(state, step.move, step.events[0])]
