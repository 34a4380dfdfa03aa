"""Stages a film: hands carry cards about a table, under a camera that can be bumped and a lamp that can dim."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from vision.render import hand
from vision.render.cloth import cloth, noise
from vision.render.dice import Thrown, draw_dice
from vision.render.stage import lay, placing
from vision.render.table import CARD_WIDTH, SIZE, Card, Deck, draw_cards, own_deck
from vision.scene import Array

FPS = 10
REACH_S, CARRY_S, LEAVE_S = 0.4, 0.6, 0.4
NEAR, FAR = 1j, -1j  # the side of the table that an arm comes from
MARGIN = 300  # of table around the cards, for a camera that is not square to it


@dataclass(frozen=True)
class Gesture:
    """A hand comes in to `path[0]`, follows the path, and leaves. With a card, the path is that card's."""

    path: Sequence[tuple[float, Card]]
    side: complex
    carries: bool

    def pose(self, t: float) -> Card:
        legs = list(pairwise(self.path))
        (t0, a), (t1, b) = next((leg for leg in legs if t <= leg[1][0]), legs[-1])
        share = min(1, max(0, (t - t0) / (t1 - t0)))
        share = share * share * (3 - 2 * share)
        degrees = a.degrees + (b.degrees - a.degrees) * share
        return replace(b if share > 0.3 else a, at=a.at + (b.at - a.at) * share, degrees=degrees)

    def fingers(self, t: float) -> complex | None:
        away = max((self.path[0][0] - t) / REACH_S, (t - self.path[-1][0]) / LEAVE_S, 0)
        return None if away >= 1 else self.pose(t).at + self.side * (0.3 * CARD_WIDTH + 1400 * away**1.5)


@dataclass
class Film:
    cards: list[Card]
    gestures: list[Gesture] = field(default_factory=list)
    bumps: list[tuple[float, complex, float]] = field(default_factory=list)  # when, shift, degrees
    lamps: list[tuple[float, float]] = field(default_factory=lambda: [(0, 1)])  # when, how bright
    dice: list[Thrown] = field(default_factory=list)
    end: float = 0

    def card(self, name: str) -> Card:
        """Where it lies once everything so far has happened."""
        return next(card for card in self.lying(math.inf) if card.name == name)

    def carry(self, start: float, side: complex, *stops: Card, linger: float = 0) -> float:
        """Takes a card through each stop, lingering at all but the last. Returns when the hand lets go."""
        path = [(start + REACH_S, self.card(stops[0].name))]
        for stop in stops[:-1]:
            path += [(path[-1][0] + CARRY_S, stop), (path[-1][0] + CARRY_S + linger + 0.01, stop)]
        return self._add(Gesture([*path, (path[-1][0] + CARRY_S, stops[-1])], side, carries=True))

    def hover(self, start: float, side: complex, at: complex, seconds: float) -> float:
        spot = Card("", at)
        return self._add(Gesture([(start + REACH_S, spot), (start + REACH_S + seconds, spot)], side, carries=False))

    def wave(self, start: float, side: complex, stops: Sequence[complex]) -> float:
        path = [(start + REACH_S + number * CARRY_S, Card("", at)) for number, at in enumerate(stops)]
        return self._add(Gesture(path, side, carries=False))

    def _add(self, gesture: Gesture) -> float:
        self.gestures.append(gesture)
        self.end = max(self.end, gesture.path[-1][0] + 1.5)
        return gesture.path[-1][0]

    def lying(self, t: float) -> list[Card]:
        """From the bottom up."""
        cards = {card.name: card for card in self.cards}
        for gesture in sorted(self.gestures, key=lambda gesture: gesture.path[0][0]):
            if gesture.carries and gesture.path[0][0] <= t:
                pose = gesture.pose(t)
                del cards[pose.name]
                cards[pose.name] = pose
        return list(cards.values())

    def bumped(self, t: float) -> tuple[complex, complex]:
        """How the picture has turned and shifted."""
        turn, shift = 1 + 0j, 0j
        for when, by, degrees in self.bumps:
            share = min(1, max(0, (t - when) / 0.3))
            turn, shift = turn * cmath.rect(1, math.radians(degrees * share)), shift + by * share
        return turn, shift

    def times(self) -> list[float]:
        return [number / FPS for number in range(round(self.end * FPS))]


@dataclass(frozen=True)
class Look:
    """How a film is shot."""

    seed: int
    deck: Deck = own_deck
    surface: str = "felt"
    degrees: float = 0
    zoom: float = 0.95
    tilt: float = 0.04
    size: tuple[int, int] = SIZE


def _projection(look: Look, turn: complex, shift: complex) -> Array:
    turn *= cmath.rect(look.zoom, math.radians(look.degrees))
    centred = np.array([[1, 0, -SIZE[0] / 2 - MARGIN], [0, 1, -SIZE[1] / 2 - MARGIN], [0, 0, 1]])
    posed = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])
    posed[2, :2] = look.tilt / 3000, -look.tilt / 500
    framed: Array = np.array([[1, 0, look.size[0] / 2], [0, 1, look.size[1] / 2], [0, 0, 1]]) @ posed @ centred
    return framed


def frames(film: Film, look: Look, times: Sequence[float] = ()) -> Iterator[Array]:
    rng = np.random.default_rng(look.seed)
    bare = cloth(rng, SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN, look.surface)
    arms = [hand.hand(rng) for _ in range(4)]
    light = cv2.merge([0.9 + 0.04 * noise(rng, *look.size, 900, 900)] * 3)
    grains = [(2.5 * rng.standard_normal((*look.size[::-1], 3))).astype(np.int8) for _ in range(3)]
    inset = MARGIN * (1 + 1j)
    drawn: tuple[list[Card], Array] | None = None
    for number, t in enumerate(times or film.times()):
        cards = film.lying(t)
        if not drawn or drawn[0] != cards:
            drawn = cards, bare.copy()
            draw_cards(drawn[1], (replace(card, at=card.at + inset) for card in cards), look.deck)
            draw_dice(np.random.default_rng(look.seed), drawn[1], [replace(d, at=d.at + inset) for d in film.dice])
        table = drawn[1].copy()
        for place, gesture in enumerate(film.gestures):
            if (fingers := gesture.fingers(t)) is not None:
                fingers += inset + complex(*rng.normal(0, 0.7, 2))  # no hand is quite still
                degrees = (180 if gesture.side == FAR else 0) + place * 7 % 30 - 15
                where = placing(hand.GRIP, (fingers.real, fingers.imag), degrees, CARD_WIDTH / hand.CARD)
                lay(table, arms[place % len(arms)], where, lift=12, shadow=0.25)
        frame = cv2.warpPerspective(
            table, _projection(look, *film.bumped(t)), look.size, borderMode=cv2.BORDER_REPLICATE
        )
        lamp = float(np.interp(t, [when for when, _ in film.lamps], [level for _, level in film.lamps]))
        frame = cv2.multiply(cv2.GaussianBlur(frame, (3, 3), 0.7), light, scale=lamp, dtype=cv2.CV_8U)
        yield cv2.add(frame, grains[number % len(grains)], dtype=cv2.CV_8U)


def save(film: Film, look: Look, path: Path) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, look.size)
    for frame in frames(film, look):
        writer.write(frame)
    writer.release()
