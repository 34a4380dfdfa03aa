"""Measures how the camera has moved against the table: a tremble, a knock, a slow drift.

Corners of a key frame are found again in each frame. Those on hands and moving pieces are outvoted by the rest.
"""

from functools import cached_property

import cv2
import numpy as np

from vision.pixels import Pyramid
from vision.scene import Array, Motion
from vision.track import light

SIDE = 480  # of the picture, as it is compared. Distances here are in its pixels
MOST_CORNERS, FEWEST_CORNERS, APART = 54, 8, 18
FAINTEST = 2  # the spread of levels around a corner
ALIKE, IN_PLACE = 0.6, 0.995  # the correlation at which a corner is found again, and has not moved at all
SLACK = 0.7  # by which a corner may miss the common motion
STILL = 0.06  # a smaller motion is noise
LEAST_SPAN = SIDE / 4  # corners that lie closer together may all be on one card
LEAST_AREA = 0.5  # of that which all the corners span. An arm with a card spans less
RENEW_S, LOST_S = 1, 2
_AROUND = (np.arange(-4, 5) + np.arange(-4, 5)[:, None] * 1j).ravel()


def _points(places: Array) -> Array:
    return places.astype(np.complex64).view(np.float32).reshape(-1, 2)


def _places(points: Array) -> Array:
    return np.ascontiguousarray(points, np.float32).view(np.complex64).ravel()


def _patches(image: Array, places: Array) -> Array:
    """A row for each place, less its mean."""
    around = (places[:, None] + _AROUND).astype(np.complex64)
    patches: Array = cv2.remap(image, around.real.copy(), around.imag.copy(), cv2.INTER_LINEAR).astype(np.float32)
    patches -= patches.mean(1, keepdims=True)
    return patches


def _flow(before: Array, after: Array, places: Array, expected: Array) -> Array:
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02
    points, _, _ = cv2.calcOpticalFlowPyrLK(
        before, after, _points(places), _points(expected), None, None, (9, 9), 1, until, cv2.OPTFLOW_USE_INITIAL_FLOW
    )
    return _places(points)


def _common(before: Array, after: Array, slack: float) -> Motion | None:
    if len(before) < FEWEST_CORNERS:
        return None
    matrix, _ = cv2.estimateAffinePartial2D(_points(before), _points(after), ransacReprojThreshold=slack, maxIters=300)
    return None if matrix is None else Motion(complex(*matrix[:, 0]), complex(*matrix[:, 2]))


def _features(image: Array) -> tuple[Array, Array]:
    points, looks = cv2.ORB.create(300, nlevels=2, edgeThreshold=16, fastThreshold=6).detectAndCompute(image, None)
    return np.array([complex(*point.pt) for point in points]), looks


def _corners(image: Array, apart: int) -> Array:
    if (points := cv2.goodFeaturesToTrack(image, MOST_CORNERS, 0.003, apart, blockSize=5)) is None:
        return np.zeros(0, np.complex64)
    clear: Array = _places(points)[_patches(image, _places(points)).std(1) > FAINTEST]
    return clear


def _area(places: Array) -> float:
    return cv2.contourArea(cv2.convexHull(_points(places)))


class KeyFrame:
    def __init__(self, image: Array, motion: Motion, t: float) -> None:
        self.image = image
        self.motion = motion
        self.t = t
        self.corners = _corners(image, APART)
        if len(self.corners) < MOST_CORNERS / 2:  # a plain table, with few pieces on it
            self.corners = _corners(image, APART // 3)
        if len(self.corners) >= FEWEST_CORNERS:
            patches = _patches(image, self.corners)
            self._looks, self._area = patches / np.linalg.norm(patches, axis=1, keepdims=True), _area(self.corners)

        self.is_telling = len(self.corners) >= FEWEST_CORNERS and bool(self._count(np.ones(len(self.corners), bool)))

    def _likeness(self, image: Array, places: Array) -> Array:
        patches = _patches(image, places)
        likeness: Array = (patches * self._looks).sum(1) / (np.linalg.norm(patches, axis=1) + 1e-3)
        return likeness

    def _count(self, agreeing: Array) -> int:
        """None, unless they lie far enough apart to be on the table itself."""
        corners = self.corners[agreeing]
        if len(corners) < FEWEST_CORNERS or np.ptp(_points(corners), axis=0).max() < LEAST_SPAN:
            return 0
        return len(corners) if _area(corners) >= LEAST_AREA * self._area else 0

    def near(self, image: Array, guess: Motion) -> tuple[Motion, int]:
        """The motion since this frame, and how many corners agree on it. It is the guess, if too few do."""
        if not self.is_telling:
            return guess, 0
        expected = self.corners * guess.turn + guess.shift
        likeness = self._likeness(image, expected)
        if np.count_nonzero(likeness > IN_PLACE) > len(likeness) / 2:
            return guess, self._count(likeness > ALIKE)
        now = _flow(self.image, image, self.corners, expected)
        found = self._likeness(image, now) > ALIKE
        if not (motion := _common(self.corners[found], now[found], SLACK)):
            return guess, 0
        moved = self.corners * motion.turn + motion.shift
        agreeing, unmoved = (found & (abs(now - places) < SLACK) for places in (moved, expected))
        # A camera is likelier to stand still than to move along with an arm.
        if (unmoved & ~agreeing).sum() >= max(3, agreeing.sum() / 3):
            return guess, self._count(unmoved)
        count = self._count(agreeing)
        return motion if count and abs(moved - expected)[agreeing].max() > STILL else guess, count

    @cached_property
    def _features(self) -> tuple[Array, Array]:
        return _features(self.image)

    def anywhere(self, image: Array) -> Motion | None:
        """The rough motion, however large."""
        before, own = self._features
        after, looks = _features(image)
        if not (len(before) and len(after)):
            return None
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(own, looks)
        return _common(before[[m.queryIdx for m in matches]], after[[m.trainIdx for m in matches]], 3 * SLACK)


class CameraMotion:
    def __init__(self, picture: Pyramid, t: float) -> None:
        self._zoom = min(1, SIDE / max(picture.image.shape))
        self._key = KeyFrame(self._reduced(picture), Motion(), t)
        self._since_key = Motion()
        self._found_at = t
        self.is_still = True

    def _reduced(self, picture: Pyramid) -> Array:
        grey = cv2.cvtColor(picture.scaled(self._zoom), cv2.COLOR_BGR2GRAY)
        return light.detail(light.levels(cv2.GaussianBlur(grey, (3, 3), 0)), 9)

    def measure(self, picture: Pyramid, t: float) -> Motion:
        image = self._reduced(picture)
        key = self._key
        since_key, agreeing = key.near(image, self._since_key)
        # A row of like cards can seem to lie still when the camera has moved on by one card.
        if key.is_telling and len(key.corners) > 2 * agreeing and (rough := key.anywhere(image)):
            far, far_agreeing = key.near(image, rough)
            if far_agreeing > 1.2 * agreeing:
                since_key, agreeing = far, far_agreeing
        self.is_still = since_key == self._since_key
        self._since_key = since_key
        motion = since_key.after(key.motion)
        is_lost = not agreeing and len(key.corners) > MOST_CORNERS / 2
        self._found_at = self._found_at if is_lost else t
        is_outdated = agreeing < 0.7 * max(len(key.corners), MOST_CORNERS / 2) and t - key.t > RENEW_S
        if is_outdated and (not is_lost or t - self._found_at > LOST_S):
            renewed = KeyFrame(image, motion, t)
            # A covered lens has no corners, and the table will show again.
            if not is_lost or len(renewed.corners) >= FEWEST_CORNERS:
                self._key = renewed
                self._since_key = Motion()
            key.t = t
        return Motion(motion.turn, motion.shift / self._zoom)
