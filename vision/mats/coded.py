"""Finds the project's own mats by the codes in their corners."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.mats.mat import Known, Mat, Pose
from vision.pixels import Pyramid
from vision.render.fuse import CODE, CODE_PLACES, CODES

SMALLEST, LARGEST = 13, 70  # a code's side in the frame
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) * CODE / 2 - 0.5 - 0.5j


def _detector(side: int) -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 15  # a second window costs as much again
    settings.adaptiveThreshConstant = 16
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 3 * SMALLEST / side, 4 * LARGEST / side
    settings.polygonalApproxAccuracyRate = 0.06
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.3
    settings.errorCorrectionRate = 1  # a misread code is caught by its card's maze
    return cv2.aruco.ArucoDetector(CODES, settings)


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
        poses = []
        for code, points in pairs.items():
            if mat := self._mat(code):
                printed, seen = np.array(points).T
                across, first = map(complex, np.linalg.lstsq(np.column_stack([printed, printed**0]), seen, None)[0])
                poses.append(Pose(mat, first, across, across * 1j))
        return poses
