"""Knows printed cards by their pictures, whole or by the one end that shows in a line.

Keypoints say where a card may lie. Each such place is straightened and compared with every picture, since the cards
of one box often share all but a numeral.
"""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from vision.pixels import Pyramid, first_of_each, resized
from vision.read.matching import RIM, SLACK, WIDTH, Part, grey, unit
from vision.scene import Array, Piece

END = 0.27  # of a card's length: as much as must show
LEAST_FIT, LEAST_CONFIDENCE = 0.8, 0.4
DOUBTFUL_FLAW, WORST_FLAW = 0.3, 0.35
RIVALS = 24
SPEAKERS = 2  # keypoints that are tried for one place, since the first may be of the wrong card
TRIES = 3  # places, for each card's area that is searched


def keypoints(image: Array) -> tuple[Array, Array, Array]:
    """Their places, their sizes and angles, and their looks."""
    points, looks = cv2.SIFT.create(contrastThreshold=0.025).detectAndCompute(grey(image), None)
    places = np.array([complex(*point.pt) for point in points], complex)
    spans = np.array([cmath.rect(point.size, math.radians(point.angle)) for point in points], complex)
    return places, spans, unit(np.sqrt(looks)) if points else np.zeros((0, 128), np.float32)


@dataclass(frozen=True)
class Match:
    card: Piece
    fit: float
    whole: bool


class Prints:
    """`named` pictures are upright cards. `beside_indices` says that ordinary indices are to be read as well."""

    def __init__(self, named: Sequence[tuple[str, Array]], beside_indices: bool = False) -> None:
        self.beside_indices = beside_indices
        self._length = round(WIDTH * float(np.median([picture.shape[0] / picture.shape[1] for _, picture in named])))
        pictures = [resized(picture, WIDTH, self._length) for _, picture in named]
        # Either way up, so that number ^ 1 is the same card turned round.
        self._names = [name for name, _ in named for _ in range(2)]
        turned = [np.ascontiguousarray(picture[::way, ::way]) for picture in pictures for way in (1, -1)]
        self._whole, self._end = Part(turned, self._length - RIM), Part(turned, round(END * self._length))
        places, spans, looks = zip(*map(keypoints, pictures), strict=True)
        self._numbers = np.repeat(np.arange(len(pictures)) * 2, list(map(len, places)))
        self._to_middle = complex(WIDTH - 1, self._length - 1) / 2 - np.concatenate(places)
        self._spans = np.concatenate(spans)
        self._looks = np.concatenate(looks)

    def _read(self, picture: Pyramid, part: Part, guess: Piece, number: int | None) -> Match | None:
        guess = replace(guess, length=guess.width * self._length / WIDTH)
        whole = part is self._whole
        patch = part.patch(picture, guess)

        def starts() -> Iterator[int]:
            """A keypoint can have the right place and the wrong card."""
            if number is not None:
                yield number
            if number is None or whole:
                yield part.likeliest(patch)[0]

        fitting = (part.compare(patch, guess, start) for start in starts())
        if not (first := next((fit for fit in fitting if fit and fit.fit >= LEAST_FIT - 0.15), None)):
            return None
        patch = part.patch(picture, first.card)
        rivals = dict[str, int]()
        for rival in part.likeliest(patch):
            rivals.setdefault(self._names[rival], rival)
        tries = ((name, part.compare(patch, first.card, n)) for name, n in islice(rivals.items(), RIVALS))
        fits = {name: fit for name, fit in tries if fit}
        best = max(fits.values(), key=lambda fit: min(map(fit.odds_against, fits.values())), default=None)
        if not best or best.fit < LEAST_FIT or best.flaw > WORST_FLAW:
            return None
        odds = {name: fit.odds_against(best) for name, fit in fits.items()}
        total = sum(odds.values()) + (best.flaw / DOUBTFUL_FLAW) ** 8  # it may be none of them
        likely = ((name, round(odd / total, 4)) for name, odd in odds.items() if odd / total > 0.01)
        readings = tuple(sorted(likely, key=lambda reading: -reading[1])[:3])
        marks = tuple(best.card.point(0, end * (1 - END) / 2) for end in ((-1, 1) if whole else (-1,)))
        return Match(replace(best.card, readings=readings, marks=marks), best.fit, whole) if readings else None

    def _matches(self, picture: Pyramid, guess: Piece, number: int | None) -> list[Match]:
        if whole := self._read(picture, self._whole, guess, number):
            return [whole]
        ways = (guess, number), (replace(guess, axis=-guess.axis), None if number is None else number ^ 1)
        ends = [match for way in ways if (match := self._read(picture, self._end, *way))]
        # An end tells where exactly the card lies, and from there all of it may fit after all.
        for end in (end for end in ends if abs(end.card.at - guess.at) > guess.width * SLACK / WIDTH):
            if whole := self._read(picture, self._whole, end.card, None):
                return [whole]
        return [end for end in ends if end.card.confidence >= LEAST_CONFIDENCE]

    def _guesses(
        self, picture: Pyramid, width: float, open_: Callable[[complex], bool], sizes: float = 1.3
    ) -> Iterator[tuple[Piece, int]]:
        """Each keypoint says how the card lies if it is the one that it looks like. Those most agreed with go first."""
        zoom = WIDTH / width
        places, spans, looks = keypoints(picture.scaled(zoom))
        if not len(looks) or not len(self._looks):
            return
        likeness = looks @ self._looks.T
        known = likeness.argmax(1)
        alike = likeness.max(1)
        turns = spans / self._spans[known]
        middles = places + turns * self._to_middle[known]
        usable = np.flatnonzero((alike > 0.85) & (abs(np.log(abs(turns))) < np.log(sizes)))
        near = abs(middles[usable, None] - middles[usable]) < WIDTH / 6
        near &= abs((turns[usable, None] / turns[usable]) ** 2 - 1) < 0.6
        told = np.zeros(len(usable), int)
        for i in np.argsort(-(near @ (alike[usable] - 0.8))):
            agreeing = usable[near[i]]
            point = usable[i]
            if told[i] < SPEAKERS and open_(places[point] / zoom):
                told += near[i]
                turn = (turns[agreeing] * np.sign((turns[agreeing] / turns[point]).real)).mean()
                at = (places[point] + turn * self._to_middle[known[point]]) / zoom
                size = abs(turn) * width
                yield Piece(complex(at), complex(turn * 1j / abs(turn)), size, size, True), self._numbers[known[point]]

    def at(self, picture: Pyramid, places: Sequence[Piece]) -> list[Piece]:
        """Those of these outlines that hold a whole known card."""
        return [match.card for place in places if (match := self._read(picture, self._whole, place, None))]

    def again(self, picture: Pyramid, card: Piece) -> Piece | None:
        """What lies where a card did, whole or by one end."""
        return next((match.card for match in self._matches(picture, card, None)), None)

    def measure(self, picture: Pyramid, about: float) -> float | None:
        """How wide a card is in this picture, if it shows a whole one."""
        guesses = islice(self._guesses(picture, about, lambda _: True, sizes=2.5), 3 * TRIES)
        matches = (self._read(picture, self._whole, guess, number) for guess, number in guesses)
        return next((match.card.width for match in matches if match), None)

    def find(
        self, picture: Pyramid, width: float, hints: Sequence[Piece] = (), within: tuple[Pyramid, complex] | None = None
    ) -> list[Piece]:
        """`width` is about a card's, `hints` are places where one may lie, and `within` is the part to search."""
        found: list[Match] = []
        part, origin = within or (picture, 0j)

        def is_open(at: complex) -> bool:
            return not any(_shows(match, at + origin) for match in found)

        def look_at(guess: Piece, number: int | None) -> None:
            if all(abs(guess.at - match.card.at) > 0.15 * width for match in found):
                found.extend(self._matches(picture, guess, number))

        for hint in hints:
            look_at(hint, None)
        tries = round(TRIES * part.image[..., 0].size / width**2 * WIDTH / self._length)
        for guess, number in islice(self._guesses(part, width, is_open), tries):
            look_at(guess.shifted(origin), number)
        return _believable(found, width)


def _shows(match: Match, at: complex) -> bool:
    offset = (at - match.card.at) / match.card.axis
    along = offset.real / match.card.length + 0.5
    return abs(offset.imag) < match.card.width / 2 and 0 < along < (1 if match.whole else END)


def _believable(found: list[Match], width: float) -> list[Piece]:
    """An end alone is weak evidence: it must be in scale, and not lie on a whole card."""
    wholes = [match for match in found if match.whole]
    width = float(np.median([match.card.width for match in wholes])) if wholes else width
    ends = [
        match
        for match in found
        if not match.whole
        and 0.85 < match.card.width / width < 1.18
        and not any(_shows(whole, match.card.marks[0]) for whole in wholes)
    ]
    cards = [match.card for match in sorted(wholes + ends, key=lambda match: (not match.whole, -match.fit))]
    for places, reach in ((lambda card: card.marks[0]), 0.25), ((lambda card: card.at), 0.15):
        cards = [
            cards[i] for i in first_of_each(np.array(list(map(places, cards))), np.full(len(cards), reach * width))
        ]
    return cards
