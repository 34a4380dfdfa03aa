"""What a card in a picture probably asks for: the likeliest reading that the rules allow, with its doubts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from companion.games.fuse.files.deck import defusable
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.difficulty import LARGE
from vision.read.mats.diagram import POOR, Diagram, best
from vision.read.mats.glyphs import Costs

FAMILIAR = 3  # by how much a card that is known to exist may match worse, and still be proposed
SURE_LEAD = 2  # a part is in doubt without that lead over the next, or if it matches poorly
UNLIKELY = 30
MOST_MENDS = 30  # changes that are tried on a reading which the rules refuse

Words = list[list[str]]


@dataclass(frozen=True)
class Proposal:
    dice: str
    points: int
    doubts: tuple[int, ...]  # of its spaces, links and totals, in the order in which they are written
    doubts_points: bool


def _parts(diagram: Diagram, dice: str) -> list[tuple[Costs, str]]:
    words = notation.words(notation.read(dice))
    return list(zip(chain(*diagram.lines), chain(*words), strict=True))


def _cost(diagram: Diagram, dice: str) -> float:
    return sum(costs.get(word, UNLIKELY) for costs, word in _parts(diagram, dice))


def _is_doubtful(costs: Costs, word: str) -> bool:
    rival = min(cost for other, cost in costs.items() if other != word)
    return costs.get(word, UNLIKELY) > min(POOR, rival - SURE_LEAD)


def _readings(diagram: Diagram) -> Iterator[Words]:
    """The best of each part, and then that with one part changed, from the likeliest on."""
    first = [[best(costs) for costs in line] for line in diagram.lines]
    changes = sorted(
        (cost - costs[first[row][place]], row, place, word)
        for row, line in enumerate(diagram.lines)
        for place, costs in enumerate(line)
        for word, cost in costs.items()
        if word != first[row][place]
    )
    yield first
    for _, row, place, word in changes:
        yield [*first[:row], [*first[row][:place], word, *first[row][place + 1 :]], *first[row + 1 :]]


def _allowed(diagram: Diagram) -> Iterator[str]:
    for words in islice(_readings(diagram), MOST_MENDS):
        with suppress(ValueError):
            dice = defusable(notation.written(diagram.shape, words))
            bomb = notation.read(dice)
            if notation.words(bomb) == words and len(bomb.ground) == len(diagram.feet):  # a total is no space
                yield dice


def _has_layout(card: Card, diagram: Diagram) -> bool:
    return card.bomb.shape == diagram.shape and list(map(len, card.bomb.lines)) == list(map(len, diagram.lines))


def _points(diagram: Diagram, dice: str) -> Costs:
    """Above the likeliest. A card of six dice is worth 6, and no other is."""
    is_large = len(notation.read(dice).spaces) == LARGE
    costs = {worth: cost + UNLIKELY * (is_large != (int(worth) == LARGE)) for worth, cost in diagram.points.items()}
    return {worth: cost - min(costs.values()) for worth, cost in costs.items()}


def propose(diagram: Diagram, familiar: Iterable[Card]) -> Proposal | None:
    """`familiar` cards are known to exist. Of two alike, the later one gives the points."""
    known = {notation.plain(card.dice): card.points for card in familiar if _has_layout(card, diagram)}
    costs = {dice: _cost(diagram, dice) for dice in islice(_allowed(diagram), 1)}
    costs |= {dice: _cost(diagram, dice) + _points(diagram, dice)[str(known[dice])] - FAMILIAR for dice in known}
    if not costs:
        return None
    dice = best(costs)
    doubts = tuple(place for place, part in enumerate(_parts(diagram, dice)) if _is_doubtful(*part))
    points = _points(diagram, dice)
    if dice in known:
        points[str(known[dice])] -= FAMILIAR
    worth = best(points)
    return Proposal(dice, int(worth), doubts, _is_doubtful(points, worth) or worth != best(diagram.points))
