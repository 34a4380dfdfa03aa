"""The nets' layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.read import nets
from vision.scene import COLOURS, Array


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


def _verdict(features: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(features, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU(True), nn.Linear(160, outputs)
    )


class Net(nn.Module):
    step, zero = nets.LEVEL_STEP, nets.LEVEL_ZERO  # what the bytes that `nets.run` feeds it stand for

    def fed(self, pictures: Array) -> Tensor:
        return (torch.from_numpy(nets.LEVELS[pictures]).permute(0, 3, 1, 2).float() - self.zero) * self.step


class Finder(Net):
    def __init__(self, fine: int = 24, coarse: int = 48, outputs: int = 5) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(3, 16, 2), _layer(16, fine, 2), _layer(fine, fine), _layer(fine, coarse, 2))
        self.context = nn.Sequential(_layer(coarse, coarse), _layer(coarse, coarse))
        self.head = nn.Conv2d(coarse, outputs, 1)
        self.head.state_dict()["bias"][0] = -4  # most cells hold nothing

    def forward(self, image: Tensor) -> Tensor:
        features = self.body(image)
        found: Tensor = self.head(features + self.context(features))
        return found


class Spotter(Finder):
    def __init__(self) -> None:
        super().__init__(16, 32, 6)


class TileFinder(Finder):
    def __init__(self) -> None:
        super().__init__(outputs=6)


class Reader(Net):
    """Its features follow its verdict, for `vision.read.corrections` to compare."""

    step, zero = 1, 0

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 16), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2), _layer(64, 64), _layer(64, 96, 2)
        )
        self.verdict = _verdict(96 * 20, len(nets.LABELS) + 10)

    def fed(self, pictures: Array) -> Tensor:
        return torch.from_numpy(pictures).permute(0, 3, 1, 2).float()

    def forward(self, image: Tensor) -> Tensor:
        # The paper sets the white balance, and the ink the contrast.
        middle = image[:, :, 6:-6, 8:-8]
        paper = functional.avg_pool2d(middle, 2).amax((2, 3), keepdim=True) + 4
        contrast = (1 - middle / paper)[:, :3].mean((1, 2, 3), keepdim=True) + 0.03
        features = self.body(image * (-1 / paper / contrast) + (1 / contrast - 1)).flatten(1)
        return torch.cat([self.verdict(features), features], 1)


class DieReader(Net):
    """Its features follow its verdict, too."""

    def __init__(self) -> None:
        super().__init__()
        widths = (3, 24), (24, 48), (48, 96)
        pairs = (layer for narrow, wide in widths for layer in (_layer(narrow, wide, 2), _layer(wide, wide)))
        self.body = nn.Sequential(*pairs, _layer(96, 128, 2))
        self.verdict = _verdict(128 * 9, 7 + len(COLOURS) + 5)

    def forward(self, image: Tensor) -> Tensor:
        features = self.body(image).flatten(1)
        return torch.cat([self.verdict(features), features], 1)


class TileReader(DieReader):
    def __init__(self) -> None:
        super().__init__()
        widths = (3, 20), (20, 40), (40, 64)
        pairs = (layer for narrow, wide in widths for layer in (_layer(narrow, wide, 2), _layer(wide, wide)))
        self.body = nn.Sequential(*pairs, _layer(64, 80, 2))
        self.verdict = _verdict(80 * 18, nets.TILE_PARTS[-1])


class StackReader(Net):
    def __init__(self) -> None:
        super().__init__()
        widths = (3, 16), (16, 32), (32, 48)
        pairs = (layer for narrow, wide in widths for layer in (_layer(narrow, wide, 2), _layer(wide, wide)))
        self.body = nn.Sequential(*pairs, _layer(48, 48, 2))
        self.verdict = _verdict(48 * 15, nets.STOREYS * len(nets.LEANS) + len(COLOURS))

    def forward(self, image: Tensor) -> Tensor:
        verdict: Tensor = self.verdict(self.body(image).flatten(1))
        return verdict


class Outliner(Net):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        self.coarse = _layer(32, 64, 2)
        self.context = nn.ModuleList(_layer(64, 64, dilation=dilation) for dilation in (1, 2, 3, 1))
        self.narrow = nn.Conv2d(64, 32, 1)
        self.head = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 10, 1))

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        coarse = self.coarse(fine)
        for layer in self.context:
            coarse = coarse + layer(coarse)
        found: Tensor = self.head(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))
        return found
