"""The rules as the table calls them."""

from collections.abc import Mapping

from pydantic import TypeAdapter

from companion.core.rules import Controls, Rules, Status, Undo
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import rulebook
from companion.games.bomb_busters.rules.equipment import OWN_TURN, RADAR
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State, evolve, start

ABANDON = m.End(outcome="abandoned")


def status(state: State) -> Status:
    players = state.setup.players
    return Status(
        players=players,
        is_over=state.outcome is not None,
        winners=players if state.outcome == "defused" else (),
        is_marked=state.marked,
        is_ticking=state.under_way,
        turn=state.actions,
        keepers=() if state.outcome else players,  # with real stands too, since a camera may see into them
    )


def is_a_turn(move: m.Move) -> bool:
    return not isinstance(move, m.Deal | m.Kit | m.Locate | m.Dismiss | m.Assist | m.Mark)


class BombBustersRules(Rules[Setup, State, m.Move, m.Event]):
    setups = TypeAdapter(Setup)
    moves: TypeAdapter[m.Move] = TypeAdapter(m.Move)
    events: TypeAdapter[m.Event] = TypeAdapter(m.Event)
    start = staticmethod(start)
    decide = staticmethod(rulebook.decide)
    evolve = staticmethod(evolve)
    status = staticmethod(status)

    def abandon(self) -> m.Move:
        return ABANDON

    def seconds(self, setup: Setup) -> float | None:
        return 60 * setup.mission.minutes or None

    def time_up(self) -> m.Move:
        return m.End(outcome="time_up")


class BombBustersControls(Controls[State, m.Move]):
    def may_tap(self, state: State, move: m.Move, player: int | None) -> bool:
        if isinstance(move, m.Own) or (isinstance(move, m.ByHand) and move.own):
            return move.player == player
        if isinstance(move, m.Use) and state.setup.pi_deals and move.card in OWN_TURN:
            return player == state.active
        if isinstance(move, m.Kit):
            return not state.setup.pi_deals
        return isinstance(move, m.Reported | m.Use | m.ByHand | m.Assist) or move == ABANDON

    def button(self, state: State) -> m.Move | None:
        if state.setup.pi_deals or state.outcome:
            return None
        if state.opening:
            return m.Open() if state.counts else m.Begin(counts=state.setup.counts)
        return m.Miss() if state.mates(state.active) else None

    def late_press_s(self, state: State) -> float:
        return 15 if state.has_seen_a_miss else super().late_press_s(state)


class BombBustersUndo(Undo[State, m.Move, m.Event]):
    can_take_back = staticmethod(is_a_turn)
    amends = staticmethod(rulebook.amends)

    def completes(self, move: m.Move) -> bool:
        return isinstance(move, m.Choose)

    def told(self, state: State) -> Mapping[str, object]:
        """An ending shows every turn, and every wire that the Pi holds."""
        if not state.setup.pi_deals:
            return {"turn": state.outcome == "abandoned"}
        return {"wire": (state.stands, state.misses, state.asked, state.outcome, RADAR in state.spent)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()
