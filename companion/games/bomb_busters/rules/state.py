"""A mission at one moment, and how each event changes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from companion.core import rules
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import stands
from companion.games.bomb_busters.rules.board import Board, Hidden, changed
from companion.games.bomb_busters.rules.equipment import DOUBLE_DETECTOR, OWN_TURN, UNLOCKED_BY
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.stands import Place, Stands, Tile

if TYPE_CHECKING:
    from companion.games.bomb_busters.rules.mechanism import Mechanism


@dataclass(frozen=True)
class State:
    setup: Setup
    active: int
    dial: int  # steps to the skull
    stock: Mapping[str, int]  # how many wires count as each value
    mechanisms: tuple["Mechanism", ...] = ()
    board: Board = field(default_factory=Board)
    hidden: Hidden = field(default_factory=Hidden)
    kit: m.Kit = field(default_factory=m.Kit)
    counts: tuple[int, ...] = ()  # as dealt
    left: Mapping[int, int] = field(default_factory=dict)  # each player's uncut wires
    cut: tuple[str, ...] = ()
    opening: bool = True
    actions: int = 0
    misses: int = 0
    spent: frozenset[int] = frozenset()  # equipment
    flat: frozenset[int] = frozenset()  # the players whose character's equipment is spent
    in_use: frozenset[int] = frozenset()  # during this turn
    stands: Stands = ()  # with phones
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
        return self.stock.get(value, 0) - self.cut.count(value)

    @property
    def unfinished(self) -> list[int]:
        return [number for number in self.setup.numbers if self.uncut(str(number))]

    @property
    def with_wires(self) -> list[int]:
        """From the captain."""
        return [player for player in self.setup.players if self.left.get(player)]

    def character(self, player: int) -> int:
        return self.board.characters.get(player, DOUBLE_DETECTOR)

    def is_unlocked(self, card: int) -> bool:
        value, wanted = UNLOCKED_BY[card]
        is_cut = self.cut.count(value) >= wanted and not any(each.locks(self, card) for each in self.mechanisms)
        return is_cut or card in self.board.unlocked

    def is_ready(self, card: int) -> bool:
        """Of the shared equipment."""
        is_there = card in self.kit.equipment and card not in self.spent and card not in self.board.discarded
        return is_there and self.is_unlocked(card)

    def mates(self, player: int) -> list[int]:
        """Those who have wires left, clockwise."""
        return [mate for mate in self.setup.after(player)[:-1] if self.left.get(mate)]

    def tile(self, place: Place) -> Tile:
        return self.stands[place[0]][place[1]]

    def owner(self, place: Place) -> int:
        return self.setup.owners[place[0]]

    def places(self) -> Iterator[Place]:
        return ((stand, place) for stand, tiles in enumerate(self.stands) for place in range(len(tiles)))

    def hand(self, player: int) -> list[Place]:
        """The places of that player's uncut wires."""
        own = self.setup.stands_of(player) if self.stands else []
        return [(stand, at) for stand in own for at, tile in enumerate(self.stands[stand]) if not tile.cut]

    def seen_hand(self, player: int) -> list[Place]:
        return [place for place in self.hand(player) if self.tile(place).marking != "outward"]

    def sorted_hand(self, player: int) -> list[Place]:
        """Equipment and tokens ignore the rest."""
        return [place for place in self.hand(player) if not self.tile(place).marking]

    def held(self, player: int) -> set[str]:
        """The values that they can see in their hand."""
        return {self.tile(place).value for place in self.seen_hand(player)}

    @property
    def chooser(self) -> int | None:
        if isinstance(self.asked, m.Offer):
            return self.asked.mate
        return self.owner(self.asked.targets[0]) if self.asked and self.board.stage != "aim" else None

    def awaited(self, piece: m.Lying) -> int | None:
        """Which of those that were tapped this may be. Of tokens, only the last is still expected."""
        last_token = max((n for n, lying in enumerate(self.lying) if lying.kind == "token"), default=None)
        for n, lying in enumerate(self.lying):
            alike = lying.kind == piece.kind and lying.value in (None, piece.value)
            owned = None in (lying.player, piece.player) or lying.player == piece.player
            if not lying.spot and alike and owned and (piece.kind == "tile" or n == last_token):
                return n
        return None


def _dealt(state: State, counts: tuple[int, ...]) -> State:
    hands = list(zip(state.setup.owners, counts, strict=True))
    left = {player: sum(count for owner, count in hands if owner == player) for player in state.setup.players}
    return replace(state, counts=counts, left=left, actions=state.actions + 1)


def _with(state: State, place: Place, **changes: Any) -> State:
    return replace(state, stands=stands.with_tile(state.stands, place, replace(state.tile(place), **changes)))


def _counted(state: State, player: int, more: int) -> State:
    return replace(state, left={**state.left, player: state.left[player] + more})


def _cut(state: State, cut: m.Cut) -> State:
    state = _counted(replace(state, cut=(*state.cut, cut.value), asked=None), cut.player, -1)
    if cut.place:
        return _with(state, cut.place, cut=True, token=False, signs=())
    tile = m.Lying(kind="tile", value=cut.value, player=cut.player, spot=cut.spot)
    return replace(state, lying=(*state.lying, tile))


def _restored(state: State, wire: m.Restored) -> State:
    cut = list(state.cut)
    cut.remove(wire.value)
    state = _counted(replace(state, cut=tuple(cut)), wire.player, 1)
    if wire.place:
        return _with(state, wire.place, cut=False)
    alike = (
        n for n, it in enumerate(state.lying) if (it.kind, it.value, it.player) == ("tile", wire.value, wire.player)
    )
    last = max(alike)
    return replace(state, lying=state.lying[:last] + state.lying[last + 1 :])


def _joined(state: State, wire: m.Joined) -> State:
    tile = state.tile(wire.left) if wire.left else Tile(wire.wire or "")
    if wire.giver:
        state = _counted(state, wire.giver, -1)
    if wire.left:
        state = replace(state, stands=stands.without(state.stands, wire.left))
    if wire.place:
        state = replace(state, stands=stands.joined(state.stands, wire.place, tile))
    return replace(_counted(state, wire.player, 1), echo=None, actions=state.actions + 1)


def _seated(state: State, players: tuple[int, ...]) -> State:
    heirs = dict(zip(state.setup.players, players, strict=True))
    return replace(
        state,
        setup=state.setup.model_copy(update={"players": players}),
        active=players[0] if state.opening else state.active,
        left={heirs[player]: count for player, count in state.left.items()},
        lying=tuple(piece.model_copy(update={"player": piece.player and heirs[piece.player]}) for piece in state.lying),
    )


def _laid(state: State, laid: m.Laid) -> State:
    if laid.is_hidden:
        return replace(state, hidden=changed(state.hidden, laid))
    # Everyone may choose a character at the same time.
    return replace(state, board=changed(state.board, laid), actions=state.actions + (laid.part != "characters"))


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
    if used.is_personal or used.card == DOUBLE_DETECTOR:
        return replace(state, flat=state.flat | {used.player or state.active})
    return replace(state, spent=state.spent | {used.card})


def evolve(state: State, event: m.Event) -> State:
    match event:
        case m.Deal():
            hidden = state.hidden.model_copy(update={"aside": event.aside})
            return _dealt(replace(state, stands=stands.dealt(event), hidden=hidden), tuple(map(len, event.stands)))
        case m.Shuffle():
            return replace(state, hidden=Hidden(seed=event.seed))
        case m.Laid():
            return _laid(state, event)
        case m.Stock():
            return replace(state, stock={**state.stock, event.value: event.count})
        case m.Seated():
            return _seated(state, event.players)
        case m.Handed():
            return replace(state, active=event.player, in_use=frozenset(), opening=False, actions=state.actions + 1)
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
            return replace(state, misses=state.misses + 1, asked=None)
        case m.Token():
            return _with(state, event.place, token=True) if event.stays else state
        case m.Signed():
            return _with(state, event.place, signs=tuple(dict.fromkeys((*state.tile(event.place).signs, event.sign))))
        case m.Disguised():
            return _with(state, event.place, shows=event.shows)
        case m.Restored():
            return _restored(state, event)
        case m.Joined():
            return _joined(state, event)
        case m.Drawn():
            return replace(state, kit=state.kit.model_copy(update={"equipment": state.kit.equipment + event.cards}))
        case m.Restocked():
            return replace(state, spent=state.spent - {*event.cards})
        case m.Label():
            return _with(state, event.own, equals_next=event.equal)
        case m.Swapped():
            state = replace(state, stands=stands.swapped(state.stands, event))
            return replace(state, asked=None, echo=None, actions=state.actions + 1)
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
