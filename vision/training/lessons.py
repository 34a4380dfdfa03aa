"""For each net: the scenes it learns from, the right answers, and how a wrong one is scored."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from vision.pixels import Pyramid
from vision.read import nets
from vision.read.indices import find_indices
from vision.scene import SUITS, Array
from vision.training import scenes
from vision.training.scenes import Laid, Props, Truth

NONE = nets.LABELS.index("none")
WRONG_WIDTHS = (22, 55), (140, 420)
IGNORED = -100  # PyTorch's own mark for "no answer"


class Lesson(Protocol):
    def __init__(self, rng: Generator, count: int, grade: int) -> None: ...
    def batch(self) -> tuple[Array, Array]: ...
    def loss(self, said: Tensor, right: Tensor) -> Tensor: ...


def _axes(step: Array) -> Array:
    """Columns point rightwards and downwards on an index whose rank-to-suit step is `step`."""
    return np.array([[step[1], step[0]], [-step[0], step[1]]])


def _xy(place: complex) -> Array:
    return np.array([place.real, place.imag])


def _close_ups(rng: Generator, count: int, widths: tuple[float, float], hard: bool) -> Iterator[Truth]:
    props = Props(rng)
    for _ in trange(count, desc="rendering", mininterval=30):
        props.renew(3)
        # At the wrong scale, two pips or a court figure's sleeve can pass for an index.
        span = WRONG_WIDTHS[rng.choice(2, p=[0.65, 0.35])] if hard and rng.random() < 0.4 else widths
        yield scenes.scene(props, 224, float(np.exp(rng.uniform(*np.log(span)))), backs=0.1, hands=0.1)


def _indices(truth: Truth) -> Iterator[tuple[Laid, Array, Array, bool]]:
    """Each index whose rank and suit both show: its card, middle, step, and whether it shows whole."""
    probes = np.array(
        [(0, -0.5), (0, 0.5), (-0.25, -0.5), (0.25, -0.5), (0, -0.85), (-0.2, 0.5), (0.2, 0.5), (0, 0.75)]
    )
    size = len(truth.owners)
    for place, laid in enumerate(truth.cards):
        for rank, suit in laid.indices:
            middle = (rank + suit) / 2
            step = suit - rank
            x, y = (middle + probes @ _axes(step).T).astype(int).T
            shown = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < size) & (truth.owners[y % size, x % size] == place)
            if shown[:2].all():
                yield laid, middle, step, bool(shown.all())


def cell_centres(size: int, stride: int) -> Array:
    return (np.mgrid[: size // stride, : size // stride][::-1] + 0.5) * stride


def turned(image: Array, answer: Array, vectors: tuple[int, ...]) -> tuple[Array, Array]:
    """A quarter turn anticlockwise. `vectors` are the answer's channels that begin an (x, y) pair."""
    answer = np.rot90(answer, axes=(1, 2)).copy()
    for x in vectors:
        answer[x], answer[x + 1] = answer[x + 1].copy(), -answer[x]
    return np.rot90(image), answer


def heat_loss(said: Tensor, right: Tensor) -> Tensor:
    """The answer's channels: heat, what is to be measured where it is warm, and whether the cell is scored."""
    heat = right[:, 0]
    missed = functional.binary_cross_entropy_with_logits(said[:, 0], heat, reduction="none")
    focused = missed * (said[:, 0].sigmoid() - heat) ** 2 * right[:, -1]
    misplaced = functional.smooth_l1_loss(said[:, 1:], right[:, 1:-1], reduction="none", beta=0.1).sum(1)
    return (4 * focused.sum() + (misplaced * heat).sum()) / heat.sum().clamp(min=1)


class Finding:
    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.examples = [(truth.image, self._answer(truth)) for truth in _close_ups(rng, count, (48, 135), grade > 1)]

    @staticmethod
    def _answer(truth: Truth) -> Array:
        """Channels: heat, offset (2), step (2), and whether the cell is scored."""
        cells = cell_centres(len(truth.image), nets.FINDER_STRIDE)
        answer = np.zeros((6, *cells.shape[1:]), np.float16)
        answer[5] = 1
        for _, middle, step, whole in _indices(truth):
            offset = (middle[:, None, None] - cells) / nets.FINDER_STRIDE
            distance = np.hypot(*offset)
            near = distance < 1.3
            if whole and nets.STEP_RANGE[0] - 1 <= np.hypot(*step) <= nets.STEP_RANGE[1] + 2:
                answer[0, near] = np.exp(distance.min() ** 2 - distance[near] ** 2) ** 1.5
                answer[1:3, near] = offset[:, near]
                answer[3:5, near] = step[:, None] / nets.STEP_UNIT
            else:
                answer[5, distance < 1.8] = 0
        return answer

    def batch(self) -> tuple[Array, Array]:
        images = []
        answers = []
        for pick in self.rng.integers(len(self.examples), size=12):
            image, answer = self.examples[pick]
            for _ in range(self.rng.integers(4)):
                image, answer = turned(image, answer, (1, 3))
            images.append(image)
            answers.append(answer)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        return heat_loss(said, right)


class Reading:
    """Needs a trained finder, whose mistakes are what the reader must learn to refuse."""

    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.true: list[tuple[Array, Array, Array, Laid | None]] = []
        self.false: list[tuple[Array, Array, Array, Laid | None]] = []
        for truth in _close_ups(rng, count, (58, 140), grade > 1):
            indices = list(_indices(truth))
            for laid, middle, step, whole in indices:
                if whole and 8 < np.hypot(*step) < 30:
                    self.true.append((truth.image, middle, step, laid))
                    if rng.random() < 0.06 and laid.card != "JOKER":
                        self.false.append((truth.image, middle, -step, None))
            for middle, step in self._mistakable(truth.image, grade > 1):
                if all(np.hypot(*(middle - other)) > 0.7 * np.hypot(*size) for _, other, size, _ in indices):
                    self.false.append((truth.image, middle, step, None))
            self.false.append((truth.image, rng.uniform(0, 224, 2), rng.normal(0, 11, 2) + 0.1, None))

    @staticmethod
    def _mistakable(image: Array, hard: bool) -> Iterator[tuple[Array, Array]]:
        """What the finder proposes and, in a hard lesson, what fooled the reader so far, several times over."""
        for middle, step, _ in nets.proposals(image, 0.08):
            yield _xy(middle), _xy(step)
        for index in find_indices(Pyramid(image), [1], least=0.08) * 4 if hard else ():
            yield _xy(index.at), _xy(index.step)

    def _example(self) -> tuple[Array, Array]:
        rng = self.rng
        pool = self.true if rng.random() < 0.78 else self.false
        image, middle, step, laid = pool[rng.integers(len(pool))]
        slip = _axes(step) @ rng.normal(0, rng.choice([0.05, 0.12]), (2, 2))
        seen_middle = middle + slip[:, 0]
        seen_step = step + slip[:, 1]
        answer = np.array([NONE, IGNORED, 0, 0, 0, 0, 0, 0], np.float32)
        if laid and laid.card:
            joker = laid.card == "JOKER"
            answer[0] = nets.LABELS.index(laid.card if joker else laid.card[:-1])
            answer[1] = IGNORED if joker else SUITS.index(laid.card[-1])
            places = np.array([middle - step / 2, middle + step / 2, laid.centre]) - seen_middle
            answer[2:] = np.linalg.solve(_axes(seen_step), places.T).T.ravel()
            answer[6:] /= nets.CENTRE_UNIT
        return nets.crop(image, complex(*seen_middle), complex(*seen_step)), answer

    def batch(self) -> tuple[Array, Array]:
        images, answers = zip(*(self._example() for _ in range(96)), strict=True)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        label, suit, places, _ = said.tensor_split(nets.READER_PARTS, 1)
        real = right[:, 0] != NONE
        return (
            functional.cross_entropy(label, right[:, 0].long(), label_smoothing=0.005)
            + functional.cross_entropy(suit, right[:, 1].long(), label_smoothing=0.005)
            + 3 * functional.smooth_l1_loss(places[real], right[real, 2:], beta=0.05)
        )


class Outlining:
    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.examples = []
        props = Props(rng, grade)
        for _ in trange(count, desc="rendering", mininterval=30):
            props.renew(1)
            # Some scenes have cards far too large or small, so that the net can tell a wrong scale.
            widths = nets.WIDTH_RANGE if rng.random() < 0.85 else (10, 110)
            truth = scenes.scene(props, 160, float(np.exp(rng.uniform(*np.log(widths)))), 0.4, 0.8, detail=1.6)
            self.examples.append((truth.image, self._answer(truth)))

    @staticmethod
    def _answer(truth: Truth) -> Array:
        """Channels: surface, offset (2), doubled angle (2), log size (2)."""
        stride = nets.OUTLINER_STRIDE
        cells = cell_centres(len(truth.image), stride)
        owners = truth.owners[2::stride, 2::stride]
        answer = np.zeros((7, *owners.shape), np.float16)
        answer[0, owners == scenes.HAND] = nets.HAND
        for place, laid in enumerate(truth.cards):
            own = owners == place
            size = np.hypot(*np.array([laid.across, laid.down]).T)
            angle = 2 * np.arctan2(*laid.down[::-1])
            answer[0, own] = nets.FACE if laid.card else nets.BACK
            answer[1:3, own] = (laid.centre[:, None] - cells[:, own]) / nets.WIDTH_UNIT
            answer[3:, own] = np.array([np.cos(angle), np.sin(angle), *np.log(size / nets.WIDTH_UNIT)])[:, None]
        return answer

    def batch(self) -> tuple[Array, Array]:
        images = []
        answers = []
        for pick in self.rng.integers(len(self.examples), size=10):
            image, answer = self.examples[pick]
            for _ in range(self.rng.integers(4)):
                image, answer = turned(image, answer, (1,))
                answer[3:5] *= -1
            images.append(image)
            answers.append(answer)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        surface = right[:, 0].long()
        on_card = (surface == nets.FACE) | (surface == nets.BACK)
        misplaced = functional.smooth_l1_loss(said[:, 4:], right[:, 1:], reduction="none", beta=0.05)
        weights = torch.tensor([2, 2, 0.7, 0.7, 1.5, 1.5])[:, None, None]
        pose = ((misplaced * weights).sum(1) * on_card).sum() / on_card.sum().clamp(min=1)
        return 3 * functional.cross_entropy(said[:, :4], surface) + pose
