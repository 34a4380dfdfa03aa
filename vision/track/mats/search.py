"""Searches for mats where the table has changed. That costs many times what dice do, so it waits for rest."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from vision.pixels import grown
from vision.read import nets
from vision.read.mats.mat import LENGTH, Deck, Known, Pose
from vision.read.outlines import find_outlines
from vision.read.steps import Steps, unless
from vision.scene import Array, Die, Piece
from vision.track.backlog import Backlog
from vision.track.hands import SHOWN, SKIN, in_squares
from vision.track.reader import View
from vision.track.regions import Regions, Squares
from vision.track.schedule import Zone, patches_of

STILL_S = 0.1  # a fuse card may show for only half a second before the next covers it
SETTLED_S = 3  # an arm that leaves sooner uncovers only what has been searched before
PATIENCE_S = 1  # a new card gets its first die later than this
LEAST_SQUARES = 5  # fewer are noise, or a die
MARGIN, FIRST_MARGIN = 2.5, 6  # squares. A mat may lie across two strips of the first look
WIDTH = 0.66 * LENGTH
DICE, OUTLINER, LAYING = 4, 1.5, 3  # their work: on a zone, on a zone, and on each mat that is found


class Search:
    def __init__(self, regions: Regions, deck: Deck, known: Callable[[View], Known]) -> None:
        self._regions = regions
        self._deck = deck
        self._known = known
        self._as_searched = regions.snapshot()
        self._as_settled = regions.snapshot()
        self._owed = np.zeros(regions.grid, bool)
        self._backlog = Backlog[Pose](PATIENCE_S)
        self._is_waiting = False

    @property
    def is_busy(self) -> bool:
        return self._is_waiting or bool(self._backlog)

    def owe(self, squares: Array | Squares) -> None:
        self._owed[squares] = True

    def share(self, view: View, zone: Zone) -> None:
        """In a zone that is being searched for dice. Changes are searched at the mats' own pace."""
        self._backlog.spend(DICE * self._deck.is_slow)
        if zone.is_swept or zone.is_first:
            self._add(view, zone)

    def _add(self, view: View, zone: Zone) -> None:
        self._backlog.add(self._steps(view, zone), zone, view.t)

    def found(self, view: View, open_: Sequence[Piece], dice: Sequence[Die]) -> list[Pose]:
        """Call it in each frame."""
        for patch in self._due(view.t, open_, dice):
            self._add(view, Zone(*self._regions.box(patch), patch))
        return self._backlog.advance(view.t)

    def _due(self, t: float, open_: Sequence[Piece], dice: Sequence[Die]) -> list[Array]:
        """What has changed and come to rest, but for the mats that lie open and the dice."""
        regions = self._regions
        changed = (regions.differs(self._as_searched) & regions.differs(self._as_settled)) | self._owed
        moving = grown(t - regions.stirred_at < STILL_S)
        due = changed & ~moving
        self._is_waiting = bool((changed & moving).any())
        regions.keep(self._as_searched, due)
        regions.keep(self._as_settled, ~changed & (t - regions.stirred_at > SETTLED_S))
        self._owed &= ~due
        if not _is_large(due):
            return []
        things: list[Piece | Die] = [*open_, *dice]
        for thing in things:
            due[regions.under(thing.at, thing.sides)] = False
        return list(filter(_is_large, patches_of(due)))

    def _steps(self, view: View, zone: Zone) -> Steps[list[Pose]]:
        """They begin when the searches before them have ended, and by then some of the zone may be out of date."""
        regions = self._regions
        known = self._known(view)
        squares = zone.squares.copy()
        for pose in known.open_:
            squares[regions.under(pose.piece.at, pose.piece.sides)] = False
        if not zone.is_first:
            stirred = squares & grown(regions.stirred_at > view.t)
            self.owe(stirred)
            squares &= ~stirred & regions.drawn
        if self._deck.is_slow and known.scale and not zone.is_first and _is_large(squares):
            yield OUTLINER
            squares &= ~_hands(view, zone, WIDTH * known.scale)
        margin = (FIRST_MARGIN if zone.is_first else MARGIN) * regions.square
        poses = []
        for patch in filter(_is_large, patches_of(squares)):
            part = Zone(*regions.box(patch), patch).part(view.picture, margin)
            is_outdated = partial(self._has_stirred, patch, math.inf if zone.is_first else view.t)
            poses += (yield from unless(is_outdated, self._deck.find(view.picture, *part, known))) or []
        yield LAYING * len(poses)
        return poses

    def _has_stirred(self, patch: Array, since: float) -> bool:
        """Then it is searched again once it is still."""
        has_stirred = bool((self._regions.stirred_at[patch] > since).mean() > 0.5)
        self._owed |= patch & has_stirred
        return has_stirred


def _hands(view: View, zone: Zone, width: float) -> Array:
    """Their squares, with their outlines and shadows."""
    part, origin = zone.part(view.picture, width / 2)
    skin = view.hands.surface(find_outlines(part, width, SHOWN), origin, nets.HAND) > SKIN
    return grown(in_squares(skin), 2)


def _is_large(patch: Array) -> bool:
    return int(np.count_nonzero(patch)) >= LEAST_SQUARES
