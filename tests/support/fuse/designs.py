"""Invented designs for a box, each from a seed. They share only the published cards' vocabulary and rough layout."""

import cmath
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np

from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules.dice import COLOURS
from companion.games.fuse.rules.known_cards import KNOWN
from tests.support.fuse import acting
from tests.support.fuse.filming import Camera
from vision.render import marks
from vision.render.art import glyph, stamp

DETAIL = 8  # pixels to the millimetre
PAINTS = (45, 35, 215), (205, 85, 30), (60, 160, 40), (25, 205, 245), (22, 20, 20)
WHITE, BLACK = (240, 242, 244), PAINTS[-1]
_OTHERS = [card for card in load_deck(None).values() if card.dice not in {known.dice for known in KNOWN}]
# The known cards, and of the project's own the first 6-pointer and 28 from all over the deck.
BOX = *KNOWN, *Random(0).sample([card for card in _OTHERS if card.points < 6], 28), _OTHERS[-5]


def xy(at):
    return round(at.real * DETAIL), round(at.imag * DETAIL)


class Design:
    """`font` is a file, "segments", or None for Pillow's own. `signs` is a font's file for all but the digits."""

    def __init__(self, seed, font=None, signs=None):
        rng = Random(seed)
        u = rng.uniform
        self.seed, self.font, self.signs = seed, font, signs
        self.ground = np.array(rng.choice([(70, 35, 20), (25, 22, 22), (30, 50, 25), (55, 25, 55), (75, 70, 60)]))
        self.paints = {c: tuple(v * u(0.85, 1.04) + u(0, 14) for v in p) for c, p in zip(COLOURS, PAINTS, strict=True)}
        self.size, self.small, self.y = u(13.5, 16), u(9, 11), u(31, 36)
        self.edge, self.round, self.height = u(0.045, 0.08), u(0.02, 0.16), u(0.48, 0.62)
        self.weight, self.slant = rng.choice([0, 1, 2]), rng.choice([0, 0, 0.15])
        self.has_pins, self.has_rails = rng.random() < 0.5, rng.random() < 0.6
        self.wheel = rng.sample(COLOURS, 5), u(0, 72)
        self.badge = {points: tuple(u(20, 130) for _ in range(3)) for points in (1, 2, 3, 4, 6)}
        self.camera = Camera(SimpleNamespace(players=1), 4 * seed + seed % 3, picture=self._named)
        self._cards = {}

    def _write(self, card, text, at, height, ink):
        if self.font == "segments" and text in tuple("123456"):
            mask = marks.segments(int(text), stroke=0.11 + 0.03 * self.weight)
        else:
            font = self.font if text.isdigit() and self.font != "segments" else self.signs
            mask = glyph({"≠": "="}.get(text, text), font, self.weight + 2 * (text in "=≠<>+-"))
        if text == "≠":
            mask = np.pad(mask, ((14, 14), (0, 0)))
            cv2.line(mask, (mask.shape[1] * 3 // 4, 2), (mask.shape[1] // 4, len(mask) - 2), 255, 7)
        lean = np.array([[1, -self.slant * text.isalnum(), 30], [0, 1, 0]], np.float32)
        mask = cv2.warpAffine(mask, lean, (mask.shape[1] + 40, len(mask)))
        x, y, wide, high = cv2.boundingRect(mask)
        zoom = DETAIL * height / (high if text.isdigit() else max(wide, high))
        stamp(card, mask[y : y + high, x : x + wide], xy(at), (wide * zoom, high * zoom), ink)

    def _wheel(self, card, at, size):
        order, turn = self.wheel
        face = np.empty((round(size * DETAIL),) * 2 + (3,), np.uint8)
        for n, colour in enumerate(order):
            middle = (len(face) // 2,) * 2
            cv2.ellipse(face, middle, face.shape[:2], turn, 72 * n, 72 * n + 73, self.paints[colour], -1)
        x, y = xy(at - size / 2 * (1 + 1j))
        card[y : y + len(face), x : x + len(face)] = face

    def _chip(self, card, space, at, size):
        signs, reach = space.signs if space else (), size / 2 * (1 + 1j)
        for pin in np.linspace(-0.36, 0.36, 6) if self.has_pins and size > 12 else ():
            for side in -1j, 1j:
                ends = (xy(at + size * (pin + side * out)) for out in (0.58, 0.7))
                cv2.line(card, *ends, (190, 190, 190), 4)
        radius = self.round * size
        box = np.array([xy(at + (reach - radius * (1 + 1j)) * 1j**n) for n in range(4)])
        cv2.fillPoly(card, [box], WHITE)
        cv2.polylines(card, [box], True, WHITE, max(1, round(2 * radius * DETAIL)), cv2.LINE_AA)
        inner = reach * (1 - 2 * self.edge)
        if len(signs) == 2 and (space.either or "C" in signs):
            for sign, side in zip(signs, (-1, 1), strict=True):
                middle = at + side * reach * 0.43
                if sign in COLOURS:
                    corners = [xy(at + inner * turn) for turn in (side, 1j, -1j)]
                    cv2.fillPoly(card, [np.array(corners)], self.paints[sign], cv2.LINE_AA)
                elif sign == "C":
                    self._wheel(card, middle, 0.3 * size)
                else:
                    self._write(card, sign, middle, 0.32 * size, BLACK)
            if space.either:
                ink = WHITE if set(signs) & set(COLOURS) else BLACK
                cv2.line(card, xy(at + inner * 1j), xy(at - inner * 1j), ink, 3, cv2.LINE_AA)
            return
        for sign in signs:
            if sign in COLOURS:
                cv2.rectangle(card, xy(at - inner), xy(at + inner), self.paints[sign], -1)
            elif sign == "C":
                self._wheel(card, at, 2 * inner.real)
            else:
                is_dark = signs[0] in COLOURS and signs[0] != "yellow"
                self._write(card, sign, at, self.height * size, WHITE if is_dark else BLACK)

    def _line(self, card, bomb, line, middle, size, pitch):
        """Returns where its spaces are."""
        count = sum(str(part).isdecimal() for part in line)
        places, at = [], middle - pitch * (count - 1) / 2
        for part in line:
            if isinstance(part, int):
                self._chip(card, bomb.spaces[part], at, size)
                places.append(at)
                at += pitch
            elif part.isdecimal():
                self._write(card, part, at, 0.7 * size, WHITE)
            elif part != ",":
                self._write(card, part, at - pitch / 2, 0.62 * (min(pitch, 1.55 * size) - size), WHITE)
        return places

    def _backdrop(self, rng):
        card = np.full((63 * DETAIL, 96 * DETAIL, 3), self.ground, np.uint8)
        for _ in range(50):
            start = complex(rng.uniform(2, 94), rng.uniform(2, 61))
            end = start + cmath.rect(rng.uniform(3, 16), rng.randrange(8) * cmath.pi / 4)
            ink = (self.ground * rng.uniform(0.4, 1.7) + rng.choice([(0, 0, 45), (35, 15, 0), (0, 0, 0)])).tolist()
            cv2.line(card, xy(start), xy(end), ink, 5, cv2.LINE_AA)
            cv2.circle(card, xy(end), rng.choice([6, 9, 20]), ink, -1, cv2.LINE_AA)
        for y in (5, 58) if self.has_rails else ():
            cv2.line(card, xy(y * 1j), xy(96 - 18 * (y < 9) + y * 1j), WHITE, 5)
        return card

    def draw(self, entered):
        """The picture, and where its dice stand in millimetres."""
        card, bomb = self._backdrop(Random(self.seed + len(entered.dice) % 3)), entered.bomb
        cv2.circle(card, xy(88 + 8j), 5 * DETAIL, self.badge[entered.points], -1, cv2.LINE_AA)
        cv2.circle(card, xy(88 + 8j), 5 * DETAIL, WHITE, 3, cv2.LINE_AA)
        self._write(card, str(entered.points), 88 + 8j, 5.2, WHITE)
        count = len(bomb.lines)
        if bomb.shape == "row":
            pitch = min(1.7 * self.size, 92 / sum(str(part).isdecimal() for part in bomb.lines[0]))
            return card, self._line(card, bomb, bomb.lines[0], 48 + self.y * 1j, self.size, pitch)
        if bomb.shape == "stack":
            feet = [complex(14, self.y + 23 * (n - (count - 1) / 2)) for n in range(count)]
            for foot, line in zip(feet, bomb.lines, strict=True):
                self._line(card, bomb, line, foot + 44, self.small, 1.55 * self.small)
                cv2.arrowedLine(card, xy(foot + 18 + 8j), xy(foot + 66 + 8j), WHITE, 5, tipLength=0.04)
        else:
            feet = [complex(10 + 1.1 * self.size * n, self.y + 6) for n in range(count)]
            for n, line in enumerate(bomb.lines):
                pitch = self.small * (1.2 if count == 3 else 1.6)
                self._line(card, bomb, line, complex(75, self.y + 13 - 1.2 * self.small * n), self.small, pitch)
        for foot in feet:
            self._chip(card, None, foot, self.size)
        return card, feet

    def _named(self, name):
        if name.startswith("fuse"):
            card = self._backdrop(Random(0))
            cv2.circle(card, xy(48 + 31j), 25 * DETAIL, (30, 110, 230), -1, cv2.LINE_AA)
            self._chip(card, SimpleNamespace(signs=name.split()[1:], either=False), 48 + 31j, 18)
            return card
        return cv2.resize(self.draw(self._cards[name])[0], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def shown(self, entered):
        """A frame of that bomb alone, or of the fuse card with that sign. It is some 176 pixels long."""
        name = f"fuse {entered}" if isinstance(entered, str) else repr(entered)
        self._cards[name], rng = entered, Random(name)
        place, turn = complex(rng.uniform(-99, 99), rng.uniform(-99, 99)), 1j ** rng.uniform(-0.1, 0.1)
        card = acting.Card(name, [(0, place)], [(0, turn)])
        self.camera.game.at = lambda t: ([card], [], [])
        return self.camera.frame(0)
