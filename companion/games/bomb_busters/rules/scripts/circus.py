"""No time limit, but a ringmaster who keeps moving seats and cut wires. What cannot be done is skipped."""

from collections import Counter, deque
from collections.abc import Iterable

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import turns
from companion.games.bomb_busters.rules.effects import lay, lose_a_step, shuffled
from companion.games.bomb_busters.rules.scripts.script import Script, in_turn
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED


def _cut_wires(state: State) -> list[m.Restored]:
    """Those that lie where they were cut, the first in a random order."""
    places = (place for place in state.places() if state.tile(place).cut and state.tile(place).shows is None)
    dealt_ = [m.Restored(player=state.owner(place), value=state.tile(place).value, place=place) for place in places]
    tiles = (piece for piece in state.lying if piece.kind == "tile")
    real = [m.Restored(player=tile.player, value=tile.value) for tile in tiles if tile.player and tile.value]
    for seat, count in state.board.removed.items():
        for wire in [wire for wire in real if wire.player == state.setup.players[seat]][:count]:
            real.remove(wire)
    return [*shuffled(state.hidden.seed, f"circus {state.hidden.cue}", dealt_), *real[::-1]]


class Circus(Script):
    modes = ("circus",)
    cues = in_turn(
        {
            "restore": (33, 191, 340),
            "move_left": (74,),
            "shuffle": (95, 238),
            "move_right": (110, 435),
            "clear": (133,),
            "flourish": (160,),
            "lamps": (270,),
            "bounce": (291, 364, 395, 488),
            "forgot": (313,),
        }
    )

    def takes(self) -> set[str]:
        return {"clock", "stands", "turn_order"}

    def needs(self) -> set[str]:
        return {"dial", "ends", "number_cards", "predeal", "handicap", "constraint_cards"}

    def is_exact(self) -> bool:
        return False

    def _pairs(self, state: State) -> list[str]:
        counts = Counter(wire.value for wire in _cut_wires(state))
        return [value for value in state.stock if value != RED and counts[value] >= e.PAIR]

    def run(self, rule: Ruling, name: str, now: float) -> None:
        state = rule.state
        own = {wire.value: wire for wire in _cut_wires(state) if wire.player == state.active}
        if (name == "restore" and not self._pairs(state)) or len(own) < {"shuffle": 2, "clear": 1}.get(name, 0):
            return
        self.announce(rule, name, state.active)
        places = [wire.place for wire in own.values() if wire.place]
        match name:
            case "restore":
                self.ask(rule, "pair", state.active)
            case "forgot":
                self.ask(rule, "forgot")
            case "move_left" | "move_right":
                players = deque(state.setup.players)
                players.rotate(1 if name == "move_left" else -1)
                rule(m.Seated(players=tuple(players), were=state.setup.players))
            case "shuffle":
                for place, other in zip(places[:2], places[:2][::-1], strict=True):
                    rule(m.Disguised(place=place, shows=state.tile(other).wire))
            case "clear":
                cut = (
                    place for place in state.places() if state.owner(place) == state.active and state.tile(place).cut
                )
                rule(*(m.Disguised(place=place, shows="") for place in cut))
                real = sum(wire.player == state.active and not wire.place for wire in _cut_wires(state))
                lay(rule, removed={state.setup.players.index(state.active): real})
            case "lamps":
                lay(rule, forgotten=sorted({*state.board.forgotten, "lamps"}))

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        if ask.about == "forgot":
            return self.choice("remembered"), self.choice("forgotten")
        return (self.choice("pair", ask.player, value=value) for value in self._pairs(state))

    def act(self, rule: Ruling, act: m.Act) -> None:
        state = rule.state
        if act.about == "forgotten":
            lose_a_step(rule)
        elif act.value:
            lay(rule, unlocked=tuple(filter(state.is_unlocked, state.kit.equipment)))
            lay(rule, forgotten=sorted({*state.board.forgotten, "cuts"}))
            rule(*[wire for wire in _cut_wires(state) if wire.value == act.value][: e.PAIR])
            turns.go_on(rule)
