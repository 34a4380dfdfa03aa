"""Shows a picture as a cheap camera in a living room would."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from vision.render import lighting, mount
from vision.render.mount import PIXEL
from vision.render.whims import Whim
from vision.scene import Array, Motion

SWAYS = {"tremble": mount.tremble, "knock": mount.knock, "drift": mount.drift}
LIGHTS = {
    "flicker": lighting.flicker,
    "shadow": lighting.shadow,
    "hard_shadow": lighting.hard_shadow,
    "screen": lighting.screen,
    "leds": lighting.leds,
    "dim": lighting.dim,
    "exposure": lighting.exposure,
}
CONDITIONS = (*SWAYS, *LIGHTS, "focus", "glare")
SHUTTER_S = 1 / 100
UNIT_GAIN = 128  # in a map of bytes
SPARE = 64  # rows and columns of grain, so that each frame can take another part of it


@lru_cache(1)
def _grain(width: int, height: int) -> Array:
    """Around 128. It is in clumps, as a camera's own smoothing leaves it, and weakest in green."""
    grain = np.random.default_rng(0).standard_normal((height + SPARE, width + SPARE, 3), np.float32)
    clumps = cv2.GaussianBlur(grain, (3, 3), 0.6) * np.array([26, 16, 21], np.float32)
    return cv2.convertScaleAbs(clumps, beta=128)


@dataclass(frozen=True)
class Room:
    """At a strength of 1, a person still reads the table with ease."""

    conditions: tuple[str, ...] = ()
    seed: int = 0
    strength: float = 1

    def __post_init__(self) -> None:
        if unknown := set(self.conditions) - set(CONDITIONS):
            raise ValueError(f"no such conditions: {sorted(unknown)}")

    @classmethod
    def mixed(cls, seed: int, count: int = 3) -> "Room":
        return cls(tuple(Random(seed).sample(CONDITIONS, count)), seed)

    @property
    def sways(self) -> bool:
        return any(name in SWAYS for name in self.conditions)

    def motion(self, t: float, size: tuple[int, int]) -> Motion:
        """Takes a place in a steady camera's frame to that place in this one's."""
        sways = [SWAYS[name](self._whim(name), t) for name in self.conditions if name in SWAYS]
        shift = self.strength * max(size) * sum(shift for shift, _ in sways)
        turn = cmath.rect(1, self.strength * math.radians(sum(degrees for _, degrees in sways)))
        return Motion(turn, shift + complex(*size) / 2 * (1 - turn))

    def show(self, picture: Array, t: float, margin: int = 0) -> Array:
        """The frame is the picture less a margin all round, which comes into view as the camera moves."""
        size = picture.shape[1] - 2 * margin, picture.shape[0] - 2 * margin
        frame = self._framed(picture, t, size, margin)
        frame = self._lit(frame, t, size)
        if "glare" in self.conditions:
            frame = cv2.add(frame, lighting.glare(self._whim("glare"), size, self.strength))
        if "focus" in self.conditions:
            frame = self._defocused(frame, t, size)
        if "dim" in self.conditions:
            frame = self._grainy(frame, t, size)
        return frame

    def _whim(self, name: str) -> Whim:
        return Whim(f"{self.seed} {name}")

    def _framed(self, picture: Array, t: float, size: tuple[int, int], margin: int) -> Array:
        if not self.sways:
            return picture[margin : margin + size[1], margin : margin + size[0]]
        motion = self.motion(t, size)
        turn = motion.turn
        shift = motion(-margin * (1 + 1j))
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        frame = cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        middle = complex(*size) / 2
        streak = motion(middle) - self.motion(t - SHUTTER_S, size)(middle)
        smear = 1 + 2 * int(abs(streak.real) / 2), 1 + 2 * int(abs(streak.imag) / 2)
        return frame if smear == (1, 1) else cv2.blur(frame, smear)

    def _lit(self, frame: Array, t: float, size: tuple[int, int]) -> Array:
        gains = [LIGHTS[name](self._whim(name), t) for name in self.conditions if name in LIGHTS]
        if not gains:
            return frame
        # Colour by colour, since NumPy is slow to spread a value over so short an axis.
        planes = np.ones((3, lighting.HEIGHT, lighting.WIDTH), np.float32)
        for gain in gains:
            for colour, plane in enumerate(planes):
                plane *= gain[..., colour % gain.shape[2]]
        small = cv2.convertScaleAbs(cv2.merge(list(planes**self.strength)), alpha=UNIT_GAIN)
        return cv2.multiply(frame, cv2.resize(small, size), scale=1 / UNIT_GAIN)

    def _defocused(self, frame: Array, t: float, size: tuple[int, int]) -> Array:
        """The lens runs out to one side of sharp, then less far to the other."""
        for hunt, since in self._whim("focus").events(t, every=8)[-1:]:
            share = min(1, since / hunt.between("seconds", 0.8, 1.6))
            widest = hunt.between("width", 7, 14) * self.strength * max(size) * PIXEL
            if reach := round(widest / 2 * abs(math.sin(math.tau * share)) * (1.15 - 0.6 * share)):
                return cv2.blur(frame, (2 * reach + 1, 2 * reach + 1))
        return frame

    def _grainy(self, frame: Array, t: float, size: tuple[int, int]) -> Array:
        left, top = Random(f"{self.seed} {t}").choices(range(SPARE), k=2)
        grain = _grain(*size)[top : top + size[1], left : left + size[0]]
        weight = self.strength * self._whim("dim").between("grain", 0.35, 0.6)
        return cv2.addWeighted(frame, 1, grain, weight, -128 * weight)
