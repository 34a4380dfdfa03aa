"""Frames of an acted game, drawn from cached sprites so that ten minutes take about one."""

import cmath
import math
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import cv2
import numpy as np

from companion.games.fuse.camera import prints
from companion.games.fuse.rules.dice import COLOURS
from tests.support.fuse.acting import BACK, tumbling
from vision.render import fuse as art
from vision.render import hand, marks
from vision.render.cloth import cloth, noise
from vision.render.dice import Lamp, Thrown, draw_dice, plain_make
from vision.render.room import Room
from vision.render.stage import centre_of, lay, placing

SIZE = 1920, 1080
MIDDLE = complex(*SIZE) / 2
DETAIL = 4
STUDIO = Room()


@dataclass
class Sprite:
    """What drawing does to any ground: it keeps a share, and adds its own."""

    keep: np.ndarray
    add: np.ndarray
    anchor: complex

    @classmethod
    def of(cls, side, draw):
        black, white = (np.full((side, side, 3), level, np.uint8) for level in (0, 255))
        draw(black), draw(white)
        keep = cv2.subtract(white, black)
        x, y, width, height = cv2.boundingRect((keep[..., 1] < 253).astype(np.uint8))
        part = np.s_[y : y + height, x : x + width]
        return cls(keep[part].copy(), black[part].copy(), side // 2 * (1 + 1j) - complex(x, y))

    def draw(self, frame, at):
        x, y = round(at.real - self.anchor.real), round(at.imag - self.anchor.imag)
        left, top = max(0, x), max(0, y)
        right, bottom = min(SIZE[0], x + self.keep.shape[1]), min(SIZE[1], y + self.keep.shape[0])
        if right > left and bottom > top:
            own, patch = np.s_[top - y : bottom - y, left - x : right - x], frame[top:bottom, left:right]
            cv2.add(cv2.multiply(patch, self.keep[own], scale=1 / 255), self.add[own], patch)

    def hides(self, at, point):
        x, y = round((point - at + self.anchor).real), round((point - at + self.anchor).imag)
        return 0 <= y < self.keep.shape[0] and 0 <= x < self.keep.shape[1] and self.keep[y, x, 1] < 100


class Lens:
    """A camera a little off plumb, with a field of view of its own. Dice measure 28 to 32 pixels."""

    def __init__(self, seed):
        u = np.random.default_rng(seed).uniform
        self.turn = cmath.rect(u(1.8, 1.86), math.radians(u(-2, 2) + 180 * (seed % 4 == 3)))
        self.height = u(1250, 1800) / abs(self.turn)
        self.plumb = complex(u(-50, 50), u(-60, 60))

    def zoom(self, at, storeys=0):
        slope = 1 + (at * self.plumb.conjugate()).real / self.height**2
        return abs(self.turn) * self.height / (self.height - 16 * storeys) / slope

    def __call__(self, at, storeys=0):
        raised = self.plumb + (at - self.plumb) * self.height / (self.height - 16 * storeys)
        return MIDDLE + self.turn / abs(self.turn) * self.zoom(at) * raised


class SideLens(Lens):
    """Dice as a camera that is tipped by so many degrees sees them, before its picture is `slanted`."""

    def __init__(self, seed, degrees, focal, zoom):
        super().__init__(seed)
        distance = focal * SIZE[0] / zoom / abs(self.turn)
        self.height = distance * math.cos(math.radians(degrees))
        self.plumb = 1j * distance * math.sin(math.radians(degrees)) / self.turn * abs(self.turn)

    def zoom(self, at, storeys=0):
        return abs(self.turn) * self.height / (self.height - 16 * storeys)


class Camera:
    """`makes` gives each colour's make of dice, and `picture` a card's face by its name."""

    def __init__(self, game, seed, style="pips", makes=None, picture=None, room=STUDIO):
        rng = np.random.default_rng(seed)
        self.game, self.lens, self.seed, self.room = game, Lens(seed), seed, room
        mark = {"pips": marks.pips, "numerals": partial(marks.numeral, six="_"), "segments": marks.segments}[style]
        self.makes = makes or {colour: plain_make(colour, cache(mark)) for colour in COLOURS}
        towards = cmath.rect(rng.uniform(0.2, 0.7), rng.uniform(0, 7))
        self.lamp = Lamp((towards.real, towards.imag, 1), rng.uniform(0.3, 0.55), rng.uniform(0.1, 0.4))
        self.bare = cloth(rng, *SIZE, ("wood", "felt", "stone")[seed % 3])
        self.arms = [hand.hand(rng) for _ in range(2 * game.players)]
        warmth = rng.uniform(0, 0.14)
        light = rng.uniform(0.75, 0.92) + 0.04 * noise(rng, *SIZE, 800, 800)
        self.light = (255 * light[..., None] * (1 - 2 * warmth, 1 - warmth, 1)).clip(0, 255).astype(np.uint8)
        self.grains = [(3 * rng.standard_normal((*SIZE[::-1], 3), np.float32)).astype(np.int8) for _ in range(3)]
        self.picture, self._ink = picture or self._printed, rng.uniform(0.7, 0.9)
        self._die, self._card, self._arm = (lru_cache(80)(f) for f in (self._die, self._card, self._arm))
        self._laid, self._drawn, self._count = ([], self.bare), (None, None), 0

    def _printed(self, name):
        kind, which = name.split()
        if kind == "bomb":
            picture = prints.bomb_card(int(which), self.game.bombs[int(which)], DETAIL)[0]
        else:
            picture = art.fuse_card(next(c for c, sign in prints.FUSE_CODES.items() if sign == which), which, DETAIL)
        return cv2.convertScaleAbs(picture, alpha=self._ink, beta=248 - 255 * self._ink)  # no ink is black

    def _degrees(self, turn):
        return math.degrees(cmath.phase(turn * self.lens.turn))

    def _card(self, name, degrees, zoom):
        picture = np.full((63 * DETAIL, 96 * DETAIL, 3), 235, np.uint8) if name == BACK else self.picture(name)
        where = placing(centre_of(picture), (125, 125), degrees, zoom * 96 / picture.shape[1])
        return Sprite.of(250, lambda ground: lay(ground, cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), where, 1))

    def _die(self, face, foot, degrees, storey):
        colour, value = face.split()
        size = 16 * self.lens.zoom(foot, storey)
        lean = (self.lens(foot, storey - 1) - self.lens(foot, storey)) / size
        thrown = Thrown(int(value), 90 + 90j, size, degrees + self._degrees(1), self.makes[colour], lean)
        seed = [self.seed, round(abs(degrees) * 100)]
        return Sprite.of(180, lambda ground: draw_dice(np.random.default_rng(seed), ground, [thrown], self.lamp))

    def _arm(self, number, degrees):
        where = placing(hand.GRIP, (550, 550), degrees, 0.8)
        small = Sprite.of(1100, lambda ground: lay(ground, self.arms[number], where, 6, 0.25))
        zoom = 63 * abs(self.lens.turn) * 1.1 / hand.CARD / 0.8  # it is nearer the camera than the table is
        keep, add = (cv2.resize(layer, None, fx=zoom, fy=zoom) for layer in (small.keep, small.add))
        return Sprite(keep, add, small.anchor * zoom)

    def _hand(self, reaching, t):
        degrees = round((self._degrees(reaching.way) - 90) / 15) * 15
        tremor = cmath.rect(0.8, 9 * t + reaching.since)
        number = 2 * (reaching.player - 1) + int(reaching.since * 1000) % 2
        return self._arm(number, degrees), self.lens(reaching.at(t), 1) + tremor

    def covers(self, points, t):
        hands = [self._hand(reaching, t) for reaching in self.game.at(t)[2]]
        return any(sprite.hides(at, point) for sprite, at in hands for point in points)

    def _table(self, cards, t):
        poses = [(card.name, *card.pose(t)) for card in cards]
        if poses != self._laid[0]:
            self._laid = poses, self.bare.copy()
            for name, at, turn in poses:
                sprite = self._card(name, round(self._degrees(turn), 1), round(self.lens.zoom(at), 2))
                sprite.draw(self._laid[1], self.lens(at))
        return self._laid[1].copy()

    def _shade(self, frame, die):
        """The shadow that a raised die casts on the table."""
        at = self.lens(die.foot) - complex(*self.lamp.towards[:2]) * 30 * (die.storey - 0.5)
        keep = cv2.blur(
            np.pad(np.full((30, 30), 255 * (1 - self.lamp.share), np.uint8), 6, constant_values=255), (7, 7)
        )
        Sprite(cv2.merge([keep] * 3), np.zeros((42, 42, 3), np.uint8), 21 + 21j).draw(frame, at)

    def frame(self, t):
        cards, dice, hands = self.game.at(t)
        moving = hands or any(t < die.since for die in dice)
        what = t if moving else None, [(card, card.pose(t)) for card in cards], list(dice)
        if what != self._drawn[0]:
            self._drawn = what, self._draw(cards, dice, hands, t)
        self._count += 1
        return cv2.add(self.room.show(self._drawn[1], t), self.grains[self._count % 3], dtype=cv2.CV_8U)

    def without_hands(self, t):
        return cv2.add(self._draw(*self.game.at(t)[:2], [], t), self.grains[0], dtype=cv2.CV_8U)

    def _draw(self, cards, dice, hands, t):
        frame = self._table(cards, t)
        for die in dice:
            if die.storey > 1:
                self._shade(frame, die)
        for die in sorted(dice, key=lambda die: (die.storey, -abs(die.foot - self.lens.plumb))):
            face, foot, degrees = (die.face, die.foot, die.degrees) if t >= die.since else tumbling(die, t)
            sprite = self._die(face, die.foot, degrees if t >= die.since else degrees // 30 % 3 * 30, die.storey)
            sprite.draw(frame, self.lens(foot, die.storey))
        for reaching in hands:
            sprite, at = self._hand(reaching, t)
            if reaching.holds and reaching.holds[1] <= t < reaching.holds[2]:  # it shows between the fingertips
                self._die(reaching.holds[0], 0j, 20, 2).draw(frame, at - reaching.way * self.lens.turn * 22)
            sprite.draw(frame, at)
        return cv2.multiply(cv2.GaussianBlur(frame, (3, 3), 0.7), self.light, scale=1 / 255)
