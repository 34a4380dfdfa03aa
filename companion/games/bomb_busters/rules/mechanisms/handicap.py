"""The captain, or everyone, has to do without something."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import shuffled
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.state import Ruling, State

FLAGS = {
    "rookie": {"by_lot", "fatal"},
    "no_cards": {"by_lot", "no_cards"},
    "no_personal": {"everyone", "no_personal"},
    "bare": {"fatal", "no_cards", "no_personal"},
}


class Handicap(Mechanism):
    modes = tuple(FLAGS)

    def takes(self) -> set[str]:
        return {"handicap", *["characters"] * (self.mode == "no_personal")}

    def has(self, state: State, player: int, flag: str) -> bool:
        return flag in FLAGS[self.mode] and ("everyone" in FLAGS[self.mode] or player == state.setup.captain)

    def brief(self, rule: Ruling) -> None:
        setup = rule.state.setup
        if "by_lot" in FLAGS[self.mode]:
            last, *_ = shuffled(rule.state.hidden.seed, "captain", setup.players)
            rule(m.Seated(players=setup.after(last), were=setup.players))

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        is_a_way_out = card == e.STABILIZER and self.has(state, player, "fatal")
        is_barred = is_a_way_out or self.has(state, player, "no_personal" if is_personal else "no_cards")
        return "handicapped" if is_barred else None

    def cost_of_a_miss(self, state: State) -> int | None:
        return FURTHEST if self.has(state, state.active, "fatal") else None
