"""Corrects the readers by examples of the owner's own pieces.

A crop that looks like an example, in a reader's own features, gets the correction that the example needed (kernel ridge
regression). Plain pieces stand beside the examples and need no correction, which keeps it away from other decks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.read import anchors, nets
from vision.read.printed import Prints
from vision.scene import COLOURS, SUITS, Array

# For each trait: the net that reads it, which part of that net's output it is, and its names.
TRAITS = {
    "rank": ("reader", 0, nets.LABELS),
    "suit": ("reader", 1, SUITS),
    "value": ("die_reader", 0, tuple("123456")),
    "colour": ("die_reader", 1, COLOURS),
    "piece": ("tile_reader", 0, nets.TILE_LABELS),
}
PARTS = {"reader": nets.READER_PARTS, "die_reader": nets.DIE_PARTS, "tile_reader": nets.TILE_PARTS}
VIEWS = 4  # of each example
MARGIN = 8  # by which the right name should lead, in log odds
SHARPNESS = 3  # how fast likeness fades
# How far each kind of example may be missed. A tap in play may be a slip, or a change of mind.
TRUSTED, PLAIN, HEARSAY = 0.02, 0.2, 4


@dataclass(frozen=True)
class Example:
    trait: str
    name: str
    glimpse: Array
    from_play: bool = False


def _directions(features: Array, mean: Array) -> Array:
    centred: Array = features - mean
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6
    return centred


def _likeness(directions: Array, known: Array) -> Array:
    likeness: Array = np.exp(SHARPNESS * (directions @ known.T - 1))
    return likeness


def _view(rng: np.random.Generator, glimpse: Array, number: int) -> Array:
    """The same crop as another frame might give it."""
    if not number:
        return glimpse
    height, width = glimpse.shape[:2]
    turn = rng.normal(0, 4) + 90 * number * (height == width)  # a die has no upright
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), turn, rng.normal(1, 0.06))
    shift = rng.normal(0, 0.9, (2, 1)) * (0, 0, 1)
    return cv2.warpAffine(glimpse, matrix + shift, (width, height), borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Fit:
    """Of one net. Its traits share the pictures, as a corner teaches both a rank and a suit."""

    mean: Array
    known: Array  # a row for each view of each picture
    weights: Mapping[str, Array]  # for each trait, with the same rows


def _weights(trait: str, examples: Sequence[Example], plain: int, scores: Array, likeness: Array) -> Array:
    """The first so many examples are `plain`."""
    names = TRAITS[trait][2]
    right = np.eye(scores.shape[1], dtype=bool)[[names.index(example.name) for example in examples]].repeat(VIEWS, 0)
    lead = scores[right] - np.where(right, -np.inf, scores).max(1)
    needed = right * np.maximum(0, MARGIN - lead)[:, None]
    needed[: plain * VIEWS] = 0
    ridges = [PLAIN] * plain + [HEARSAY if example.from_play else TRUSTED for example in examples[plain:]]
    weights: Array = np.linalg.solve(likeness + np.diag(np.repeat(ridges, VIEWS)), needed)
    return weights


def _fitted(net: str, taught: Sequence[Example]) -> Fit:
    traits = sorted({example.trait for example in taught})
    plain = [Example(trait, names[trait], crop) for trait in traits for names, crop in anchors.crops(net)]
    examples = [*plain, *taught]
    rng = np.random.default_rng(0)
    glimpses = {example.glimpse.tobytes(): example.glimpse for example in examples}
    views = (np.stack([_view(rng, glimpse, number) for number in range(VIEWS)]) for glimpse in glimpses.values())
    *scores, features = np.split(np.vstack([nets.run(net, each) for each in views]), PARTS[net], 1)
    mean = features.mean(0)
    known = _directions(features, mean)
    likeness = _likeness(known, known)
    first_rows = {key: number * VIEWS for number, key in enumerate(glimpses)}
    weights = {}
    for trait in traits:
        own = [example for example in examples if example.trait == trait]
        part = scores[TRAITS[trait][1]]
        rows = [first_rows[example.glimpse.tobytes()] + view for example in own for view in range(VIEWS)]
        weights[trait] = np.zeros_like(part)
        solved = _weights(trait, own, len(anchors.crops(net)), part[rows], likeness[np.ix_(rows, rows)])
        np.add.at(weights[trait], rows, solved)
    return Fit(mean, known, weights)


@dataclass(frozen=True, eq=False)
class Memory:
    fits: Mapping[str, Fit] = field(default_factory=dict)  # by net
    prints: Prints | None = None  # of the box that is being played with

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Memory":
        # Shown hearts alone, it would take every strange suit for hearts.
        shown = {(example.trait, example.name) for example in examples if not example.from_play}
        begun = {trait for trait in ("suit", "value") for name in TRAITS[trait][2] if (trait, name) not in shown}
        examples = [example for example in examples if example.from_play or example.trait not in begun]
        by_net = {net: [example for example in examples if TRAITS[example.trait][0] == net] for net in PARTS}
        return cls({net: _fitted(net, taught) for net, taught in by_net.items() if taught})

    def chances(self, trait: str, scores: Array, features: Array) -> Array:
        fit = self.fits.get(TRAITS[trait][0])
        if fit and trait in fit.weights:
            scores = scores + _likeness(_directions(features, fit.mean), fit.known) @ fit.weights[trait]
        return nets.softmax(scores, 1)


NOTHING = Memory()
