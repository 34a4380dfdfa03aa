"""The rules as the table calls them."""

from collections.abc import Mapping

from pydantic import TypeAdapter

from companion.core.rules import Controls, Rules, Status, Undo
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import rulebook
from companion.games.fuse.rules.setup import SECONDS, Setup
from companion.games.fuse.rules.state import State, evolve, start

TIME_UP = m.End(outcome="time_up")


def status(state: State) -> Status:
    return Status(
        players=state.setup.players,
        is_over=state.outcome is not None,
        winners=state.setup.players if state.outcome == "won" else (),
        is_marked=state.marked,
        is_ticking=state.begun and not state.outcome,
    )


def is_a_turn(move: m.Move) -> bool:
    return not isinstance(move, m.Shuffle | m.Deal | m.Put | m.Begin | m.Tally | m.Mark) and move != TIME_UP


class FuseRules(Rules[Setup, State, m.Move, m.Event]):
    setups = TypeAdapter(Setup)
    moves: TypeAdapter[m.Move] = TypeAdapter(m.Move)
    events: TypeAdapter[m.Event] = TypeAdapter(m.Event)
    real_time = True
    start = staticmethod(start)
    decide = staticmethod(rulebook.decide)
    evolve = staticmethod(evolve)
    status = staticmethod(status)

    def abandon(self) -> m.Move:
        return m.End(outcome="abandoned")

    def seconds(self, setup: Setup) -> float:
        return SECONDS

    def time_up(self) -> m.Move:
        return TIME_UP


class FuseControls(Controls[State, m.Move]):
    def may_tap(self, state: State, move: m.Move, player: int | None) -> bool:
        """The team has no secrets from each other, so whoever is nearest taps."""
        the_pis = isinstance(move, m.Shuffle | m.Mark) or (isinstance(move, m.Deal) and state.setup.pi_deals)
        the_cameras = isinstance(move, m.Roll | m.Reroll) and move.seen
        return not (the_pis or the_cameras) and move != TIME_UP

    def button(self, state: State) -> m.Move | None:
        if state.outcome or not rulebook.is_dealt(state):
            return None
        if not state.begun:
            return m.Begin()
        if state.setup.pi_rolls:
            return m.Draw(after=state.rolled) if state.to_draw and state.is_settled else None
        return m.End(outcome="won") if state.setup.way == "clock" else None

    def late_press_s(self, state: State) -> float:
        """The next roll is wanted at once."""
        return 0 if state.setup.pi_rolls else super().late_press_s(state)


class FuseUndo(Undo[State, m.Move, m.Event]):
    can_take_back = staticmethod(is_a_turn)

    def told(self, state: State) -> Mapping[str, object]:
        return {"card": len(state.pile), "roll": (state.rolled + state.unused) * state.setup.pi_rolls}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()
