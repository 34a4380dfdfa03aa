"""The deck of a real video, which has its rank and its suit in separate corners, is taught and then followed."""

import cv2
import numpy as np
import pytest

from companion.storage.taught import Taught
from tests.accept.given import SHARED
from tests.support.teaching import casino_deck, teach_deck
from vision.camera.films import film
from vision.render import art
from vision.scene import SURE
from vision.track.tracker import Tracker

pytestmark = pytest.mark.accept

FILM = SHARED / "films" / "baccarat-1.mp4"
# Model-labelled: the corners of each card after 7 s, clockwise from the top left.
CORNERS = {
    "3C": [(529, 699), (798, 707), (778, 1070), (490, 1060)],
    "3D": [(826, 700), (1098, 708), (1084, 1072), (803, 1066)],
    "7H": [(1463, 710), (1738, 708), (1755, 1072), (1470, 1078)],
    "7D": [(1795, 714), (2070, 705), (2112, 1066), (1829, 1084)],
    "AC": [(2166, 1100), (2132, 840), (2506, 812), (2570, 1072)],
}
# The first card rests from 1.0 s. It takes a second longer than the others, since its size has to be found.
RESTS = {2.4: ["3C"], 5.1: ["3C", "3D", "7D", "7H"], 7.3: sorted(CORNERS)}


def test_the_casino_deck():
    """The video shows five cards, so the other 47 are drawn in their likeness. Each lesson is a rendered table."""
    frame = next(frame for t, frame in film(FILM) if t > 7)
    upright = np.array([(0, 0), (200, 0), (200, 284), (0, 284)], np.float32)
    matrices = {name: cv2.getPerspectiveTransform(np.array(at, np.float32), upright) for name, at in CORNERS.items()}
    real = {
        name: art.cut_out(cv2.warpPerspective(frame, matrix, (200, 284), borderMode=cv2.BORDER_REPLICATE))
        for name, matrix in matrices.items()
    }
    taught = Taught()
    teach_deck(taught, lambda name: real[name] if name in real else casino_deck(name))
    tracker = Tracker(lambda: taught.memory)
    _, first = next(film(FILM))
    for tenth in range(-60, 0):  # the camera has been on for a while, as it is before a game
        tracker.look(first, tenth / 10)
    scenes = {round(t, 1): tracker.look(frame, t) for t, frame in film(FILM)}
    held = {t: sorted(p.card for p in (*s.pieces, *s.hidden_pieces) if p.confidence >= SURE) for t, s in scenes.items()}
    print({t: cards for t, cards in held.items() if cards != held.get(round(t - 0.1, 1))})
    assert {t: held[t] for t in RESTS} == RESTS
    assert {card for cards in held.values() for card in cards} <= CORNERS.keys()
