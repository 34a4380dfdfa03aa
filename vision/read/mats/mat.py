"""A mat's picture, and how a part of the frame compares with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from vision.pixels import Pyramid, resized
from vision.read.steps import Steps
from vision.scene import Array, Piece

LENGTH = 96  # pixels along a mat, as it is compared: about one to the millimetre
EDGE = 16  # a die's, likewise
RIM = 2  # pixels left out all round, where the table may show
AREA = 7, 7  # over which the drawing is compared
FAINTEST, FADED = 0.025, 0.3  # the contrast that counts as drawing; the share of it that must show
BOLD = 0.09  # and the contrast that no noise has
CLIPPED = 0.1  # so that dice, which have far more contrast than a card, do not pull at it when it is aligned
UNTIL = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3
LOGS = np.log(np.arange(256, dtype=np.float32) + 25)  # on this scale a shadow only shifts the picture
GREY = np.full((1, 3), 1 / 3)


@dataclass(frozen=True)
class Traits:
    light: Array
    tints: Array
    drawing: Array

    @classmethod
    def of(cls, image: Array, blur: float) -> "Traits":
        levels = cv2.LUT(cv2.GaussianBlur(image, (5, 5), blur), LOGS)
        light = cv2.transform(levels, GREY)
        blue, green, red = cv2.split(levels)
        return cls(light, np.stack([blue - green, red - green]), light - cv2.blur(light, AREA))

    @cached_property
    def clipped(self) -> Array:
        return self.drawing.clip(-CLIPPED, CLIPPED)


@dataclass(frozen=True, eq=False)
class Mat:
    name: str
    picture: Array  # lying on its long side
    spaces: tuple[complex, ...] = ()  # where dice touch it, in lengths of the card
    storeys: int = 1  # how high they are piled
    photographed: bool = False  # by this camera, so that its colours can be trusted
    copy_of: str | None = None  # the name of the first mat that has the same print

    @cached_property
    def size(self) -> tuple[int, int]:
        return LENGTH, round(LENGTH * self.picture.shape[0] / self.picture.shape[1])

    @cached_property
    def traits(self) -> Traits:
        return Traits.of(resized(self.picture, *self.size), 1)

    @cached_property
    def _energy(self) -> Array:
        return cv2.blur(self.traits.drawing**2, AREA)

    @cached_property
    def _drawn(self) -> Array:
        rim = RIM + 1
        return np.pad(self._energy[rim:-rim, rim:-rim] > FAINTEST**2, rim).astype(np.uint8)

    @cached_property
    def steps(self) -> Array:
        """How much its light and its tints change around each pixel."""
        layers = self.traits.light, *self.traits.tints
        return np.stack([cv2.morphologyEx(layer, cv2.MORPH_GRADIENT, np.ones((3, 3))) for layer in layers])

    def _shared(self, seen: Traits) -> Array:
        return cv2.blur(seen.drawing * self.traits.drawing, AREA)

    @cached_property
    def _leeway(self) -> tuple[Array, Array]:
        """No two printers and cameras agree on an ink, but they do on the paper."""
        light = self.traits.light
        tints = self.traits.tints
        if self.photographed:
            return 0.1 + 0.5 * self.steps[0], 0.2 + 0.5 * self.steps[1:].max(0)
        inked = cv2.dilate(abs(light - np.median(light)), np.ones((3, 3)))
        coloured = cv2.dilate(abs(tints - np.median(tints, (1, 2), keepdims=True)).max(0), np.ones((3, 3)))
        return 0.4 + 0.6 * inked, 0.17 + 0.7 * coloured + 0.15 * inked

    def unlike(self, seen: Traits) -> Array:
        """Where something other than a shadow lies on it."""
        own = self.traits
        faded = (self._shared(seen) < FADED * self._energy) & self._drawn.view(bool)
        lighter = seen.light - own.light
        tinted = seen.tints - own.tints
        clear = ~faded[::4, ::4]
        if clear.sum() > 20:
            for layer in lighter, *tinted:
                layer -= np.sort(layer[::4, ::4][clear])[clear.sum() // 2]  # the median, without numpy's slow way to it
        light, tint = self._leeway
        unlike: Array = faded | (abs(lighter + 0.2) > light + 0.5) | (abs(tinted).max(0) > tint)
        unlike[:RIM] = unlike[-RIM:] = unlike[:, :RIM] = unlike[:, -RIM:] = False
        return unlike

    def overdrawn(self, seen: Traits) -> Array:
        """Where it shows more than its own drawing. A red die on a red space shows little else."""
        more: Array = cv2.blur((seen.drawing - self.traits.drawing) ** 2, AREA) > 0.6 * self._energy + BOLD**2
        return more

    def fit(self, seen: Traits) -> float:
        """The correlation of the two drawings, place by place, so that a die counts for no more than its area."""
        shared = self._shared(seen)
        energy = self._energy * cv2.blur(seen.drawing**2, AREA)
        return float(cv2.mean(shared / np.sqrt(abs(energy) + 1e-9), self._drawn)[0])


@dataclass(frozen=True)
class Pose:
    """Where a mat lies: the frame's place for its first pixel, and the steps to the next across and down."""

    mat: Mat
    origin: complex
    across: complex
    down: complex

    def place(self, on_mat: complex) -> complex:
        return self.origin + self.across * on_mat.real + self.down * on_mat.imag

    def on_mat(self, at: complex) -> complex:
        offset = at - self.origin
        across = self.across
        down = self.down
        return complex((offset / down).imag / (across / down).imag, (offset / across).imag / (down / across).imag)

    @property
    def edge(self) -> float:
        """About a die's, in the frame."""
        return EDGE * abs(self.across)

    @cached_property
    def piece(self) -> Piece:
        length, width = self.mat.size
        scale = abs(self.across)
        at = self.place(complex(length - 1, width - 1) / 2)
        marks = (LENGTH * space for space in self.mat.spaces)
        named = ((self.mat.name, 1.0),)
        return Piece(
            at, self.across / scale, width * scale, length * scale, True, named, marks=(*map(self.place, marks),)
        )

    def cut(self, picture: Pyramid, margin: int = 0) -> Array:
        corner = self.place(-margin * (1 + 1j))
        level, origin, across = picture.close_up(corner, self.across, 0.8)
        down = self.down * across / self.across
        matrix = np.array([(z.real, z.imag) for z in (across, down, origin)]).T
        size = [side + 2 * margin for side in self.mat.size]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(level, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def seen(self, picture: Pyramid) -> Traits:
        return Traits.of(self.cut(picture), 0.7)

    def aligned(self, picture: Pyramid, margin: int = 4) -> "Pose":
        """Where it lies exactly, if it is within a millimetre or two of here."""
        inner = self.mat.traits.clipped[RIM + 1 : -RIM - 1, RIM + 1 : -RIM - 1]
        start = np.array([(1, 0, margin + RIM + 1), (0, 1, margin + RIM + 1)], np.float32)
        around = Traits.of(self.cut(picture, margin), 0.7).clipped
        try:
            _, warp = cv2.findTransformECC(
                inner, around, start, cv2.MOTION_AFFINE, UNTIL, np.ones_like(around, np.uint8), 1
            )
        except cv2.error:  # it did not converge
            return self
        across, down, shift = (complex(*column) for column in warp.T.tolist())
        if max(abs(across - 1), abs(down - 1j)) > 0.08:
            return self
        first = shift - (across + down) * (RIM + 1) - margin * (1 + 1j)
        origin = self.place(first)
        moved = Pose(self.mat, origin, self.place(first + across) - origin, self.place(first + down) - origin)
        return max(moved, self, key=lambda pose: self.mat.fit(pose.seen(picture)))


@dataclass(frozen=True)
class Known:
    scale: float | None  # pixels of the frame to one of a mat
    missing: Sequence[Mat]  # those that lay there a moment ago
    open_: Sequence[Pose]  # those that need not be found again


class Deck(Protocol):
    is_slow: bool  # so that it is worth telling hands from mats first

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> Steps[list[Pose]]:
        """The mats in a part of the picture, which begins at `origin`."""


class NoMats:
    """For a table with nothing but dice."""

    is_slow = False

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> Steps[list[Pose]]:
        yield 0
        return []
