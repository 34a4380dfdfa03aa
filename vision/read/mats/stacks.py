"""Reads the side of a stack, of which a camera overhead sees a few pixels for each storey."""

import numpy as np

from vision.pixels import Pyramid
from vision.read import nets
from vision.scene import COLOURS, Die, Side

UPPER_LEAN, LEAN_DOUBT = 1.1, 0.12  # against the lowest die's, since the others are nearer the camera


def side_of(picture: Pyramid, die: Die, shift: complex) -> Side:
    """`shift` is about how far a storey moves its top. Both ways round, since that halves the net's whims."""
    down = -shift / (abs(shift) or 1) * abs(die.edge) or die.edge
    crop = nets.stack_crop(*picture.close_up(die.at, down, nets.STACK_EDGE))
    shapes, beneath = np.split(nets.run("stack_reader", np.stack([crop, crop[:, ::-1]])).mean(0), [-len(COLOURS)])
    return Side(nets.softmax(shapes, 0).reshape(nets.STOREYS, -1), nets.softmax(beneath, 0))


def heights(side: Side, lean: float) -> list[float]:
    """How well each height fits, from one storey up and against the best, if one die shows so much of its side."""
    if lean > nets.LEANS[-1]:  # the net has seen none so steep, and then the top's place tells its height well
        return [1] * nets.STOREYS
    chances = side.shapes @ nets.near_lean(UPPER_LEAN * lean, LEAN_DOUBT)
    return [float(chance / chances.max()) for chance in chances]
