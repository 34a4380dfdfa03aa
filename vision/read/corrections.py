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


def _view(rng: np.random.Generator, example: Example, number: int) -> Array:
    """The same crop as another frame might give it."""
    glimpse = example.glimpse
    if not number:
        return glimpse
    height, width = glimpse.shape[:2]
    turn = rng.normal(0, 4) + 90 * number * (height == width)  # a die has no upright
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), turn, rng.normal(1, 0.06))
    shift = rng.normal(0, 0.9, (2, 1)) * (0, 0, 1)
    return cv2.warpAffine(glimpse, matrix + shift, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _fitted(trait: str, examples: Sequence[Example]) -> tuple[Array, Array, Array]:
    net, part, names = TRAITS[trait]
    rng = np.random.default_rng(0)
    plain = [Example(trait, name[trait], crop) for name, crop in anchors.crops(net)]
    ridges = [PLAIN] * len(plain) + [HEARSAY if e.from_play else TRUSTED for e in examples]
    examples = [*plain, *examples]
    outputs = (nets.run(net, np.stack([_view(rng, example, n) for n in range(VIEWS)])) for example in examples)
    parts = np.split(np.vstack(list(outputs)), PARTS[net], 1)
    scores, features = parts[part], parts[-1]
    right = np.eye(scores.shape[1], dtype=bool)[[names.index(example.name) for example in examples]].repeat(VIEWS, 0)
    lead = scores[right] - np.where(right, -np.inf, scores).max(1)
    needed = right * np.maximum(0, MARGIN - lead)[:, None]
    needed[: len(plain) * VIEWS] = 0
    mean = features.mean(0)
    known = _directions(features, mean)
    weights = np.linalg.solve(_likeness(known, known) + np.diag(np.repeat(ridges, VIEWS)), needed)
    return mean, known, weights.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Memory:
    fits: Mapping[str, tuple[Array, Array, Array]] = field(default_factory=dict)
    prints: Prints | None = None  # of the box that is being played with

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Memory":
        # Shown hearts alone, it would take every strange suit for hearts.
        shown = {(example.trait, example.name) for example in examples if not example.from_play}
        begun = {trait for trait in ("suit", "value") for name in TRAITS[trait][2] if (trait, name) not in shown}
        examples = [example for example in examples if example.from_play or example.trait not in begun]
        traits = {example.trait for example in examples}
        return cls({trait: _fitted(trait, [e for e in examples if e.trait == trait]) for trait in traits})

    def chances(self, trait: str, scores: Array, features: Array) -> Array:
        if trait in self.fits:
            mean, known, weights = self.fits[trait]
            scores = scores + _likeness(_directions(features, mean), known) @ weights
        return nets.softmax(scores, 1)


NOTHING = Memory()
