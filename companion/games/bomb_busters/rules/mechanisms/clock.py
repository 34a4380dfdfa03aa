"""The mission's minutes run from the first turn. The clocks that have events are in `scripts`."""

from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import Mission


class Clock(Mechanism):
    modes = ("plain",)

    def takes(self) -> set[str]:
        return {"clock"}

    def misfit(self, mission: Mission) -> str | None:
        return None if mission.minutes else "needs_minutes"
