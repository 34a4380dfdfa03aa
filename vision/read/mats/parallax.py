"""Seen from a camera above the table, a die's top lies further out than its foot, and the more so the higher it is."""

import math

import numpy as np

from vision.scene import Plumb

USUAL_DISTANCE = 0.8  # to the table, in widths of the picture
# How far a camera may be from the usual one, and a die from the middle of its space. In dice.
LEAN_DOUBT, PLUMB_DOUBT, SLIP = 0.006, 0.12, 0.1
TILT_DOUBT = 0.5  # and more for a tilted one, as a share of its slope
FIRST_SLIPS = 2  # as which the usual slip counts


class Parallax:
    """Starts from where the camera is thought to hang, and learns from the dice that it is shown."""

    def __init__(self, size: tuple[int, int], edge: float, plumb: Plumb | None = None) -> None:
        self._middle = complex(*size) / 2
        plumb = plumb or Plumb(self._middle, USUAL_DISTANCE * max(size))
        lean = edge / plumb.height
        tilt = lean * (self._middle - plumb.at)
        self.is_a_guess = bool(plumb.slope)  # until a die has shown its lean, which depends on the lens
        doubt = (PLUMB_DOUBT + TILT_DOUBT * abs(plumb.slope)) * edge
        self._edge = edge
        # A storey shifts a top by lean * (foot - middle) + tilt. This is least squares for the three numbers.
        self._weights = np.diag(np.array([LEAN_DOUBT, doubt, doubt]) ** -2.0)
        self._sums = self._weights @ (lean, tilt.real, tilt.imag)
        self._misses = FIRST_SLIPS * (2 * SLIP * edge) ** 2
        self._count = FIRST_SLIPS
        self._solve()

    @property
    def slip(self) -> float:
        """How far off their spaces these people lay dice, each way."""
        return math.sqrt(self._misses / self._count / 2)

    def _solve(self) -> None:
        self._lean, x, y = np.linalg.solve(self._weights, self._sums).tolist()
        self._tilt = complex(x, y)

    def shift(self, foot: complex, storeys: int) -> complex:
        return complex(storeys / (1 - self._lean * (storeys - 1)) * (self._lean * (foot - self._middle) + self._tilt))

    def learn(self, foot: complex, top: complex, storeys: int) -> None:
        if not self.is_a_guess:
            self._misses += abs(top - foot - self.shift(foot, storeys)) ** 2
            self._count += 1
        self.is_a_guess = False
        out = foot - self._middle
        shift = (top - foot) * (1 - self._lean * (storeys - 1))
        terms = storeys * np.array([(out.real, 1, 0), (out.imag, 0, 1)]) / (SLIP * self._edge)
        self._weights += terms.T @ terms
        self._sums += terms.T @ (shift.real, shift.imag) / (SLIP * self._edge)
        self._solve()


def off_line(at: complex, start: complex, end: complex) -> float:
    """How far a place is from a stretch, such as the leaning body of a stack."""
    along = min(1, max(0, ((at - start) / (end - start or 1)).real))
    return abs(at - start - along * (end - start))
