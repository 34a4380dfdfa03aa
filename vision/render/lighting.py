"""How a room's light falls: gains for blue, green and red, over a small map of the picture."""

import cmath
import math
from functools import lru_cache

import cv2
import numpy as np

from vision.render.whims import Whim
from vision.scene import Array

WIDTH, HEIGHT = 320, 180


def _tint(blue: float, green: float, red: float) -> Array:
    return np.array([[[blue, green, red]]], np.float32)


@lru_cache(8)
def _pool(at: complex, reach: float) -> Array:
    """Light that fades away from a place."""
    rows, columns = np.ogrid[:HEIGHT, :WIDTH]
    pool = np.exp(-((abs(columns + rows * 1j - at) / reach) ** 2))
    return cv2.merge([pool.astype(np.float32)] * 3)


def _edge(whim: Whim) -> complex:
    way = cmath.rect(0.5, whim.between("edge", 0, math.tau))
    return complex(WIDTH * (0.5 + way.real), HEIGHT * (0.5 + way.imag))


def _lit(pool: Array, colour: Array) -> Array:
    """One more lamp of that colour."""
    return cv2.transform(pool, np.column_stack([np.diag(colour.ravel()), np.ones(3)]))


def flicker(whim: Whim, t: float) -> Array:
    """A rolling shutter meets each row at another moment of the mains' cycle."""
    rows = np.linspace(0, whim.between("bands", 1.5, 5), HEIGHT, dtype=np.float32)
    phase = math.pi * (rows - whim.between("beat", 0.3, 3.7) * t)
    return (1 + whim.between("depth", 0.12, 0.26) * (abs(np.sin(phase)) - 0.64))[:, None, None]


def _figure(whim: Whim, t: float) -> Array:
    """Someone at the table's edge, who leans in and out and reaches about."""
    seat = _edge(whim)
    inwards = complex(WIDTH, HEIGHT) / 2 - seat
    head = seat + inwards * (0.6 + 0.9 * whim.wave("lean", t, 0.16)) + 60 * whim.roam("sway", t, 0.12)
    ahead = inwards / abs(inwards)
    shoulder = head + ahead * (-45 + 35j)
    hand = shoulder + 85 * ahead * cmath.rect(1, 1.2 * whim.wave("reach", t, 0.35))
    figure = np.zeros((HEIGHT, WIDTH), np.uint8)
    for start, end, width in (
        (head, head - 8 * ahead, 46),
        (head - 70 * ahead, seat - 200 * ahead, 105),
        (shoulder, hand, 17),
    ):
        ends = [(round(16 * at.real), round(16 * at.imag)) for at in (start, end)]
        cv2.line(figure, ends[0], ends[1], 255, width, cv2.LINE_AA, shift=4)
    return figure


def _shaded(figure: Array, depth: float) -> Array:
    return (1 - figure * np.float32(depth / 255))[..., None]


def shadow(whim: Whim, t: float) -> Array:
    return _shaded(cv2.blur(cv2.blur(_figure(whim, t), (15, 15)), (15, 15)), whim.between("depth", 0.3, 0.55))


def hard_shadow(whim: Whim, t: float) -> Array:
    """Under a bare bulb."""
    return _shaded(_figure(whim, t), whim.between("depth", 0.3, 0.5))


def screen(whim: Whim, t: float) -> Array:
    """A television or a tablet, whose picture is cut every second or two."""
    shot = Whim(f"{whim.seed} {int(t / whim.between('shot', 0.9, 2))}")
    colour = _tint(shot.between("blue", 0.1, 0.5), shot.between("green", 0, 0.35), shot.between("red", 0, 0.3))
    return _lit(_pool(_edge(whim), 130), colour * (1 + 0.4 * whim.wave("action", t, 1.5)))


def leds(whim: Whim, t: float) -> Array:
    """The prop's fuse, which sputters in orange and blinks in red."""
    sputter = _tint(0, 0.14, 0.3) * (1 + whim.wave("sputter", t, 6))
    blink = _tint(0, 0, 0.3) * (t * whim.between("blinks", 1, 2.5) % 1 < 0.4)
    return _lit(_pool(_edge(whim), 95), sputter + blink)


def dim(whim: Whim, t: float) -> Array:
    return _tint(0.8, 0.93, 1) * whim.between("level", 0.4, 0.6)


def exposure(whim: Whim, t: float) -> Array:
    """The camera's automatics wander, and now and then think again."""
    stops = 0.35 * whim.wave("gain", t, 0.25)
    warmth = 0.12 * whim.wave("balance", t, 0.15)
    for event, _ in whim.events(t, every=6)[-1:]:
        stops += event.between("step", -0.45, 0.25)
        warmth += event.between("cast", -0.07, 0.07)
    return _tint(1 - warmth, 1, 1 + warmth) * 2**stops


@lru_cache(2)
def glare(whim: Whim, size: tuple[int, int], strength: float) -> Array:
    """What a lamp's reflection adds to a picture: it washes print out, and burns out white paper."""
    at = complex(WIDTH * whim.between("across", 0.2, 0.8), HEIGHT * whim.between("down", 0.2, 0.8))
    veil = _pool(at, strength * whim.between("reach", 20, 34))
    return cv2.resize(cv2.convertScaleAbs(veil, alpha=strength * whim.between("level", 70, 115)), size)
