"""A game at one moment, and how each event changes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from companion.games.fuse import moves as m
from companion.games.fuse.bomb import Bomb, Load, with_die
from companion.games.fuse.dice import ALL_DICE, shows
from companion.games.fuse.setup import CENTRE, Setup

Item = TypeVar("Item")
Places = tuple[int | None, ...]  # cards, and the gaps that they left


@dataclass(frozen=True)
class Turn:
    player: int  # who has the bag
    number: int = 1
    drawn: int = 0
    drew_all: bool = False
    roll: tuple[str, ...] = ()  # what nobody has taken yet
    takers: tuple[int, ...] = ()  # a player for each die taken
    strays: tuple[str, ...] = ()  # of the roll before, which may still be on their way to a card
    stray_takers: tuple[int, ...] = ()  # of that roll
    bag_holds: bool = False


@dataclass(frozen=True)
class Ship:
    setup: Setup
    turn: Turn
    pile: tuple[int | str, ...] = ()  # secret
    begun: bool = False
    hands: Mapping[int, Places] = field(default_factory=dict)
    loads: Mapping[int, Load] = field(default_factory=dict)  # of the cards in the hands
    tapped: frozenset[tuple[int, int]] = frozenset()  # cards and spaces whose dice people have named
    spoiled: frozenset[int] = frozenset()
    centre: Places = ()
    revealed: int = 0  # bombs from the deck
    taken: int = 0
    rolled: int = 0
    owes: Mapping[int, tuple[m.Demand, ...]] = field(default_factory=dict)
    defused: tuple[m.Defused, ...] = ()
    fuses: tuple[str, ...] = ()
    tally: Mapping[int, int] = field(default_factory=dict)
    outcome: str | None = None
    marked: bool = False

    def bomb(self, card: int) -> Bomb:
        return self.setup.bombs[card].bomb

    def owner(self, card: int) -> int:
        return next(player for player, hand in self.hands.items() if card in hand)

    def cards(self, player: int) -> list[int]:
        return [card for card in self.hands[player] if card]

    @property
    def on_offer(self) -> list[int]:
        return [card for card in self.centre if card]

    @property
    def deck_left(self) -> int:
        return max(0, self.setup.to_defuse - CENTRE - self.revealed)

    def is_flagged(self, card: int) -> bool:
        return card in self.spoiled or bool(self.bomb(card).misfits(self.loads.get(card, ())))

    def is_new(self, card: int) -> bool:
        gone = (defused.card for defused in self.defused)
        return card in self.setup.bombs and card not in (*self.loads, *self.centre, *gone)

    def needs_a_card(self, player: int) -> bool:
        return None in self.hands[player] and self.taken < self.setup.to_defuse

    @property
    def draw(self) -> int:
        """It shrinks when players run out of cards."""
        return self.setup.dice_each * sum(bool(self.cards(p) or self.needs_a_card(p)) for p in self.setup.players)

    @property
    def next_player(self) -> int:
        players = self.setup.players
        return players[(players.index(self.turn.player) + 1) % len(players)]

    @property
    def to_draw(self) -> int:
        return 0 if self.turn.drew_all else max(0, self.draw - self.turn.drawn)

    def may_take(self, player: int) -> bool:
        return self.turn.takers.count(player) < self.setup.dice_each

    def may_take_a_stray(self, player: int) -> bool:
        """The camera may have missed who took what, but on a screen every die is tapped."""
        return not self.setup.pi_deals or self.turn.stray_takers.count(player) < self.setup.dice_each

    def is_due(self, player: int, die: str) -> bool:
        """Whether that player's share allows them this loose die."""
        is_a_stray = die in self.turn.strays and self.may_take_a_stray(player)
        return is_a_stray or (self.may_take(player) and (die in self.turn.roll or die not in self.turn.strays))

    @property
    def out_of_the_bag(self) -> list[str]:
        strays = self.turn.strays * self.setup.pi_deals  # real ones that nobody took go back unseen
        return [*self.turn.roll, *strays, *(die for load in self.loads.values() for die in load if die)]

    @property
    def in_bag(self) -> int:
        return max(0, ALL_DICE - len(self.out_of_the_bag))

    @property
    def bag_is_short(self) -> bool:
        """At a draw, once all dice that are due back have gone back."""
        settled = not (any(self.owes.values()) or any(map(self.needs_a_card, self.setup.players)))
        needed = 1 if "short_draw" in self.setup.variants else self.draw
        return settled and not (self.turn.drawn or self.turn.bag_holds) and self.in_bag < needed

    def homes(self, die: str) -> Iterator[tuple[int, int]]:
        """The cards and spaces where it may go now."""
        for card, load in self.loads.items():
            if self.is_due(self.owner(card), die):
                bomb = self.bomb(card)
                yield from ((card, space) for space in bomb.open_spaces(load) if bomb.fits(load, space, die))

    def may_give(self, player: int, demand: m.Demand) -> list[tuple[int, int]]:
        exposed = ((card, space) for card in self.cards(player) for space in self.bomb(card).exposed(self.loads[card]))
        return [(card, space) for card, space in exposed if shows(str(self.loads[card][space]), demand)]

    def due(self, player: int) -> list[tuple[int, int]]:
        """The dice of which this player must give one back."""
        return self.may_give(player, demands[0]) if (demands := self.owes.get(player)) else []


def start(setup: Setup) -> Ship:
    return Ship(setup, Turn(setup.players[0]), hands=dict.fromkeys(setup.players, ()))


def without(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    """Less one of that kind, if there is one."""
    place = items.index(item) if item in items else len(items)
    return (*items[:place], *items[place + 1 :])


def _swapped(places: Places, old: int | None, new: int | None) -> Places:
    place = places.index(old) if old in places else len(places)
    return (*places[:place], new, *places[place + 1 :])


def _turn(ship: Ship, **changes: object) -> Ship:
    return replace(ship, turn=replace(ship.turn, **changes))  # type: ignore[arg-type]


def _loaded(ship: Ship, card: int, load: Load | None) -> Ship:
    loads = {number: dice for number, dice in {**ship.loads, card: load}.items() if dice is not None}
    tapped = frozenset(place for place in ship.tapped if place[0] != card or (load and load[place[1]]))
    return replace(ship, loads=loads, tapped=tapped, spoiled=ship.spoiled - (set() if load and any(load) else {card}))


def _handed(ship: Ship, player: int, old: int | None, new: int | None) -> Ship:
    ship = replace(ship, hands={**ship.hands, player: _swapped(ship.hands[player], old, new)})
    return _loaded(ship, new, ship.bomb(new).bare) if new else _loaded(ship, old or 0, None)


def _used(ship: Ship, die: str, taker: int | None = None) -> Ship:
    turn = ship.turn
    taken = (taker,) if taker else ()
    has_had_their_share = ship.setup.pi_deals and taker and not ship.may_take(taker)
    if die not in turn.roll or (has_had_their_share and die in turn.strays):
        return _turn(ship, strays=without(turn.strays, die), stray_takers=turn.stray_takers + taken)
    return _turn(ship, roll=without(turn.roll, die), takers=turn.takers + taken)


def _placed(ship: Ship, event: m.Placed) -> Ship:
    if event.rolled:
        ship = _used(ship, event.rolled, ship.owner(event.card))
    ship = _loaded(ship, event.card, with_die(ship.loads[event.card], event.space, event.die))
    return replace(ship, tapped=ship.tapped | {(event.card, event.space)}) if event.tapped else ship


def _offered(ship: Ship, old: int | None, new: int | None) -> Ship:
    """A card may be turned up before the one that it replaces is known to have gone."""
    centre = _swapped(ship.centre, old, new)
    return replace(ship, centre=without(centre, None) if len(centre) > CENTRE else centre)


def evolve(ship: Ship, event: m.Event) -> Ship:
    turn = ship.turn
    match event:
        case m.Shuffle():
            return replace(ship, pile=event.pile)
        case m.Deal():
            hands = dict(zip(ship.setup.players, event.hands, strict=True))
            loads = {card: ship.bomb(card).bare for hand in event.hands for card in hand}
            return replace(ship, hands=hands, loads=loads, centre=event.centre)
        case m.Begin():
            return replace(ship, begun=True)
        case m.Rolled():
            ship = replace(ship, rolled=ship.rolled + len(event.dice))
            return _turn(ship, roll=turn.roll + event.dice, drawn=turn.drawn + len(event.dice), drew_all=event.last)
        case m.Misread():
            rest = without(turn.roll, event.was)
            if event.die:
                return _turn(ship, roll=(*rest, event.die))
            return _turn(ship, roll=rest, drawn=turn.drawn - 1, drew_all=False)
        case m.Redraw():
            return _turn(ship, roll=(), drawn=len(turn.takers), drew_all=False)
        case m.Unused():
            return _used(ship, event.was)
        case m.Pass():
            return replace(ship, turn=Turn(event.player, turn.number + 1, strays=turn.roll, stray_takers=turn.takers))
        case m.Owes():
            return replace(ship, owes={**ship.owes, event.player: event.demands})
        case m.Placed():
            return _placed(ship, event)
        case m.Returned():
            return _loaded(ship, event.card, with_die(ship.loads[event.card], event.space, None))
        case m.Clear():
            return _loaded(ship, event.card, ship.bomb(event.card).bare)
        case m.Defused():
            return replace(_handed(ship, event.player, event.card, None), defused=(*ship.defused, event))
        case m.BringBack():
            defused = next(defused for defused in ship.defused if defused.card == event.card)
            return replace(_handed(ship, defused.player, None, event.card), defused=without(ship.defused, defused))
        case m.Take():
            ship = _handed(ship, event.player, None, event.card)
            return replace(_offered(ship, event.card, None), taken=ship.taken + 1)
        case m.PutBack() if event.card in ship.loads:
            ship = _handed(ship, ship.owner(event.card), event.card, None)
            return replace(_offered(ship, None, event.card), taken=ship.taken - 1)
        case m.PutBack():
            return replace(_offered(ship, event.card, None), revealed=ship.revealed - 1)
        case m.Reveal():
            return replace(
                _offered(ship, None, event.card), pile=without(ship.pile, event.card), revealed=ship.revealed + 1
            )
        case m.Spoiled():
            return replace(ship, spoiled=ship.spoiled | {event.card} if event.is_so else ship.spoiled - {event.card})
        case m.Fuse():
            return replace(ship, fuses=(*ship.fuses, event.sign), pile=without(ship.pile, event.sign))
        case m.Tally():
            return replace(ship, tally={**ship.tally, event.points: ship.tally.get(event.points, 0) + event.by})
        case m.BagHolds():
            return _turn(ship, bag_holds=True)
        case m.End():
            return replace(ship, outcome=event.outcome)
        case m.Mark():
            return replace(ship, marked=True)
    return ship


class Ruling:
    """The events of a move as they are decided, and the ship as they leave it. Call it to add some."""

    def __init__(self, ship: Ship) -> None:
        self.ship = ship
        self.events: list[m.Event] = []

    def __call__(self, *events: m.Event) -> None:
        for event in events:
            self.ship = evolve(self.ship, event)
            self.events.append(event)
