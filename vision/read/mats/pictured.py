"""Finds an owner's mats by their pictures, also under dice.

Keypoints say where one lies. The cards of a box share most of their picture, so each is then held against that place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from vision.pixels import Pyramid, resized
from vision.read.mats.mat import EDGE, LENGTH, RIM, Known, Mat, Pose, Traits
from vision.read.printed import keypoints
from vision.scene import Array

SHOWN = 132  # pixels along a card, as keypoints are sought
USUAL_ACROSS = 11  # card lengths in the picture's width
SIZES = 1.7  # by which a card may be larger or smaller than expected
RIVALS, AGREEING, LEAST_FIT = 6, 4, 0.35
ROUGH_SLACK, SLACK = 0.6, 0.15  # of a step in the picture, since no two lie alike to a fraction of a pixel
MOST_KEYPOINTS = 700
SAME_LOOK, SAME_PLACE = 0.95, 1.5  # of a keypoint on two cards; in pixels
NOISE, UNLIKE = 0.15, 0.3  # of a pixel, in light and tint together
LEAD, LEAD_UNDER_DICE, LEAD_OVER_MISSING = 0.5, 3, 12  # sums of such gaps, by which one card beats another
MOST_HIDDEN = 0.06  # of what no die can cover. A hand may lie on the one sign that tells two cards apart


def _gaps(mat: Mat, seen: Traits, slack: float) -> Array:
    """How far each pixel is from the mat's own, in this light."""
    gaps = np.concatenate([(seen.light - mat.traits.light)[None], seen.tints - mat.traits.tints])
    dots = np.sort(gaps[:, ::4, ::4].reshape(3, -1))
    gaps = abs(gaps - dots[:, dots.shape[1] // 2, None, None]) - slack * mat.steps
    inner: Array = gaps.clip(0).sum(0)[RIM:-RIM, RIM:-RIM]
    return inner


def _is_uncovered(pose: Pose, picture: Pyramid) -> bool:
    mat = pose.mat
    hidden = mat.unlike(pose.seen(picture)).astype(np.uint8)
    for space in mat.spaces:
        reach = round(EDGE * (0.8 + 0.5 * mat.storeys))
        cv2.circle(hidden, (round(LENGTH * space.real), round(LENGTH * space.imag)), reach, 0, -1)
    return bool(hidden.mean() < MOST_HIDDEN)


def _lead(gaps: Array, others: Array) -> float:
    """Where neither card fits, a die lies, and says nothing."""
    telling = (np.minimum(gaps, others) < UNLIKE) & (abs(others - gaps) > NOISE)
    return float((others - gaps)[telling].clip(-2 * UNLIKE, 2 * UNLIKE).sum())


class Pictured:
    def __init__(self, mats: Sequence[Mat]) -> None:
        aspect = float(np.median([mat.picture.shape[0] / mat.picture.shape[1] for mat in mats]))
        self._mats = [
            replace(mat, picture=resized(mat.picture, SHOWN, SHOWN * aspect), photographed=True) for mat in mats
        ]

    @cached_property
    def _keypoints(self) -> list[Array]:
        """One that several cards share is kept once, since matching them is most of a search."""
        places, spans, looks = keypoints(self._mats[0].picture)
        owners = np.zeros(len(places), int)
        sharers = np.ones(len(places))
        for owner, mat in enumerate(self._mats[1:], 1):
            its_places, its_spans, its_looks = keypoints(mat.picture)
            same = (its_looks @ looks.T > SAME_LOOK) & (abs(its_places[:, None] - places) < SAME_PLACE)
            new = ~same.any(1)
            places = np.append(places, its_places[new])
            spans = np.append(spans, its_spans[new])
            looks = np.vstack([looks, its_looks[new]])
            owners = np.append(owners, np.full(new.sum(), owner))
            sharers = np.append(sharers + same.any(0), np.ones(new.sum()))
        on_mat = (places + 0.5 + 0.5j) * LENGTH / SHOWN - 0.5 - 0.5j
        return [on_mat, spans * LENGTH / SHOWN, looks, owners, sharers]

    def _guesses(self, part: Pyramid, origin: complex, zoom: float) -> Iterator[Pose]:
        """Each keypoint says how the card lies. Those most agreed with go first."""
        on_mat, own_spans, own_looks, owners, sharers = self._keypoints
        places, spans, looks = keypoints(part.scaled(zoom))
        if not (len(looks) and len(own_looks)):
            return
        likeness = looks @ own_looks.T
        own = likeness.argmax(1)
        best = likeness[np.arange(len(own)), own]
        turns = spans / own_spans[own] * LENGTH / SHOWN
        usable = (best > 0.88) & (abs(np.log(abs(turns))) < np.log(SIZES))
        usable = np.flatnonzero(usable)[np.argsort(-best[usable])[:MOST_KEYPOINTS]]
        own = own[usable]
        places = (places[usable] + 0.5 + 0.5j) / zoom - 0.5 - 0.5j + origin
        turns = turns[usable] * SHOWN / LENGTH / zoom
        middles = places + turns * (complex(*self._mats[0].size) / 2 - on_mat[own])
        near = (abs(middles[:, None] - middles) < 12 * abs(turns)) & (abs(turns[:, None] - turns) < 0.35 * abs(turns))
        told = np.zeros(len(near), bool)
        for first in np.argsort(-near.sum(1)):
            if told[first] or (agreeing := near[first] & ~told).sum() < AGREEING:
                continue
            told |= agreeing
            printed, seen = (np.column_stack([z.real, z.imag]) for z in (on_mat[own[agreeing]], places[agreeing]))
            matrix, _ = cv2.estimateAffinePartial2D(printed, seen, ransacReprojThreshold=2)
            if matrix is not None and 1 / SIZES < abs(across := complex(*matrix[:, 0])) * zoom * LENGTH / SHOWN < SIZES:
                mat = self._mats[np.bincount(owners[own[agreeing]], 1 / sharers[own[agreeing]]).argmax()]
                yield Pose(mat, complex(*matrix[:, 2]), across, across * 1j)

    def _named(self, guess: Pose, picture: Pyramid, known: Known) -> Pose | None:
        guess = guess.aligned(picture)
        seen = guess.seen(picture)
        if guess.mat.fit(seen) < LEAST_FIT:
            return None
        others = (mat for mat in self._mats if all(pose.mat is not mat for pose in known.open_))
        likely = sorted(others, key=lambda mat: _gaps(mat, seen, ROUGH_SLACK).clip(0, UNLIKE).sum())
        rivals = likely[:RIVALS] + [mat for mat in likely[RIVALS : 3 * RIVALS] if mat in known.missing]
        poses = {mat: replace(guess, mat=mat).aligned(picture) for mat in rivals}
        gaps = {mat: _gaps(mat, pose.seen(picture), SLACK) for mat, pose in poses.items()}
        behind = {mat: max(_lead(gaps[other], gaps[mat]) for other in rivals) for mat in rivals}
        if any((gaps[mat] > 2 * UNLIKE).sum() < EDGE**2 / 8 for mat in rivals):
            unbeaten = [mat for mat in rivals if behind[mat] < LEAD]
        else:  # dice may hide all that tells a card from its like. Then it is the one that has just been moved
            unbeaten = [mat for mat in rivals if mat in known.missing and behind[mat] < LEAD_OVER_MISSING]
            unbeaten = unbeaten if len(unbeaten) == 1 else [mat for mat in rivals if behind[mat] < LEAD_UNDER_DICE]
        pose = poses[unbeaten[0]] if len(unbeaten) == 1 else None
        return pose if pose and _is_uncovered(pose, picture) else None

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> list[Pose]:
        length = known.scale * LENGTH if known.scale else max(picture.image.shape) / USUAL_ACROSS
        if max(part.image.shape) < length:  # a die has come or gone
            return []
        found: list[Pose] = []
        for guess in islice(
            self._guesses(part, origin, SHOWN / length), 2 + round(3 * part.image[..., 0].size / length**2)
        ):
            if not any(pose.piece.holds(guess.piece.at) for pose in (*found, *known.open_)) and (
                pose := self._named(guess, picture, known)
            ):
                found.append(pose)
        return found
