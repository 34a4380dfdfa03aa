"""Takes the picture of one card that is shown to the camera."""

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.read import nets
from vision.read.mats.mat import LOGS
from vision.read.rectangles import find_rectangles
from vision.scene import Array

PICTURE = 288  # pixels along it
MARGIN = 20  # how far outside its rough outline its edge may be. With its shadow, it may be far inside
SEAM = 13  # pixels: the widest line on the table or in the art that is not taken for an edge
SLOPES = np.tan(np.radians(np.arange(-4, 4.1, 0.25)))  # of each edge alone, since the camera may be tipped
NEARLY_AS_SHARP, OVER_THE_GRAIN = 0.3, 4  # an edge, against the sharpest line and the usual one
UNLIKE = 0.08  # of the card's contrast: more than noise, and less than another digit


def _cut(picture: Pyramid, at: complex, across: complex, size: tuple[int, int]) -> Array:
    level, at, across = picture.close_up(at, across, 0.8)
    return nets.cut(level, at + across * (0.5 + 0.5j), across, size)


def _top_edge(levels: Array) -> Array:
    """Two points on it. A shadow's edge is soft, a drawing's is short, and a long line in the art lies further in."""
    padded = np.pad(levels[: len(levels) // 3 + 2 * SEAM], ((SEAM - 1, 0), (0, 0), (0, 0)), "edge")
    count = len(padded) - 2 * SEAM
    reaches = (padded[SEAM + by :][:count] - padded[SEAM - by :][:count] for by in range(1, SEAM + 1, 2))
    steps = np.min([abs(step).sum(2) for step in reaches], 0)  # an edge lasts, and a seam has table on both sides
    middle = (levels.shape[1] - 1) / 2
    columns = np.arange(2 * MARGIN, levels.shape[1] - 2 * MARGIN, 2)
    rows = np.arange(len(levels) // 3)[:, None, None] + SLOPES[:, None] * (columns - middle)
    lines = np.percentile(steps[rows.round().astype(int).clip(0, count - 1), columns], 15, 2)
    sharpness = lines.max(1)
    least = np.clip(OVER_THE_GRAIN * np.median(sharpness), NEARLY_AS_SHARP * sharpness.max(), sharpness.max())
    outermost = int((sharpness >= least).argmax())
    row = outermost + int(sharpness[outermost : outermost + 5].argmax())
    return np.array([(middle, row + 1), (middle + 1, row + 1 + SLOPES[lines[row].argmax()])])


def _corners(rough: Array) -> Array:
    """Clockwise from the top left."""
    levels = cv2.LUT(rough, LOGS)
    last = np.array(rough.shape[1::-1]) - 1
    turned = levels.swapaxes(0, 1)
    left, top = _top_edge(turned)[:, ::-1], _top_edge(levels)
    right, bottom = last - _top_edge(turned[::-1, ::-1])[:, ::-1], last - _top_edge(levels[::-1, ::-1])
    lines = np.array([np.cross(*np.column_stack([ends, (1, 1)])) for ends in (left, top, right, bottom)])
    meetings = np.cross(lines, np.roll(lines, -1, 0))
    corners: Array = (meetings[:, :2] / meetings[:, 2:]).astype(np.float32)
    return corners


def card_shown(frame: Array) -> Array | None:
    """The way up that it is seen. None unless it lies there alone."""
    picture = Pyramid(frame)
    if len(cards := find_rectangles(picture)) != 1:
        return None
    (card,) = cards
    across = card.axis * (1 if card.axis.real >= 0 else -1) * card.length / PICTURE
    size = PICTURE + 2 * MARGIN, round(PICTURE * card.width / card.length) + 2 * MARGIN
    rough = _cut(picture, card.at, across, size)
    corners = _corners(rough)
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1)
    height = round(PICTURE * (left + right) / (top + bottom))
    upright = np.array([(0, 0), (PICTURE, 0), (PICTURE, height), (0, height)], np.float32) - 0.5
    matrix = cv2.getPerspectiveTransform(corners, upright)
    return cv2.warpPerspective(rough, matrix, (PICTURE, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def look_alike(one: Array, other: Array) -> bool:
    """Whether they show the same print. Two cards of a box may differ in one small digit."""
    sharp = (cv2.resize(own, one.shape[1::-1]).astype(np.float32) for own in (one, other))
    first, second = (cv2.GaussianBlur(own, (0, 0), 1.5) for own in sharp)
    near = np.ones((3, 3))  # no two pictures are cut alike to the pixel
    gaps = np.maximum(first - cv2.dilate(second, near), cv2.erode(second, near) - first)
    return bool(gaps[6:-6, 6:-6].max() < UNLIKE * np.ptp(first))
