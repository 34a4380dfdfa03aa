"""A mission at one moment, and how each event changes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from companion.core import rules
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import DOUBLE_DETECTOR, OWN_TURN, UNLOCKED_BY
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.wires import value_of


@dataclass(frozen=True)
class Tile:
    wire: str  # secret until it is cut
    cut: bool = False
    token: bool = False
    equals_next: bool | None = None  # by a label

    @property
    def value(self) -> str:
        return value_of(self.wire)


Stand = tuple[Tile, ...]


@dataclass(frozen=True)
class State:
    setup: Setup
    active: int
    dial: int  # steps to the skull
    kit: m.Kit = field(default_factory=m.Kit)
    counts: tuple[int, ...] = ()  # as dealt
    left: Mapping[int, int] = field(default_factory=dict)  # each player's uncut wires
    cut: tuple[str, ...] = ()
    opening: bool = True
    actions: int = 0
    misses: int = 0
    spent: frozenset[int] = frozenset()  # equipment
    flat: frozenset[int] = frozenset()  # the players whose Double Detector is spent
    in_use: frozenset[int] = frozenset()  # during this turn
    stands: tuple[Stand, ...] = ()  # with phones
    asked: m.Aim | m.Offer | None = None  # a teammate must choose. Its `own` is secret in an aim
    echo: m.Echo | None = None  # the Radar's answers, until the turn ends
    lying: tuple[m.Lying, ...] = ()  # with the box
    dismissed: tuple[m.Lying, ...] = ()
    outcome: m.Outcome | None = None
    assist: bool = False
    assisted: bool = False
    marked: bool = False

    @property
    def under_way(self) -> bool:
        return not (self.opening or self.outcome)

    @property
    def has_seen_a_miss(self) -> bool:
        """Whether the last thing on the table is a miss that the camera counted, which people may report too."""
        return bool(self.misses and self.lying and self.lying[-1].kind == "token" and self.lying[-1].spot)

    def uncut(self, value: str) -> int:
        return self.setup.wires.get(value, 0) - self.cut.count(value)

    def is_ready(self, card: int) -> bool:
        if card == DOUBLE_DETECTOR:
            return self.active not in self.flat
        return card in self.kit.equipment and card not in self.spent and self.cut.count(str(card)) >= UNLOCKED_BY

    def mates(self, player: int) -> list[int]:
        """Those who have wires left, clockwise."""
        return [mate for mate in self.setup.after(player)[:-1] if self.left.get(mate)]

    def tile(self, place: tuple[int, int]) -> Tile:
        return self.stands[place[0]][place[1]]

    def owner(self, place: tuple[int, int]) -> int:
        return self.setup.owners[place[0]]

    def places(self) -> Iterator[tuple[int, int]]:
        return ((stand, place) for stand, tiles in enumerate(self.stands) for place in range(len(tiles)))

    def hand(self, player: int) -> list[tuple[int, int]]:
        """The places of that player's uncut wires."""
        owners = self.setup.owners
        return [place for place in self.places() if owners[place[0]] == player and not self.tile(place).cut]

    @property
    def chooser(self) -> int | None:
        if isinstance(self.asked, m.Offer):
            return self.asked.mate
        return self.owner(self.asked.targets[0]) if self.asked else None

    def awaited(self, piece: m.Lying) -> int | None:
        """Which of those that were tapped this may be. Of tokens, only the last is still expected."""
        last_token = max((n for n, lying in enumerate(self.lying) if lying.kind == "token"), default=None)
        for n, lying in enumerate(self.lying):
            alike = lying.kind == piece.kind and lying.value in (None, piece.value)
            owned = None in (lying.player, piece.player) or lying.player == piece.player
            if not lying.spot and alike and owned and (piece.kind == "tile" or n == last_token):
                return n
        return None


def start(setup: Setup) -> State:
    return State(setup, setup.players[0], setup.dial)


def _dealt(state: State, counts: tuple[int, ...]) -> State:
    hands = list(zip(state.setup.owners, counts, strict=True))
    left = {player: sum(count for owner, count in hands if owner == player) for player in state.setup.players}
    return replace(state, counts=counts, left=left, actions=state.actions + 1)


def _with_stand(state: State, stand: int, tiles: Stand) -> State:
    return replace(state, stands=(*state.stands[:stand], tiles, *state.stands[stand + 1 :]))


def _with_tile(state: State, place: tuple[int, int], tile: Tile) -> State:
    stand, at = place
    tiles = state.stands[place[0]]
    return _with_stand(state, stand, (*tiles[:at], tile, *tiles[at + 1 :]))


def _unlabelled(tiles: Stand) -> Stand:
    """A label goes when the last of these gets another neighbour."""
    return (*tiles[:-1], *(replace(tile, equals_next=None) for tile in tiles[-1:]))


def _swapped(state: State, swap: m.Swapped) -> State:
    given = [replace(state.tile(place), equals_next=None) for place in swap.left]
    for (stand, gone), (_, new), tile in zip(swap.left, swap.arrived, given[::-1], strict=True):
        rest = (*_unlabelled(state.stands[stand][:gone]), *state.stands[stand][gone + 1 :])
        state = _with_stand(state, stand, (*_unlabelled(rest[:new]), tile, *rest[new:]))
    return replace(state, asked=None, echo=None, actions=state.actions + 1)


def _cut(state: State, cut: m.Cut) -> State:
    state = replace(state, cut=(*state.cut, cut.value), left={**state.left, cut.player: state.left[cut.player] - 1})
    if cut.place:
        return _with_tile(state, cut.place, replace(state.tile(cut.place), cut=True, token=False))
    tile = m.Lying(kind="tile", value=cut.value, player=cut.player, spot=cut.spot)
    return replace(state, lying=(*state.lying, tile))


def _recounted(state: State, recount: m.Recount) -> State:
    """The last tile that was tapped for the one, and not seen there, is the other's."""
    lying = list(state.lying)
    more = recount.more
    fewer = recount.fewer
    for n in [n for n, piece in enumerate(lying) if (piece.kind, piece.player, piece.spot) == ("tile", more, None)][
        -1:
    ]:
        lying[n] = lying[n].model_copy(update={"player": fewer})
    left = {**state.left, more: state.left[more] + 1, fewer: state.left[fewer] - 1}
    return replace(state, left=left, lying=tuple(lying), actions=state.actions + 1)


def _used(state: State, used: m.Used) -> State:
    state = replace(state, in_use=state.in_use | {used.card} & {*OWN_TURN}, actions=state.actions + 1)
    if used.card == DOUBLE_DETECTOR:
        return replace(state, flat=state.flat | {state.active})
    return replace(state, spent=state.spent | {used.card})


def evolve(state: State, event: m.Event) -> State:
    match event:
        case m.Deal():
            stands = tuple(tuple(map(Tile, wires)) for wires in event.stands)
            return _dealt(replace(state, stands=stands), tuple(map(len, stands)))
        case m.Begin():
            return _dealt(state, event.counts)
        case m.Kit():
            return replace(state, kit=event)
        case m.Turn():
            state = replace(state, in_use=frozenset(), asked=None, echo=None, actions=state.actions + 1)
            return replace(state, active=event.player, opening=event.opening)
        case m.Aim() | m.Offer():
            return replace(state, asked=event)
        case m.Cut():
            return _cut(state, event)
        case m.Missed():
            return replace(state, misses=state.misses + 1)
        case m.Token():
            return _with_tile(state, event.place, replace(state.tile(event.place), token=True))
        case m.Label():
            return _with_tile(state, event.own, replace(state.tile(event.own), equals_next=event.equal))
        case m.Swapped():
            return _swapped(state, event)
        case m.Echo():
            return replace(state, echo=event)
        case m.Dial():
            return replace(state, dial=event.steps, actions=state.actions + 1)
        case m.Used():
            return _used(state, event)
        case m.Recharged():
            return replace(state, flat=state.flat - {*event.players})
        case m.Recount():
            return _recounted(state, event)
        case m.Expected():
            return replace(state, lying=(*state.lying, event.token))
        case m.Locate():
            found = state.awaited(event.piece)
            return replace(state, lying=tuple(event.piece if n == found else was for n, was in enumerate(state.lying)))
        case m.Dismiss():
            return replace(state, dismissed=(*state.dismissed, *event.pieces))
        case m.Assist():
            return replace(state, assist=event.on, assisted=state.assisted or event.on)
        case m.Mark():
            return replace(state, marked=True)
        case m.End():
            return replace(state, outcome=event.outcome, asked=None)
    return state


Ruling = rules.Ruling[State, m.Event]
