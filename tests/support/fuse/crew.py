"""A game of FUSE whose cards a test chooses."""

from functools import reduce

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import rulebook
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.setup import Setup
from companion.games.fuse.rules.state import evolve, start
from errors import RefusalError

EASY = "_"  # any one die defuses it


class Crew:
    """Each hand is a list of cards, which are numbered from 1. All others are easy, and the centre is 21 to 25."""

    def __init__(self, *hands, way="no_cards", pile=range(26, 60), seed=0, **options):
        each = 4 if len(hands) == 1 else 2
        written = [card for hand in hands for card in (*hand, *[EASY] * each)[:each]]
        bombs = {n: Card(points=2, dice=dice) for n, dice in enumerate([*written, *[EASY] * 60], 1)}
        self.setup = Setup(way=way, players=range(1, len(hands) + 1), bombs=bombs, **options)
        self.ship = start(self.setup)
        self.moves = []
        if self.setup.pi_deals:
            self.play(m.Shuffle(pile=pile, seed=seed))
        self.play(
            m.Deal(hands=[range(1 + n * each, 1 + (n + 1) * each) for n in range(len(hands))], centre=range(21, 26))
        )
        self.play(m.Begin())

    def play(self, move):
        events = rulebook.decide(self.ship, move)
        self.ship = reduce(evolve, events, self.ship)
        self.moves.append(move)
        return events

    def refusal(self, move):
        try:
            rulebook.decide(self.ship, move)
        except RefusalError as refusal:
            return refusal.rule
        return None

    def roll(self, *dice):
        return self.play(m.Roll(dice=dice, after=self.ship.rolled))

    def place(self, card, space, die):
        return self.play(m.Place(card=card, space=space, die=die))

    def loaded(self, loads):
        """As if these dice had come there in earlier turns."""
        for card, dice in loads.items():
            events = (m.Placed(card=card, space=n, die=die, rolled=None) for n, die in enumerate(dice) if die)
            self.ship = reduce(evolve, events, self.ship)
        return self

    def defuse(self, player):
        """An easy card, in a turn of its own."""
        self.play(m.Pass(player=player))
        self.roll("red 1")
        return self.place(self.ship.cards(player)[0], 0, "red 1")
