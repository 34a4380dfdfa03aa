"""Notices a mirrored picture: more pieces can be named in it the other way round."""

from collections.abc import Callable

import cv2

from vision.scene import SURE, Array, Scene
from vision.track.tracker import FRAME_S, Tracker

FIRST_S, AGAIN_S = 1.5, 10  # before the first trial, and between two
LOOKS = 45  # in a trial
PLAIN, LEAD = 3, 2  # named pieces that need no trial; and by how many one way must beat the other


def _named(scene: Scene) -> int:
    return sum(piece.confidence >= SURE for piece in (*scene.pieces, *scene.hidden_pieces))


class Mirror:
    """A second tracker is shown one picture flipped, a look for each frame, so that no frame takes long."""

    def __init__(self, new_tracker: Callable[[], Tracker]) -> None:
        self.is_mirrored: bool | None = None
        self._new_tracker = new_tracker
        self._trial: tuple[Tracker, Array] | None = None
        self._looks = 0
        self._due: float | None = None
        self._tried: object = None

    def look(self, picture: Array, scene: Scene) -> None:
        self._due = self._due or scene.t + FIRST_S
        faces = [piece.id for piece in scene.pieces if piece.face_up]
        if self.is_mirrored is not None:
            self._trial = None
        elif _named(scene) >= max(PLAIN, 0.8 * len(faces)):
            self.is_mirrored = False
        elif self._trial:
            self._go_on(*self._trial, scene)
        elif scene.t >= self._due and self._tried != (table := (faces, len(scene.covered) // 50)):
            self._tried = table
            self._trial = self._new_tracker(), cv2.flip(picture, 1)
            self._looks = 0

    def _go_on(self, tracker: Tracker, flipped: Array, scene: Scene) -> None:
        self._looks += 1
        lead = _named(tracker.look(flipped, 2 * FRAME_S * self._looks)) - _named(scene)
        if lead >= LEAD:
            self.is_mirrored = True
        elif self._looks == LOOKS:
            self.is_mirrored = False if lead <= -LEAD else None
            self._trial = None
            self._due = scene.t + AGAIN_S
