"""A group's way through the shipped missions: attempts, wins, what is open and what comes next."""

from collections.abc import Mapping

from companion.core.lobby import Past
from companion.core.records import View
from companion.games.bomb_busters.rules.setup import FIRST_GAME, TRAINING

BOXES = TRAINING, range(9, 20), range(20, 31), range(31, 43), range(43, 55), range(55, 67)
LAST = BOXES[-1][-1]
Key = tuple[int, bool]  # a mission's number, and whether it is the owner's own


def _key(details: View) -> Key:
    """A game from before the later missions were shipped does not say."""
    number = details["number"]
    return number, bool(details.get("own", number not in TRAINING or details.get("edited")))


class Log:
    def __init__(self, past: Past) -> None:
        self._tallies: dict[Key, tuple[int, int]] = {}
        for result in past.results:
            games, wins = self._tallies.get(key := _key(result["details"]), (0, 0))
            self._tallies[key] = games + result["games"], wins + result["wins"]
        shipped: Mapping[int, int] = {
            number: wins for (number, is_own), (_, wins) in self._tallies.items() if not is_own and number != FIRST_GAME
        }
        self.reached = min(LAST, max((number + bool(wins) for number, wins in shipped.items()), default=1))
        self.next = next((number for number in range(self.reached, LAST + 1) if not shipped.get(number)), LAST)

    def entry(self, number: int, is_own: bool) -> View:
        attempts, wins = self._tallies.get((number, is_own), (0, 0))
        return {"number": number, "is_own": is_own, "attempts": attempts, "wins": wins}
