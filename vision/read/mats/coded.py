"""Finds the project's own mats by the codes in their corners."""

import cmath
from collections.abc import Callable
from itertools import combinations

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read.mats.mat import Known, Mat, Pose
from vision.read.steps import Steps
from vision.render.fuse import CODE, CODE_PLACES, CODES
from vision.scene import Array

SMALLEST, LARGEST = 13, 70  # a code's side in the frame
TURNS = 0, -0.02, 0.02, -0.04, 0.04
LEAST_FIT = 0.1
PIXEL_WORK = 2e-5
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) * CODE / 2 - 0.5 - 0.5j


def _detector(side: int) -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 15  # a second window costs as much again
    settings.adaptiveThreshConstant = 16
    settings.minMarkerPerimeterRate = 3 * SMALLEST / side
    settings.maxMarkerPerimeterRate = 4 * LARGEST / side
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.polygonalApproxAccuracyRate = 0.06
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.3
    settings.errorCorrectionRate = 1  # a misread code is caught by its card's maze
    return cv2.aruco.ArucoDetector(CODES, settings)


def _fitted(mat: Mat, printed: Array, seen: Array, change: complex = 1) -> Pose:
    across = change * complex(np.vdot(printed - printed.mean(), seen) / np.vdot(printed - printed.mean(), printed))
    return Pose(mat, complex(seen.mean() - across * printed.mean()), across, across * 1j)


def _poses(picture: Pyramid, mat: Mat, codes: list[tuple[Array, Array]], scale: float | None) -> list[Pose]:
    """A die's face may read as a code, so two count together only if they agree."""
    for pair in combinations(codes, 2):
        one, other = (_fitted(mat, *code).piece for code in pair)
        if abs(one.at - other.at) < 0.15 * one.length and pair[0][0][0] != pair[1][0][0]:
            printed, seen = np.hstack(pair)
            return [_fitted(mat, printed, seen)]
    poses = []
    for printed, seen in codes:  # one code is too small to tell the card's size and angle exactly
        zoom = scale / abs(_fitted(mat, printed, seen).across) if scale else 1
        tries = (_fitted(mat, printed, seen, cmath.rect(zoom if 0.88 < zoom < 1.12 else 1, turn)) for turn in TURNS)
        fit, pose = max(((mat.fit(pose.seen(picture)), pose) for pose in tries), key=lambda tried: tried[0])
        poses += [pose] * (fit > LEAST_FIT)
    return poses


class Coded:
    """`mat` gives the one with a code, if the deck has it."""

    is_slow = False

    def __init__(self, mat: Callable[[int], Mat | None]) -> None:
        self._mat = mat

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> Steps[list[Pose]]:
        yield PIXEL_WORK * part.image[..., 0].size
        grey = cv2.cvtColor(part.image, cv2.COLOR_BGR2GRAY)
        outlines, ids, _ = _detector(max(grey.shape)).detectMarkers(grey)
        codes: dict[Mat, list[tuple[Array, Array]]] = {}
        for outline, id_ in zip(outlines, np.ravel(ids) if outlines else (), strict=True):
            code, corner = divmod(int(id_), 2)
            seen = outline.reshape(4, 2) @ (1, 1j) + origin
            if not any(pose.piece.holds(seen.mean()) for pose in known.open_) and (mat := self._mat(code)):
                codes.setdefault(mat, []).append((CODE_PLACES[corner] + _CORNERS, seen))
        return [pose for mat, own in codes.items() for pose in _poses(picture, mat, own, known.scale)]
