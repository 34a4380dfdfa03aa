"""Puts indices and outlines together into cards."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from statistics import median

import numpy as np

from vision.read.indices import Index
from vision.scene import CARDS, SURE, Piece

LEAST_CONFIDENCE = 0.4
ASPECT = 1.45
REACH = 0.68  # from an index to its card's centre, in card widths

Corners = list[Index]  # of one card, the clearest first


def _reach(index: Index) -> float:
    return abs(index.centre - index.at)


def _mirrored(index: Index) -> Index:
    """As if it were printed in the card's other top corner."""
    return replace(index, centre=index.at + ((index.centre - index.at) / index.step).conjugate() * index.step)


def is_in_corner(index: Index, outline: Piece) -> bool:
    along = (index.step / outline.axis).real
    offset = (outline.at - index.at) / (outline.axis if along > 0 else -outline.axis)
    in_place = 0.27 < offset.real / outline.length < 0.48 and 0.31 < abs(offset.imag) / outline.width < 0.5
    return outline.face_up and abs(along) > 0.94 * abs(index.step) and in_place


def _anchored(index: Index, outlines: list[Piece]) -> Index:
    """An index alone can only guess its card's size. An outline with the index in its corner knows."""
    near = (outline for outline in outlines if abs(outline.at - index.at) < 0.75 * outline.length)
    owner = next((outline for outline in near if is_in_corner(index, outline)), None)
    return replace(index, centre=owner.at) if owner else index


def _unmasked(back: Piece, indices: list[Index]) -> Piece:
    """A court card's picture can pass for a back, but a back has no index."""
    face = replace(back, face_up=True)
    near = (index for index in indices if abs(index.at - back.at) < back.length)
    return face if sum(index.chance >= SURE and is_in_corner(index, face) for index in near) > 1 else back


def _is_fanned_with(index: Index, other: Index) -> bool:
    """Two indices that stand the same way up on one card are level, and most of its width apart."""
    offset = (index.at - other.at) / other.step * abs(other.step) / _reach(other)
    least = 0.6 if index.centre == other.centre else 0.9  # one outline holds both
    return (index.step / other.step).real > 0 and (abs(offset.imag) < least or abs(offset.real) > 0.5)


def _belongs(index: Index, corners: Corners) -> bool:
    first = corners[0]
    turn = index.step / first.step
    if abs(turn.imag) > 0.6 * abs(turn.real) or not 0.6 < abs(turn) < 1.6:
        return False
    if any(abs(index.at - other.at) < 0.5 * _reach(first) for other in corners):
        return False
    if any(_is_fanned_with(index, other) for other in corners):
        return False
    apart = min(abs(index.centre - other.centre) for other in corners) / max(map(_reach, [index, *corners]))
    if index.likeliest == first.likeliest:
        return apart < 1.1  # two equal cards side by side are further apart
    is_index = index.odds.sum() > index.evidence[-1]  # a scrap of a covered corner must not outvote a clear one
    return apart < 0.3 and is_index and (index.chance < SURE or len(corners) > 2)


def _grouped(indices: list[Index]) -> list[Corners]:
    groups: list[Corners] = []
    for index in sorted(indices, key=lambda index: -index.chance):
        near = 4 * _reach(index)
        if homes := [c for c in groups if abs(index.centre - c[0].centre) < near and _belongs(index, c)]:
            max(homes, key=lambda corners: corners[0].odds @ index.odds).append(index)
        else:
            groups.append([index])
    # On a deck with four indices, a corner can mistake which side of it the card is on, or be outvoted later.
    named = Counter(corners[0].likeliest for corners in groups)
    triples = any(len(corners) == 3 for corners in groups)
    for lone in [c for c in reversed(groups) if len(c) == 1 and (triples or named[c[0].likeliest] > 1)]:
        tries = [(_mirrored(lone[0]), c) for c in groups if c is not lone and c[0].likeliest == lone[0].likeliest]
        tries += [(lone[0], c) for c in groups if len(c) == 3]
        if len(lone) == 1 and (fit := next((fit for fit in tries if _belongs(*fit)), None)):
            fit[1].append(fit[0])
            groups.remove(lone)
    return groups


def _card(corners: Corners) -> Piece:
    odds = reduce(np.multiply, (index.evidence for index in corners))
    chances = odds[:-1] / odds.sum()
    likely = ((CARDS[i], round(float(chances[i]), 4)) for i in np.flatnonzero(chances > 0.01))
    readings = tuple(sorted(likely, key=lambda reading: -reading[1])[:3])
    axis = sum(index.step if (index.step / corners[0].step).real > 0 else -index.step for index in corners)
    width = sum(map(_reach, corners)) / len(corners) / REACH
    at = sum(index.centre for index in corners) / len(corners)
    glimpses = tuple(index.glimpse for index in corners)
    marks = tuple(index.at for index in corners)
    card = Piece(at, complex(axis / abs(axis)), width, width * ASPECT, True, readings)
    return replace(card, glimpses=glimpses, marks=marks, guesses=tuple((i.at, i.step, i.found) for i in corners))


def _believable(groups: list[Corners], width: float | None) -> list[Piece]:
    """One corner is enough for a card, unless it is out of scale with the cards that showed several."""
    cards = [(_card(corners), corners) for corners in groups]
    proven = [(card, corners) for card, corners in cards if len(corners) > 1 and card.confidence >= SURE]
    usual = median(card.width for card, _ in proven) if proven else width
    step = median(abs(corners[0].step) for _, corners in proven) if proven else None

    def is_in_scale(card: Piece, index: Index) -> bool:
        """In a fan a corner misjudges its card's size, but is still printed as large as the others."""
        as_printed = step is not None and 0.8 < abs(index.step) / step < 1.25 and card.confidence >= SURE
        return as_printed or not usual or 0.65 < card.width / usual < 1.45

    likely = ((card, corners) for card, corners in cards if card.confidence >= LEAST_CONFIDENCE)
    return [card for card, corners in likely if len(corners) > 1 or is_in_scale(card, corners[0])]


def assemble(indices: list[Index], outlines: list[Piece], width: float | None = None) -> list[Piece]:
    """`width` is a card's, if that is known."""
    outlines = [outline if outline.face_up else _unmasked(outline, indices) for outline in outlines]
    cards = _believable(_grouped([_anchored(index, outlines) for index in indices]), width)
    rest = []
    for outline in outlines:
        near = [place for place, card in enumerate(cards) if abs(card.at - outline.at) < 0.45 * outline.width]
        if not near or not outline.face_up:
            rest.append(outline)
        elif len(near) == 1:  # an outline measures size better than a corner does
            cards[near[0]] = replace(cards[near[0]], width=outline.width, length=outline.length)
    return cards + [p for p in rest if p.face_up or all(abs(p.at - card.at) > 0.2 * p.width for card in cards)]
