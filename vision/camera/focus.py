"""How blurred a picture is, whatever it shows and however bright it is."""

import math
from typing import Any

import cv2
import numpy as np

from vision.scene import Array

BLURRED = 1.8  # from here on, rendered cards of the usual size begin to go unread
REACH = 21  # pixels across which an edge's whole step is measured
LEAST_STEP = 50  # of 255
LEAST_EDGE = 500  # pixels near one
SMOOTHING = 1  # against the sensor's noise


def blur(frame: Array) -> float | None:
    """The spread of the sharpest edges, roughly in pixels. None if the picture has no edges."""
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), SMOOTHING)
    around = np.ones((REACH, REACH), np.uint8)
    step = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, around)
    if (edges := step > LEAST_STEP).sum() < LEAST_EDGE:
        return None
    slope = cv2.dilate(np.hypot(*np.gradient(grey)), around)
    spread = np.percentile(step[edges] / slope[edges], 25) / math.sqrt(2 * math.pi)
    return math.sqrt(max(0, float(spread) ** 2 - SMOOTHING**2))


def spread(patches: Array) -> float:
    """The same of a few small grey patches, which is quick enough for every frame. 0 if none has an edge."""
    column = cv2.GaussianBlur(patches.reshape(-1, patches.shape[2]).astype(np.float32), (0, 0), SMOOTHING)
    across, down = (cv2.Sobel(column, -1, *way, ksize=1, scale=0.5) for way in ((1, 0), (0, 1)))
    inner = np.s_[:, 3:-3, 3:-3]  # clear of the seams between them
    slopes = cv2.magnitude(across, down).reshape(patches.shape)[inner].max((1, 2))
    steps = np.ptp(column.reshape(patches.shape)[inner], axis=(1, 2))
    if steps.max() < LEAST_STEP / 2:
        return 0
    edges = steps > steps.max() / 2
    spreads = np.sort(steps[edges] / slopes[edges]) / math.sqrt(2 * math.pi)
    return math.sqrt(max(0.01, float(spreads[len(spreads) // 5]) ** 2 - SMOOTHING**2))


def is_sharper_than(blur: float, other: float | Array) -> Any:
    """By more than the measure's own noise."""
    return (blur > 0) & (blur < 0.75 * other - 0.1)
