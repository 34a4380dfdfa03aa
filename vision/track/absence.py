"""Tells when a covered piece has gone: only when its place is seen without it."""

from typing import Any

from vision.track.hands import RESTS_S
from vision.track.places import CALM_S
from vision.track.reader import Reader, View
from vision.track.track import REST_S, RESTLESS_S, Track

TOUCHED = 0.04  # of a card; a fingertip is about this much
SHADED_S = 2.5  # for which a place must look bare, if its own light has changed


def is_in_plain_view(track: Track, view: View) -> bool:
    place = track.place
    return place.share_of(view.hands.alive) <= TOUCHED and place.is_in_view(view.picture)


def is_under_a_still_hand(track: Track, view: View) -> bool:
    return track.place.share_of(view.hands.all) > TOUCHED


def looks_bare(track: Track, view: View) -> bool:
    return track.place.share_of(view.regions.stirring) < 0.5 and track.place.is_bare()


def has_stayed_bare(track: Track, view: View, reader: Reader[Any]) -> bool:
    """Ask in each frame in which it looks bare."""
    place = track.place
    t = view.t
    track.bare_at = t if track.bare_at is None else track.bare_at
    is_calm = place.share_of(t - view.regions.stirred_at < CALM_S / 2) < 0.2
    needed_s = SHADED_S if not place.is_plainly_surrounded() else REST_S if is_calm else RESTLESS_S
    if t - track.bare_at < needed_s:
        return False
    # What looks like a hand, but has lain still for long, is skin-coloured wood.
    if t - place.stirred_at < RESTS_S and reader.is_concealed(view, track.piece, place.inside):
        track.bare_at = t
        return False
    return True
