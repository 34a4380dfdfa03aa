"""How well the camera can see just now, and what keeps it from seeing."""

from collections import deque
from typing import get_args

import cv2
import numpy as np

from vision.camera.focus import spread
from vision.pixels import Pyramid
from vision.scene import Array, Motion, Trouble
from vision.track import light
from vision.track.regions import Regions

EDGES, PATCH = (3, 4), 24  # the focus is judged at the clearest edge in each of so many parts of the picture
HUNTING, HUNT_S = 0.7, 1  # more blur than in the last second, in pixels. What lasts longer must be made the best of
BLIND = 0.06  # light
# What is too much to see by: blur and a frame's jump as shares of the picture's side; the rest as shares of the light.
BLURRED, SHAKING, FLICKER, DARK, GLARE = 2.5 / 1920, 0.012, 0.25, 0.15, 0.15
TROUBLE_S, TROUBLE_SHARE = 3, 0.6  # it is told once it has filled so much of so many seconds


class Conditions:
    def __init__(self) -> None:
        self.light, self.glare, self.blur = 1.0, 0.0, 0.0
        self.is_hunting = False  # for focus, which is worth waiting for
        self.is_clearer = False  # than it has ever been, by far
        self.troubles: tuple[Trouble, ...] = ()
        self._least_blur, self._most_light = np.inf, 0.0
        self._blurs: deque[tuple[float, float]] = deque()
        self._found: deque[tuple[float, set[Trouble]]] = deque()
        self._motion = Motion()
        self._rows: Array = np.zeros(0)

    @property
    def is_blind(self) -> bool:
        return self.light < BLIND or self.is_hunting

    def note(self, picture: Pyramid, regions: Regions, t: float) -> None:
        dots = regions.thumbnail[::3, ::3].reshape(-1, 3)
        brightest = -1 - dots.size // 200
        self.light = int(np.partition(dots, brightest, None)[brightest]) / 255
        self.glare = cv2.countNonZero(cv2.inRange(dots[None], np.full(3, 253), np.full(3, 255))) / len(dots)
        self.blur = _blur(picture, regions)
        self._note_the_focus(t)
        side = max(picture.image.shape)
        middle = complex(*picture.image.shape[1::-1]) / 2
        present: dict[Trouble, bool] = {
            "shaking": abs(picture.motion(middle) - self._motion(middle)) > SHAKING * side,
            "flicker": self._flicker(regions.levels) > FLICKER,
            "blur": self.blur > max(2.5, BLURRED * side),
            "darkness": self.light < DARK,
            "glare": self.glare > GLARE,
        }
        self._motion = picture.motion
        self._tell({trouble for trouble in present if present[trouble]}, t)

    def _note_the_focus(self, t: float) -> None:
        while self._blurs and t - self._blurs[0][0] > HUNT_S:
            self._blurs.popleft()
        usual = min((blur for _, blur in self._blurs), default=self.blur)
        self.is_hunting = self.blur > max(usual + HUNTING, 1.4 * usual)
        is_settled = bool(self._blurs) and self.blur > self._blurs[-1][1] - 0.1
        is_sharper = is_settled and 0 < self.blur < self._least_blur - HUNTING / 2
        self.is_clearer = bool(self._blurs) and (is_sharper or self.light > 2 * self._most_light)
        if self.is_clearer or not self._most_light:
            self._least_blur, self._most_light = self.blur, max(self.light, self._most_light)
        if self.blur:
            self._blurs.append((t, self.blur))

    def _flicker(self, levels: Array) -> float:
        """How much the light of whole rows has changed since the last frame."""
        before, self._rows = self._rows, levels[::4, ::8, 1].astype(np.int16)
        if before.shape != self._rows.shape:
            return 0
        changes = np.sort(self._rows - before, 1)[:, before.shape[1] // 2]
        return float(abs(changes).mean() * light.STEP)

    def _tell(self, found: set[Trouble], t: float) -> None:
        self._found.append((t, found))
        while len(self._found) > 1 and t - self._found[1][0] >= TROUBLE_S:
            self._found.popleft()
        if t - self._found[0][0] >= TROUBLE_S:
            shares = {name: sum(name in was for _, was in self._found) / len(self._found) for name in get_args(Trouble)}
            # Once told, it stays until it is clearly over, so that the screens do not blink.
            self.troubles = tuple(n for n in shares if shares[n] > TROUBLE_SHARE / (2 if n in self.troubles else 1))


def _blur(picture: Pyramid, regions: Regions) -> float:
    """In pixels. 0 if the picture has no edges."""
    green = np.ascontiguousarray(regions.thumbnail[..., 1])
    steps = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    height, width = len(steps) // EDGES[0], len(steps[0]) // EDGES[1]
    last = np.array(picture.image.shape[:2]) - PATCH
    if not (height and width) or last.min() < 0:
        return 0
    patches = []
    for row, column in np.ndindex(EDGES):
        x, y = cv2.minMaxLoc(steps[row * height : (row + 1) * height, column * width : (column + 1) * width])[3]
        dot = (
            complex(column * width + x + 0.5, row * height + y + 0.5) * regions.square * regions.grid[1] / len(steps[0])
        )
        at = picture.motion(regions.corner + dot) - PATCH * (0.5 + 0.5j)
        top, left = min(max(0, int(at.imag)), last[0]), min(max(0, int(at.real)), last[1])
        patches.append(picture.image[top : top + PATCH, left : left + PATCH, 1])
    return spread(np.stack(patches))
