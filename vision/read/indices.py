"""Finds the corner indices of cards and reads them."""

from dataclasses import dataclass, replace

import numpy as np

from vision.pixels import Pyramid, first_of_each
from vision.read import nets
from vision.read.corrections import NOTHING, Memory
from vision.scene import Array, Guess

FINDER_WIDTHS = 100, 62  # a card's width as the finder is shown it, for usual indices and for jumbo ones
LEAST_PROPOSAL = 0.35
BEYOND_DOUBT = 0.97
SPARE = 0.0005  # corners are separate witnesses, but share a deck and a lamp: none may rule a card out alone


@dataclass(frozen=True, eq=False)
class Index:
    at: complex
    step: complex  # from rank to suit
    centre: complex  # of its card, as judged from this corner alone
    odds: Array  # for each of `scene.CARDS`; what they lack of 1 is the chance that this is no index
    likeliest: int
    chance: float  # of the likeliest
    found: float  # how sure the finder was
    evidence: Array  # to multiply with other corners': for each card, and last for no card
    glimpse: Array  # what the reader saw

    def shifted(self, by: complex) -> "Index":
        return replace(self, at=self.at + by, centre=self.centre + by)

    def placed(self, at: complex, step: complex) -> "Index":
        return replace(self, at=at, step=step)


def _reddened(crop: Array) -> Array:
    red = crop[..., 2]
    paper = np.percentile(red, 85)
    return np.dstack([crop[..., :2], np.maximum(red, (red + paper) / 2).astype(np.uint8)])


def read_indices(picture: Pyramid, guesses: list[Guess], memory: Memory = NOTHING) -> list[Index]:
    if not guesses:
        return []
    crops = [nets.crop(*picture.close_up(at, step, nets.STEP_UNIT)) for at, step, _ in guesses]
    labels, suits, places, features = np.split(nets.run("reader", np.stack(crops)), nets.READER_PARTS, 1)
    if picture.is_grey:  # the reader leans on colour, so it is shown the ink as red too, and only the shape is left
        reddened = np.stack([_reddened(crop) for crop in crops])
        suits = (suits + np.split(nets.run("reader", reddened), nets.READER_PARTS, 1)[1]) / 2
    labels = memory.chances("rank", labels, features)
    suits = memory.chances("suit", suits, features)
    odds = np.hstack([(labels[:, :-2, None] * suits[:, None]).reshape(len(crops), -1), labels[:, -2:-1]])
    evidence = np.hstack([odds, labels[:, -1:]]).astype(float) + SPARE
    indices = []
    for i, ((at, step, found), place) in enumerate(zip(guesses, places.reshape(-1, 3, 2).tolist(), strict=True)):
        rank_at, suit_at, centre = (complex(x, y) * step * -1j for x, y in place)
        # The finder is a witness too, on whether there is an index at all.
        evidence[i, -1] *= max(1, ((1 - found) / found * 2) ** 3)
        likeliest = int(odds[i].argmax())
        where = at + (rank_at + suit_at) / 2, suit_at - rank_at, at + centre * nets.CENTRE_UNIT
        indices.append(Index(*where, odds[i], likeliest, float(odds[i, likeliest]), found, evidence[i], crops[i]))
    return indices


def guess_indices(picture: Pyramid, zooms: list[float], least: float = LEAST_PROPOSAL) -> list[Guess]:
    """One zoom finds steps in `nets.STEP_RANGE`."""
    return [
        (middle / zoom, step / zoom, found)
        for zoom in zooms
        for middle, step, found in nets.proposals(picture.scaled(zoom), least)
        if abs(step) > nets.STEP_RANGE[0] / 2
    ]


def find_indices(
    picture: Pyramid, zooms: list[float], memory: Memory = NOTHING, least: float = LEAST_PROPOSAL
) -> list[Index]:
    return read_twice(picture, guess_indices(picture, zooms, least), memory)


def read_twice(picture: Pyramid, guesses: list[Guess], memory: Memory) -> list[Index]:
    first = distinct(read_indices(picture, guesses, memory))
    # A reading also corrects its crop, so a doubtful one is worth a second.
    again = [(index.at, index.step, index.found) for index in first if index.chance < BEYOND_DOUBT]
    clear = [index for index in first if index.chance >= BEYOND_DOUBT]
    return distinct(clear + read_indices(picture, again, memory)) if again else clear


def distinct(indices: list[Index]) -> list[Index]:
    likely = sorted((index for index in indices if index.odds.sum() > 0.1), key=lambda i: -i.chance * i.found)
    places = np.array([index.at for index in likely])
    sizes = np.array([abs(index.step) for index in likely])
    return [likely[i] for i in first_of_each(places, 0.6 * sizes)]
