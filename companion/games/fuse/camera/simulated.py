"""The cards and the bag as the rulebook lays them out, for the simulated table."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from companion.games.fuse.camera import prints
from companion.games.fuse.camera.loads import foot
from companion.games.fuse.rules import dealing
from companion.games.fuse.rules.dice import COLOURS, OF_A_COLOUR, SIGNS, UNSEEN, colour_of
from companion.games.fuse.rules.state import State, evolve
from vision.read.mats.mat import Mat
from vision.render.layout import BAG, BAG_AT, FUSE_BACK, FUSE_CARD, MILLIMETRE, Card

PITCH = 302
NEAR, CENTRE, FAR = 960 + 965j, 1120 + 400j, 960 + 115j  # the dice are thrown below the centre
DECK = 160 + 400j
# Clockwise from the near side.
SEATS = {
    1: [NEAR],
    2: [NEAR, FAR],
    3: [NEAR, FAR - 480, FAR + 480],
    4: [NEAR - 480, FAR - 480, FAR + 480, NEAR + 480],
    5: [NEAR, NEAR - 640, FAR - 480, FAR + 480, NEAR + 640],
}

Mats = Callable[[str], Mat | None]


def _row(middle: complex, cards: tuple[int | None, ...]) -> Iterator[tuple[int, complex]]:
    """From its owner's left."""
    step = -PITCH if middle.imag == FAR.imag else PITCH
    return ((card, middle + step * (place - (len(cards) - 1) / 2)) for place, card in enumerate(cards) if card)


def _deck(state: State, mats: Mats, rng: Random) -> list[str]:
    new = [card for card in state.setup.in_play if state.is_new(card)]
    signs = [sign for sign in SIGNS if sign not in state.fuses and mats(prints.fuse_name(sign))]
    names = [prints.bomb_name(card) for card in rng.sample(new, min(len(new), state.deck_left))]
    names += map(prints.fuse_name, rng.sample(signs, min(len(signs), state.setup.fuse_cards - len(state.fuses))))
    return rng.sample(names, len(names))


def _dice_on(state: State, card: int, at: complex, mat: Mat, rng: Random) -> Iterator[Card]:
    bomb = state.bomb(card)
    marks = [at + MILLIMETRE * (space * FUSE_CARD.real - FUSE_CARD / 2) for space in mat.spaces]
    for space, die in enumerate(state.loads[card]):
        if die:
            face = rng.choice(sorted(bomb.spaces[space].faces)) if die == UNSEEN else die
            yield Card(face, foot(bomb, marks, space), back=BAG)


def _cards(state: State, mats: Mats, rng: Random) -> list[Card]:
    if not state.loads and not state.begun:
        state = evolve(state, dealing.deal(state.setup, rng)[1])
    rows = [(CENTRE, state.centre), *zip(SEATS[len(state.hands)], state.hands.values(), strict=True)]
    cards = [Card(name, DECK, face_up=False, back=FUSE_BACK) for name in _deck(state, mats, rng)]
    for card, at in (place for row in rows for place in _row(*row)):
        if mat := mats(prints.bomb_name(card)):
            cards.append(Card(mat.name, at, back=FUSE_BACK))
            cards += _dice_on(state, card, at, mat, rng) if card in state.loads else ()
    return cards


def lay_out(state: State, mats: Mats, rng: Random) -> list[Card]:
    """Cards that nobody has seen yet are dealt afresh."""
    if not state.setup.watches_dice:
        return []
    cards = _cards(state, mats, rng) if state.setup.way == "referee" else []
    bag = Counter(COLOURS * OF_A_COLOUR) - Counter(colour_of(card.name) for card in cards if card.is_a_die)
    dice = [Card(f"{colour} 1", BAG_AT, face_up=False, back=BAG) for colour in bag.elements()]
    return cards + rng.sample(dice, len(dice))
