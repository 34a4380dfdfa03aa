"""Knows printed cards by their pictures, whole or by the one end that shows in a line.

Keypoints say where a card may lie. Each such place is straightened and compared with every picture, since the cards
of one box often share all but a numeral.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat, takewhile

import numpy as np

from vision.pixels import Pyramid, first_of_each, resized
from vision.read.keypoints import Keypoints, Matches
from vision.read.matching import RIM, SLACK, WIDTH, Fit, Part
from vision.read.steps import Steps, at_once
from vision.scene import SURE, Array, Piece

END = 0.27  # of a card's length: as much as must show
LEAST_FIT, LEAST_CONFIDENCE = 0.8, 0.4
DOUBTFUL_FLAW, WORST_FLAW = 0.3, 0.35
RIVALS, NEAREST = 8, 2
COMPARISON = 1.1  # its work, for a whole card
MOST_KEYPOINTS = 600
LEAST_SUPPORT = 0.14  # one keypoint that is very like a stored one, or two that agree
SPEAKERS = 2  # keypoints that are tried for one place, since the first may be of the wrong card
TRIES = 3  # places, for each card's area that is searched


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
        self._keypoints = Keypoints(pictures)

    def _read(self, picture: Pyramid, part: Part, guess: Piece, number: int | None) -> Steps[Match | None]:
        guess = replace(guess, length=guess.width * self._length / WIDTH)
        whole = part is self._whole
        work = COMPARISON * (1 if whole else 2 * END)
        yield work * (1 + whole + (number is None))
        patch = part.patch(picture, guess)

        def starts() -> Iterator[tuple[int, complex]]:
            """A keypoint can have the right place and the wrong card."""
            if number is not None:
                yield number, 0
            if number is None:
                yield part.nearest(patch)
            elif whole:
                yield part.likeliest(patch)[0], 0

        fitting = (part.compare(patch, guess, *start) for start in starts())
        if not (first := next((fit for fit in fitting if fit and fit.fit >= LEAST_FIT - 0.15), None)):
            return None
        patch = part.patch(picture, first.card)
        rivals = dict[str, int]()
        for rival in part.likeliest(patch):
            rivals.setdefault(self._names[rival], rival)
        if guess.confidence >= SURE:  # it is only read again, so the nearest rivals are check enough
            rivals = {
                name: n for place, (name, n) in enumerate(rivals.items()) if place < NEAREST or name == guess.card
            }
        fits = dict[str, Fit]()
        for name, rival in islice(rivals.items(), RIVALS):
            yield work
            if fit := part.compare(patch, first.card, rival):
                fits[name] = fit
        return _best(fits, whole)

    def _matches(self, picture: Pyramid, guess: Piece, number: int | None) -> Steps[list[Match]]:
        if whole := (yield from self._read(picture, self._whole, guess, number)):
            return [whole]
        ends = []
        for way in (guess, number), (replace(guess, axis=-guess.axis), None if number is None else number ^ 1):
            if end := (yield from self._read(picture, self._end, *way)):
                ends.append(end)
        # An end tells where exactly the card lies, and from there all of it may fit after all.
        for end in (end for end in ends if abs(end.card.at - guess.at) > guess.width * SLACK / WIDTH):
            if whole := (yield from self._read(picture, self._whole, end.card, None)):
                return [whole]
        return [end for end in ends if end.card.confidence >= LEAST_CONFIDENCE]

    def _guesses(
        self, matches: Matches, width: float, open_: Callable[[complex], bool], sizes: float = 1.3
    ) -> Iterator[tuple[Piece, int]]:
        """Each keypoint says how the card lies if it is the one that it looks like. Those most agreed with go first."""
        zoom = WIDTH / width
        places = matches.places
        turns = matches.turns
        to_middle = complex(WIDTH - 1, self._length - 1) / 2 - matches.on_card
        middles = places + turns * to_middle
        usable = np.flatnonzero((matches.likeness > 0.85) & (abs(np.log(abs(turns))) < np.log(sizes)))
        usable = usable[np.argsort(-matches.likeness[usable])[:MOST_KEYPOINTS]]
        near = abs(middles[usable, None] - middles[usable]) < WIDTH / 6
        near &= abs((turns[usable, None] / turns[usable]) ** 2 - 1) < 0.6
        told = np.zeros(len(usable), int)
        support = near @ (matches.likeness[usable] - 0.8)
        for i in np.argsort(-support)[: np.count_nonzero(support > LEAST_SUPPORT)]:
            agreeing = usable[near[i]]
            point = usable[i]
            if told[i] < SPEAKERS and open_(places[point] / zoom):
                told += near[i]
                turn = (turns[agreeing] * np.sign((turns[agreeing] / turns[point]).real)).mean()
                at = (places[point] + turn * to_middle[point]) / zoom
                size = abs(turn) * width
                yield Piece(complex(at), complex(turn * 1j / abs(turn)), size, size, True), 2 * matches.owners[point]

    def at(self, picture: Pyramid, places: Sequence[Piece]) -> Steps[list[Piece]]:
        """Those of these outlines that hold a whole known card."""
        cards = []
        for place in places:
            if match := (yield from self._read(picture, self._whole, place, None)):
                cards.append(match.card)
        return cards

    def again(self, picture: Pyramid, card: Piece) -> Piece | None:
        """What lies where a card did, whole or by one end."""
        return next((match.card for match in at_once(self._matches(picture, card, None))), None)

    def measure(self, picture: Pyramid, about: float) -> Steps[float | None]:
        """How wide a card is in this picture, if it shows a whole one."""
        matches = yield from self._keypoints.match(picture.scaled(WIDTH / about))
        for guess in islice(self._guesses(matches, about, lambda _: True, sizes=2.5), 3 * TRIES) if matches else ():
            if match := (yield from self._read(picture, self._whole, *guess)):
                return match.card.width
        return None

    def find(
        self,
        picture: Pyramid,
        width: float,
        hints: Sequence[Piece] = (),
        within: tuple[Pyramid, complex] | None = None,
        known: Sequence[Piece] = (),
        will_do: Callable[[Piece], bool] = lambda _: False,
        patience: float = math.inf,
    ) -> Steps[list[Piece]]:
        """`width` is about a card's, `hints` are places where one may lie, and `within` is the part to search.

        No card lies on those that are `known`. The search ends at the first whole card that `will_do`, and leaves the
        keypoints when they have misled it `patience` times in a row.
        """
        found: list[Match] = []
        part, origin = within or (picture, 0j)

        def is_open(at: complex) -> bool:
            is_found = any(_shows(match, at + origin) for match in found)
            return not (is_found or any(card.holds(at + origin) for card in known))

        matches = yield from self._keypoints.match(part.scaled(WIDTH / width))
        tries = round(TRIES * part.image[..., 0].size / width**2 * WIDTH / self._length)
        misses = 0
        likeliest = islice(self._guesses(matches, width, is_open), tries) if matches else ()
        guesses = takewhile(lambda _: misses < patience, likeliest)
        places = chain(((guess.shifted(origin), number) for guess, number in guesses), zip(hints, repeat(None)))
        for guess, number in places:
            if all(abs(guess.at - match.card.at) > 0.15 * width for match in found):
                new = yield from self._matches(picture, guess, number)
                misses = 0 if new else misses + 1
                found += new
            if any(match.whole and will_do(match.card) for match in found):
                break
        return _believable(found, width)


def _best(fits: dict[str, Fit], whole: bool) -> Match | None:
    best = max(fits.values(), key=lambda fit: min(map(fit.odds_against, fits.values())), default=None)
    if not best or best.fit < LEAST_FIT or best.flaw > WORST_FLAW:
        return None
    odds = {name: fit.odds_against(best) for name, fit in fits.items()}
    total = sum(odds.values()) + (best.flaw / DOUBTFUL_FLAW) ** 8  # it may be none of them
    likely = ((name, round(odd / total, 4)) for name, odd in odds.items() if odd / total > 0.01)
    readings = tuple(sorted(likely, key=lambda reading: -reading[1])[:3])
    marks = tuple(best.card.point(0, end * (1 - END) / 2) for end in ((-1, 1) if whole else (-1,)))
    return Match(replace(best.card, readings=readings, marks=marks), best.fit, whole) if readings else None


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
