"""What the stack reader learns from: dice on dice, on cards, seen from a little to one side."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from vision.read import nets
from vision.render import fuse as art
from vision.render.dice import Make, Thrown, draw_dice
from vision.render.stage import lay, placing
from vision.scene import COLOURS, Array
from vision.training import decoys, lookalikes, makes, scenes
from vision.training.camera import photographed
from vision.training.lessons import IGNORED

SIZE, DETAIL = 136, 4
TOP = complex(SIZE / 2, 38)  # stacks lean up the picture to about here
TO_A_BAG = 8  # scenes, since new dice are slow to make


@dataclass(frozen=True)
class Stacked:
    image: Array
    top: Thrown
    colours: list[str]  # from the top down


@cache
def _printed(number: int) -> tuple[Array, list[complex]]:
    line = (art.Icon(("red",), False), ",", art.Icon(("#",), False), "<", art.Icon(("blue", "3"), True))
    picture, feet = art.bomb_card(number, 3, "stack", [line] * (1 + number % 2), DETAIL)
    faded = cv2.convertScaleAbs(picture, alpha=0.85, beta=30)
    return cv2.cvtColor(faded, cv2.COLOR_BGR2BGRA), [DETAIL * foot for foot in feet]


def _ground(props: scenes.Props, under: complex, edge: float, degrees: float) -> Array:
    """The printed deck's stack cards, and other designs."""
    rng = props.rng
    image = scenes.bare_table(props, SIZE, 4 * edge)
    is_printed = rng.random() < 0.55
    card, feet = _printed(int(rng.integers(1, 40))) if is_printed else lookalikes.game_card(rng)
    foot = feet[rng.integers(len(feet))]
    scale = edge / (16 * DETAIL if is_printed else decoys.SQUARE)
    at = under + complex(*rng.normal(0, 0.1 * edge, 2))
    lay(image, card, placing((foot.real, foot.imag), (at.real, at.imag), degrees, scale))
    return image


def stacked(props: scenes.Props, bag: dict[str, Make]) -> Stacked:
    rng = props.rng
    u = props.rng.uniform
    edge = u(24, 34)
    degrees = u(0, 360)
    lean = 1j * math.exp(u(*np.log(nets.LEANS[[0, -1]])))
    storeys = 1 + int(rng.choice(nets.STOREYS, p=[0.3, 0.3, 0.22, 0.18]))
    under = TOP + storeys * lean * edge
    image = _ground(props, under, edge, degrees)
    lamp = makes.any_lamp(rng)

    def stack(foot: complex, height: int) -> list[tuple[Thrown, str]]:
        dice: list[tuple[Thrown, str]] = []
        slip = u(0.01, 0.07) * edge
        twist = u(1, 12)
        for storey in range(height):
            same = dice and u() < 0.15
            colour = dice[-1][1] if same else rng.choice(COLOURS, p=[0.18] * 5 + [0.05] * 2)
            foot += complex(*rng.normal(0, slip, 2)) - lean * edge
            turn = degrees + rng.normal(0, twist) + 90 * rng.integers(4)
            die = Thrown(int(rng.integers(1, 7)), foot, edge * 1.02**storey, turn, bag[colour], lean)
            dice.append((die, colour))
        return dice

    own = stack(under, storeys)
    beside = stack(under + cmath.rect(u(1.5, 2.6) * edge, u(0, 7)), int(rng.integers(1, 3))) if u() < 0.2 else []
    dice = sorted((die for die, _ in (*own, *beside)), key=lambda die: die.size)
    # Each die shades what is below it, more or less.
    for die in dice:
        shading = replace(lamp, shadows=die.size == edge or u() < 0.6)
        draw_dice(rng, image, [die], shading)
    return Stacked(photographed(rng, image, SIZE, harsh=u() < 0.2), own[-1][0], [colour for _, colour in own[::-1]])


class StackReading:
    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.examples = []
        props = scenes.Props(rng)
        for _ in trange(count // TO_A_BAG, desc="rendering", mininterval=30):
            mark = makes.any_mark(rng, rng.choice(makes.STYLES))
            bag = {colour: makes.any_make(rng, colour, mark) for colour in COLOURS}
            self.examples += [stacked(props, bag) for _ in range(TO_A_BAG)]

    def _example(self, stack: Stacked) -> tuple[Array, Array]:
        rng = self.rng
        top = stack.top
        at = top.at + top.size * complex(*rng.normal(0, 0.035, 2))
        down = 1j * top.size * cmath.exp(complex(rng.normal(0, 0.04), rng.normal(0, 0.2)))
        crop = cv2.transform(nets.stack_crop(stack.image, at, down), np.diag(np.exp(rng.normal(0, 0.1, 1).repeat(3))))
        shapes = np.zeros((nets.STOREYS, len(nets.LEANS)))
        shapes[len(stack.colours) - 1] = nets.near_lean(abs(top.lean), 0.1)
        beneath = COLOURS.index(stack.colours[1]) if stack.colours[1:] else IGNORED
        return crop[:, :: rng.choice([1, -1])], np.append(shapes, beneath)

    def batch(self) -> tuple[Array, Array]:
        picks = self.rng.integers(len(self.examples), size=64)
        images, answers = zip(*(self._example(self.examples[pick]) for pick in picks), strict=True)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        shapes, beneath = said.tensor_split([-len(COLOURS)], 1)
        return functional.cross_entropy(shapes, right[:, :-1]) + functional.cross_entropy(
            beneath, right[:, -1].long(), label_smoothing=0.01
        )
