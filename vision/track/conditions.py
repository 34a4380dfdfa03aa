"""How well the camera can see just now, and what keeps it from seeing."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import get_args

import cv2
import numpy as np

from vision.camera.focus import is_sharper_than, spread
from vision.pixels import Pyramid
from vision.scene import Array, Motion, Trouble
from vision.track import light
from vision.track.regions import DOTS, Regions

EDGES, PATCH = (3, 4), 24  # the focus is judged at the clearest edge in each of so many parts of the picture
EDGES_S = 0.5  # they are sought anew this often
FOCUS_S, FORGOTTEN_S = 1, 10  # for which a camera may be settling at first, and is expected back in focus
LASTING_S = 0.3  # a sharper edge that goes sooner was a passing sleeve's, and says nothing of the camera
SHARP = 0.85  # pixels. Differences below this are the pieces' own, and not the camera's
BLIND = 0.06  # light
# What is too much to see by: blur and a frame's jump as shares of the picture's side; the rest as shares of the light.
BLURRED, SHAKING, FLICKER, DARK, GLARE = 2 / 1920, 0.012, 0.25, 0.15, 0.15
UNREST = 0.85  # when nearly every edge stirs, the camera shakes too hard for its motion to be measured
SPELL_S = 0.4  # a shake or a flicker shows in only some of the frames
TROUBLE_S, TROUBLE_SHARE = 3, 0.5  # it is told once it has filled so much of so many seconds


class Conditions:
    def __init__(self, t: float) -> None:
        self._began = self._sharpest_at = t
        self.light = 1.0
        self.glare = 0.0
        self.blur = 0.0
        self.is_brighter = False  # than it has ever been, by far
        self.troubles: tuple[Trouble, ...] = ()
        self._least_blur = np.inf
        self._blurs: deque[tuple[float, float]] = deque()
        self._most_light = 0.0
        self._found: deque[tuple[float, set[Trouble]]] = deque()
        self._present_at: dict[Trouble, float] = {}
        self._motion = Motion()
        self._edges = list[complex]()
        self._edges_at = -np.inf
        self._rows: Array = np.zeros(0)

    def is_focusing(self, t: float) -> bool:
        """Whether the camera has been seen to do better, or has had no time to."""
        return bool(is_sharper_than(self._least_blur, self.blur)) or t - self._began < FOCUS_S

    @property
    def is_blind(self) -> bool:
        return self.light < BLIND

    def note(self, picture: Pyramid, regions: Regions, t: float) -> None:
        dots = regions.thumbnail[::5, ::5].reshape(-1, 3)
        brightest = -1 - dots.size // 200
        self.light = int(np.sort(dots, None, "stable")[brightest]) / 255
        self.glare = cv2.countNonZero(cv2.inRange(dots[None], np.full(3, 253), np.full(3, 255))) / len(dots)
        blur_before = self.blur
        self.blur = _blur(picture, self._edges)
        if t - self._edges_at > EDGES_S or not self.blur or is_sharper_than(blur_before, self.blur):
            self._edges, self._edges_at = _clearest_edges(regions), t  # a hand may lie over the old ones
            self.blur = _blur(picture, self._edges)
        self._note_the_best(t)
        side = max(picture.image.shape)
        middle = complex(*picture.image.shape[1::-1]) / 2
        has_jumped = abs(picture.motion(middle) - self._motion(middle)) > SHAKING * side
        flickers = self._flicker(regions.levels) > FLICKER
        present: dict[Trouble, bool] = {
            "shaking": has_jumped or (regions.unrest > UNREST and not flickers),
            "flicker": flickers,
            "blur": self.blur > max(1.5, BLURRED * side),
            "darkness": self.light < DARK,
            "glare": self.glare > GLARE,
        }
        self._motion = picture.motion
        self._present_at |= {trouble: t for trouble in present if present[trouble]}

    def _note_the_best(self, t: float) -> None:
        self.is_brighter = 0 < self._most_light < self.light / 2
        if self.is_brighter or not self._most_light:
            self._most_light = max(self.light, BLIND / 2)
        lasting = self._lasting_blur(t)
        if lasting and (lasting <= self._least_blur or t - self._sharpest_at > FORGOTTEN_S):
            self._least_blur = lasting
            self._sharpest_at = t

    def _lasting_blur(self, t: float) -> float:
        self._blurs.append((t, self.blur))
        while len(self._blurs) > 1 and t - self._blurs[1][0] >= LASTING_S:
            self._blurs.popleft()
        return max(blur for _, blur in self._blurs)

    def _flicker(self, levels: Array) -> float:
        """How much the light of whole rows has changed since the last frame."""
        before = self._rows
        self._rows = levels[::8, ::16, 1].astype(np.int16)
        if before.shape != self._rows.shape:
            return 0
        changes = np.sort(self._rows - before, 1)[:, before.shape[1] // 2]
        return float(abs(changes).mean() * light.STEP)

    def tell(self, is_coping: Callable[[], bool], t: float) -> None:
        """Nothing is a trouble while the table is read in spite of it."""
        present = {trouble for trouble, at in self._present_at.items() if t - at < SPELL_S}
        self._found.append((t, set() if present and is_coping() else present))
        while len(self._found) > 1 and t - self._found[1][0] >= TROUBLE_S:
            self._found.popleft()
        if (seconds := t - self._found[0][0]) >= TROUBLE_S:
            # By time and not by frames, since few frames of a still table are looked at.
            spells = [(end - start, found) for (start, _), (end, found) in pairwise(self._found)]
            shares = {name: sum(s for s, found in spells if name in found) / seconds for name in get_args(Trouble)}
            # Once told, it stays until it is clearly over, so that the screens do not blink.
            self.troubles = tuple(n for n in shares if shares[n] > TROUBLE_SHARE / (2 if n in self.troubles else 1))


def _clearest_edges(regions: Regions) -> list[complex]:
    green = np.ascontiguousarray(regions.thumbnail[..., 1])
    steps = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    height, width = max(1, steps.shape[0] // EDGES[0]), max(1, steps.shape[1] // EDGES[1])
    edges = []
    for row, column in np.ndindex(EDGES):
        x, y = cv2.minMaxLoc(steps[row * height : (row + 1) * height, column * width : (column + 1) * width])[3]
        edges.append(regions.corner + complex(column * width + x + 0.5, row * height + y + 0.5) * regions.square / DOTS)
    return edges


def _blur(picture: Pyramid, edges: list[complex]) -> float:
    """In pixels. 0 if the picture has no edges."""
    last_top, last_left = (side - PATCH for side in picture.image.shape[:2])
    if min(last_top, last_left) < 0 or not edges:
        return 0
    patches = []
    for edge in edges:
        at = picture.motion(edge) - PATCH * (0.5 + 0.5j)
        top = min(max(0, int(at.imag)), last_top)
        left = min(max(0, int(at.real)), last_left)
        patches.append(picture.image[top : top + PATCH, left : left + PATCH, 1])
    blur = spread(np.stack(patches))
    return blur and max(SHARP, blur)
