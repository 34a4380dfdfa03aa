"""Dice on tables."""

import cv2
import numpy as np

from vision.render.cloth import cloth
from vision.render.dice import Thrown, draw_dice


def thrown(dice, seed, size=34):
    """Places (value, make) pairs apart, at any angle."""
    rng = np.random.default_rng(seed)
    places = (
        complex(130 + i % 9 * 85, 110 + i // 9 * 85) + complex(*rng.uniform(-12, 12, 2)) for i in range(len(dice))
    )
    return [
        Thrown(value, at, size, rng.uniform(0, 360), make, (480 + 270j - at) / 1100)
        for (value, make), at in zip(dice, places, strict=True)
    ]


def on_table(dice, seed=0, table=None):
    rng = np.random.default_rng(seed)
    image = cloth(rng, 960, 540, "wood", (90, 130, 170)) if table is None else table.copy()
    draw_dice(rng, image, dice)
    return cv2.GaussianBlur(image, (3, 3), 0.6)


def laid_out(dice, seed):
    return on_table(thrown(dice, seed), seed)


def unseen_table(rng, size):
    """Tiles, cork, marble or herringbone, none of which training draws."""
    y, x = np.mgrid[:size, :size]
    turn = rng.uniform(0, 3)
    along, across = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    step = rng.uniform(25, 90)
    clouds = cv2.resize(rng.normal(0, 1, (6, 6)), (size, size), interpolation=cv2.INTER_CUBIC)
    shares = (
        (along % step < 3) | (across % (2 * step) < 3),
        cv2.resize(rng.random((size // 5, size // 5)), (size, size), interpolation=cv2.INTER_NEAREST) ** 2,
        np.exp(-8 * abs(np.sin(along / step + clouds))),
        (along + abs(across % step - step / 2)) % 14 < 6,
    )[rng.integers(4)]
    ground = rng.uniform(40, 220) + rng.normal(0, 25, 3)
    return (ground * (1 + shares[..., None] * rng.uniform(-0.45, 0.3))).clip(0, 255).astype(np.uint8)
