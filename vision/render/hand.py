"""A hand and forearm seen from above, fingers pointing up."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.cloth import KINDS, any_colour, cloth, noise
from vision.scene import Array

CARD = 48  # a card's width at this picture's scale
WIDTH, HEIGHT = 170, 640
GRIP = 85, 32  # where the fingers hold a card


def _limb(mask: Array, start: Array, end: Array, thickness: float, value: int = 255) -> None:
    cv2.line(mask, start.astype(int).tolist(), end.astype(int).tolist(), value, max(1, round(thickness)), cv2.LINE_AA)


def hand(rng: Generator, stretches: Sequence[float] = (1, 1, 1, 1, 1)) -> Array:
    """`stretches` shorten the fingers, the thumb last, as when they curl."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    creases = mask.copy()
    nails = mask.copy()
    spread = rng.uniform(0, 0.28)
    fist = rng.random() < 0.3
    palm = round(rng.uniform(27, 35))
    for finger, reach in enumerate((54, 62, 58, 44, 52)):
        thumb = finger == 4
        root = np.array((85 - palm * 0.7, 112) if thumb else (85 + (finger - 1.5) * palm * 0.5, 76))
        turn = -rng.uniform(0.2, 0.9) if thumb else (finger - 1.5) * spread + rng.normal(0, 0.04)
        length = stretches[finger] * reach * (rng.uniform(0.25, 0.6) if fist and finger else rng.uniform(0.7, 1.05))
        tip = root + length * np.array([np.sin(turn), -np.cos(turn)])
        _limb(creases, root * 0.75 + tip * 0.25, tip, 17)
        _limb(creases, root, tip, 13, 0)
        _limb(mask, root, tip, rng.uniform(13, 17))
        _limb(nails, tip, tip * 0.92 + root * 0.08, 8)
    cv2.ellipse(mask, (85, 102), (palm + 2, 42), 0, 0, 360, 255, -1, cv2.LINE_AA)
    wrist = palm * rng.uniform(0.65, 0.9)
    elbow = palm * rng.uniform(0.9, 1.4)
    arm = [(85 - wrist, 125), (85 + wrist, 125), (85 + elbow, 340), (85 + elbow, HEIGHT)]
    cv2.fillPoly(mask, [np.array([*arm, (85 - elbow, HEIGHT), (85 - elbow, 340)], np.int32)], 255, cv2.LINE_AA)

    tone = rng.uniform(70, 250)
    green = rng.uniform(0.62, 0.86)
    image = np.empty((HEIGHT, WIDTH, 3), np.float32)
    image[:] = tone * green * rng.uniform(0.7, 1.0), tone * green, tone
    relief = rng.choice([0.1, 0.6, 1.0])
    image[nails > 128] = any_colour(rng) if rng.random() < 0.15 else image[0, 0] * (1 + 0.12 * relief)
    if rng.random() < 0.5:  # a sleeve, or a watch strap
        cuff = int(rng.uniform(140, 330))
        part = slice(cuff, None if rng.random() < 0.8 else cuff + 16)
        image[part] = cloth(rng, WIDTH, HEIGHT, rng.choice(KINDS))[part]
        mask[part] = cv2.dilate(mask, np.ones((1, rng.integers(3, 20)), np.uint8))[part]
    roundness = cv2.blur(mask, (15, 15)).astype(np.float32) / 255
    shade = 0.7 * (roundness - 1) + 0.06 * noise(rng, WIDTH, HEIGHT, 14, 22) - creases / np.float32(700)
    shade += np.roll(roundness, rng.integers(-6, 7), 1) * 0.25 - 0.25
    image *= (1 + relief * shade)[..., None]
    sprite = np.dstack([np.clip(image, 0, 255).astype(np.uint8), mask])
    return sprite[:, ::-1].copy() if rng.random() < 0.5 else sprite
