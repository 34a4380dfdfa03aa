"""Scenes of an acted game without its pictures: every die that shows is read rightly, but hands and heights hide."""

from dataclasses import replace
from functools import cache
from itertools import count
from random import Random

from tests.support.fuse.acting import BACK
from tests.support.fuse.filming import SIZE, Lens
from tests.support.fuse.watching import OUTLINE
from vision.pixels import Pyramid
from vision.read.mats.parallax import Parallax, off_line
from vision.read.mats.stacks import side_of
from vision.render import fuse as art
from vision.scene import Die, Piece, Scene

ARM, FINGERS = 48, 35  # millimetres from a hand's axis to its side, and from its grip to its fingertips
REST_S = 0.2


class Tracer:
    """Stands in for both the camera and the recogniser. With a `camera`, the sides of stacks are really read."""

    def __init__(self, game, seed, camera=None):
        self.game, self.lens, self._camera = game, Lens(seed), camera
        self._ids, self._tracked = count(1), ()
        self._die, self._feet = cache(self._die), cache(self._feet)

    def frame(self, t):
        return None

    def _hands(self, t):
        hands = ((hand.at(t), hand.way) for hand in self.game.at(t)[2])
        return [(self.lens(at + way * (ARM - FINGERS), 1), self.lens(at + way * 600, 1)) for at, way in hands]

    def _hides(self, hands, point):
        return any(off_line(point, *hand) < ARM * abs(self.lens.turn) for hand in hands)

    def covers(self, points, t):
        hands = self._hands(t)
        return any(self._hides(hands, point) for point in points)

    def _feet(self, name):
        kind, which = name.split()
        return self.game.feet(int(which), self.game.bombs[int(which)]) if kind == "bomb" else []

    def _die(self, die):
        (colour, value), rng = die.face.split(), Random(die.degrees)
        top = self.lens(die.foot, die.storey) + complex(rng.gauss(0, 0.6), rng.gauss(0, 0.6))
        edge = 16 * self.lens.zoom(die.foot, die.storey) * 1j ** (die.degrees / 90)
        tumbled = die.thrown_from is not None and not self.covers([top], die.since - 0.25)
        seen = Die(top, edge, int(value), colour, 0.99, die.since, id=next(self._ids), tumbled=tumbled)
        if self._camera and self._is_stacked(die):
            picture, shift = Pyramid(self._camera.without_hands(die.since)), Parallax(SIZE, abs(edge)).shift(top, 1)
            return replace(seen, side=side_of(picture, seen, shift))
        return seen

    def _is_stacked(self, die):
        under = (
            card.name.split() for card in self.game.at(die.since)[0] if abs(card.pose(die.since)[0] - die.foot) < 50
        )
        return any(name[0] == "bomb" and self.game.bombs[int(name[1])].bomb.shape == "stack" for name in under)

    def look(self, frame, t):
        (cards, dice, _), hands, pieces, covered = self.game.at(t), self._hands(t), [], []
        dice = [die for die in dice if die.since <= t - REST_S * (die.thrown_from is not None)]
        for card in (card for card in cards if card.name != BACK and card.pose(t) == card.pose(t - REST_S)):
            at, turn = card.pose(t)
            hidden = sum(self._hides(hands, self.lens(at + turn * point)) for point in OUTLINE) if hands else 0
            if hidden > 9:
                covered.append(Piece(self.lens(at), turn, 63, 96, True, ((card.name, 1),)))
                continue
            feet, zoom = [at + turn * (foot - art.SIZE / 2) for foot in self._feet(card.name)], self.lens.zoom(at)
            taken = None if hidden else tuple(any(abs(die.foot - foot) < 9 for die in dice) for foot in feet)
            axis, marks = turn * self.lens.turn / abs(self.lens.turn), tuple(map(self.lens, feet))
            pieces.append(
                Piece(self.lens(at), axis, 63 * zoom, 96 * zoom, True, ((card.name, 1),), marks=marks, taken=taken)
            )
        tops = (die for die in dice if not any(up.storey > die.storey and abs(up.foot - die.foot) < 13 for up in dice))
        seen = tuple(die for die in map(self._die, tops) if not self._hides(hands, die.at))
        hidden = tuple(die for die in self._tracked if self._hides(hands, die.at))
        self._tracked = seen + hidden
        return Scene(t, SIZE, tuple(pieces), dice=seen, hidden_pieces=tuple(covered), hidden_dice=hidden)
