"""A token says only whether its wire is odd or even."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling
from companion.games.bomb_busters.rules.wires import is_blue, parity


class ParityTokens(Mechanism):
    def takes(self) -> set[str]:
        return {"tokens"}

    def signs(self) -> tuple[str, ...]:
        return "odd", "even"

    def token(self, rule: Ruling, place: Place, named: Sequence[str]) -> bool:
        if is_blue(value := rule.state.tile(place).value):
            rule(m.Signed(sign=parity(int(value)), place=place))
        return is_blue(value)
