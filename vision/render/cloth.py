"""Table tops: felt, wood, stone, tiles and printed cloths."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.art import Colour
from vision.scene import Array

KINDS = "felt", "wood", "stone", "checks", "stripes", "print"


def any_colour(rng: Generator) -> Colour:
    """Mostly muted, as things in a home are."""
    blue, green, red = np.clip(rng.uniform(15, 240) + rng.normal(0, rng.choice([6, 25, 70]), 3), 0, 255)
    return float(blue), float(green), float(red)


def noise(rng: Generator, width: int, height: int, across: float, down: float) -> Array:
    """Smooth noise whose grains measure `across` by `down` pixels."""
    coarse = rng.standard_normal((int(height / down) + 2, int(width / across) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def cloth(rng: Generator, width: int, height: int, kind: str, colour: Colour | None = None) -> Array:
    def grain(across: float, down: float) -> Array:
        return noise(rng, width, height, across, down)

    if colour is None:
        tone = rng.uniform(40, 235)
        wooden = tone * rng.uniform(0.3, 0.8), tone * rng.uniform(0.65, 0.88), tone
        colour = wooden if kind == "wood" else any_colour(rng)
    other = any_colour(rng)
    step = rng.uniform(6, 90)
    y, x = np.ogrid[:height, :width]
    if kind in ("felt", "wood"):
        other = colour[0] * 0.35, colour[1] * 0.4, colour[2] * 0.45
    if kind == "felt":
        mix = 0.15 + rng.uniform(0, 0.15) * grain(2, 2) + 0.04 * grain(70, 70)
    elif kind == "wood":
        mix = 0.25 + rng.uniform(0.03, 0.2) * (grain(rng.uniform(40, 250), rng.uniform(2, 9)) + grain(200, 30) / 2)
        mix += (y % (step * 4) < rng.choice([0, 2, 5])) * np.float32(0.8)
    elif kind == "stone":
        mix = 0.4 + rng.uniform(0.05, 0.3) * (grain(step, step) + grain(step / 3, step / 3) + grain(2.5, 2.5))
    elif kind == "checks":
        duty = rng.choice([0.06, 0.5])
        mix = ((x / step % 1 < duty).astype(np.float32) + (y / step % 1 < duty)) / 2 + 0.05 * grain(3, 3)
    elif kind == "stripes":
        mix = 0.5 + grain(900, step / 3) + rng.uniform(0, 0.4) * grain(3, 3)
    else:
        tile = noise(rng, int(step), int(step), step / 5, step / 5) * 3
        tile = np.block([[tile, tile[:, ::-1]], [tile[::-1], tile[::-1, ::-1]]])
        mix = np.tile(tile, (height // len(tile) + 1, width // len(tile) + 1))[:height, :width]
    shades = np.linspace(colour, other, 256).astype(np.uint8)[:, None]
    return cv2.applyColorMap((np.clip(mix, 0, 1) * 255).astype(np.uint8), shades)
