"""The four wires of one number sort as blues, and count as reds."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay, shuffled
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import COPIES, RED, as_red


def _number(setup: Setup, seed: int) -> int:
    return shuffled(seed, "as red", setup.numbers)[0]


class BlueAsRed(Mechanism):
    def takes(self) -> set[str]:
        return {"number_cards", "reds"}

    def kit(self, setup: Setup, seed: int, kit: m.Kit) -> m.Kit | None:
        """A card of that number could never unlock."""
        idle = {card for card in setup.mission.cards if e.UNLOCKED_BY[card][0] == str(_number(setup, seed))}
        can_do_without = len(setup.mission.cards) - len(idle) >= setup.equipment_dealt
        return None if can_do_without and idle & {*kit.equipment} else kit

    def deal(self, setup: Setup, seed: int, deal: m.Deal) -> m.Deal:
        number = _number(setup, seed)

        def renamed(wires: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(as_red(number) if wire == str(number) else wire for wire in wires)

        return deal.model_copy(update={"stands": tuple(map(renamed, deal.stands)), "aside": renamed(deal.aside)})

    def brief(self, rule: Ruling) -> None:
        state = rule.state
        number = _number(state.setup, state.hidden.seed)
        rule(m.Stock(value=str(number), count=0), m.Stock(value=RED, count=state.stock[RED] + COPIES))
        lay(rule, numbers=(number,))

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return "counts_as_red" if value in map(str, state.board.numbers) else None
