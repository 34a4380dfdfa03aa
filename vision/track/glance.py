"""Tells from a few pixels whether a frame is worth a look."""

import cv2
import numpy as np

from vision.scene import Array

SAMPLES = 320  # along the picture's long side
CHANGE, FEWEST = 16, 6  # so many grey levels, in so many samples
LOOK_S = 1  # a frame is looked at this often anyway, for changes too faint for a glance


class Glance:
    def __init__(self) -> None:
        self._samples: Array = np.zeros(0)
        self._looked_at = -np.inf

    def stirs(self, frame: Array, t: float) -> bool:
        zoom = SAMPLES / max(frame.shape)
        size = max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))
        samples = cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR)
        if samples.shape == self._samples.shape and t - self._looked_at < LOOK_S:
            changes = cv2.absdiff(samples, self._samples).reshape(len(samples), -1)
            if cv2.countNonZero(cv2.threshold(changes, CHANGE, 1, cv2.THRESH_BINARY)[1]) < FEWEST:
                return False
        self._samples = samples
        self._looked_at = t
        return True
