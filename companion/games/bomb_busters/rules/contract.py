"""The rules as the table calls them."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter

from companion.core.rules import Controls, Rules, Status, Undo
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import rulebook
from companion.games.bomb_busters.rules.equipment import OWN_TURN
from companion.games.bomb_busters.rules.scripts.script import GO_ON, is_listening
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State, evolve
from errors import require

ABANDON = m.End(outcome="abandoned")
STOPWATCH_S = 100 * 3600  # a timed mission's clock counts down from here, so that it tells nothing of what is to come


def is_timed(state: State) -> bool:
    return any(each.is_timed() for each in state.mechanisms)


def is_secret(state: State, act: m.Act) -> bool:
    """Whether only its player may see it and tap it. With real tiles, one screen serves the table."""
    has_secrets = any(each.has_secrets for each in state.mechanisms if each.name == act.by)
    return act.player != m.TEAM and (state.setup.pi_deals or has_secrets)


def status(state: State) -> Status:
    players = state.setup.players
    return Status(
        players=players,
        is_over=state.outcome is not None,
        winners=players if state.outcome == "defused" else (),
        is_marked=state.marked,
        is_ticking=state.under_way and not is_listening(state),
        turn=state.actions,
        keepers=() if state.outcome else players,  # with real stands too, since a camera may see into them
    )


def is_a_turn(move: m.Move) -> bool:
    return not isinstance(
        move, m.Shuffle | m.Deal | m.Kit | m.Character | m.Chime | m.Locate | m.Dismiss | m.Assist | m.Mark
    )


class BombBustersRules(Rules[Setup, State, m.Move, m.Event]):
    setups = TypeAdapter(Setup)
    moves: TypeAdapter[m.Move] = TypeAdapter(m.Move)
    events: TypeAdapter[m.Event] = TypeAdapter(m.Event)
    start = staticmethod(rulebook.start)
    decide = staticmethod(rulebook.decide)
    evolve = staticmethod(evolve)
    status = staticmethod(status)

    def abandon(self) -> m.Move:
        return ABANDON

    def seconds(self, setup: Setup) -> float | None:
        return STOPWATCH_S if is_timed(self.start(setup)) else 60 * setup.mission.minutes or None

    def due(self, state: State, seconds_left: float) -> m.Move | None:
        at = rulebook.due(state)
        played = round(STOPWATCH_S - seconds_left, 2)
        return m.Chime(at=played) if at is not None and at <= played else None

    def time_up(self) -> m.Move:
        return m.End(outcome="time_up")


class BombBustersControls(Controls[State, m.Move]):
    def may_tap(self, state: State, move: m.Move, player: int | None) -> bool:
        if isinstance(move, m.Own) or (isinstance(move, m.ByHand) and move.own):
            return move.player == player
        if isinstance(move, m.Act):
            return move.player == player or not is_secret(state, move)
        if isinstance(move, m.Character):
            return player in (None, move.player) or not state.setup.pi_deals
        if isinstance(move, m.Use) and state.setup.pi_deals:
            is_honest = move.by == player or (move.by is None and not state.mechanisms)
            return player == state.active if move.card in OWN_TURN else is_honest
        if isinstance(move, m.Kit):
            return not state.setup.pi_deals
        return isinstance(move, m.Reported | m.Use | m.ByHand | m.Assist | m.Ready) or move == ABANDON

    def need_phones_for(self, state: State, move: m.Move) -> Sequence[int]:
        has_secrets = any(each.has_secrets for each in state.mechanisms)
        return state.setup.players if has_secrets and isinstance(move, m.Ready) else ()

    def button(self, state: State) -> m.Move | None:
        if state.board.briefing and not state.outcome:
            return m.Ready()
        if is_listening(state) and not state.outcome:
            return GO_ON
        if state.setup.pi_deals or state.outcome or state.board.asks:
            return None
        if state.opening:
            return m.Open() if state.counts else m.Begin(counts=state.setup.counts)
        return m.Miss() if state.mates(state.active) else None

    def late_press_s(self, state: State) -> float:
        return 15 if state.has_seen_a_miss else super().late_press_s(state)


class BombBustersUndo(Undo[State, m.Move, m.Event]):
    can_take_back = staticmethod(is_a_turn)
    amends = staticmethod(rulebook.amends)
    completes = staticmethod(m.completes)

    def restate(self, state: State, step: m.Step) -> list[m.Move]:
        """The clock goes back too, and brings its events again."""
        require(not isinstance(step.move, m.Chime), "stale")
        return [step.move]

    def told(self, state: State) -> Mapping[str, object]:
        """An ending shows every turn, and every wire that the Pi holds."""
        if not state.setup.pi_deals:
            has_secrets = any(each.has_secrets for each in state.mechanisms)
            cards = has_secrets and (state.hidden, state.board.once, state.board.unmasked)
            return {"turn": state.outcome == "abandoned", "card": cards}
        return {"wire": (state.stands, state.misses, state.asked, state.outcome, state.echo, state.board, state.hidden)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()
