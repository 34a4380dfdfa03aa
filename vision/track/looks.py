"""How a piece looked, to tell without a net whether it still shows."""

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Die, Piece
from vision.track import light

ALIKE = 0.85  # a correlation
TINTED = 0.25 / light.STEP  # another colour, more than a lamp makes it


class Look:
    def __init__(self, piece: Piece | Die, picture: Pyramid) -> None:
        along, across = piece.sides
        self._is_a_die = isinstance(piece, Die)
        # It takes in some of the table, so that a blank face has an outline.
        span = 1.2 if self._is_a_die else 1.1
        dots = 16 if self._is_a_die else max(12, min(28, round(abs(across) / 3)))
        self._at = piece.at
        self._step = along / abs(along) * abs(across) * span / dots
        self._size = round(dots * abs(along) / abs(across)) + 2, dots + 2  # with a dot of slack all round
        detail, self._tint = self._seen(picture)
        self._detail = detail[1:-1, 1:-1]

    def _seen(self, picture: Pyramid) -> tuple[Array, Array]:
        levels = light.levels(picture.cut(self._at, self._step, self._size))
        grey = cv2.GaussianBlur(cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY), (3, 3), 0.6)
        return light.detail(grey, 7), np.array(cv2.mean(levels[4:-4, 4:-4])[:3])

    def shows(self, picture: Pyramid) -> bool:
        detail, tint = self._seen(picture)
        if self._is_a_die and np.ptp(tint - self._tint) > TINTED:
            return False
        return bool(cv2.matchTemplate(detail, self._detail, cv2.TM_CCOEFF_NORMED).max() > ALIKE)
