"""What the two nets for dice learn from, the right answers, and how a wrong one is scored."""

import cmath
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from vision.pixels import Pyramid, resized, scaled
from vision.read import nets
from vision.read.dice import look_at
from vision.scene import COLOURS, Array
from vision.training import throws
from vision.training.lessons import IGNORED, cell_centres, heat_loss, turned
from vision.training.throws import Rolled, Throw

NONE = 6
SPOTTED = 104  # the side to which a scene is reduced for the spotter
# For each of the reader's grades: dice, other things, things that have fooled it, and dice that it has misread.
SHARES = {
    1: (0.76, 0.24, 0, 0),
    2: (0.56, 0.16, 0.28, 0),
    3: (0.72, 0.1, 0.18, 0),
    4: (0.58, 0.1, 0.17, 0.15),
    5: (0.6, 0.17, 0.15, 0.08),
    6: (0.58, 0.15, 0.14, 0.13),
    7: (0.58, 0.15, 0.14, 0.13),
}


def _throws(count: int, every: int = 1) -> list[Throw]:
    numbers = range(0, count // throws.BATCH, every)
    return [throw for number in numbers for throw in throws.batch(throws.FIRST_SEED + number)]


def _is_whole(die: Rolled, throw: Throw) -> bool:
    margin = 0.4 * abs(die.edge)
    return all(margin < place < len(throw.image) - margin for place in (die.at.real, die.at.imag))


def _is_legible(die: Rolled, throw: Throw) -> bool:
    """Dice that are lost in the dark would teach the reader to guess."""
    face = nets.die_crop(throw.image, die.at, die.edge)[14:-14, 14:-14]
    return bool(np.ptp(cv2.blur(face, (2, 2)), (0, 1)).max() > 26)


def _shape(edge: complex) -> list[float]:
    """A square looks the same after each quarter turn, so its angle is quadrupled."""
    return [np.log(abs(edge)), np.cos(4 * cmath.phase(edge)), np.sin(4 * cmath.phase(edge))]


class Spotting:
    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        cut = (replace(throw, image=throw.image[: throws.SIZE, : throws.SIZE]) for throw in _throws(count))
        self.examples = [(resized(throw.image, SPOTTED, SPOTTED), self._answer(throw)) for throw in cut]

    @staticmethod
    def _answer(throw: Throw) -> Array:
        """Channels: heat, offset (2), shape (3), and whether the cell is scored."""
        x, y = cell_centres(SPOTTED, nets.SPOTTER_STRIDE)
        answer = np.zeros((7, *x.shape), np.float16)
        answer[6] = 1
        zoom = SPOTTED / len(throw.image)
        for die in throw.dice:
            offset = (die.at * zoom - x - y * 1j) / nets.SPOTTER_STRIDE
            near = abs(offset) < max(0.9, 0.5 * abs(die.edge) * zoom / nets.SPOTTER_STRIDE)
            if abs(die.edge) * zoom > 1.5 * nets.EDGE_RANGE[1]:
                continue
            if die.value and _is_whole(die, throw):
                answer[0, near] = np.exp(abs(offset).min() ** 2 - abs(offset[near]) ** 2)
                answer[1:3, near] = offset[near].real, offset[near].imag
                answer[3:6, near] = np.array(_shape(die.edge * zoom / nets.EDGE_UNIT))[:, None]
            else:  # the reader has the closer look that tells a d8 from a d6
                answer[6, abs(offset) < 1.8] = 0
        return answer

    def batch(self) -> tuple[Array, Array]:
        images = []
        answers = []
        for pick in self.rng.integers(len(self.examples), size=32):
            image, answer = self.examples[pick]
            for _ in range(self.rng.integers(4)):
                image, answer = turned(image, answer, (1,))
            images.append(image[..., self.rng.permutation(3)] if self.rng.random() < 0.3 else image)
            answers.append(answer)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        return heat_loss(said, right)


class DieReading:
    """Needs a trained spotter, whose mistakes are what the reader must learn to refuse."""

    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.true: list[tuple[Throw, Rolled]] = []
        self.false: list[tuple[Throw, Rolled]] = []
        for throw in _throws(count, 3 if grade >= 5 else 1):  # a short lesson, on a third of each kind of scene
            for die in throw.dice:
                fit = _is_whole(die, throw) and abs(die.edge) < 2.1 * nets.DIE_EDGE
                if fit and (grade == 1 or _is_legible(die, throw)):
                    (self.true if die.value else self.false).append((throw, die))
            guesses = [(complex(*rng.uniform(20, 156, 2)), complex(rng.uniform(22, 46)))] * (rng.random() < 0.3)
            for zoom in SPOTTED / throws.SIZE, 144 / throws.SIZE:
                for at, edge, chance in nets.spots(scaled(throw.image, zoom), 0.12):
                    guesses += [(at / zoom, edge / zoom)] * (1 + 3 * (chance > 0.3))
            for at, edge in guesses:
                # One face of a d12, seen from close by, must not pass for a d6 either.
                cubes = (die for die in throw.dice if die.value)
                if all(abs(at - die.at) > 0.5 * abs(die.edge) or abs(edge / die.edge) < 0.5 for die in cubes):
                    self.false.append((throw, Rolled(None, "other", at, edge)))
        # From grade 2, whatever has fooled the reader comes up again and again.
        self.fooling = [
            example for example in self.false[:: min(4, 2 ** (grade - 1))] if grade > 1 and self._fools(*example)
        ]
        # From grade 4, so do the dice that it misreads.
        self.misread = self.true[::50]
        self.shares = SHARES[grade]
        self._last: list[tuple[Throw, Rolled]] = []
        self._fresh: Array = np.zeros(0, bool)

    @staticmethod
    def _fools(throw: Throw, die: Rolled) -> bool:
        return look_at(Pyramid(throw.image), [(die.at, die.edge, 1)])[0].chance > 0.15

    def _example(self, throw: Throw, die: Rolled) -> tuple[Array, list[float]]:
        rng = self.rng
        slip = rng.normal(0, 0.04 if rng.random() < 0.6 else 0.09 if die.value else 0.14, 4)
        quarters = -round(cmath.phase(die.edge) * 2 / np.pi) if throw.steep else rng.integers(4)
        middle = die.at + die.edge * complex(*slip[:2])
        edge = die.edge * 1j**quarters * np.exp(complex(slip[2] * 1.3, slip[3] * 2))
        crop = nets.die_crop(throw.image, middle, edge)
        crop = cv2.transform(crop, np.diag(np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.025, 3))))
        if not die.value:
            return crop, [NONE, IGNORED, 0, 0, 0, 0, 0]
        offset = (die.at - middle) / edge
        return crop, [die.value - 1, COLOURS.index(die.colour), offset.real, offset.imag, *_shape(die.edge / edge)]

    def batch(self) -> tuple[Array, Array]:
        kinds = self.rng.choice(4, 96, p=self.shares)
        pools = [(self.true, self.false, self.fooling, self.misread)[kind] for kind in kinds]
        self._fresh = kinds == 0
        self._last = [pool[self.rng.integers(len(pool))] for pool in pools]
        images, answers = zip(*(self._example(*example) for example in self._last), strict=True)
        return np.stack(images), np.array(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        value, colour, place, _ = said.tensor_split(nets.DIE_PARTS, 1)
        real = right[:, 0] != NONE
        if self.fooling:
            for example in compress(self._last, (~real & (value.softmax(1)[:, NONE] < 0.7)).tolist()):
                self.fooling[self.rng.integers(len(self.fooling))] = example
        if self.shares[-1]:
            chances = value.softmax(1).gather(1, right[:, :1].long())[:, 0]
            for example in compress(self._last, self._fresh & (chances < 0.8).numpy()):
                self.misread[self.rng.integers(len(self.misread))] = example
        return (
            functional.cross_entropy(value, right[:, 0].long(), label_smoothing=0.005)
            + 0.5 * functional.cross_entropy(colour, right[:, 1].long(), label_smoothing=0.005)
            + 2 * functional.smooth_l1_loss(place[real], right[real, 2:], beta=0.05)
        )
