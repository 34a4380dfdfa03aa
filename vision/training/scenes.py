"""Random tables as a camera would see them, with the truth about each."""

import string
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import art, hand
from vision.render.cloth import KINDS, any_colour, cloth
from vision.render.dice import draw_dice
from vision.render.stage import centre_of, lay, moved, placing
from vision.scene import Array
from vision.training import decks, decoys, makes, surfaces
from vision.training.camera import photographed

TABLE, HAND = -1, -2  # owners of a pixel that no card owns


@dataclass(frozen=True)
class Laid:
    card: str | None  # None is a back
    centre: Array
    across: Array  # from the left edge to the right
    down: Array
    indices: Array


@dataclass(frozen=True)
class Truth:
    image: Array
    owners: Array  # for each pixel, the place in `cards` of the card on top
    cards: list[Laid]


class Props:
    """A stock of things to lay out. Drawing them is slow, so each serves a few scenes."""

    def __init__(self, rng: Generator, grade: int = 1) -> None:
        """Each grade adds to the last.

        2: unusual backs, and tables like cards or skin. 3: piles, dice and decoys. 4: pale backs and rugs.
        5: ornate backs, in place of the decoys, whose game cards look too much like them. 6: framed backs, in rows.
        7: patterned backs, bold cloths, printed felt and coloured light. 8: such backs on such cloths, often.
        """
        self.rng = rng
        self.grade = grade
        self.faces = [decks.any_face(rng) for _ in range(150)]
        self.backs = [self._back() for _ in range(20)]
        self.hands = [hand.hand(rng) for _ in range(12)]
        self.clutter = [self._clutter() for _ in range(30)]

    def _clutter(self) -> Array:
        return decoys.any_decoy(self.rng) if self.grade in (3, 4) and self.rng.random() < 0.4 else _clutter(self.rng)

    def _back(self) -> art.Print:
        if self.grade > 6 and self.rng.random() < 0.25:
            return decks.patterned_back(self.rng)
        if self.grade > 5 and self.rng.random() < 0.2:
            return decks.framed_back(self.rng)
        if self.grade > 4 and self.rng.random() < 0.35:
            return decks.ornate_back(self.rng)
        if self.grade > 3 and self.rng.random() < 0.12:
            return decks.pale_back(self.rng)
        if self.grade > 2 and self.rng.random() < 0.22:
            return decks.plain_back(self.rng)
        return decks.unusual_back(self.rng) if self.grade > 1 and self.rng.random() < 0.5 else decks.any_back(self.rng)

    def renew(self, faces: int) -> None:
        rng = self.rng
        self.faces = self.faces[faces:] + [decks.any_face(rng) for _ in range(faces)]
        self.clutter = [*self.clutter[1:], self._clutter()]
        if rng.random() < 0.3:
            self.backs = [*self.backs[1:], self._back()]
        if rng.random() < 0.12:
            self.hands = [*self.hands[1:], hand.hand(rng)]


def _clutter(rng: Generator) -> Array:
    """Chips, dice, pens, phones, notes and mats: things that are not cards."""
    kind = rng.integers(5)
    width, height = int(rng.uniform(50, 330)), int(rng.uniform(50, 330))
    if kind == 0:
        width = int(rng.uniform(8, 40))
    elif kind in (1, 2):
        width = height = int(rng.uniform(45, 170))
    image = art.blank(width, height, any_colour(rng) if rng.random() < 0.7 else (240, 243, 245))
    mask: Array = np.full((height, width), 255, np.uint8)
    if kind == 1:
        middle = (width // 2, height // 2)
        radius = width // 2
        for start in range(0, 360, 60):
            cv2.ellipse(image, middle, (radius, radius), 0, start, start + 22, (235,) * 3, -1)
        cv2.circle(image, middle, int(radius * 0.7), any_colour(rng), -1)
        mask = cv2.circle(mask * 0, middle, radius - 1, 255, -1, cv2.LINE_AA)
    elif kind == 2:
        for x, y in rng.integers(1, 4, (5, 2)):
            cv2.circle(image, (width * x // 4, height * y // 4), width // 11, (20,) * 3, -1)
    elif kind == 3:
        font = rng.choice(decks.fonts()[::4])
        ink = any_colour(rng)
        size = rng.uniform(14, 45)
        for y in np.arange(size, height - size, size * 1.4):
            for x in np.arange(size, width - size, size * 0.8):
                letter = rng.choice(list(string.ascii_letters + string.digits))
                art.stamp(image, art.glyph(letter, font, 0), (x, y), (size * 0.65, size), ink)
        if rng.random() < 0.5:
            mask = np.where((image == image[0, 0]).all(2), 0, 255).astype(np.uint8)
    return np.dstack([image, mask])


def _mislead(rng: Generator, table: Array, card_width: float) -> None:
    """Prints lines and frames as on a gaming mat, or shows a strip of skin-coloured wood."""
    size = len(table)
    for _ in range(rng.choice([0, 0, 1, 3])):
        corner = rng.uniform(-size / 2, size, 2)
        far = corner + rng.uniform(1.8, 8, 2) * card_width
        colour = any_colour(rng) if rng.random() < 0.4 else (rng.uniform(130, 250),) * 3
        cv2.rectangle(table, corner.astype(int).tolist(), far.astype(int).tolist(), colour, int(rng.integers(1, 4)))
    if rng.random() < 0.3:
        tone = rng.uniform(110, 250)
        wood = cloth(rng, 2 * size, size, "wood", (tone * rng.uniform(0.2, 0.8), tone * rng.uniform(0.65, 0.9), tone))
        plank = np.dstack([wood, np.full(wood.shape[:2], 255, np.uint8)])
        lay(table, plank, placing((size, -size * rng.uniform(0, 0.45)), centre_of(table), rng.uniform(0, 360), 1), 4)


def _poses(rng: Generator, size: int, width: float) -> list[tuple[Array, float]]:
    """One group of cards: alone, in a row, fanned, overlapped in a line, or piled."""
    at = rng.uniform(0, size, 2)
    angle = rng.uniform(0, 360) if rng.random() < 0.6 else rng.integers(4) * 90.0
    step, turn, count = (
        ((0, 0), 0, 1),
        ((rng.uniform(1.0, 1.5), 0), 0, rng.integers(2, 6)),
        ((rng.uniform(0.2, 0.6), 0), rng.uniform(0, 12), rng.integers(2, 6)),
        ((0, rng.uniform(0.35, 0.7)), 0, rng.integers(2, 4)),
        (rng.normal(0, 0.2, 2), 0, 2),
        ((0, 0), 0, rng.integers(2, 4)),
    )[rng.choice(6, p=[0.3, 0.24, 0.16, 0.07, 0.13, 0.1])]
    poses = []
    for _ in range(count):
        poses.append((at + rng.normal(0, 0.025 * width, 2), angle + rng.normal(0, 3)))
        at = moved(np.array(step), placing((0, 0), (at[0], at[1]), angle, width))
        angle = angle + turn
    return poses


def _pile(rng: Generator, size: int, width: float) -> list[tuple[Array, float]]:
    """A thick, untidy pile, or a solitaire column with only strips of its lower cards showing."""
    at = rng.uniform(0, size, 2)
    angle = rng.uniform(0, 360)
    step = rng.normal(0, 0.015, 2) if rng.random() < 0.5 else np.array([0, rng.uniform(0.1, 0.35)])
    places = moved(np.arange(rng.integers(2, 7))[:, None] * step, placing((0, 0), (at[0], at[1]), angle, width))
    return [(place + rng.normal(0, 0.02 * width, 2), angle + rng.normal(0, 2.5)) for place in places]


def bare_table(props: Props, size: int, card_width: float, mats: float = 0) -> Array:
    rng = props.rng
    if props.grade > 6 and rng.random() < 0.33:
        image = (surfaces.bold_cloth if rng.random() < 0.6 else surfaces.printed_felt)(rng, size, card_width)
    elif props.grade > 3 and rng.random() < 0.15:
        image = surfaces.rug(rng, size, card_width)
    elif props.grade > 2 and rng.random() < 0.35:
        image = surfaces.any_surface(rng, size)
    else:
        image = cloth(rng, size, size, rng.choice(KINDS, p=[0.3, 0.3, 0.12, 0.08, 0.08, 0.12]))
    turned = placing(centre_of(image), centre_of(image), rng.choice([0, 90, rng.uniform(0, 180)]), 1)
    image = cv2.warpAffine(image, turned, (size, size), borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.2:  # the table's edge, or a mat's
        mat = art.cut_out(cloth(rng, 96, 96, "felt"))
        lay(image, mat, placing((0, 0), tuple(rng.uniform(0, size, 2)), rng.uniform(0, 360), size / 70))
    if mats and rng.random() < mats:
        surfaces.lay_mat(rng, image, card_width)
    if props.grade > 1:
        _mislead(rng, image, card_width)
    for pick in rng.integers(len(props.clutter), size=rng.choice([0, 0, 1, 2, 5])):
        where = placing((0, 0), tuple(rng.uniform(0, size, 2)), rng.uniform(0, 360), card_width / art.WIDTH)
        lay(image, props.clutter[pick], where)
    return image


def deal(
    props: Props,
    image: Array,
    width: float,
    backs: float,
    detail: float = 1,
    sparse: bool = False,
    back: art.Print | None = None,
) -> tuple[Array, list[Laid]]:
    """Lays cards on a table. Gives each pixel's owner, and the cards' places in a picture `detail` times smaller."""
    rng = props.rng
    size = len(image)
    owners: Array = np.full((size, size), TABLE, np.int16)
    slant = np.eye(2) + rng.normal(0, rng.choice([0.015, 0.04, 0.08]), (2, 2))
    back = back or props.backs[rng.integers(len(props.backs))]
    shadow = rng.uniform(0.12, 0.55)
    cards: list[Laid] = []
    wanted = rng.uniform(0.1, 1) * (3 + 0.6 * (size / width) ** 2) if rng.random() < 0.95 else 0
    wanted *= rng.choice([0, 0.3, 1], p=[0.1, 0.4, 0.5]) if sparse else 1
    while len(cards) < min(wanted, 18):
        face_down = rng.random() < backs
        piled = props.grade > 2 and face_down and rng.random() < (0.55 if props.grade in (4, 5) else 0.4)
        poses = (_pile if piled else _poses)(rng, size, width)
        for number, (at, angle) in enumerate(poses, 1):
            face_down ^= rng.random() < (0.6 * (number == len(poses)) if piled else backs / 3)
            card, printed = (None, back) if face_down else props.faces[rng.integers(len(props.faces))]
            middle = centre_of(printed.image)
            matrix = slant @ placing(middle, (0, 0), angle, width / art.WIDTH * rng.uniform(0.96, 1.04))
            matrix[:, 2] += at
            owners[lay(image, printed.image, matrix, max(1, width * rng.uniform(0.005, 0.03)), shadow)] = len(cards)
            across, down = (matrix[:, :2] * middle * 2 / detail).T
            cards.append(Laid(card, at / detail, across, down, moved(printed.indices, matrix) / detail))
    return owners, cards


def scene(props: Props, size: int, card_width: float, backs: float, hands: float, detail: float = 1) -> Truth:
    """`backs` and `hands` are how common each is. The scene is drawn `detail` times larger, then reduced."""
    rng = props.rng
    full = round(size * detail)
    width = card_width * detail
    if props.grade > 7 and rng.random() < 0.2:
        image = surfaces.bold_cloth(rng, full, width, rng.choice(["print", "print", "checks"]))
        owners, cards = deal(props, image, width, 0.8, detail, back=decks.patterned_back(rng))
    else:
        image = bare_table(props, full, width, mats=0.3 * (props.grade > 2))
        owners, cards = deal(props, image, width, backs, detail, sparse=props.grade > 2)
    if props.grade > 2 and rng.random() < 0.2:
        draw_dice(rng, image, [die for die, _ in makes.any_throw(rng, full, width * rng.uniform(0.2, 0.32), 5)])
    for pick in rng.integers(len(props.hands), size=rng.poisson(hands)):
        at = cards[-1].centre * detail if cards and rng.random() < 0.5 else rng.uniform(0, full, 2)
        grip = tuple(at + rng.normal(0, width / 3, 2))
        where = placing(hand.GRIP, grip, rng.uniform(0, 360), width / hand.CARD * rng.uniform(0.8, 1.5))
        owners[lay(image, props.hands[pick], where, width * rng.uniform(0.03, 0.25), rng.uniform(0, 0.5))] = HAND
    owners = cv2.resize(owners, (size, size), interpolation=cv2.INTER_NEAREST_EXACT)
    cast = rng.normal(0, 0.18) if props.grade > 6 and rng.random() < 0.25 else 0
    return Truth(photographed(rng, image, size, cast), owners, cards)
