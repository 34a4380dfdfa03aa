"""The shapes of dice, as the planes that bound them, and where rays meet them. Lengths are in half edges of a d6."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from vision.scene import Array

GOLDEN = (1 + 5**0.5) / 2
DEPTHS = {4: 0.6, 6: 1, 8: 0.88, 10: 0.98, 12: 1.15, 20: 1.2}  # from the middle to a face, by the number of sides


def unit(vectors: Array) -> Array:
    """Points and directions are columns throughout."""
    scaled: Array = vectors / np.sqrt((vectors * vectors).sum(0) + 1e-12)
    return scaled


def _normals(sides: int) -> list[tuple[float, ...]]:
    def cycled(a: float, b: float) -> list[tuple[float, ...]]:
        return [tuple(np.roll((0, y, z), turn)) for y, z in product((a, -a), (b, -b)) for turn in range(3)]

    corners: list[tuple[float, ...]] = list(product((1, -1), repeat=3))
    shapes: dict[int, list[tuple[float, ...]]] = {
        4: [corner for corner in corners if np.prod(corner) > 0],
        6: [(0, 0, -1), (0, 0, 1), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)],
        8: corners,
        10: [(np.cos(k * np.pi / 5), np.sin(k * np.pi / 5), 0.85 * (-1) ** k) for k in range(10)],
        12: cycled(1, GOLDEN),
        20: corners + cycled(1 / GOLDEN, GOLDEN),
    }
    return shapes[sides]


@cache
def _resting(sides: int) -> Array:
    """Each face's rightwards, downwards and outwards directions, with face 0 on the table."""
    normals = unit(np.array(_normals(sides), float).T)
    if sides != 6:
        axis = unit(np.cross(normals[:, 0], (0, 0, -1)))
        normals = cv2.Rodrigues(axis * np.arccos(-normals[2, 0]))[0] @ normals
    rightwards = unit(np.cross((0, 1, 1e-3), normals, axisb=0, axisc=0))
    return np.stack([rightwards, np.cross(normals, rightwards, axis=0), normals])


@dataclass(frozen=True)
class Solid:
    sides: int
    degrees: float
    bevel: float  # the edges' radius
    ball: float  # the radius of the sphere that trims the corners

    @property
    def frames(self) -> Array:
        cos = np.cos(np.radians(self.degrees))
        sin = np.sin(np.radians(self.degrees))
        turned: Array = np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)]) @ _resting(self.sides)
        return turned.astype(np.float32)

    def crossings(self, starts: Array, ray: Array) -> tuple[Array, Array]:
        """How far rays run until they enter and leave the solid, were its edges sharp."""
        normals = self.frames[2].T
        pace = normals @ ray[:, None] + np.float32(1e-6)
        reach = (DEPTHS[self.sides] - normals @ starts) / pace
        return reach[pace[:, 0] < 0].max(0), reach[pace[:, 0] > 0].min(0)

    def surface(self, starts: Array, ray: Array) -> tuple[Array, Array, Array]:
        """Which rays hit, where, and the surface's normal there."""
        normals = self.frames[2].T
        enter, leave = self.crossings(starts, ray)
        near = np.flatnonzero(enter < leave)
        points = starts[:, near] + ray[:, None] * enter[near]
        for _ in range(7):  # from the sharp solid on to the rounded one
            beyond = np.maximum(normals @ points - (DEPTHS[self.sides] - self.bevel), 0)
            off_edges = np.sqrt((beyond * beyond).sum(0)) - self.bevel
            off_ball = np.sqrt((points * points).sum(0)) - self.ball
            gap = np.maximum(off_edges, off_ball)
            points = points + ray[:, None] * (1.3 * gap)
        trimmed = np.clip(0.5 + (off_ball - off_edges) * 12, 0, 1)
        facing = unit(unit(normals.T @ beyond) * (1 - trimmed) + unit(points) * trimmed)
        hit = gap < 0.02
        return near[hit], points[:, hit], facing[:, hit]
