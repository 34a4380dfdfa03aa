"""One piece, followed from frame to frame."""

import math
from dataclasses import replace
from typing import Literal

from vision.camera.focus import is_sharper_than
from vision.scene import SURE, Die, Piece
from vision.track.hands import in_squares
from vision.track.looks import Look
from vision.track.places import Place
from vision.track.reader import View
from vision.track.readings import DOUBTED, Thing, name_of, named_as, pooled

State = Literal["arriving", "resting", "covered", "gone"]

REST_S, RESTLESS_S = 0.09, 0.3  # for which its pose must hold: in a still place, and in one that stirs
BESIDE_S, CUT_OFF_S = 0.45, 0.6  # beside a hand, and at the edge of the picture
FINGERTIPS = 0.2  # of a piece. So little of a hand is not known for one
ARRIVAL_S = 3  # from a change in its place to its first reading
BEYOND_DOUBT = 0.98
FIRST_READINGS, MOST_READINGS = 5, 9
DOUBT_S = 0.7  # between later readings of a doubtful piece


class Track:
    def __init__(self, seen: Thing, view: View) -> None:
        self.state: State = "arriving"
        self.piece = seen
        self.look = Look(seen, view.picture)
        self.place = Place(seen, view.regions)
        self.first_seen = self.last_seen = self.laid_at = self.read_at = view.t
        self.searched_at = self.noted_at = -math.inf
        self.missed_at: float | None = None  # since when it has been sought in vain, with nothing in the way
        self.bare_at: float | None = None  # since when its place has looked like the table
        self._readings: list[Thing | None] = [seen]
        self._blur = view.blur  # through which they were made
        self._is_settled = False  # more readings would add nothing
        self.may_be_swapped = False  # it was covered, and a piece that looks much like it may lie there now
        # What was seen of its place before then did not have it.
        self.absent_until = view.t if self._has_changed(view) else -math.inf
        seen_without_it = self.place.share_of(view.regions.known_since < self.absent_until)
        self.piece = replace(seen, arrived=bool(seen_without_it > 0.7))
        self.land(view)

    def _has_changed(self, view: View) -> bool:
        regions = view.regions
        squares = self.place.squares
        changed_at = regions.changed_at[squares].max(initial=-math.inf)
        return bool(view.t - changed_at < ARRIVAL_S or regions.unread[squares].any())

    def land(self, view: View) -> None:
        self.piece = replace(self.piece, landed=max(view.regions.began, self.place.stirred_at))
        if isinstance(die := self.piece, Die):
            self.piece = replace(die, tumbled=view.regions.has_tumbled(die.at, die.edge))

    # Its readings

    @property
    def is_sure(self) -> bool:
        return self.piece.confidence >= SURE

    @property
    def _hits(self) -> int:
        return sum(reading is not None for reading in self._readings)

    def _weigh(self) -> None:
        enough = 2 if self.piece.confidence >= BEYOND_DOUBT else FIRST_READINGS
        latest = self._readings[-1]
        is_disputed = bool(latest and self.is_contradicted_by(latest))
        self._is_settled = self.is_sure and len(self._readings) >= enough and not is_disputed

    @property
    def is_unfounded(self) -> bool:
        """It looks as it did, but the nets have mostly failed to find it again."""
        misses = len(self._readings) - self._hits
        return misses >= 3 and misses > self._hits * (2 if self.piece.readings else 1)

    def is_contradicted_by(self, seen: Thing) -> bool:
        return self.is_sure and seen.confidence >= SURE and name_of(seen) != name_of(self.piece)

    def wants_reading(self, t: float, blur: float) -> bool:
        if self.read_at == t:
            return False
        if self.may_be_swapped or is_sharper_than(blur, self._blur):
            return True
        if not self.piece.readings:
            is_plain_back = all(isinstance(seen, Piece) and not seen.face_up for seen in self._readings)
            return self._hits < 2 or (len(self._readings) < FIRST_READINGS and not is_plain_back)
        is_young = len(self._readings) < FIRST_READINGS
        return not self._is_settled and (
            self.is_sure or is_young or t - self.read_at > min(DOUBT_S, (t - self.first_seen) / 5)
        )

    def read(self, seen: Thing | None, view: View) -> None:
        """Poor light gives doubt rather than error, so only a sure reading counts against a settled track."""
        if self.may_be_swapped and seen and self.is_contradicted_by(seen):
            self._readings = [self.piece] * 2  # however often it was read, that was before it was covered
        self.may_be_swapped = False
        t = view.t
        if view.is_focusing and is_sharper_than(self._blur, view.blur) and self._hits >= 2:
            self.read_at = t
            return
        was_doubted = any(was and was.confidence == DOUBTED for was in self._readings[-1:])
        is_clear = was_doubted and seen is not None and seen.confidence >= SURE
        if is_clear or is_sharper_than(view.blur, self._blur):  # of what was read through the blur, one vote is left
            self._blur = view.blur
            self._is_settled = False
            self.read_at = -math.inf
            self._readings = [seen or self.piece]
        is_agreed = self._is_settled and not (seen and self.is_contradicted_by(seen))
        if self.read_at == t and not is_agreed:  # a frame has one vote, which is its clearest
            latest = self._readings[-1]
            if not seen or (latest and latest.confidence >= seen.confidence):
                return
            self._readings.pop()
        self.read_at = t
        if is_agreed and not (seen and seen.confidence >= SURE):
            return
        self._readings = [*self._readings, seen][-MOST_READINGS:]
        if seen and seen.confidence > self.piece.confidence and not self.is_sure:
            self.take(seen)
        if not is_agreed:
            self.piece = pooled(self.piece, self._readings)
            self._weigh()

    def doubt(self) -> None:
        """What was read before a lesson has to be read again."""
        self._readings = [self.piece]
        self._is_settled = False

    def take(self, seen: Thing) -> None:
        was = self.piece
        seen = replace(seen, tumbled=was.tumbled) if isinstance(seen, Die) and isinstance(was, Die) else seen
        self.piece = replace(seen, id=was.id, landed=was.landed, arrived=was.arrived)

    # Its state

    def find(self, seen: Thing, view: View) -> None:
        """It lies where it did, though it looks different: in a shadow, or partly under a hand or a card."""
        self.read(seen, view)
        self.take(named_as(seen, self.piece))
        self.look, self.place = Look(self.piece, view.picture), Place(self.piece, view.regions)
        self.laid_at = view.t
        self.show(view.t)

    def show(self, t: float) -> None:
        self.last_seen = t
        self.missed_at = None
        self.bare_at = None
        self.state = "arriving" if self.state == "arriving" else "resting"

    def is_held(self, view: View) -> bool:
        return self.place.is_touched_by(view.hands.reaching)

    def is_at_the_end_of_an_arm(self, view: View) -> bool:
        is_a_played_card = isinstance(self.piece, Piece) and self.piece.arrived and self.piece.face_up
        return is_a_played_card and view.arms.reach(self.place.squares, in_squares(view.hands.reaching))

    def has_held_its_pose(self, view: View) -> bool:
        is_restless = self.place.share_of(view.regions.stirred_at > self.first_seen) > 0.2
        needed_s = RESTLESS_S if is_restless and self.laid_at == self.first_seen else REST_S
        # In poor light a hand is made out, and the fingers that hold the piece are not.
        if self.piece.arrived and self.place.is_beside(view.hands.reaching):
            needed_s = BESIDE_S
        # A hand may hold it from beyond the picture.
        if not self.place.is_framed(view.picture, FINGERTIPS if self.piece.arrived else 0):
            needed_s = CUT_OFF_S
        return self._hits >= 2 and self.last_seen == view.t and view.t - self.first_seen >= needed_s
