"""What a room's light and a cheap camera do to a clean square picture."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.pixels import resized
from vision.render.cloth import noise
from vision.scene import Array


def _lit(rng: Generator, image: Array, cast: float, harsh: bool) -> Array:
    size = len(image)

    def blotches(grain: float) -> Array:
        return noise(rng, size, size, size * grain, size * grain)

    light = rng.uniform(0.55, 1.15) if rng.random() < 0.8 or not harsh else rng.uniform(0.2, 0.55)
    gain = light * (1 + rng.uniform(0, 0.12) * blotches(1))
    if rng.random() < 0.3:  # a shadow, hard or soft
        gain *= 1 - rng.uniform(0.2, 0.6) * np.clip(blotches(0.7) * rng.uniform(2, 25), 0, 1)
    haze = np.full_like(gain, rng.uniform(0, 30) * light * (rng.random() < 0.5))
    if rng.random() < 0.25 and harsh:  # glare washes the ink out
        glare = np.clip(blotches(0.5) * 0.4, 0, rng.uniform(0.2, 0.65))
        gain = gain * (1 - glare)
        haze = haze + glare * 255 * min(1, light * 1.2)
    warmth = rng.normal(cast, 0.09)
    tint = 1 + np.array([-warmth, 0, warmth]) + rng.normal(0, 0.025, 3)
    colour = rng.uniform(0.55 if harsh else 0.8, 1.15)
    mixing = tint[:, None] * (colour * np.eye(3) + (1 - colour) / 3)
    lit = cv2.transform(image.astype(np.float32), mixing) * cv2.merge([gain] * 3) + cv2.merge([haze] * 3)
    return cv2.convertScaleAbs(lit)


def photographed(rng: Generator, image: Array, size: int, cast: float = 0, harsh: bool = True) -> Array:
    """`cast` is how warm the lamp is. `harsh` allows near darkness, glare, and a camera that loses half the colour."""
    image = _lit(rng, resized(image, size, size), cast, harsh)
    blur = rng.uniform(0.2, 1.15)
    soft = cv2.GaussianBlur(image, (5, 5), blur, sigmaY=blur * rng.uniform(0.7, 1.3))
    if rng.random() < 0.25:  # phones sharpen
        soft = cv2.addWeighted(soft, 1.8, cv2.GaussianBlur(soft, (0, 0), 1.3), -0.8, 0)
    grain = rng.standard_normal((size, size, 1), np.float32) * np.float32(rng.uniform(0, 2.4) ** 2)
    noisy = np.clip(soft + grain, 0, 255).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(40, 97))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
