"""The rulebook's set-up, for when the Pi holds the cards."""

from random import Random

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import SIGNS
from companion.games.fuse.rules.setup import CENTRE, Setup
from errors import RefusalError

SEED_BITS = 53  # as many as any reader of JSON keeps


def deal(setup: Setup, rng: Random) -> tuple[m.Shuffle, m.Deal]:
    bombs = rng.sample(setup.in_play, len(setup.in_play))
    hands: list[list[int]] = [[] for _ in setup.players]
    for hand in hands:
        while len(hand) < setup.cards_each:
            if not (card := next((card for card in bombs if setup.may_open_with([*hand, card])), None)):
                raise RefusalError("deck_too_small")
            hand.append(card)
            bombs.remove(card)
    rng.shuffle(bombs)  # or the cards that were passed over would all lie on top
    pile: list[int | str] = [*bombs[CENTRE : setup.to_defuse], *rng.sample(SIGNS, setup.fuse_cards)]
    rng.shuffle(pile)
    shuffle = m.Shuffle(pile=tuple(pile), seed=rng.getrandbits(SEED_BITS) if setup.pi_rolls else 0)
    return shuffle, m.Deal(hands=tuple(map(tuple, hands)), centre=tuple(bombs[:CENTRE]))
