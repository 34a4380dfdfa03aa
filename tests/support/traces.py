"""The scenes that a flawless tracker would report of a film. They test the referee without any pixels."""

import cmath
import math
from dataclasses import dataclass, field, replace
from itertools import count

from vision.render.film import Film
from vision.render.layout import CARD_WIDTH, SIZE
from vision.scene import Motion, Piece, Scene

SQUARE = 24
MIDDLE = complex(*SIZE) / 2
FRAME = 3840  # square, so that the table and the longest hand fit at any angle
CENTRE = FRAME * (0.5 + 0.5j)


def _squares(at, reach):
    columns, rows = (range(int((c - reach) // SQUARE), int((c + reach) // SQUARE) + 1) for c in (at.real, at.imag))
    return {(column, row) for column in columns for row in rows}


EVERYTHING = frozenset(_squares(CENTRE, FRAME / 2))


@dataclass
class Tracer:
    """Follows a film as it grows. Its options may be changed between calls of `scenes`."""

    film: Film
    degrees: float = 0
    readings: dict = field(default_factory=dict)  # what it makes of a card instead of its name
    blind: bool = False
    resting: list = field(default_factory=list)  # places of the film that a hand lies on
    loses_motion: bool = False  # so that a bump seems to move the cards

    def __post_init__(self):
        self.t = -1
        self.restart()

    def restart(self):
        self._ids = count(1)
        self._tracks = {}  # each card's piece, as it last showed
        self._poses, self._landed = {}, {}
        self._first_seen = {}  # of each square
        self._covered = EVERYTHING

    def scenes(self):
        """Those that it has not given yet."""
        for t in self.film.times():
            if t > self.t:
                self.t = t
                yield self._scene()

    def _lens(self):
        """From the film to the scene's places, and from those to the frame."""
        turn, shift = self.film.bumped(self.t)
        bump = Motion(turn, CENTRE * (1 - turn) + shift)
        heading = cmath.rect(1, math.radians(self.degrees))
        lens = Motion(heading, CENTRE - MIDDLE * heading)
        return (bump.after(lens), Motion()) if self.loses_motion else (lens, bump)

    def _cover(self, lens):
        covered = set()
        for at in self.resting:
            covered |= _squares(lens(at), 50)
        for gesture in self.film.gestures:
            for moment in self.t, self.t - 0.1, self.t - 0.2:
                if (fingers := gesture.fingers(moment)) is not None:
                    for along in range(30, 1200, 100):
                        covered |= _squares(lens(fingers + gesture.side * along), 60)
        return frozenset(covered)

    def _scene(self):
        lens, motion = self._lens()
        if self.blind or self.film.bumped(self.t) != self.film.bumped(self.t - 0.2):
            covered, cards = EVERYTHING, []
        else:
            covered, cards = self._cover(lens), self.film.lying(self.t)
        for square in () if covered is self._covered else self._covered - covered:
            self._first_seen.setdefault(square, self.t)
        self._covered = covered
        shown = []
        for place, card in enumerate(cards):
            at = lens(card.at)
            if self._poses.get(card.name) != (card, at):
                self._poses[card.name], self._landed[card.name] = (card, at), self.t
            buried = any(abs(card.at - above.at) < 28 for above in cards[place + 1 :])
            if not (buried or card.at.imag < 0 or _squares(at, 40) & covered or self._is_carried(card)):
                shown.append(self._piece(card, lens))
        hidden = [piece for piece in self._tracks.values() if piece not in shown and _squares(piece.at, 40) & covered]
        self._tracks = {name: piece for name, piece in self._tracks.items() if piece in shown or piece in hidden}
        return Scene(self.t, (FRAME, FRAME), tuple(shown), covered, SQUARE, hidden_pieces=tuple(hidden), motion=motion)

    def _is_carried(self, card):
        paths = (gesture.path for gesture in self.film.gestures if gesture.carries)
        return any(path[0][1].name == card.name and path[0][0] <= self.t < path[-1][0] for path in paths)

    def _piece(self, card, lens):
        at, landed = lens(card.at), self._landed[card.name]
        axis = cmath.rect(1, math.radians(card.degrees)) * 1j * lens.turn
        read = self.readings.get(card.name, ((card.name, 1.0),)) if card.face_up else ()
        arrived = any(self._first_seen.get(square, landed) < landed for square in _squares(at, 0))
        piece = Piece(at, axis, CARD_WIDTH, CARD_WIDTH * 1.42, card.face_up, read, landed, arrived=arrived)
        was = self._tracks.get(card.name)
        if was and was.face_up == card.face_up and abs(was.at - at) < CARD_WIDTH / 4:
            piece = replace(piece, id=was.id, arrived=was.arrived)
        else:
            piece = replace(piece, id=was.id if was and was.readings and read else next(self._ids))
        self._tracks[card.name] = piece
        return piece


def trace(film, degrees=0, readings=None, since=-1):
    """The scenes after `since`, of a tracker that has watched from the start."""
    return (scene for scene in Tracer(film, degrees, readings or {}).scenes() if scene.t > since)
