"""No markers and no lamps, and a token is pointed at its wire just once."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling


class Memory(Mechanism):
    def takes(self) -> set[str]:
        return {"tokens"}

    def needs(self) -> set[str]:
        return {"opening"}

    def set_up(self, rule: Ruling) -> None:
        lay(rule, forgotten=("markers", "lamps"))

    def token(self, rule: Ruling, place: Place, named: Sequence[str]) -> bool:
        state = rule.state
        if not (named or state.opening):  # the Post-It stays
            return False
        value = state.tile(place).value
        rule(m.Token(value=value, place=place, stays=False))
        lay(rule, beside=(*state.board.beside, (place[0], value)))
        return True
