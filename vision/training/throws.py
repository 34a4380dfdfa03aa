"""Random throws of dice as a camera would see them, with the truth about each."""

import cmath
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import trange

from vision.render import art, hand, marks
from vision.render.cloth import cloth
from vision.render.dice import Make, Thrown, draw_dice
from vision.render.stage import centre_of, lay, moved, placing
from vision.scene import COLOURS, Array
from vision.training import artwork, decks, decoys, lookalikes, makes, scenes
from vision.training.camera import photographed

DETAIL = 1.3
BATCH = 2000  # scenes for each seed
# Later batches add busy cards and cloths; dice that are easy to overlook; no dice; numerals; many makes; other shapes;
# warm lamps; and printed dice.
FIRST_SEED, FIRST_BUSY, FIRST_HIDING, FIRST_EMPTY = 100, 110, 117, 121
FIRST_NUMERALS, FIRST_MAKES, FIRST_SHAPES, FIRST_WARM, FIRST_PRINTED = 126, 129, 139, 143, 149
SIZE, EMPTY_SIZE = 176, 288
KEPT = Path("build/throws")


@dataclass(frozen=True)
class Rolled:
    value: int | None  # None for a die without six sides
    colour: str
    at: complex
    edge: complex  # of the top face: any of the four


@dataclass(frozen=True)
class Throw:
    image: Array
    dice: list[Rolled]
    steep: bool  # then the picture only makes sense this way up


def throw(props: scenes.Props, size: int, die_size: float, busy: bool = False) -> Throw:
    rng = props.rng
    u = props.rng.uniform
    full = round(size * DETAIL)
    edge = die_size * DETAIL
    # A photo is searched at every scale, so a whole card may be as small as a die, and a pip as large.
    card_width = edge * u(3, 5) if u() < 0.55 else float(np.exp(u(np.log(22), np.log(500))))
    image = scenes.bare_table(props, full, card_width)
    if busy and u() < 0.3:
        image = artwork.flecked(rng, full)
    if u() < (0.15 if busy else 0.4):
        scenes.deal(props, image, card_width, backs=0.25)
    if u() < (0.55 if busy else 0.25):
        decoy = (artwork.busy_card if u() < 0.88 else artwork.label)(rng) if busy else decoys.any_decoy(rng)
        where = placing(centre_of(decoy), tuple(u(0.2, 0.8, 2) * full), u(0, 360), edge / decoys.SQUARE * u(0.7, 1.2))
        lay(image, decoy, where)
    if u() < 0.08:
        where = placing(hand.GRIP, tuple(u(0, full, 2)), u(0, 360), card_width / hand.CARD)
        lay(image, props.hands[rng.integers(len(props.hands))], where, card_width / art.WIDTH * 20)
    thrown = (
        makes.any_throw(rng, full, edge, min(9, 1 + round((size / die_size) ** 2 / 3)))
        if u() < (0.65 if busy else 0.85)
        else []
    )
    draw_dice(rng, image, [die for die, _ in thrown], makes.any_lamp(rng))

    # A tilted camera shortens the table in the direction of the dice's lean.
    lean = thrown[0][0].lean if thrown else 0
    along = np.array([lean.real, lean.imag]) / (abs(lean) or 1)
    slant = np.eye(2) - u(0, 1) * (1 - (1 + abs(lean) ** 2) ** -0.5) * np.outer(along, along)
    slant = slant / np.sqrt(np.linalg.det(slant)) + rng.normal(0, rng.choice([0.01, 0.01, 0.06]), (2, 2))
    matrix = np.column_stack([slant, (np.eye(2) - slant) @ (full / 2, full / 2)])
    image = cv2.warpAffine(image, matrix, (full, full), borderMode=cv2.BORDER_REPLICATE)
    if u() < 0.2:  # a camera that exposes for a dark table burns pale dice out
        image = cv2.convertScaleAbs(image, alpha=u(1, 1.5))

    dice = []
    for die, colour in thrown:
        end = die.at + cmath.rect(die.size, np.radians(die.degrees))
        at, end = (complex(*p) / DETAIL for p in moved(np.array([(z.real, z.imag) for z in (die.at, end)]), matrix))
        edge_ = cmath.rect(die.size / DETAIL, cmath.phase(end - at))
        dice.append(Rolled(die.value if die.make.sides == 6 else None, colour, at, edge_))
    return Throw(photographed(rng, image, size, cast=rng.choice([0, 0, 0, 0.15])), dice, abs(lean) > 0.75)


def hiding(props: scenes.Props, size: int, die_size: float) -> Throw:
    """Dice on the spaces of a game card, or on a table of their own colour under a lamp that casts little shadow."""
    rng = props.rng
    u = props.rng.uniform
    full = round(size * DETAIL)
    edge = die_size * DETAIL
    image = scenes.bare_table(props, full, 4 * edge)
    lamp = makes.any_lamp(rng)
    thrown = [(die, colour) for die, colour in makes.any_throw(rng, full, edge, 8) if abs(die.lean) < 0.75]
    kind = u()
    if kind < 0.35:
        card, spaces = lookalikes.game_card(rng)
        degrees = u(0, 360)
        where = placing(centre_of(card), (full / 2, full / 2), degrees, edge / decoys.SQUARE * u(0.8, 1.05))
        lay(image, card, where)
        feet = moved(np.array([(at.real, at.imag) for at in rng.permutation(spaces)]), where) @ (1, 1j)
        thrown = [
            (replace(die, at=foot - die.lean * edge, degrees=degrees + rng.normal(0, 10)), colour)
            for (die, colour), foot in zip(thrown, feet + rng.normal(0, edge / 12), strict=False)
        ]
    elif kind < 0.65 and thrown:
        tone = (np.array(thrown[0][0].make.body) * u(0.75, 1.15) + rng.normal(0, 7, 3)).clip(0, 255).tolist()
        image = cloth(rng, full, full, "felt", tone) if u() < 0.4 else art.blank(full, full, tone)
        lamp = replace(lamp, share=u(0, 0.4), shadows=u() < 0.6)
    else:
        thrown = [(makes.reshaped(rng, die), colour) for die, colour in thrown]
    draw_dice(rng, image, [die for die, _ in thrown], lamp)
    dice = []
    for die, colour in thrown:
        edge_ = cmath.rect(die.size / DETAIL, np.radians(die.degrees))
        dice.append(Rolled(die.value if die.make.sides == 6 else None, colour, die.at / DETAIL, edge_))
    return Throw(photographed(rng, image, size, cast=rng.choice([0, 0, 0.15])), dice, steep=False)


def _numeral(rng: Generator, colour: str) -> tuple[int, Make]:
    """A 5 and a 6 differ by a few pixels, in more fonts than the other scenes show."""
    value = int(rng.choice([1, 2, 3, 3, 4, 5, 5, 5, 6, 6]))
    return value, makes.any_make(rng, colour, makes.any_mark(rng, "numerals"))


def _any_face(rng: Generator, colour: str) -> tuple[int, Make]:
    """Translucent and marbled dice are the hardest to read, so they come up more often."""
    mark = makes.any_mark(rng, rng.choice(makes.STYLES, p=[0.28, 0.36, 0.36]))
    two = [makes.any_make(rng, colour, mark) for _ in range(2)]
    return int(rng.integers(1, 7)), max(two, key=lambda make: make.clearness + 2 * make.marbling)


def _any_shape(rng: Generator, colour: str) -> tuple[int, Make]:
    """A d8 or a d12 can look much like a d6 that shows its sides."""
    if rng.random() < 0.4:
        return _numeral(rng, colour)
    sides = int(rng.choice([4, 8, 8, 8, 10, 10, 12, 12, 12, 20]))
    weight = int(rng.integers(3))
    mark = partial(marks.numeral, font=rng.choice(decks.fonts()), height=rng.uniform(0.33, 0.6), weight=weight)
    return int(rng.integers(1, sides + 1)), makes.any_make(rng, colour, cache(mark), sides)


def _nine(
    props: scenes.Props,
    edge: float,
    face: Callable[[Generator, str], tuple[int, Make]],
    harsh: bool,
    warm: bool = False,
) -> Throw:
    """Nine dice of nine makes. A `warm` lamp is hardest on yellow ones, so it gets more of them."""
    rng = props.rng
    image = scenes.bare_table(props, SIZE, 4 * edge)
    dice = []
    lean = cmath.rect(rng.uniform(0, 0.5), rng.uniform(0, 7))
    for column, row in np.ndindex(3, 3):
        colour = rng.choice([*COLOURS, *["yellow"] * 4 * warm])
        value, make = face(rng, colour)
        at = complex(column + 0.5, row + 0.5) * SIZE / 3
        dice.append((Thrown(value, at, edge, rng.uniform(0, 360), make, lean), colour))
    draw_dice(rng, image, [die for die, _ in dice], makes.any_lamp(rng))
    rolled = [
        Rolled(die.value if die.make.sides == 6 else None, colour, die.at, cmath.rect(edge, np.radians(die.degrees)))
        for die, colour in dice
    ]
    return Throw(photographed(rng, image, SIZE, 0.06 * warm, harsh), rolled, steep=False)


def _print_a_die(rng: Generator, image: Array, at: complex, edge: float, degrees: float) -> None:
    mark = makes.any_mark(rng, rng.choice(makes.STYLES))
    make = makes.any_make(rng, "white" if rng.random() < 0.6 else rng.choice(COLOURS), mark)
    face = art.blank(64, 64, make.body)
    art.stamp(face, mark(int(rng.integers(1, 7))), (32, 32), (64, 64), make.ink)
    sprite = art.cut_out(face) if rng.random() < 0.5 else cv2.cvtColor(face, cv2.COLOR_BGR2BGRA)
    lay(image, sprite, placing((32, 32), (at.real, at.imag), degrees, edge / 64), lift=0, shadow=0)


def _beside_prints(props: scenes.Props, edge: float) -> Throw:
    """A picture of a die with no frame lacks only the rounded edges and the shadow of the real ones beside it."""
    rng = props.rng
    dark = art.blank(SIZE, SIZE, rng.uniform(10, 70, 3).tolist())
    image = (dark, artwork.ground(rng, SIZE, SIZE), scenes.bare_table(props, SIZE, 4 * edge))[rng.integers(3)]
    lean = cmath.rect(rng.uniform(0, 0.4), rng.uniform(0, 7))
    dice = []
    for column, row in np.ndindex(3, 3):
        at = complex(column + 0.5, row + 0.5) * SIZE / 3
        degrees = rng.uniform(0, 360) * (rng.random() < 0.7)
        colour = rng.choice([*COLOURS, "white", "white", "yellow"])
        if rng.random() < 0.45:
            _print_a_die(rng, image, at, edge, degrees)
        else:
            value, make = (_numeral if rng.random() < 0.4 else _any_face)(rng, colour)
            dice.append((Thrown(value, at, edge, degrees, make, lean), colour))
    draw_dice(rng, image, [die for die, _ in dice], makes.any_lamp(rng))
    rolled = [Rolled(die.value, colour, die.at, cmath.rect(edge, np.radians(die.degrees))) for die, colour in dice]
    return Throw(photographed(rng, image, SIZE, cast=0.04, harsh=False), rolled, steep=False)


def _scene(props: scenes.Props, seed: int) -> Throw:
    rng = props.rng
    if seed >= FIRST_PRINTED:
        return _beside_prints(props, rng.uniform(26, 42))
    if seed >= FIRST_WARM:
        return _nine(props, rng.uniform(26, 44), _any_face, harsh=False, warm=True)
    if seed >= FIRST_SHAPES:
        return _nine(props, rng.uniform(26, 42), _any_shape, harsh=False)
    if seed >= FIRST_MAKES:
        return _nine(props, rng.uniform(26, 44), _any_face, harsh=rng.random() < 0.3)
    if seed >= FIRST_NUMERALS:
        return _nine(props, rng.uniform(26, 42), _numeral, harsh=True)
    if seed >= FIRST_EMPTY:
        return Throw(photographed(rng, lookalikes.without_dice(props, EMPTY_SIZE), EMPTY_SIZE), [], steep=False)
    if seed >= FIRST_HIDING:
        return hiding(props, SIZE, rng.uniform(24, 44))
    # One pip of a large die must not pass for a small die.
    sizes = (22, 46) if rng.random() < 0.92 else (60, 200)
    return throw(props, SIZE, float(np.exp(rng.uniform(*np.log(sizes)))), busy=seed >= FIRST_BUSY)


def batch(seed: int) -> list[Throw]:
    """Dice are slow to draw and two nets learn from them, so they are kept on disk."""
    path = KEPT / f"{seed}.pickle"
    if not path.exists():
        props = scenes.Props(np.random.default_rng(seed), grade=3 + (seed >= FIRST_HIDING))
        throws = []
        for number in trange(BATCH, desc="rendering", mininterval=30):
            if number % 3 == 0:
                props.renew(1)
            throws.append(_scene(props, seed))
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(throws))
    kept: list[Throw] = pickle.loads(path.read_bytes())
    return kept
