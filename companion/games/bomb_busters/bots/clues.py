"""What one seat knows of the wires: its own, those that lie open, and all that the table has seen and heard.

Nothing is read into what people chose to do. Wires go by the places in which they were dealt, since a swap moves them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.dealt import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, printed, value_of

Wires = frozenset[str]


@dataclass
class Clues:
    wires: tuple[str, ...]  # each kind that may be in play, in order
    reds: int  # that are
    yellows: int
    may_be: dict[Place, Wires]
    dealt: dict[Place, Place]  # for each wire as it stands now
    among: set[tuple[Wires, frozenset[Place]]] = field(default_factory=set)  # one of these is in one of those places
    labels: list[tuple[Place, Place, bool]] = field(default_factory=list)  # and whether they are equal
    order: list[tuple[Place, Place]] = field(default_factory=list)  # neighbours that a swap made, the lower first

    def of_value(self, *values: str) -> Wires:
        return frozenset(wire for wire in self.wires if value_of(wire) in values)

    def other_than(self, *values: str) -> Wires:
        return frozenset(self.wires) - self.of_value(*values)

    def narrow(self, places: Iterable[Place], wires: Wires) -> None:
        for place in places:
            self.may_be[self.dealt[place]] &= wires

    def expect(self, places: Iterable[Place], wires: Wires) -> None:
        self.among.add((wires, frozenset(self.dealt[place] for place in places)))

    def swap(self, swapped: m.Swapped) -> None:
        given = [self.dealt[place] for place in swapped.left]
        for (stand, gone), (_, new), wire in zip(swapped.left, swapped.arrived, given[::-1], strict=True):
            wires = [dealt for place, dealt in self.dealt.items() if place[0] == stand and place[1] != gone]
            wires.insert(new, wire)
            self.dealt |= {(stand, place): dealt for place, dealt in enumerate(wires)}
            self.order += [pair for pair in pairwise(wires) if wire in pair]


def _before_the_deal(state: State) -> Clues:
    mission = state.setup.mission
    kit = state.kit
    blues = [str(number) for number in range(1, mission.blue + 1)]
    wires = [*blues, *(printed(n, RED) for n in kit.reds), *(printed(n, YELLOW) for n in kit.yellows)]
    may_be = dict.fromkeys(state.places(), frozenset(wires))
    dealt = {place: place for place in state.places()}
    return Clues(tuple(sorted(wires, key=float)), mission.red.used, mission.yellow.used, may_be, dealt)


def clues_for(viewer: int, state: State, events: Iterable[m.Event]) -> Clues:
    """`events` are those that led to this bomb."""
    clues = _before_the_deal(state)
    cut = set()
    called, marked = None, False

    def hand(player: int) -> list[Place]:
        return [place for place, dealt in clues.dealt.items() if state.owner(place) == player and dealt not in cut]

    for event in events:
        match event:
            case m.Called():
                called, marked = event, False
                for value in event.values:
                    clues.expect(hand(event.player), clues.of_value(value))
            case m.Token():
                marked = True
                clues.narrow([event.place], clues.of_value(event.value))
            case m.Missed() if called:  # only reds, under the Stabilizer, go without a token
                clues.narrow(called.targets, clues.other_than(*called.values) if marked else clues.of_value(RED))
            case m.Cut() if event.place:
                cut.add(clues.dealt[event.place])
            case m.Turn(opening=False) if len(hand(event.player)) <= clues.reds:  # or they would be revealed
                clues.expect(hand(event.player), clues.other_than(RED))
            case m.Echo():
                for stand, yes in enumerate(event.stands):
                    places = [place for place in hand(state.setup.owners[stand]) if place[0] == stand]
                    if yes:
                        clues.expect(places, clues.of_value(str(event.number)))
                    else:
                        clues.narrow(places, clues.other_than(str(event.number)))
            case m.Label(own=(stand, place)):
                clues.labels.append((clues.dealt[stand, place], clues.dealt[stand, place + 1], event.equal))
            case m.Swapped():
                clues.swap(event)
    for now, dealt in clues.dealt.items():
        if dealt in cut or viewer in (state.owner(now), state.owner(dealt)):
            clues.narrow([now], frozenset({state.tile(now).wire}))
    return clues
