"""Info tokens on the stands that the Pi holds."""

from collections.abc import Iterable, Sequence

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay, shuffled
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import YELLOW, is_blue

OF_A_VALUE = 2  # in the supply


def _bare(state: State, player: int) -> list[Place]:
    """The Single Wire Label is no token."""
    tiles = {place: state.tile(place) for place in state.sorted_hand(player)}
    return [place for place, tile in tiles.items() if not tile.token and {*tile.signs} <= {"x1"}]


def blues(state: State, player: int) -> list[Place]:
    return [place for place in _bare(state, player) if is_blue(state.tile(place).value)]


def places(state: State, player: int) -> list[Place]:
    """Where that player may choose to lay one."""
    others = (each.token_places(state, player) for each in state.mechanisms)
    return next((places for places in others if places is not None), blues(state, player))


def put(rule: Ruling, place: Place, named: Sequence[str] = ()) -> None:
    if not any(each.token(rule, place, named) for each in rule.state.mechanisms):
        rule(m.Token(value=rule.state.tile(place).value, place=place))


def put_beside(rule: Ruling, stand: int, value: str) -> None:
    """It says that the whole hand lacks that value."""
    state = rule.state
    owner = state.setup.owners[stand]
    rule(m.Told(by="basics", about="beside", player=owner, value=value))
    rule(m.Known(places=tuple(state.sorted_hand(owner)), values=(value,), holds=False))
    lay(rule, beside=(*state.board.beside, (stand, value)))


def kinds(state: State) -> list[str]:
    return [value for value, count in state.stock.items() if count and (is_blue(value) or value == YELLOW)]


def drawn(state: State, occasion: str, values: Iterable[str]) -> tuple[str, ...]:
    """The supply of those values, in a random order."""
    return shuffled(state.hidden.seed, f"tokens {occasion}", [*values] * OF_A_VALUE)


def give(rule: Ruling, player: int, value: str) -> None:
    """Before any other question. It goes at a wire of theirs with that value, or else beside the stand."""
    if not rule.state.setup.pi_deals:
        rule(m.Expected(token=m.Lying(kind="token", value=value, player=player)))
    lay(rule, asks=(m.Words(by="basics", about="token", player=player, value=value), *rule.state.board.asks))


def on_the_stand(state: State, place: Place) -> int:
    """How many of its value that wire's stand has, cut or not."""
    return sum(tile.value == state.tile(place).value and not tile.marking for tile in state.stands[place[0]])


def all_blues(state: State, player: int) -> list[Place]:
    """Cut or not."""
    own = (place for place in state.places() if state.owner(place) == player and not state.tile(place).marking)
    return [place for place in own if is_blue(state.tile(place).value)]


def singles(state: State, player: int) -> list[Place]:
    """For the Single Wire Label."""
    return [place for place in all_blues(state, player) if on_the_stand(state, place) == 1]


def call_for_one(rule: Ruling, player: int) -> None:
    """At a wire of that player's choice."""
    state = rule.state
    if not state.setup.pi_deals:
        rule(m.Expected(token=m.Lying(kind="token", player=player)))
        return
    lay(rule, asks=(*state.board.asks, m.Words(by="basics", about="any_token", player=player)))
    if all(each.token_places(state, player) is None for each in state.mechanisms):  # all see whether there is a place
        numbers = tuple(map(str, state.unfinished))
        rule(m.Known(places=tuple(_bare(state, player)), values=numbers, holds=bool(blues(state, player))))
