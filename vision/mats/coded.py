"""Finds the project's own mats by the codes in their corners."""

import cmath
from collections.abc import Callable
from statistics import median

import cv2
import numpy as np

from vision.mats.mat import Known, Mat, Pose
from vision.pixels import Array, Pyramid
from vision.render.fuse import CODE, CODE_PLACES, CODES

SMALLEST, LARGEST = 13, 70  # a code's side in the frame
TURNS = 0, -0.02, 0.02, -0.04, 0.04
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) * CODE / 2 - 0.5 - 0.5j


def _detector(side: int) -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 15  # a second window costs as much again
    settings.adaptiveThreshConstant = 16
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 3 * SMALLEST / side, 4 * LARGEST / side
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.polygonalApproxAccuracyRate = 0.06
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.3
    settings.errorCorrectionRate = 1  # a misread code is caught by its card's maze
    return cv2.aruco.ArucoDetector(CODES, settings)


def _pose(picture: Pyramid, mat: Mat, points: list[tuple[complex, complex]], known: Known) -> Pose:
    printed, seen = np.array(points).T
    across = complex(np.vdot(printed - printed.mean(), seen) / np.vdot(printed - printed.mean(), printed))

    def pose(step: complex) -> Pose:
        return Pose(mat, complex(seen.mean() - step * printed.mean()), step, step * 1j)

    if len(seen) > len(_CORNERS):
        return pose(across)
    # One code is too small to tell the card's size and angle exactly.
    size = median(abs(other.across) for other in known.seen) if known.seen else 0
    across *= size / abs(across) if 0.88 < size / abs(across) < 1.12 else 1
    return max((pose(across * cmath.rect(1, turn)) for turn in TURNS), key=lambda pose: mat.fit(pose.seen(picture)))


class Coded:
    """`mat` gives the one with a code, if the deck has it."""

    def __init__(self, mat: Callable[[int], Mat | None]) -> None:
        self._mat = mat

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> list[Pose]:
        grey = cv2.cvtColor(part.image, cv2.COLOR_BGR2GRAY)
        outlines, ids, _ = _detector(max(grey.shape)).detectMarkers(grey)
        pairs: dict[int, list[tuple[complex, complex]]] = {}
        for outline, id_ in zip(outlines, np.ravel(ids) if outlines else (), strict=True):
            code, corner = divmod(int(id_), 2)
            seen = outline.reshape(4, 2) @ (1, 1j) + origin
            pairs.setdefault(code, []).extend(zip(CODE_PLACES[corner] + _CORNERS, seen, strict=True))
        open_ = {pose.mat for pose in known.open_}
        mats = ((mat, points) for code, points in pairs.items() if (mat := self._mat(code)) and mat not in open_)
        return [_pose(picture, mat, points, known) for mat, points in mats]
