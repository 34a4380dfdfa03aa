"""A token says only how many wires of that value its stand has, cut or not."""

from collections.abc import Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import is_blue


class CountTokens(Mechanism):
    def takes(self) -> set[str]:
        return {"tokens"}

    def needs(self) -> set[str]:
        return {"ends"}

    def signs(self) -> tuple[str, ...]:
        return "x1", "x2", "x3"

    def token_places(self, state: State, player: int) -> list[Place]:
        return [place for place in tokens.all_blues(state, player) if not state.tile(place).has_a_token]

    def token(self, rule: Ruling, place: Place, named: Sequence[str]) -> bool:
        tile = rule.state.tile(place)
        # One that lies there stays, since correcting it would tell what has moved.
        sign, *_ = *tile.signs, f"x{tokens.on_the_stand(rule.state, place)}"
        if is_counted := is_blue(tile.value):
            rule(m.Signed(sign=sign, place=place))
        return is_counted
