"""How blurred a picture is, whatever it shows and however bright it is."""

import math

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
