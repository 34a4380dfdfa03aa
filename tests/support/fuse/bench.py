"""A table whose scenes a test writes, in millimetres, in front of the real referee."""

from dataclasses import replace
from itertools import count
from random import Random

from companion.games.fuse.camera import prints
from companion.games.fuse.rules import moves as m
from companion.games.registry import GAMES
from companion.storage.journal import Journal
from companion.table.referee import Referee
from vision.read.mats.parallax import Parallax
from vision.render.fuse import SIZE
from vision.scene import Die, Piece, Scene

FRAME, ZOOM = (1920, 1080), 1.85
PARALLAX = Parallax(FRAME, 16 * ZOOM)
HANDS = {1: (18, 41), 2: (31, 17)}  # red, blue | stack black, yellow, green | a row of four | a small pyramid
CENTRE = 1, 2, 3, 4, 5
SEATS = {1: 220j, 2: -220j}
IDS = count(1)


def pixels(at):
    return complex(*FRAME) / 2 + at * ZOOM


class Bench:
    def __init__(self, way="referee", begin=True, journal=None, level="training"):
        self.t, self.cards, self.dice, self.hidden, self.touched = 0.0, {}, {}, set(), set()
        self.covered = frozenset()
        self.referee = Referee(journal or Journal(), {"fuse": GAMES["fuse"].load(None)}, lambda: self.t)
        self.referee.start("fuse", {"way": way, "level": level}, {1: "Anna", 2: "Ben"}, Random(0))
        if way == "referee":
            for player, hand in HANDS.items():
                for place, card in enumerate(hand):
                    self.lay(card, SEATS[player] * (1 + (place - 0.5) * -0.55j))
            for place, card in enumerate(CENTRE):
                self.lay(card, 106 * (place - 2) - 60j)
        self.wait(0.5)
        if begin:
            self.tap(m.Begin())

    @property
    def ship(self):
        return self.referee.match.state

    @property
    def notices(self):
        return [notice.rule for notice in self.referee.notices]

    def told(self, kind):
        return [event for step in self.referee.match.steps for event in step.events if isinstance(event, kind)]

    def tap(self, move):
        self.referee.play(move, "test")

    def lay(self, card, at):
        self.cards[card] = at, self.t

    def _feet(self, card):
        return [
            self.cards[card][0] + foot - SIZE / 2
            for foot in prints.bomb_card(card, self.ship.setup.bombs[card], 0.5)[1]
        ]

    def _die(self, face, top, confidence=1):
        colour, value = face.split()
        return Die(top, 16 * ZOOM * 1j ** (self.t % 1), int(value), colour, confidence, self.t, id=next(IDS))

    def throw(self, *faces, confidence=1):
        for face in faces:
            at = pixels(complex(-150 + 25 * (round(self.t * 7 + len(self.dice)) % 12), 40 + self.t * 17 % 60))
            self.dice[face] = self._die(face, at, confidence)
        return self.wait(1)

    def reach(self, player):
        """An arm from that seat, as it throws."""
        arm = (pixels(SEATS[player] * step / 20 + 50j + side) for step in range(20) for side in (-20, 0, 20))
        self.covered = frozenset((int(at.real // 32), int(at.imag // 32)) for at in arm)
        self.wait(0.5).covered = frozenset()
        return self.wait(0.5)

    def put(self, card, space, face):
        """It comes from the roll, if it lies there."""
        bomb, feet = self.ship.bomb(card), self._feet(card)

        def foot(space):
            return (
                sum(map(foot, under)) / len(under)
                if (under := bomb.under[space])
                else pixels(feet[bomb.ground.index(space)])
            )

        self.dice.pop(face, None)
        self.dice[card, space] = self._die(face, foot(space) + PARALLAX.shift(foot(space), bomb.storey(space)))
        return self

    def remove(self, card):
        del self.cards[card]
        return self.scoop(card)

    def scoop(self, card):
        self.dice = {place: die for place, die in self.dice.items() if place[0] != card}
        return self

    def _piece(self, card):
        at, landed = self.cards[card]
        if isinstance(card, str):
            return Piece(pixels(at), 1, 63 * ZOOM, 96 * ZOOM, True, ((prints.fuse_name(card), 1),), landed, taken=())
        piece = Piece(pixels(at), 1, 63 * ZOOM, 96 * ZOOM, True, ((prints.bomb_name(card), 1),), landed)
        taken = tuple((card, space) in self.dice for space in self.ship.bomb(card).ground)
        return replace(piece, marks=tuple(map(pixels, self._feet(card))), taken=None if card in self.touched else taken)

    def _shows(self, place):
        if isinstance(place, str):
            return True
        card, space = place
        above = (other for other, under in enumerate(self.ship.bomb(card).under) if space in under)
        return card not in self.hidden and not any((card, other) in self.dice for other in above)

    def wait(self, seconds=0.5):
        pieces = tuple(self._piece(card) for card in self.cards if card not in self.hidden)
        hidden = tuple(map(self._piece, self.hidden))
        dice = tuple(die for place, die in self.dice.items() if self._shows(place))
        for _ in range(round(seconds * 4)):
            self.t += 0.25
            self.referee.see(Scene(self.t, FRAME, pieces, self.covered, dice=dice, hidden_pieces=hidden))
            self.referee.tick()
        return self

    def replace(self, card, by, turned_up=None):
        """From the centre, with nothing seen in between."""
        at, gap = self.cards[card][0], self.cards[by][0]
        self.remove(card).lay(by, at)
        if turned_up:
            self.lay(turned_up, gap)
        return self.wait()
