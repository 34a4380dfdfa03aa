"""The guided first game, where the Pi holds the cards: small bombs in a set order, and dice that teach."""

from collections.abc import Iterator

from companion.games.fuse.rules import chance, notation
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.bomb import with_die
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.dice import FACES, NUMBERS, colour_of
from companion.games.fuse.rules.difficulty import can_finish, points
from companion.games.fuse.rules.setup import CENTRE, Setup
from companion.games.fuse.rules.state import State, evolve

MISFIT = "black 6"  # which no opening bomb takes
OPENING = (
    "red, blue/green",
    "3/4, yellow",
    "green, 1/2",
    "blue/yellow, red/5",
    "yellow, 2/3",
    "red/green, 4/5",
    "blue, 1/3",
    "green/yellow, red/2",
    "red/blue, 2/4",
    "yellow/1, blue/5",
)
# The centre, and then the deck.
LATER = (
    "# = #",
    "stack red/yellow, blue/green",
    "C = C",
    "# < #",
    "stack 1/2, red/blue",
    "# + # = 7",
    "C ≠ C",
    "# > #",
    "green/3, black/4",
)
FUSE_CARD = "red"
SEED = 133  # with which the fuse card costs a die, at a table of any size that follows the hints


def bombs() -> dict[int, Card]:
    cards = (Card.model_validate({"dice": dice, "points": points(notation.read(dice))}) for dice in (*OPENING, *LATER))
    return dict(enumerate(cards, 1))


def deal(setup: Setup) -> tuple[m.Shuffle, m.Deal]:
    each = setup.cards_each
    hands = tuple(tuple(range(1 + seat * each, 1 + (seat + 1) * each)) for seat in range(len(setup.players)))
    later = tuple(range(len(OPENING) + 1, len(OPENING) + 1 + setup.to_defuse))
    return m.Shuffle(pile=(FUSE_CARD, *later[CENTRE:]), seed=SEED), m.Deal(hands=hands, centre=later[:CENTRE])


def _uses(state: State, player: int) -> Iterator[m.Placed]:
    """Of the dice in the bag. First for the bombs that are begun, and then for those from the centre."""
    faces = [face for face in chance.shuffled(state, FACES) if colour_of(face) in state.bag]
    cards = sorted(state.cards(player), key=lambda card: (any(state.loads[card]), card), reverse=True)
    for card in cards if state.turn.number > 1 else cards[::-1]:  # the first roll defuses nothing
        bomb = state.bomb(card)
        load = state.loads[card]
        for face in faces:
            for space in bomb.open_spaces(load):
                if bomb.fits(load, space, face) and can_finish(bomb, with_die(load, space, face)):
                    yield m.Placed(card=card, space=space, die=face, rolled=face)


def draw(state: State) -> tuple[str, ...]:
    """A die that fits for each share, but for one of the first roll."""
    dice = [MISFIT] if state.turn.number == 1 else []
    count = min(state.to_draw, state.in_bag)
    state = evolve(state, m.Rolled(dice=tuple(dice), last=False))
    for player in state.setup.players * state.setup.dice_each:
        if len(dice) < count and (use := next(_uses(state, player), None)):
            dice.append(use.die)
            state = evolve(evolve(state, m.Rolled(dice=(use.die,), last=False)), use)
    dice += chance.draw(state)  # for those whose bombs are full
    return tuple(reversed(dice))


def throw_again(state: State) -> int:
    """So that it costs a die, if it can."""
    numbers = chance.shuffled(state, NUMBERS)
    return int(max(numbers, key=lambda number: any(state.may_give(player, (number,)) for player in state.hands)))
