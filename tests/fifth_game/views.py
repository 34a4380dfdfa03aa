"""Only the keeper's view has the number."""

from companion.core.views import Result, Views
from hardware.panel import Panel
from tests.fifth_game.rules import Guess, HunchRules, Verdict


class HunchViews(Views):
    def view(self, state, steps, player):
        may_see = state.outcome or player == state.setup.players[0]
        return {
            "verdicts": [verdict.model_dump() for verdict in state.verdicts],
            "open": state.open,
            "outcome": state.outcome,
            "secret": state.secret if may_see else None,
        }

    def panel(self, state, seconds_left):
        return Panel("burning", fuse=1 - len(state.verdicts) / state.setup.tries)

    def sound(self, events):
        return "hint" if isinstance(events[0], Verdict) else None

    def result(self, state, steps):
        status = HunchRules().status(state)
        merit = -len(state.verdicts) if status.winners else None
        return Result(str(state.setup.tries), state.outcome, status.players, status.winners, {}, merit, state.marked)

    def is_replayed(self, move):
        return isinstance(move, Guess)
