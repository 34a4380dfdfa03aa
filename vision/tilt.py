"""A camera that looks from the table's side, and its picture as it would be from above."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.scene import Array

USUAL_FOCAL = 0.77  # in long sides of the picture: a phone's main camera, and most webcams
FARTHEST = 1.7  # what would have to be enlarged by more is too small to read, and is left out
Size = tuple[int, int]


def flattened(places: Array, slope: complex | Array, focal: float | Array) -> Array:
    """Places from the picture's middle, in long sides, keep their scale there. `slope` is as a `Tilt`'s."""
    steepness = np.abs(slope)
    way = np.where(steepness > 0, slope / np.maximum(steepness, 1e-9), 1)
    turned = places / way
    stretched = turned.real * np.hypot(1, steepness) + 1j * turned.imag
    result: Array = way * stretched / np.maximum(1 - steepness * turned.real / focal, 0.05)
    return result


@dataclass(frozen=True)
class Tilt:
    slope: complex = 0  # points to the far side of the picture, and is as long as the angle's tangent
    focal: float = USUAL_FOCAL

    @property
    def degrees(self) -> float:
        return math.degrees(math.atan(abs(self.slope)))

    @property
    def height(self) -> float:
        """Of the camera above the table, in long sides."""
        return self.focal / math.hypot(1, abs(self.slope))

    @property
    def plumb(self) -> complex:
        """The place below the camera, as `flattened` has places."""
        return -self.slope * self.height

    def matrix(self, size: Size) -> Array:
        """From pixels of the frame to `flattened` places."""
        side = max(size)
        way = cmath.rect(1, cmath.phase(self.slope))
        centred = np.array([(1 / side, 0, -size[0] / 2 / side), (0, 1 / side, -size[1] / 2 / side), (0, 0, 1)])
        turn = np.array([(way.real, -way.imag, 0), (way.imag, way.real, 0), (0, 0, 1)])
        lean = np.array([(math.hypot(1, abs(self.slope)), 0, 0), (0, 1, 0), (-abs(self.slope) / self.focal, 0, 1)])
        matrix: Array = turn @ lean @ turn.T @ centred
        return matrix


OVERHEAD = Tilt()


@lru_cache(4)
def bounds(tilt: Tilt, size: Size) -> tuple[complex, complex]:
    """Of the `flattened` places that a frame shows well enough."""
    across, down = (np.linspace(-0.5, 0.5, 33) * side / max(size) for side in size)
    places = (across + 1j * down[:, None]).ravel()
    near = places[(places * np.conjugate(tilt.slope)).real / tilt.focal < 1 - 1 / FARTHEST]
    flat = flattened(near, tilt.slope, tilt.focal)
    return complex(flat.real.min(), flat.imag.min()), complex(flat.real.max(), flat.imag.max())


def from_above(image: Array, tilt: Tilt, low: complex, high: complex) -> Array:
    """The part between two `flattened` places. What the camera cannot see of it gets the table's colour."""
    size = image.shape[1], image.shape[0]
    side = max(size)
    placed = np.array([(side, 0, -low.real * side), (0, side, -low.imag * side), (0, 0, 1)])
    extent = (high - low) * side
    table = np.median(image[::40, ::40].reshape(-1, 3), axis=0).tolist()
    return cv2.warpPerspective(
        image, placed @ tilt.matrix(size), (math.ceil(extent.real), math.ceil(extent.imag)), borderValue=table
    )
