"""A game at one moment, and how each event changes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from companion.core import rules
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.bomb import Bomb, Load, with_die
from companion.games.fuse.rules.dice import ALL_DICE, COLOURS, OF_A_COLOUR, colour_of, shows
from companion.games.fuse.rules.setup import CENTRE, Setup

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
class State:
    setup: Setup
    turn: Turn
    pile: tuple[int | str, ...] = ()  # secret
    seed: int = 0  # secret
    begun: bool = False
    hands: Mapping[int, Places] = field(default_factory=dict)
    loads: Mapping[int, Load] = field(default_factory=dict)  # of the cards in the hands
    tapped: frozenset[tuple[int, int]] = frozenset()  # cards and spaces whose dice people have named
    spoiled: frozenset[int] = frozenset()
    centre: Places = ()
    revealed: int = 0  # bombs from the deck
    taken: int = 0
    rolled: int = 0
    unused: int = 0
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

    @property
    def may_reveal(self) -> bool:
        """Whether a real deck owes the centre a card."""
        has_cards = self.deck_left or len(self.fuses) < self.setup.fuse_cards
        return self.setup.way == "referee" and None in self.centre and bool(has_cards)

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
    def bag(self) -> list[str]:
        """The colour of each die in it."""
        out = list(map(colour_of, self.out_of_the_bag))
        return [colour for colour in COLOURS for _ in range(OF_A_COLOUR - out.count(colour))]

    @property
    def is_settled(self) -> bool:
        return not (any(self.owes.values()) or any(map(self.needs_a_card, self.setup.players)))

    @property
    def bag_is_short(self) -> bool:
        """At a draw, once all dice that are due back have gone back."""
        needed = 1 if "short_draw" in self.setup.variants else self.draw
        return self.is_settled and not (self.turn.drawn or self.turn.bag_holds) and self.in_bag < needed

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


def start(setup: Setup) -> State:
    return State(setup, Turn(setup.players[0]), hands=dict.fromkeys(setup.players, ()))


def without(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    """Less one of that kind, if there is one."""
    place = items.index(item) if item in items else len(items)
    return (*items[:place], *items[place + 1 :])


def _swapped(places: Places, old: int | None, new: int | None) -> Places:
    place = places.index(old) if old in places else len(places)
    return (*places[:place], new, *places[place + 1 :])


def _turn(state: State, **changes: object) -> State:
    return replace(state, turn=replace(state.turn, **changes))  # type: ignore[arg-type]


def _loaded(state: State, card: int, load: Load | None) -> State:
    loads = {number: dice for number, dice in {**state.loads, card: load}.items() if dice is not None}
    tapped = frozenset(place for place in state.tapped if place[0] != card or (load and load[place[1]]))
    return replace(state, loads=loads, tapped=tapped, spoiled=state.spoiled - (set() if load and any(load) else {card}))


def _handed(state: State, player: int, old: int | None, new: int | None) -> State:
    state = replace(state, hands={**state.hands, player: _swapped(state.hands[player], old, new)})
    return _loaded(state, new, state.bomb(new).bare) if new else _loaded(state, old or 0, None)


def _used(state: State, die: str, taker: int | None = None) -> State:
    turn = state.turn
    taken = (taker,) if taker else ()
    has_had_their_share = state.setup.pi_deals and taker and not state.may_take(taker)
    if die not in turn.roll or (has_had_their_share and die in turn.strays):
        return _turn(state, strays=without(turn.strays, die), stray_takers=turn.stray_takers + taken)
    return _turn(state, roll=without(turn.roll, die), takers=turn.takers + taken)


def _placed(state: State, event: m.Placed) -> State:
    if event.rolled:
        state = _used(state, event.rolled, state.owner(event.card))
    state = _loaded(state, event.card, with_die(state.loads[event.card], event.space, event.die))
    return replace(state, tapped=state.tapped | {(event.card, event.space)}) if event.tapped else state


def _offered(state: State, old: int | None, new: int | None) -> State:
    """A card may be turned up before the one that it replaces is known to have gone."""
    centre = _swapped(state.centre, old, new)
    return replace(state, centre=without(centre, None) if len(centre) > CENTRE else centre)


def evolve(state: State, event: m.Event) -> State:
    turn = state.turn
    match event:
        case m.Shuffle():
            return replace(state, pile=event.pile, seed=event.seed)
        case m.Deal():
            hands = dict(zip(state.setup.players, event.hands, strict=True))
            loads = {card: state.bomb(card).bare for hand in event.hands for card in hand}
            return replace(state, hands=hands, loads=loads, centre=event.centre)
        case m.Begin():
            return replace(state, begun=True)
        case m.Rolled():
            state = replace(state, rolled=state.rolled + len(event.dice))
            return _turn(state, roll=turn.roll + event.dice, drawn=turn.drawn + len(event.dice), drew_all=event.last)
        case m.Misread():
            rest = without(turn.roll, event.was)
            if event.die:
                return _turn(state, roll=(*rest, event.die))
            return _turn(state, roll=rest, drawn=turn.drawn - 1, drew_all=False)
        case m.Redraw():
            return _turn(state, roll=(), drawn=len(turn.takers), drew_all=False)
        case m.Unused():
            return replace(_used(state, event.was), unused=state.unused + 1)
        case m.Pass():
            return replace(state, turn=Turn(event.player, turn.number + 1, strays=turn.roll, stray_takers=turn.takers))
        case m.Owes():
            return replace(state, owes={**state.owes, event.player: event.demands})
        case m.Placed():
            return _placed(state, event)
        case m.Returned():
            return _loaded(state, event.card, with_die(state.loads[event.card], event.space, None))
        case m.Clear():
            return _loaded(state, event.card, state.bomb(event.card).bare)
        case m.Defused():
            return replace(_handed(state, event.player, event.card, None), defused=(*state.defused, event))
        case m.BringBack():
            defused = next(defused for defused in state.defused if defused.card == event.card)
            return replace(_handed(state, defused.player, None, event.card), defused=without(state.defused, defused))
        case m.Take():
            state = _handed(state, event.player, None, event.card)
            return replace(_offered(state, event.card, None), taken=state.taken + 1)
        case m.PutBack() if event.card in state.loads:
            state = _handed(state, state.owner(event.card), event.card, None)
            return replace(_offered(state, None, event.card), taken=state.taken - 1)
        case m.PutBack():
            return replace(_offered(state, event.card, None), revealed=state.revealed - 1)
        case m.Reveal():
            return replace(
                _offered(state, None, event.card), pile=without(state.pile, event.card), revealed=state.revealed + 1
            )
        case m.Spoiled():
            return replace(state, spoiled=state.spoiled | {event.card} if event.is_so else state.spoiled - {event.card})
        case m.Fuse():
            return replace(state, fuses=(*state.fuses, event.sign), pile=without(state.pile, event.sign))
        case m.Tally():
            return replace(state, tally={**state.tally, event.points: state.tally.get(event.points, 0) + event.by})
        case m.BagHolds():
            return _turn(state, bag_holds=True)
        case m.End():
            return replace(state, outcome=event.outcome)
        case m.Mark():
            return replace(state, marked=True)
    return state


Ruling = rules.Ruling[State, m.Event]
