"""Dice in three dimensions, with their side faces, highlights and shadows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import marks
from vision.render.art import Colour
from vision.render.cloth import noise
from vision.render.solids import DEPTHS, Solid, unit
from vision.render.stage import lay
from vision.scene import Array

FINEST = 64  # pixels along an edge; larger dice are enlarged from that
BODIES: dict[str, Colour] = {
    "red": (35, 30, 200),
    "blue": (200, 90, 20),
    "green": (60, 150, 20),
    "yellow": (30, 215, 245),
    "black": (28, 26, 26),
    "white": (235, 242, 245),
}


@dataclass(frozen=True)
class Make:
    """How a set of dice is made."""

    body: Colour
    ink: Colour
    mark: Callable[[int], Array]
    other_inks: tuple[tuple[int, Colour], ...] = ()  # such as a red 1
    sides: int = 6
    bevel: float = 0.2
    ball: float = 1.55
    engraving: float = 1
    gloss: float = 0.4
    clearness: float = 0
    marbling: float = 0


def plain_make(colour: str, mark: Callable[[int], Array] = marks.pips) -> Make:
    return Make(BODIES[colour], BODIES["black" if colour in ("yellow", "white") else "white"], mark)


@dataclass(frozen=True)
class Thrown:
    value: int
    at: complex  # the middle of its top face
    size: float  # of an edge
    degrees: float
    make: Make
    lean: complex = 0  # how far its foot lies from its top in the picture, in edges


@dataclass(frozen=True)
class Lamp:
    towards: tuple[float, float, float] = (-0.4, -0.4, 0.8)
    share: float = 0.5  # of all light; the rest comes from every side
    softness: float = 0.1
    shadows: bool = True


def _faces(rng: Generator, die: Thrown) -> tuple[Array, Array]:
    """All faces in a column, with the ink's cover and the engraving's slopes as channels; and their inks."""
    sides = die.make.sides
    values = rng.permutation([value for value in range(1, sides + 1) if value != die.value]).tolist()
    values.insert(1, die.value)
    cover = np.vstack([np.rot90(die.make.mark(value), int(rng.integers(4))) for value in values]) / np.float32(255)
    depth = cv2.blur(cover, (7, 7))
    slopes = [cv2.Sobel(depth, cv2.CV_32F, dx, 1 - dx) * cover * die.make.engraving for dx in (1, 0)]
    inks = np.array([dict(die.make.other_inks).get(value, die.make.ink) for value in values], np.float32)
    return np.dstack([cover, *slopes]), inks


def _looked_up(faces: Array, solid: Solid, points: Array) -> tuple[Array, Array]:
    """The face that each point is on, and that face's channels there."""
    frames = solid.frames
    face = (frames[2].T @ points).argmax(0)
    across, down = ((frames[axis][:, face] * points).sum(0).clip(-0.97, 0.97) for axis in (0, 1))
    rows, columns = ((place * marks.SIZE / 2).astype(int) for place in (down + 1 + 2 * face, across + 1))
    return face, faces[rows, columns].T


def _picture(rng: Generator, die: Thrown, lamp: Lamp) -> tuple[Array, Array]:
    """A sprite centred on the top face, `FINEST` or the die's own size, and the points of it that show."""
    make = die.make
    half = min(FINEST, die.size * 1.3) / 2
    solid = Solid(make.sides, die.degrees, make.bevel, make.ball)
    depth = DEPTHS[make.sides]
    reach = round(half * (1.5 + (make.sides != 6) * 0.4 + 2 * abs(die.lean)))
    y, x = (np.mgrid[-reach:reach, -reach:reach].reshape(2, -1).astype(np.float32) + 0.5) / np.float32(half)
    ray = unit(np.array([-die.lean.real, -die.lean.imag, -1], np.float32))
    hit, points, normals = solid.surface(np.stack([x, y, np.full_like(x, depth)]), ray)

    faces, inks = _faces(rng, die)
    face, (cover, slope_x, slope_y) = _looked_up(faces, solid, points)
    frames = solid.frames
    normals = unit(normals + frames[0][:, face] * slope_x + frames[1][:, face] * slope_y)
    body = np.array(make.body, np.float32)[:, None] * np.ones_like(cover)
    if make.marbling:
        swirl = noise(rng, 2 * reach, 2 * reach, half * rng.uniform(0.15, 1), half * 0.6).ravel()[hit] * make.marbling
        body = body * (1 + swirl.clip(-0.7, 0)) + (255 - body) * swirl.clip(0, 1) * 0.6
    if make.clearness:  # the far faces shine through, each as bright as what lies behind it
        inward = unit(ray + np.array([0, 0, -0.5], np.float32))
        far, (ghost, _, _) = _looked_up(faces, solid, points + inward[:, None] * solid.crossings(points, inward)[1])
        glow = rng.uniform(-0.7, 0.2, make.sides)[far] + ghost * rng.uniform(0, 0.6) + (1 - normals[2] ** 2) * 0.4
        body = body * (1 + make.clearness * glow)
    colour = body + (inks[face].T - body) * cover

    towards = unit(np.array(lamp.towards, np.float32))
    light = (1 - lamp.share) * (0.65 + 0.35 * normals[2]) + lamp.share * np.maximum(towards @ normals, 0) / towards[2]
    highlight = np.maximum(unit(towards - ray) @ normals, 0) ** rng.uniform(25, 120)
    # A flat face that mirrors the lamp only pales; edges and dimples glint.
    highlight *= np.where(normals[2] > 0.995, 0.25, 1) * make.gloss * 255
    sprite = np.zeros((4 * reach * reach, 4), np.uint8)
    sprite[:, :3] = np.array(make.body) * 0.7  # or the edge would blend with black
    sprite[hit, :3] = (colour * np.minimum(light, 1.5) ** 0.7 + highlight).clip(0, 255).T
    sprite[hit, 3] = 255 * (1 - make.clearness * 0.2 * (1 - cover))
    return sprite.reshape(2 * reach, 2 * reach, 4), points[:, ::7]


def _shade(shadows: Array, die: Thrown, points: Array, towards: Sequence[float]) -> None:
    depth = DEPTHS[die.make.sides]
    x, y, z = np.hstack([points, -points])
    fallen = x + y * 1j - complex(*towards[:2]) / towards[2] * (z + depth) + die.lean * 2 * depth
    outline = die.at + fallen * die.size / 2
    hull = cv2.convexHull(np.column_stack([outline.real, outline.imag]).round().astype(np.int32))
    cv2.fillConvexPoly(shadows, hull, round(255 * (1 - 0.5 * die.make.clearness)))


def draw_dice(rng: Generator, table: Array, dice: Sequence[Thrown], lamp: Lamp = Lamp()) -> None:
    if not dice:
        return
    drawn = [(die, *_picture(rng, die, lamp)) for die in dice]
    cast = (lamp.towards, lamp.share, lamp.softness)
    contact = ((0, 0, 1), 0.5, 0.3)
    for towards, strength, softness in (cast, contact) if lamp.shadows else ():
        shadows = np.zeros(table.shape[:2], np.uint8)
        for die, _, points in drawn:
            _shade(shadows, die, points, towards)
        blur = (2 * round(softness * dice[0].size / 2) + 1,) * 2
        lit = 255 - cv2.convertScaleAbs(cv2.blur(cv2.blur(shadows, blur), blur), alpha=strength)
        cv2.multiply(table, cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), table, 1 / 255)
    # A die hides the foot of the one behind it.
    for die, sprite, _ in sorted(drawn, key=lambda item: (item[0].at * item[0].lean.conjugate()).real):
        zoom = die.size / min(FINEST, die.size * 1.3)
        corner = die.at - (len(sprite) - 1) / 2 * zoom * (1 + 1j)
        lay(table, sprite, np.array([(zoom, 0, corner.real), (0, zoom, corner.imag)]), lift=0, shadow=0)
