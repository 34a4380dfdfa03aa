"""Stages a film: hands carry cards about a table, in a room whose camera and light are never still."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from vision.render.arms import DRUMMING, LIGHT, PEOPLE, Arms
from vision.render.backdrop import INSET, MARGIN, Backdrop, projected
from vision.render.cloth import cloth, noise
from vision.render.dice import Thrown
from vision.render.layout import CARD_WIDTH, SIZE, Card
from vision.render.room import Room
from vision.render.table import Deck, own_deck
from vision.render.whims import Whim
from vision.scene import Array

FPS = 10
REACH_S, CARRY_S, LEAVE_S = 0.4, 0.6, 0.4
NEAR, FAR = 1j, -1j  # the side of the table that an arm comes from
SLIDE_SPEED = 130  # pixels a second
DRUM_HZ = 7
SPARE = 0.03  # of the frame's long side, drawn all round it for a camera that sways


@dataclass(frozen=True)
class Gesture:
    """A hand comes in to `path[0]`, follows the path, and leaves. With a card, the path is that card's."""

    path: Sequence[tuple[float, Card]]
    side: complex
    carries: bool
    grip: float = 0.3  # from the path to the fingers, in card widths
    fidget: float = 0  # how far the hand strays from the path

    def pose(self, t: float) -> Card:
        legs = list(pairwise(self.path))
        (t0, a), (t1, b) = next((leg for leg in legs if t <= leg[1][0]), legs[-1])
        share = min(1, max(0, (t - t0) / (t1 - t0)))
        share = share * share * (3 - 2 * share)
        degrees = a.degrees + (b.degrees - a.degrees) * share
        return replace(b if share > 0.3 else a, at=a.at + (b.at - a.at) * share, degrees=degrees)

    def fingers(self, t: float) -> complex | None:
        away = max((self.path[0][0] - t) / REACH_S, (t - self.path[-1][0]) / LEAVE_S, 0)
        if away >= 1:
            return None
        stray = self.fidget * self._whim.roam("stray", t, 0.45)
        return self.pose(t).at + stray + self.side * (self.grip * CARD_WIDTH + 1400 * math.pow(away, 1.5))

    def drums(self, t: float) -> bool:
        return self.fidget > 0 and self._whim.wave("drums", t, 0.3) > -0.1

    @property
    def _whim(self) -> Whim:
        return Whim(str(self.path[0]))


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

    def slide(self, start: float, side: complex, *stops: Card) -> float:
        """Like `carry`, but the last stretch is slow, with only the fingertips on the card."""
        cards = [self.card(stops[0].name), *stops]
        path = [(start + REACH_S + number * CARRY_S, card) for number, card in enumerate(cards[:-1])]
        seconds = max(CARRY_S, abs(cards[-1].at - cards[-2].at) / SLIDE_SPEED)
        return self._add(Gesture([*path, (path[-1][0] + seconds, cards[-1])], side, carries=True, grip=0.65))

    def hover(self, start: float, side: complex, at: complex, seconds: float, fidget: float = 0) -> float:
        """A hand stays with its fingertips at a place. One that fidgets strays so far, and drums its fingers."""
        path = [(start + REACH_S, Card("", at)), (start + REACH_S + seconds, Card("", at))]
        return self._add(Gesture(path, side, carries=False, fidget=fidget))

    def rest(self, side: complex, at: complex, fidget: float = 0) -> None:
        """A hand lies there from before the first frame until after the last so far."""
        path = [(-1.0, Card("", at)), (self.end + 1, Card("", at))]
        self.gestures.append(Gesture(path, side, carries=False, fidget=fidget))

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
        turn = 1 + 0j
        shift = 0j
        for when, by, degrees in self.bumps:
            share = min(1, max(0, (t - when) / 0.3))
            turn = turn * cmath.rect(1, math.radians(degrees * share))
            shift = shift + by * share
        return turn, shift

    def times(self, fps: float = FPS) -> list[float]:
        return [number / fps for number in range(round(self.end * fps))]


@dataclass(frozen=True)
class Look:
    """How a film is shot."""

    seed: int
    deck: Deck = own_deck
    surface: str = "felt"
    degrees: float = 0
    zoom: float = 0.95  # pixels of the frame to one of the table, whatever the size
    tilt: float = 0.04
    size: tuple[int, int] = SIZE
    fps: float = FPS
    room: Room = field(default_factory=Room)


def _grain(rng: np.random.Generator, size: tuple[int, int]) -> Array:
    """Around 128."""
    return (2.5 * rng.standard_normal((*size[::-1], 3))).astype(np.int8).view(np.uint8) + np.uint8(128)


def _lens(look: Look, size: tuple[int, int], turn: complex, shift: complex) -> Array:
    turn *= cmath.rect(look.zoom, math.radians(look.degrees))
    centred = np.array([[1, 0, -SIZE[0] / 2 - MARGIN], [0, 1, -SIZE[1] / 2 - MARGIN], [0, 0, 1]])
    posed = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])
    posed[2, :2] = look.tilt / 3000, -look.tilt / 500
    framed: Array = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]]) @ posed @ centred
    return framed


def _reach_in(picture: Array, film: Film, t: float, arms: Arms, lens: Array, degrees: float) -> None:
    for place, gesture in enumerate(film.gestures):
        if (fingers := gesture.fingers(t)) is not None:
            fingers += 1.5 * Whim(f"arm {place}").roam("tremor", t, 3)  # no hand is quite still
            slant = (180 if gesture.side == FAR else 0) + place * 7 % 30 - 15
            pose = int(t * DRUM_HZ) % len(DRUMMING) if gesture.drums(t) else 0
            arms.cutout(place % PEOPLE, pose, degrees + slant).draw(picture, projected(fingers + INSET, lens))


def frames(film: Film, look: Look, times: Iterable[float] = ()) -> Iterator[Array]:
    """Each time is asked for only once the frame before has been taken."""
    rng = np.random.default_rng(look.seed)
    bare = cloth(rng, SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN, look.surface)
    arms = Arms(rng, look.zoom)
    light = cv2.merge([LIGHT + 0.04 * noise(rng, *look.size, 900, 900)] * 3)
    grains = [_grain(rng, look.size) for _ in range(3)]
    spare = round(SPARE * max(look.size)) if look.room.sways else 0
    size = look.size[0] + 2 * spare, look.size[1] + 2 * spare
    light = cv2.copyMakeBorder(light, spare, spare, spare, spare, cv2.BORDER_REPLICATE)
    backdrop = Backdrop(bare, look.deck, film.dice, look.seed, light)
    for number, t in enumerate(times or film.times(look.fps)):
        lens = _lens(look, size, *film.bumped(t))
        picture = backdrop.picture(film.lying(t), lens)
        _reach_in(picture, film, t, arms, lens, look.degrees)
        frame = look.room.show(picture, t, spare)
        lamp = float(np.interp(t, [when for when, _ in film.lamps], [level for _, level in film.lamps]))
        yield cv2.addWeighted(frame, lamp, grains[number % len(grains)], 1, -128)


def save(film: Film, look: Look, path: Path) -> None:
    codec = "MJPG" if path.suffix == ".avi" else "mp4v"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), look.fps, look.size)
    for frame in frames(film, look):
        writer.write(frame)
    writer.release()
