"""The one loop that follows a table, whatever lies on it: frames in, a `Scene` out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import cv2
import numpy as np

from vision.pixels import Pyramid, grown
from vision.read.corrections import NOTHING, Memory
from vision.scene import SURE, Array, Die, Piece, Plumb, Scene
from vision.track.arms import Arms
from vision.track.cards.reader import Cards
from vision.track.conditions import Conditions
from vision.track.dice import Dice
from vision.track.glance import Glance
from vision.track.hands import Hands, in_squares
from vision.track.mats.reader import Mats
from vision.track.motion import CameraMotion
from vision.track.reader import Reader, View
from vision.track.regions import Regions
from vision.track.request import DICE, PLAYING_CARDS, WIRE_TILES, Sought
from vision.track.schedule import FLECK, Schedule, patches_of
from vision.track.tiles import Tiles
from vision.track.tracks import Tracks

FRAME_S = 0.055  # frames that come sooner are skipped, so that a quick camera costs no more than a usual one
CROWDED_FRAME_S = 0.09  # likewise while several arms are moving, when a frame costs most and shows least
MOST_TURN = 0.15  # in radians, or of zoom. A camera that is moved by more has been set up anew
COPING = 0.85  # so much of the table and of its pieces must be readable, for no trouble to be told
LAGGING_S, SLOW_S = 0.15, 2  # between two frames; and for how long the machine then counts as slow
CROP = 140, 200


def _readers(sought: Sought) -> dict[type, Reader[Any]]:
    if sought == PLAYING_CARDS:
        return {Piece: Cards(), Die: Dice()}
    if sought == WIRE_TILES:
        return {Piece: Tiles()}
    if sought == DICE:
        return {Die: Dice()}
    mats = Mats(sought)
    return {Piece: mats, Die: mats.dice}


class Tracker:
    """It never looks ahead, and counts its work rather than timing it, so a film always gives the same scenes."""

    def __init__(
        self,
        memory: Callable[[], Memory] = lambda: NOTHING,
        sought: Callable[[], Sought] = lambda: PLAYING_CARDS,
        ids: Iterator[int] | None = None,
    ) -> None:
        """Trackers that take over from each other share their `ids`, so that no piece passes for an earlier one."""
        self._recall = memory
        self._ask = sought
        self._ids = ids or count(1)
        self._task: tuple[tuple[int, ...], Sought] | None = None

    def _start(self, picture: Pyramid, t: float) -> None:
        self._glance = Glance()
        self._conditions = Conditions(t)
        self._camera = CameraMotion(picture, t)
        self._regions = Regions(picture, t)
        self._hands = Hands(self._regions)
        self._arms = Arms(self._regions)
        self._readers = _readers(self._ask())
        first, *_ = self._readers.values()
        self._schedule = Schedule(self._regions, first.pace, t)
        self._tracks = Tracks(self._readers, self._ids)
        self._memory = self._recall()
        self._looked_at = t
        self._lagged_at = -np.inf
        self._crops: dict[Piece, bytes] = {}

    def look(self, frame: Array, t: float, plumb: Plumb | None = None) -> Scene:
        self._plumb = plumb
        picture = Pyramid(frame)
        task = (frame.shape, self._ask())
        if task != self._task or abs(self._scene.motion.turn - 1) > MOST_TURN:
            self._task = task
            self._start(picture, t)
        elif 0 <= t - self._looked_at < self._frame_s or self._is_quiet(frame, t):
            return replace(self._scene, t=t)
        # A machine that has just failed to keep up is a slow one, even if the last frame was quick.
        self._lagged_at = t if t - self._looked_at > LAGGING_S else self._lagged_at
        self._looked_at = t
        view = self._view(picture, t)
        self._tracks.compare(view)
        if not self._conditions.is_blind:
            self._read(view)
        self._conditions.tell(lambda: self._is_coping(view), t)
        self._scene: Scene = self._seen(view)
        return self._scene

    @property
    def is_settled(self) -> bool:
        """Whether no piece is still coming to rest."""
        return all(track.state != "arriving" for track in self._tracks.all)

    @property
    def has_unread_islands(self) -> bool:
        """Whether something has changed that is not read yet, and is no arm, which would reach the picture's edge."""
        rim = self._regions.rim
        return any(patch.sum() > FLECK and not (patch & rim).any() for patch in patches_of(self._regions.unread))

    @property
    def _frame_s(self) -> float:
        return CROWDED_FRAME_S if self._schedule.is_crowded else FRAME_S

    def _is_quiet(self, frame: Array, t: float) -> bool:
        is_idle = (
            self._schedule.is_idle(t)
            and self._tracks.is_idle(t, self._conditions.blur)
            and self._recall() is self._memory
        )
        is_idle &= not any(reader.is_busy for reader in self._readers.values())
        return is_idle and self._camera.is_still and not self._glance.stirs(frame, t)

    def _view(self, picture: Pyramid, t: float) -> View:
        picture.motion = self._camera.measure(picture, t)
        rows, columns = self._regions.recentre(picture)
        self._regions.note(picture, t)
        self._hands.keep_up(rows, columns, t)
        self._arms.keep_up(rows, columns, t)
        self._conditions.note(picture, self._regions, t)
        blur = self._conditions.blur
        is_focusing = self._conditions.is_focusing(t)
        return View(
            picture,
            t,
            self._recall(),
            self._regions,
            self._hands,
            self._arms,
            self._tracks,
            blur,
            is_focusing,
            self._plumb,
        )

    def _read(self, view: View) -> None:
        tracks = self._tracks
        regions = self._regions
        regions.owe_the_blurred(view.blur)
        if self._conditions.is_brighter:
            regions.owe()
        if view.memory is not self._memory:
            self._memory = view.memory
            regions.owe()
            for track in tracks.all:
                track.doubt()
        tracks.reread(view)
        for zone in self._schedule.zones(self._idle_hands(view), view.t):
            tracks.search(view, zone)
            regions.done(zone.squares, self._hands.squares, view.blur)
        for reader in self._readers.values():
            tracks.match(reader.catch_up(view), view)
        # On a machine that cannot keep up, moves go first.
        has_time = view.t - self._lagged_at > SLOW_S or self._schedule.is_calm(view.t)
        if has_time and view.t > regions.began:
            for reader in self._readers.values():
                tracks.match(reader.survey(view), view)
        tracks.inspect(view)
        tracks.settle(view)

    def _idle_hands(self, view: View) -> Array:
        """Their squares, but for those of a piece that may be let go at any moment."""
        hands = grown(self._hands.unmoved)
        for track in self._tracks.all:
            if track.state == "arriving":
                along, across = track.piece.sides
                hands[view.regions.under(track.piece.at, (1.5 * along, 1.5 * across))] = False
        return hands

    def _is_coping(self, view: View) -> bool:
        is_read = self._regions.unlike.mean() < 1 - COPING and not self._conditions.is_blind
        return bool(is_read and self._tracks.share_readable(view) >= COPING)

    def _covered(self) -> Array:
        changed = cv2.medianBlur(self._regions.unlike.view(np.uint8), 3).view(bool)  # without flecks of noise
        sees_still_hands = all(reader.sees_still_hands for reader in self._readers.values())
        hands = self._hands.squares if sees_still_hands else in_squares(self._hands.alive)
        covered: Array = changed | hands | self._conditions.is_blind
        for track in self._tracks.all:
            if track.state != "resting" and isinstance(track.piece, Piece):
                covered[track.place.squares] = True
        return covered

    def _seen(self, view: View) -> Scene:
        tracks = self._tracks
        conditions = self._conditions
        pieces = tuple(tracks.showing(Piece))
        doubtful = (piece for piece in pieces if 0 < piece.confidence < SURE)
        self._crops = {piece: self._crops.get(piece) or _crop(view.picture, piece) for piece in doubtful}
        height, width = view.picture.image.shape[:2]
        return Scene(
            view.t,
            (width, height),
            pieces,
            self._regions.numbered(self._covered()),
            self._regions.square,
            conditions.light,
            conditions.glare,
            self._crops,
            tuple(tracks.showing(Die)),
            tuple(tracks.hidden(Piece)),
            tuple(tracks.hidden(Die)),
            view.picture.motion,
            conditions.troubles,
            self._plumb,
        )


def _crop(picture: Pyramid, piece: Piece) -> bytes:
    """The card alone, upright: nothing that lies beside it may reach a screen."""
    corners = np.array([(corner.real, corner.imag) for corner in map(picture.motion, piece.corners[:3])], np.float32)
    matrix = cv2.getAffineTransform(corners, np.array([(0, 0), (CROP[0], 0), CROP], np.float32))
    return cv2.imencode(".jpg", cv2.warpAffine(picture.image, matrix, CROP))[1].tobytes()
