"""A table for people without a camera. They drag its pieces, and its pictures go through the real recogniser."""

import cmath
import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import cv2
import numpy as np

from vision.camera.frames import Frame, Frames
from vision.render import art
from vision.render.cloth import cloth
from vision.render.dice import Thrown, draw_dice, plain_make
from vision.render.layout import BACK, BAG_AT, CARD_WIDTH, DIE_EDGE, FUSE_CARD, MILLIMETRE, SIZE, Card
from vision.render.pieces import Pieces
from vision.render.table import draw_cards
from vision.scene import Array

FPS = 10
IN_USE_S = 5  # after its page last asked for the cards
PIECES = Pieces(MILLIMETRE)
EDGE = DIE_EDGE * MILLIMETRE
MIDDLE, HEIGHT = complex(*SIZE) / 2, 0.8 * SIZE[0]  # of the camera
HOP = 1.7  # edges that a die rolls when it is thrown again

Pictures = Callable[[str], Array | None]  # a game's own, by name
Faces = Mapping[int, str]  # of secret cards, by their numbers
NO_FACES: Faces = {}
SECRET = "secret "


def secret_card(number: int, at: complex) -> Card:
    """The table does not know its face, so the recogniser only ever sees its back. A game's views say who may look."""
    return Card(f"{SECRET}{number}", at, face_up=False)


def _number_of_secret(card: Card) -> int | None:
    return int(card.name.removeprefix(SECRET)) if card.name.startswith(SECRET) else None


def _as_seen(card: Card, own: Faces, public: Faces) -> Card:
    """A secret card turns up by itself once its face is public."""
    if (number := _number_of_secret(card)) is None:
        return card
    face = own.get(number) if card.face_up or number in public else None
    return replace(card, name=face or BACK, face_up=bool(face))


@cache
def _felt() -> Array:
    return cloth(np.random.default_rng(3), *SIZE, "felt", (70, 105, 30))


def _storeys(cards: Sequence[Card]) -> dict[Card, int]:
    """Of the dice on the table. Each rests on those that it overlaps."""
    storeys: dict[Card, int] = {}
    for die in (card for card in cards if card.is_a_die and card.face_up):
        under = (storey for other, storey in storeys.items() if abs(other.at - die.at) < 0.8 * EDGE)
        storeys[die] = 1 + max(under, default=0)
    return storeys


def _thrown(die: Card, storey: int) -> Thrown:
    """From above, the higher it is the larger it looks, and the further out."""
    colour, value = die.name.split()
    foot_zoom, zoom = (HEIGHT / (HEIGHT - EDGE * height) for height in (storey - 1, storey))
    lean = (die.at - MIDDLE) * (foot_zoom - zoom) / (EDGE * zoom)
    return Thrown(int(value), MIDDLE + (die.at - MIDDLE) * zoom, EDGE * zoom, die.degrees, plain_make(colour), lean)


def _lies_on(die: Card, card: Card) -> bool:
    offset = (die.at - card.at) / cmath.rect(MILLIMETRE, math.radians(card.degrees))
    return (
        die.is_a_die and die.face_up and 2 * abs(offset.real) < FUSE_CARD.real and 2 * abs(offset.imag) < FUSE_CARD.imag
    )


class SimulatedTable:
    def __init__(self, rng: Random | None = None) -> None:
        self._rng = rng or Random()
        self._lock = threading.Lock()
        self._cards: dict[int, Card] = {}  # from the bottom up
        self._drawn: tuple[list[Card], Array] | None = None
        self._asked_at = -np.inf
        self._rolling: list[list[Card]] = []  # tables to show first, while a die rolls to its place
        self.lay_out([])

    @property
    def in_use(self) -> bool:
        return time.monotonic() - self._asked_at < IN_USE_S

    def lay_out(self, cards: Sequence[Card], own: Pictures = lambda _: None) -> None:
        def picture(name: str) -> Array | None:
            return found if (found := own(name)) is not None else PIECES.named(name)

        with self._lock:
            self._cards = dict(enumerate(cards, max(self._cards, default=0) + 1))
            self._picture = cache(picture)

    def _sprite(self, name: str) -> Array:
        picture = self._picture(name)
        assert picture is not None, name
        return picture

    def view(self, own: Faces = NO_FACES, public: Faces = NO_FACES) -> dict[str, Any]:
        """For someone who may see the `own` faces. A face-down piece's name stays here."""
        with self._lock:
            self._asked_at = time.monotonic()
            cards = dict(self._cards)
        storeys = _storeys(list(cards.values()))
        shown = []
        # The card that cuts a wire would hide it.
        for id_, laid in sorted(cards.items(), key=lambda item: _number_of_secret(item[1]) in public):
            card = _as_seen(laid, own, public)
            is_locked = _number_of_secret(laid) not in (None, *own)
            name = card.name if card.face_up or card.is_standing else card.back
            place = {"x": card.at.real, "y": card.at.imag, "degrees": card.degrees}
            looks = {"face_up": card.face_up, "is_standing": card.is_standing, "storey": storeys.get(card, 0)}
            width = self._sprite(name).shape[1] * CARD_WIDTH / art.WIDTH
            shown.append({"id": id_, "name": name, "width": width, "is_locked": is_locked} | place | looks)
        return {"size": SIZE, "card_width": CARD_WIDTH, "deal": min(cards, default=0), "cards": shown}

    def move(self, card: int, x: float, y: float, degrees: float, face_up: bool) -> None:
        with self._lock:
            if not (was := self._cards.get(card)):
                return
            moved = replace(was, at=complex(x, y), degrees=degrees, face_up=face_up, is_standing=False)
            if _number_of_secret(was) is not None:  # it stays below other cards, so a look changes no picture
                self._cards[card] = moved
                return
            del self._cards[card]
            if was.is_a_die:
                is_turned_over = was.face_up and not face_up
                at = self._beside(was.at) if is_turned_over else moved.at
                way = (replace(was, at=was.at + (at - was.at) * share, degrees=120 * share) for share in (0.3, 0.7))
                self._rolling = [[*self._cards.values(), die] for die in way if is_turned_over]
                self._put_a_die(card, replace(moved, at=at), is_thrown=is_turned_over or not was.face_up)
                return
            carried = {id_: die for id_, die in self._cards.items() if _lies_on(die, was)}
            self._cards[card] = replace(moved, face_up=face_up or was.is_standing)
            turn = degrees - was.degrees
            for id_, die in carried.items():
                del self._cards[id_]
                at = moved.at + (die.at - was.at) * cmath.rect(1, math.radians(turn))
                self._put_a_die(id_, replace(die, at=at if x < SIZE[0] else BAG_AT, degrees=(die.degrees + turn) % 90))

    def _put_a_die(self, id_: int, die: Card, is_thrown: bool = False) -> None:
        """Out of sight, it goes back into the bag. It is thrown when it is drawn from there, or turned over."""
        rng = self._rng
        if die.at.real >= SIZE[0]:
            self._cards[id_] = replace(die, at=BAG_AT, degrees=0, face_up=False)
            bag = [id_ for id_, other in self._cards.items() if other.is_a_die and not other.face_up]
            shaken = rng.sample([self._cards[id_] for id_ in bag], len(bag))
            self._cards.update(zip(bag, shaken, strict=True))
            return
        if is_thrown:
            die = replace(die, name=f"{die.name[:-1]}{rng.randint(1, 6)}", degrees=rng.uniform(0, 90))
        self._cards[id_] = replace(die, face_up=True)

    def _beside(self, at: complex) -> complex:
        """Where there is most room, in sight."""
        others = [card.at for card in self._cards.values()]
        places = (at + cmath.rect(HOP * EDGE, eighth * math.tau / 8) for eighth in range(8))
        in_sight = (z for z in places if EDGE < z.real < SIZE[0] - EDGE and EDGE < z.imag < SIZE[1] - EDGE)
        return max(in_sight, key=lambda place: min(abs(place - other) for other in others), default=MIDDLE)

    def art(self, name: str) -> bytes | None:
        picture = self._picture.__wrapped__(name)  # any name may be asked for, so none is kept
        return None if picture is None else cv2.imencode(".png", picture)[1].tobytes()

    def frame(self) -> Array:
        with self._lock:
            cards = self._rolling.pop(0) if self._rolling else list(self._cards.values())
        cards = [_as_seen(card, NO_FACES, NO_FACES) for card in cards]
        if not self._drawn or self._drawn[0] != cards:
            table = _felt().copy()
            draw_cards(table, (card for card in cards if not card.is_a_die), self._sprite)
            for die, storey in _storeys(cards).items():
                draw_dice(np.random.default_rng(0), table, [_thrown(die, storey)])
            self._drawn = cards, cv2.GaussianBlur(table, (3, 3), 0.6)
        return self._drawn[1]

    def frames(self) -> Frames:
        while True:
            yield Frame.of(self.frame())
            time.sleep(1 / FPS)
