"""What the two nets for wire tiles learn from, the right answers, and how a wrong one is scored."""

import cmath
import pickle
from itertools import compress
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from vision.pixels import resized, scaled
from vision.read import nets
from vision.scene import TILES, Array
from vision.training import scenes, tile_scenes
from vision.training.lessons import cell_centres, heat_loss, turned
from vision.training.tile_scenes import SIZE, Corner, Lying

NONE = nets.TILE_LABELS.index("none")
TO_A_DESIGN, SEED = 3, 200
HARD = 6  # examples in each batch
KEPT = Path("build/tiles")


def _corners(count: int) -> list[Corner]:
    """Both nets learn from the same, so they are kept on disk."""
    path = KEPT / f"{count}.pickle"
    if not path.exists():
        props = scenes.Props(np.random.default_rng(SEED), grade=4)
        corners = []
        for _ in trange(count // TO_A_DESIGN, desc="rendering", mininterval=30):
            props.renew(0)
            design = tile_scenes.any_design(props.rng)
            corners += [tile_scenes.corner(props, design) for _ in range(TO_A_DESIGN)]
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(corners))
    kept: list[Corner] = pickle.loads(path.read_bytes())
    return kept


def _shape(down: complex) -> list[float]:
    """Either end may be the top, so the angle is doubled."""
    return [np.log(abs(down)), np.cos(2 * cmath.phase(down)), np.sin(2 * cmath.phase(down))]


class TileFinding:
    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.examples = [(resized(c.image, SIZE / 2, SIZE / 2), self._answer(c)) for c in _corners(count)]

    @staticmethod
    def _answer(corner: Corner) -> Array:
        """Channels: heat, offset (2), shape (3), and whether the cell is scored."""
        x, y = cell_centres(SIZE // 2, nets.FINDER_STRIDE)
        answer = np.zeros((7, *x.shape), np.float16)
        answer[6] = 1
        for piece in corner.pieces:
            offset = (piece.at / 2 - x - y * 1j) / nets.FINDER_STRIDE
            near = abs(offset) < 0.85
            if piece.name:
                answer[0, near] = np.exp(abs(offset).min() ** 2 - abs(offset[near]) ** 2)
                answer[1:3, near] = offset[near].real, offset[near].imag
                answer[3:6, near] = np.array(_shape(piece.down / 2 / nets.TILE_UNIT))[:, None]
            else:
                answer[6, abs(offset) < 1.5] = 0
        return answer

    def batch(self) -> tuple[Array, Array]:
        images = []
        answers = []
        for pick in self.rng.integers(len(self.examples), size=24):
            image, answer = self.examples[pick]
            for _ in range(self.rng.integers(4)):
                image, answer = turned(image, answer, (1,))
                answer[4:6] *= -1
            images.append(image)
            answers.append(answer)
        return np.stack(images), np.stack(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        return heat_loss(said, right)


class TileReading:
    """Needs a trained finder, whose mistakes are what the reader must learn to refuse."""

    def __init__(self, rng: Generator, count: int, grade: int) -> None:
        self.rng = rng
        self.true: list[tuple[Array, Lying]] = []
        self.false: list[tuple[Array, Lying]] = []
        for corner in _corners(count):
            self.true += [(corner.image, piece) for piece in corner.pieces if piece.name]
            guesses = [(complex(*rng.uniform(20, SIZE - 20, 2)), cmath.rect(rng.uniform(20, 38), rng.uniform(0, 7)))]
            # The end of a tile looks much like a token.
            guesses += [(p.at + p.down * rng.uniform(0.8, 1.4), p.down) for p in corner.pieces[:1] if "tile" in p.name]
            for zoom in 0.5, 0.28:
                for at, down, chance in nets.tile_guesses(scaled(corner.image, zoom), 0.1):
                    guesses += [(at / zoom, down / zoom)] * (1 + 2 * (chance > 0.25))
            for at, down in guesses:
                if all(abs(at - piece.at) > 0.55 * abs(piece.down) for piece in corner.pieces):
                    self.false.append((corner.image, Lying("none", at, down)))
        # Whatever it has lately got wrong comes up again and again.
        self.hard = self.false[::40]
        self._last: list[tuple[Array, Lying]] = []

    def _example(self, image: Array, piece: Lying) -> tuple[Array, list[float]]:
        rng = self.rng
        slip = rng.normal(0, 0.04 if rng.random() < 0.6 else 0.1, 4)
        at = piece.at + piece.down * complex(*slip[:2])
        down = (
            piece.down
            * rng.choice([1, -1])
            * np.exp(complex(slip[2], slip[3] * (1 if piece.name in (*TILES, "none") else 3)))
        )
        crop = nets.tile_crop(image, at, down)
        crop = cv2.transform(crop, np.diag(np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.025, 3))))
        offset = (piece.at - at) / down
        return crop, [nets.TILE_LABELS.index(piece.name), offset.real, offset.imag, *_shape(piece.down / down)]

    def batch(self) -> tuple[Array, Array]:
        pools = [self.true] * 45 + [self.false] * 13 + [self.hard] * HARD
        self._last = [pool[self.rng.integers(len(pool))] for pool in pools]
        images, answers = zip(*(self._example(*example) for example in self._last), strict=True)
        return np.stack(images), np.array(answers)

    def loss(self, said: Tensor, right: Tensor) -> Tensor:
        label, place, _ = said.tensor_split(nets.TILE_PARTS, 1)
        real = right[:, 0] != NONE
        chances = label.softmax(1).gather(1, right[:, :1].long())[:-HARD, 0]
        for example in compress(self._last, (chances < 0.7).tolist()):
            self.hard[self.rng.integers(len(self.hard))] = example
        misplaced = functional.smooth_l1_loss(place[real], right[real, 1:], beta=0.05)
        return functional.cross_entropy(label, right[:, 0].long(), label_smoothing=0.005) + 3 * misplaced
