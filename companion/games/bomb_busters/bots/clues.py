"""What one seat knows of the wires: its own, those that lie open, and all that the table has seen and heard.

Nothing is read into what people chose to do. Wires go by the places in which they were dealt, since some get moved.
Those that were dealt out of order, or to the robot, count as further stands.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from companion.games.bomb_busters.rules import limits, opening
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import STABILIZER
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, as_red, copies, is_blue, parity, printed, value_of

Wires = frozenset[str]
LEAKED = -1  # the stand of reds that came after the deal, and which the count leaves out


@dataclass
class Clues:
    wires: tuple[str, ...]  # each kind that may be in play, in order
    reds: int  # that are
    yellows: int
    may_be: dict[Place, Wires]
    dealt: dict[Place, Place]  # for each wire as it stands now
    among: set[tuple[Wires, frozenset[Place]]] = field(default_factory=set)  # one of these is in one of those places
    labels: list[tuple[Place, Place, bool]] = field(default_factory=list)  # and whether they are equal
    order: list[tuple[Place, Place]] = field(default_factory=list)  # neighbours that a move made, the lower first
    runs: list[tuple[Place, int]] = field(default_factory=list)  # and how many of its value its stand has
    is_exact: bool = True

    @property
    def most_reds(self) -> int:
        leaked = sum(stand == LEAKED for stand, _ in self.dealt.values())
        return self.reds + leaked + sum(copies(wire) for wire in self.of_value(RED) if copies(wire) > 1)

    def of_value(self, *values: str) -> Wires:
        return frozenset(wire for wire in self.wires if value_of(wire) in values)

    def other_than(self, *values: str) -> Wires:
        return frozenset(self.wires) - self.of_value(*values)

    def counted(self, places: Iterable[Place]) -> list[Place]:
        """As they were dealt."""
        return [self.dealt[place] for place in places if self.dealt[place][0] != LEAKED]

    def narrow(self, places: Iterable[Place], wires: Wires) -> None:
        for place in self.counted(places):
            self.may_be[place] &= wires

    def expect(self, places: Iterable[Place], wires: Wires) -> None:
        self.among.add((wires, frozenset(self.counted(places))))


def _wires(state: State) -> tuple[str, ...]:
    blues = [str(number) if state.stock[str(number)] else as_red(number) for number in state.setup.numbers]
    coloured = [*(printed(n, RED) for n in state.kit.reds), *(printed(n, YELLOW) for n in state.kit.yellows)]
    return tuple(sorted(blues + coloured, key=float))


class _Listener:
    """Goes through the events as that seat heard them."""

    def __init__(self, viewer: int, state: State, events: Sequence[m.Event]) -> None:
        self._viewer = viewer
        self._state = state
        self._setup = state.setup
        if first := next((event for event in events if isinstance(event, m.Seated)), None):
            self._setup = state.setup.model_copy(update={"players": first.were})
        mission = state.setup.mission
        self.clues = Clues(_wires(state), mission.red.used, mission.yellow.used, {}, {})
        self.clues.is_exact = all(each.is_exact() for each in state.mechanisms)
        self.seen: set[Place] = set()
        self._rows: list[list[Place]] = []
        self._cut: set[Place] = set()
        self._marked: dict[Place, m.Marking] = {}
        self._aside: list[Place] = []  # that the robot has since handed out
        self._handed_out = sum(isinstance(event, m.Joined) and not event.giver for event in events)
        self._disturbed: set[int] = set()
        self._called: m.Called | None = None
        self._active = m.TEAM  # once play has begun
        self._has_told = self._is_stabilized = False

    def _new_stand(self, size: int) -> list[Place]:
        stand = len({stand for stand, _ in self.clues.may_be})
        places = [(stand, at) for at in range(size)]
        self.clues.may_be |= dict.fromkeys(places, frozenset(self.clues.wires))
        return places

    def _deal(self, deal: m.Deal) -> None:
        """It reads only what shows from behind."""
        marked = dict(deal.marked)
        self._rows = [
            self._new_stand(len(wires) - sum(at[0] == n for at in marked)) for n, wires in enumerate(deal.stands)
        ]
        ends: dict[object, list[Place]] = {}  # a player's two outward wires are in order
        for place, marking in sorted(marked.items()):
            ends.setdefault(place if marking == "x" else self._setup.owners[place[0]], []).append(place)
        for places in ends.values():
            for place, dealt in zip(places, self._new_stand(len(places)), strict=True):
                self._rows[place[0]].insert(place[1], dealt)
                self._marked[dealt] = marked[place]
        self._aside = [self._new_stand(1)[0] for _ in deal.aside[: self._handed_out]]
        self._new_stand(len(deal.aside[self._handed_out :]))

    def _look(self) -> None:
        self.clues.dealt = {(stand, at): dealt for stand, row in enumerate(self._rows) for at, dealt in enumerate(row)}
        for owner, row in zip(self._setup.owners, self._rows, strict=False):
            self.seen |= {wire for wire in row if (owner == self._viewer) != (self._marked.get(wire) == "outward")}

    def _take(self, place: Place) -> Place:
        self._disturbed.add(place[0])
        return self._rows[place[0]].pop(place[1])

    def _sort_in(self, place: Place, wire: Place) -> None:
        self._disturbed.add(place[0])
        self._rows[place[0]].insert(place[1], wire)
        in_order = (other for other in self._rows[place[0]] if other not in self._marked and other[0] != LEAKED)
        self.clues.order += [pair for pair in pairwise(in_order) if wire in pair]

    def _move(self, event: m.Event) -> None:
        match event:
            case m.Deal():
                self._deal(event)
            case m.Seated():
                self._setup = self._setup.model_copy(update={"players": event.players})
            case m.Swapped():
                given = list(map(self._take, event.left))
                for place, wire in zip(event.arrived, given[::-1], strict=True):
                    self._sort_in(place, wire)
            case m.Joined(place=(_, _) as place):
                new = self._aside.pop() if self._aside and not event.left else (LEAKED, len(self.clues.dealt))
                self._sort_in(place, self._take(event.left) if event.left else new)
        self._look()

    def _hand(self, player: int) -> list[Place]:
        owners = self._setup.owners
        return [
            place for place, wire in self.clues.dealt.items() if owners[place[0]] == player and wire not in self._cut
        ]

    def _sign(self, sign: str, place: Place) -> None:
        clues = self.clues
        blues = [wire for wire in clues.wires if is_blue(wire)]
        if sign.startswith("not "):
            clues.narrow([place], clues.other_than(sign.removeprefix("not ")))
            return
        clues.narrow([place], frozenset(wire for wire in blues if sign[0] == "x" or parity(int(wire)) == sign))
        if sign[0] == "x" and place[0] in self._disturbed:
            clues.is_exact = False
        elif sign[0] == "x":
            clues.runs.append((clues.dealt[place], int(sign[1:])))

    def _turn(self, player: int) -> None:
        """Whoever has only reds would have revealed them."""
        clues = self.clues
        hand = self._hand(player)
        is_blind = any(self._marked.get(clues.dealt[place]) == "outward" for place in hand)
        if len(hand) <= clues.most_reds and not is_blind and not limits.reveal_bar(self._state, player):
            clues.expect(hand, clues.other_than(RED))

    def go_on(self) -> None:
        """A wire has changed hands, and no reds were revealed."""
        if self._active and self._hand(self._active):
            self._turn(self._active)

    def _opening(self, player: int) -> None:
        """Whoever has no blue wire would have been left out."""
        clues = self.clues
        hand = [place for place in self._hand(player) if clues.dealt[place] not in self._marked]
        if len(hand) <= clues.most_reds + clues.yellows and opening.is_usual(self._state, player):
            clues.expect(hand, clues.other_than(RED, YELLOW))

    def _echo(self, echo: m.Echo) -> None:
        clues = self.clues
        for stand, yes in enumerate(echo.stands):
            hand = self._hand(self._setup.owners[stand])
            places = [place for place in hand if place[0] == stand and clues.dealt[place] not in self._marked]
            self.hear(m.Known(places=tuple(places), values=(str(echo.number),), holds=yes))

    def hear(self, event: m.Event) -> None:
        clues = self.clues
        called = self._called
        self._has_told |= isinstance(event, m.Token | m.Signed | m.Known | m.Untold)
        match event:
            case m.Deal() | m.Seated() | m.Swapped() | m.Joined():
                self._move(event)
            case m.Called():
                self._called = event
                self._has_told = False
                for value in event.values:
                    clues.expect(event.halves or self._hand(event.player), clues.of_value(value))
            case m.Pointed():
                self._called = None
            case m.Token():
                clues.narrow([event.place], clues.of_value(event.value))
            case m.Signed():
                self._sign(event.sign, event.place)
            case m.Known(holds=True):
                clues.expect(event.places, clues.of_value(*event.values))
            case m.Known():
                clues.narrow(event.places, clues.other_than(*event.values))
            case m.Untold() if called and not self._is_stabilized:
                clues.expect(called.targets, clues.other_than(RED))
            case m.Missed() if called:  # only reds, under the Stabilizer, go without a token
                clues.narrow(
                    called.targets, clues.other_than(*called.values) if self._has_told else clues.of_value(RED)
                )
            case m.Cut() if event.place:
                self._cut.add(clues.dealt[event.place])
                self.seen.add(clues.dealt[event.place])
            case m.Restored() if event.place:
                self._cut.remove(clues.dealt[event.place])
            case m.Used():
                self._is_stabilized |= event.card == STABILIZER
            case m.Turn(opening=False):
                self._is_stabilized = False
                self._active = event.player
                self._turn(event.player)
            case m.Handed():
                self._active = m.TEAM
            case m.Turn():
                self._opening(event.player)
            case m.Echo():
                self._echo(event)
            case m.Label(own=(stand, at)) if len(pair := clues.counted([(stand, at), (stand, at + 1)])) == 2:
                clues.labels.append((pair[0], pair[1], event.equal))


def clues_for(viewer: int, state: State, events: Sequence[m.Event]) -> Clues:
    """`events` are those that led to this bomb."""
    listener = _Listener(viewer, state, events)
    told = [event for event in events if not isinstance(event, m.Laid)]
    for event, following in zip_longest(told, told[1:]):
        listener.hear(event)
        has_changed_hands = isinstance(event, m.Swapped) or (isinstance(event, m.Joined) and event.giver)
        if has_changed_hands and not isinstance(following, m.Cut) and (following or not state.board.asks):
            listener.go_on()
    clues = listener.clues
    for now, dealt in clues.dealt.items():
        if dealt in listener.seen:
            clues.narrow([now], frozenset({state.tile(now).wire}))
    return clues
