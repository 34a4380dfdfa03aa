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
from vision.read.keypoints import Keypoints, Matches
from vision.read.mats.mat import EDGE, LENGTH, RIM, Known, Mat, Pose, Traits
from vision.read.steps import Steps
from vision.scene import Array

KEPT, SHOWN = 132, 104  # pixels along a card: of its picture, and as keypoints are sought
USUAL_ACROSS = 11  # card lengths in the picture's width
SIZES = 1.7  # by which a card may be larger or smaller than expected
RIVALS, AGREEING, LEAST_FIT = 6, 4, 0.35
ROUGH_SLACK, SLACK = 0.6, 0.15  # of a step in the picture, since no two lie alike to a fraction of a pixel
FAR_WORSE = 2
OWN_KEYPOINTS, MOST_KEYPOINTS = 60, 700  # of each card, and of a search
ALIGNMENT, SKETCH = 1.5, 0.04  # their work
NOISE, UNLIKE = 0.15, 0.3  # of a pixel, in light and tint together
LEAD, LEAD_UNDER_DICE, LEAD_OVER_MISSING = 0.5, 3, 12  # sums of such gaps, by which one card beats another
MOST_HIDDEN = 0.06  # of what no die can cover. A hand may lie on the one sign that tells two cards apart


def _layers(traits: Traits) -> Array:
    return np.concatenate([traits.light[None], traits.tints])


def _gaps(mat: Mat, seen: Traits) -> Array:
    """How far each pixel is from the mat's own, in this light."""
    gaps = _layers(seen) - _layers(mat.traits)
    dots = np.sort(gaps[:, ::4, ::4].reshape(3, -1))
    gaps = abs(gaps - dots[:, dots.shape[1] // 2, None, None]) - SLACK * mat.steps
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


def _winners(gaps: dict[Mat, Array], known: Known) -> list[Mat]:
    """One mat with its copies, or none."""
    behind = {mat: max(_lead(others, own) for others in gaps.values()) for mat, own in gaps.items()}
    if any((own > 2 * UNLIKE).sum() < EDGE**2 / 8 for own in gaps.values()):
        unbeaten = [mat for mat in gaps if behind[mat] < LEAD]
    else:  # dice may hide all that tells a card from its like. Then it is the one that has just been moved
        unbeaten = [mat for mat in gaps if mat in known.missing and behind[mat] < LEAD_OVER_MISSING]
        unbeaten = unbeaten if len(unbeaten) == 1 else [mat for mat in gaps if behind[mat] < LEAD_UNDER_DICE]
    prints = {mat.copy_of or mat.name for mat in unbeaten}
    copies = [mat for mat in gaps if (mat.copy_of or mat.name) in prints and behind[mat] < LEAD_OVER_MISSING]
    return copies if len(prints) == 1 else []


class Pictured:
    is_slow = True

    def __init__(self, mats: Sequence[Mat]) -> None:
        aspect = float(np.median([mat.picture.shape[0] / mat.picture.shape[1] for mat in mats]))
        self._mats = [
            replace(mat, picture=resized(mat.picture, KEPT, KEPT * aspect), photographed=True) for mat in mats
        ]
        self._keypoints = Keypoints([resized(mat.picture, SHOWN, SHOWN * aspect) for mat in mats], OWN_KEYPOINTS)
        self._met: set[Mat] = set()

    @cached_property
    def _sketches(self) -> tuple[Array, Array]:
        """Every other pixel of each mat, and the slack that it is given."""
        layers = np.stack([_layers(mat.traits)[:, ::2, ::2] for mat in self._mats])
        return layers, ROUGH_SLACK * np.stack([mat.steps[:, ::2, ::2] for mat in self._mats])

    def _likeliest(self, seen: Traits) -> list[Mat]:
        """At a glance. Those that fit far worse than the first are left out."""
        layers, slack = self._sketches
        gaps = _layers(seen)[:, ::2, ::2] - layers
        dots = np.sort(gaps[:, :, ::3, ::3].reshape(len(gaps), 3, -1))
        gaps = abs(gaps - dots[:, :, dots.shape[2] // 2, None, None]) - slack
        misfits = gaps.clip(0).sum(1)[:, 1:-1, 1:-1].clip(0, UNLIKE).sum((1, 2))
        return [self._mats[i] for i in np.argsort(misfits) if misfits[i] < FAR_WORSE * misfits.min() + EDGE / 4]

    def _guesses(self, matches: Matches, origin: complex, zoom: float) -> Iterator[Pose]:
        """Each keypoint says how the card lies. Those most agreed with go first."""
        usable = np.flatnonzero((matches.likeness > 0.88) & (abs(np.log(abs(matches.turns))) < np.log(SIZES)))
        usable = usable[np.argsort(-matches.likeness[usable])[:MOST_KEYPOINTS]]
        places = (matches.places[usable] + 0.5 + 0.5j) / zoom - 0.5 - 0.5j + origin
        on_mat = (matches.on_card[usable] + 0.5 + 0.5j) * LENGTH / SHOWN - 0.5 - 0.5j
        turns = matches.turns[usable] * SHOWN / LENGTH / zoom
        middles = places + turns * (complex(*self._mats[0].size) / 2 - on_mat)
        near = (abs(middles[:, None] - middles) < 12 * abs(turns)) & (abs(turns[:, None] - turns) < 0.35 * abs(turns))
        told = np.zeros(len(near), bool)
        for first in np.argsort(-near.sum(1)):
            if told[first] or (agreeing := near[first] & ~told).sum() < AGREEING:
                continue
            told |= agreeing
            printed, seen = (np.column_stack([z.real, z.imag]) for z in (on_mat[agreeing], places[agreeing]))
            matrix, _ = cv2.estimateAffinePartial2D(printed, seen, ransacReprojThreshold=2)
            if matrix is not None and 1 / SIZES < abs(across := complex(*matrix[:, 0])) * zoom * LENGTH / SHOWN < SIZES:
                votes = np.bincount(matches.owners[usable[agreeing]], 1 / matches.sharers[usable[agreeing]])
                yield Pose(self._mats[votes.argmax()], complex(*matrix[:, 2]), across, across * 1j)

    def _named(self, guess: Pose, picture: Pyramid, known: Known, found: list[Pose]) -> Steps[Pose | None]:
        yield ALIGNMENT
        guess = guess.aligned(picture)
        seen = guess.seen(picture)
        if guess.mat.fit(seen) < LEAST_FIT:
            return None
        yield SKETCH * len(self._mats)
        likely = [mat for mat in self._likeliest(seen) if all(pose.mat is not mat for pose in known.open_)]
        rivals = likely[:RIVALS] + [mat for mat in likely[RIVALS : 3 * RIVALS] if mat in known.missing]
        poses = dict[Mat, Pose]()
        gaps = dict[Mat, Array]()
        for mat in rivals:
            yield ALIGNMENT
            poses[mat] = replace(guess, mat=mat).aligned(picture)
            gaps[mat] = _gaps(mat, poses[mat].seen(picture))
        yield ALIGNMENT
        # Of copies, it is the one that has just been moved, or else one that has not been on the table yet.
        elsewhere = {pose.mat for pose in found}
        winners = _winners(gaps, known)
        winners.sort(key=lambda mat: (mat in elsewhere, mat not in known.missing, mat in self._met, mat.name))
        return poses[winners[0]] if winners and _is_uncovered(poses[winners[0]], picture) else None

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> Steps[list[Pose]]:
        self._met |= {*known.missing, *(pose.mat for pose in known.open_)}
        length = known.scale * LENGTH if known.scale else max(picture.image.shape) / USUAL_ACROSS
        if max(part.image.shape) < length:  # a die has come or gone
            return []
        if not (matches := (yield from self._keypoints.match(part.scaled(SHOWN / length)))):
            return []
        found: list[Pose] = []
        tries = 2 + round(3 * part.image[..., 0].size / length**2)
        for guess in islice(self._guesses(matches, origin, SHOWN / length), tries):
            is_new = not any(pose.piece.holds(guess.piece.at) for pose in (*found, *known.open_))
            if is_new and (pose := (yield from self._named(guess, picture, known, found))):
                found.append(pose)
        return found
