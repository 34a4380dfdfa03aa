"""Finds an owner's mats by their pictures, also under dice.

Keypoints say where one lies. The cards of a box share most of their picture, so each is then held against that place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from vision import nets
from vision.mats.mat import EDGE, LENGTH, RIM, Known, Mat, Pose, Traits
from vision.pixels import Array, Pyramid, resized
from vision.prints import keypoints
from vision.rectangles import find_rectangles

PICTURE = 288  # pixels along a stored card
SHOWN = 132  # and as keypoints are sought
USUAL_ACROSS = 11  # card lengths in the picture's width
RIVALS, AGREEING = 5, 4
ALIKE, UNLIKE = 0.16, 0.34  # a pixel, in light and tint together
LEAD = 4  # square millimetres by which a card must be likelier than the next
MOST_HIDDEN = 0.06  # of what no die can cover. A hand may lie on the one sign that tells two cards apart


def card_shown(frame: Array) -> Array | None:
    """The one card that lies under the camera, the way up that it is seen."""
    picture = Pyramid(frame)
    if len(cards := find_rectangles(picture)) != 1:
        return None
    (card,) = cards
    across = card.axis * (1 if card.axis.real >= 0 else -1) * card.length / PICTURE
    size = PICTURE, round(PICTURE * card.width / card.length)
    level, at, across = picture.close_up(card.at, across, 0.8)
    return nets.cut(level, at, across, size)


def _gaps(mat: Mat, seen: Traits) -> Array:
    """How far each pixel is from the mat's own, in this light."""
    gaps = np.concatenate([(seen.light - mat.traits.light)[None], seen.tints - mat.traits.tints])
    dots = np.sort(gaps[:, ::4, ::4].reshape(3, -1))
    inner: Array = abs(gaps - dots[:, dots.shape[1] // 2, None, None]).sum(0)[RIM:-RIM, RIM:-RIM]
    return inner


def _is_uncovered(pose: Pose, picture: Pyramid) -> bool:
    mat = pose.mat
    hidden = mat.unlike(pose.seen(picture)).astype(np.uint8)
    for space in mat.spaces:
        reach = round(EDGE * (0.8 + 0.5 * mat.storeys))
        cv2.circle(hidden, (round(LENGTH * space.real), round(LENGTH * space.imag)), reach, 0, -1)
    return bool(hidden.mean() < MOST_HIDDEN)


class Pictured:
    def __init__(self, mats: Sequence[Mat]) -> None:
        aspect = float(np.median([mat.picture.shape[0] / mat.picture.shape[1] for mat in mats]))
        self._mats = [replace(mat, picture=resized(mat.picture, SHOWN, SHOWN * aspect)) for mat in mats]

    @cached_property
    def _keypoints(self) -> list[Array]:
        places, spans, looks = zip(*(keypoints(mat.picture) for mat in self._mats), strict=True)
        owners = np.repeat(np.arange(len(places)), list(map(len, places)))
        on_mat = (np.concatenate(places) + 0.5 + 0.5j) * LENGTH / SHOWN - 0.5 - 0.5j
        return [on_mat, np.concatenate(spans) * LENGTH / SHOWN, np.concatenate(looks), owners]

    def _guesses(self, part: Pyramid, origin: complex, zoom: float) -> Iterator[Pose]:
        """Each keypoint says how the card lies. Those most agreed with go first."""
        on_mat, own_spans, own_looks, owners = self._keypoints
        places, spans, looks = keypoints(part.scaled(zoom))
        if not (len(looks) and len(own_looks)):
            return
        likeness = looks @ own_looks.T
        usable = likeness.max(1) > 0.88
        own, places = likeness.argmax(1)[usable], (places[usable] + 0.5 + 0.5j) / zoom - 0.5 - 0.5j + origin
        turns = spans[usable] / zoom / own_spans[own]
        middles = places + turns * (complex(*self._mats[0].size) / 2 - on_mat[own])
        near = (abs(middles[:, None] - middles) < 12 * abs(turns)) & (abs(turns[:, None] / turns - 1) < 0.35)
        while near.any() and (agreeing := near[near.sum(1).argmax()].copy()).sum() >= AGREEING:
            near[agreeing] = near[:, agreeing] = False
            printed, seen = (np.column_stack([z.real, z.imag]) for z in (on_mat[own[agreeing]], places[agreeing]))
            matrix, _ = cv2.estimateAffinePartial2D(printed, seen, ransacReprojThreshold=2)
            if matrix is not None and 0.6 < abs(across := complex(*matrix[:, 0])) * zoom * LENGTH / SHOWN < 1.7:
                mat = self._mats[np.bincount(owners[own[agreeing]]).argmax()]
                yield Pose(mat, complex(*matrix[:, 2]), across, across * 1j)

    def _named(self, guess: Pose, picture: Pyramid, known: Sequence[Pose]) -> Pose | None:
        guess = guess.aligned(picture)
        turned = replace(
            guess, origin=guess.place(complex(*guess.mat.size) - 1 - 1j), across=-guess.across, down=-guess.down
        )
        ways = [(way, way.seen(picture)) for way in (guess, turned)]
        if guess.mat.fit(ways[0][1]) < 0.3:
            return None
        rough = [
            (_gaps(mat, seen).clip(0, UNLIKE).sum(), replace(way, mat=mat)) for way, seen in ways for mat in self._mats
        ]
        rough.sort(key=lambda rival: rival[0])
        # Dice hide what tells a card from its like, so those that lay on the table before are always among the rivals.
        before = [pose.mat for pose in known[-20:]]
        rivals = [pose for _, pose in rough[:RIVALS]]
        rivals += islice((pose for _, pose in rough if pose.mat in before and pose not in rivals), 2)
        gaps = {pose: _gaps(pose.mat, pose.seen(picture)) for pose in (pose.aligned(picture) for pose in rivals)}

        def lead(pose: Pose, other: Pose) -> int:
            """Where neither fits, a die lies, and says nothing."""
            for_it, against = (
                ((gaps[a] < ALIKE) & (gaps[b] > UNLIKE)).sum() for a, b in ((pose, other), (other, pose))
            )
            return int(for_it - against)

        unbeaten = [pose for pose in gaps if all(lead(other, pose) < LEAD for other in gaps)]
        unbeaten = [pose for pose in unbeaten if pose.mat in before] or unbeaten
        is_one = len({pose.mat for pose in unbeaten}) == 1
        return unbeaten[0] if is_one and _is_uncovered(unbeaten[0], picture) else None

    def find(self, picture: Pyramid, part: Pyramid, origin: complex, known: Known) -> list[Pose]:
        length = known.seen[-1].piece.length if known.seen else max(picture.image.shape) / USUAL_ACROSS
        if max(part.image.shape) < length:  # a die has come or gone
            return []
        found: list[Pose] = []
        for guess in islice(
            self._guesses(part, origin, SHOWN / length), 2 + round(3 * part.image[..., 0].size / length**2)
        ):
            if not any(pose.piece.holds(guess.piece.at) for pose in (*found, *known.open_)) and (
                pose := self._named(guess, picture, known.seen)
            ):
                found.append(pose)
        return found
