"""Each of the bunker's tasks has its time. What is left of it does not carry over."""

from companion.games.bomb_busters.rules import bunker_map
from companion.games.bomb_busters.rules.effects import end, hide, lay
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.scripts.script import AT_ONCE, Script
from companion.games.bomb_busters.rules.state import Ruling, State

SECONDS = dict(enumerate((80, 75, 60, 90, 10, 105, 20), bunker_map.KEY))


class Stages(Script):
    modes = ("stages",)

    def misfit(self, mission: Mission) -> str | None:
        return super().misfit(mission) if "bunker" in mission.mechanisms else "needs_the_bunker"

    def begin(self, rule: Ruling) -> None:
        """Its cue is the task whose time is running."""

    def due(self, state: State) -> float | None:
        return state.hidden.due if state.hidden.cue == state.board.task else AT_ONCE

    def chime(self, rule: Ruling, at: float) -> None:
        state = rule.state
        task = state.board.task
        if state.hidden.cue != task:
            hide(rule, cue=task, due=at + SECONDS[task])
            lay(rule, ends_at=at + SECONDS[task])
            self.announce(rule, "task", number=task, other=SECONDS[task])
        elif task == bunker_map.REARRANGE:
            lay(rule, task=task + 1)
        else:
            end(rule, "time_up")
