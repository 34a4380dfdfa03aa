"""Lays a card in the picture over stored pictures of cards, and says how well each fits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Piece

WIDTH = 64  # a card's, as it is compared
RIM = 4  # pixels left out all round, where the table may show
SLACK = 2  # by which two pictures of one box may be out of register
MARGIN = 8  # by which a guess may be off
NOISE, SHARPNESS = 0.001, 3  # in flaws; and the power by which a rival's odds fall
FAR_LESS = 0.25  # in correlation
INWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
UNTIL = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3


def cut(picture: Pyramid, card: Piece, width: int, length: int) -> Array:
    """A card upright, with its axis pointing down."""
    level, at, along = picture.close_up(card.at, card.axis * card.length, length)
    across = along * -1j * card.width / card.length
    corner = at - (along * (1 - 1 / length) + across * (1 - 1 / width)) / 2
    matrix = np.array([(z.real, z.imag) for z in (across / width, along / length, corner)]).T
    return cv2.warpAffine(level, matrix, (width, length), flags=INWARDS, borderMode=cv2.BORDER_REPLICATE)


def grey(image: Array) -> Array:
    """Yellow stands out from white in its darkest channel only."""
    blue, green, red = cv2.split(image)
    return cv2.addWeighted(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 0.5, cv2.min(cv2.min(blue, green), red), 0.5, 0)


def _traits(image: Array) -> Array:
    """The drawing, whatever the light, and a little of the colour."""
    levels = cv2.GaussianBlur(np.log(image + np.float32(60)), (0, 0), 0.8)
    broad = cv2.blur(levels, (13, 13))
    traits: Array = levels - broad + 0.4 * (broad - broad.mean(2, keepdims=True))
    return traits


def unit(rows: Array) -> Array:
    flat = rows.reshape(len(rows), -1)
    scaled: Array = flat / (np.sqrt(np.einsum("ij,ij->i", flat, flat))[:, None] + np.float32(1e-6))
    return scaled


@dataclass(frozen=True)
class Fit:
    card: Piece  # where exactly it lies, if it is that one
    fit: float  # the correlation of the two drawings
    flaw: float  # their difference where it is greatest
    flaws: Array  # their squared difference around each spot

    def odds_against(self, other: "Fit") -> float:
        """One stroke tells a 6 from an 8, so each is judged where it does worst beside the other."""
        worse = self.flaws - other.flaws
        return float(((max(0, -worse.min()) + NOISE) / (max(0, worse.max()) + NOISE)) ** SHARPNESS)


class Part:
    """The same rows of every picture."""

    def __init__(self, pictures: Sequence[Array], rows: int) -> None:
        parts = [np.ascontiguousarray(picture[RIM:rows, RIM:-RIM]) for picture in pictures]
        self._length = len(pictures[0])
        self._size = parts[0].shape[1::-1]
        self._greys = list(map(grey, parts))
        self._traits = np.stack(list(map(_traits, parts)))
        self._cores = unit(self._traits[:, SLACK:-SLACK:2, SLACK:-SLACK:2])

    def patch(self, picture: Pyramid, card: Piece) -> Array:
        """Those rows of a card in the picture, with a margin."""
        width, rows = (side + 2 * MARGIN for side in self._size)
        middle = card.point(0, (RIM + self._size[1] / 2) / self._length - 0.5)
        zoom = card.width / WIDTH
        return cut(picture, replace(card, at=middle, width=width * zoom, length=rows * zoom), width, rows)

    def likeliest(self, patch: Array) -> list[int]:
        """At a glance. Those that are far less like it than the first are left out."""
        traits = _traits(patch[MARGIN:-MARGIN, MARGIN:-MARGIN])
        core = self._size[1] - 2 * SLACK, self._size[0] - 2 * SLACK, 3
        shifted = np.lib.stride_tricks.sliding_window_view(traits, core).reshape(-1, *core)[:, ::2, ::2]
        likeness = (self._cores @ unit(shifted).T).max(1)
        return [int(number) for number in np.argsort(-likeness) if likeness[number] >= likeness.max() - FAR_LESS]

    def nearest(self, patch: Array) -> tuple[int, complex]:
        """The picture that fits best anywhere in the patch, and how far from its middle."""
        traits = _traits(patch)[SLACK:-SLACK:2, SLACK:-SLACK:2]
        core = (self._size[1] + 1) // 2 - SLACK, (self._size[0] + 1) // 2 - SLACK, 3
        windows = np.lib.stride_tricks.sliding_window_view(traits, core)
        likeness = self._cores @ unit(windows.reshape(-1, *core)).T
        number, row, column = np.unravel_index(likeness.argmax(), (len(likeness), *windows.shape[:2]))
        return int(number), 2 * complex(column, row) - MARGIN * (1 + 1j)

    def compare(self, patch: Array, card: Piece, number: int, off: complex = 0) -> Fit | None:
        start = np.array([(1, 0, MARGIN + off.real), (0, 1, MARGIN + off.imag)], np.float32)
        try:
            fit, warp = cv2.findTransformECC(self._greys[number], grey(patch), start, cv2.MOTION_AFFINE, UNTIL)
        except cv2.error:  # nothing alike was found
            return None
        across, along, corner = (complex(*column) for column in warp.T.tolist())
        turn = (across * self._size[0] + along * -1j * self._size[1]) / sum(self._size)
        if abs(along / across - 1j) > 0.2 or abs(turn - 1) > 0.3:
            return None
        seen = _traits(cv2.warpAffine(patch, warp, self._size, flags=INWARDS, borderMode=cv2.BORDER_REPLICATE))
        known = self._traits[number]
        core = np.s_[SLACK:-SLACK, SLACK:-SLACK]  # a stroke along the edge is in or out by chance
        seen = seen[core]
        known = known[core]
        differences = cv2.blur(np.square(seen * (known.std() / (seen.std() + 1e-6)) - known).sum(2), (5, 5))
        flaws = differences / (np.ptp(known) + 1e-6) ** 2
        # Blur alone makes flaws in a bold drawing, which must not drown those in a faint numeral.
        boldness = cv2.blur(np.square(seen).sum(2), (7, 7))
        flaw = float(np.sqrt(flaws.max()))
        flaws = flaws * 2 / (1 + boldness / (boldness.mean() + 1e-9))

        middle = complex(*self._size) / 2
        to_card = complex(WIDTH, self._length) / 2 - RIM * (1 + 1j)
        shift = corner + across * middle.real + along * middle.imag - MARGIN * (1 + 1j) + (to_card - middle) * turn
        at = card.at + (shift - to_card) * card.axis * -1j * card.width / WIDTH
        width = card.width * abs(turn)
        return Fit(Piece(at, card.axis * turn / abs(turn), width, width * self._length / WIDTH, True), fit, flaw, flaws)
