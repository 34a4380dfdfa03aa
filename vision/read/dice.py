"""Finds six-sided dice and reads their top faces."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median

import numpy as np

from vision.pixels import Pyramid, first_of_each, handy
from vision.read import nets
from vision.read.corrections import NOTHING, Memory
from vision.scene import COLOURS, SURE, Array, Die, Guess

LEAST_SPOT = 0.2
LEAST_CHANCE = 0.55  # of being a die, with that value
WORTH_A_LOOK, CLEAR, BEYOND_DOUBT = -2.5, 2.5, 4.5  # evidence
BOLDNESS = 3  # the reader learnt under far stranger lamps than a table's, and so is too modest about colour
USUAL = np.array(
    [-3.2 * (colour == "other") for colour in COLOURS]
)  # an orange die is likelier yellow, in a warm light
FIRMNESS = 1.25  # a blend of nets is more hesitant than any of them
WARINESS = 0.2  # a table has more things that are not dice than a lesson has
SMALLEST_EDGE, SMALL_EDGE, SMALL = 20, 23, 1  # and evidence against a small one, which may be one face of a d12
SEARCH_SIDES, SHOWN_EDGE = (960, 480, 240), 16  # as the spotter is shown them: the picture's long side; a die's edge


@dataclass(frozen=True)
class Look:
    at: complex
    edge: complex
    spotted: float
    evidence: float  # log odds that this is a die at all, from both nets
    values: Array  # log chances of 1 to 6, if it is
    colours: Array
    glimpse: Array

    @cached_property
    def die(self) -> Die:
        values = nets.softmax(self.values, 0)
        colours = nets.softmax(BOLDNESS * self.colours, 0)
        value = int(values.argmax())
        colour = int(colours.argmax())
        confidence = round(float(self.chance * values[value] * colours[colour]), 4)
        chances = np.outer(colours, values)
        return Die(
            self.at,
            self.edge,
            value + 1,
            COLOURS[colour],
            confidence,
            0,
            (self.glimpse,),
            chances,
            spotted=self.spotted,
        )

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(-FIRMNESS * self.evidence))


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-4) / max(1 - chance, 1e-4))


def _upright(edge: complex) -> complex:
    """The edge nearest to level. From a steep camera, which face is on top shows only the right way up."""
    return edge * 1j ** -round(cmath.phase(edge) * 2 / np.pi)


def look_at(picture: Pyramid, guesses: list[Guess], memory: Memory = NOTHING) -> list[Look]:
    if not guesses:
        return []
    crops = [nets.die_crop(*picture.close_up(at, edge, nets.DIE_EDGE)) for at, edge, _ in guesses]
    values, colours, places, features = np.split(nets.run("die_reader", np.stack(crops)), nets.DIE_PARTS, 1)
    values = memory.chances("value", values, features)
    colours = memory.chances("colour", colours, features)
    nones = values[:, -1].tolist()
    values = np.log(values[:, :-1] + 1e-9)
    colours = np.log(colours + 1e-9) + USUAL
    looks = []
    for i, ((at, edge, spotted), (x, y, log_size, cos, sin)) in enumerate(zip(guesses, places.tolist(), strict=True)):
        turn = cmath.exp(complex(log_size, cmath.phase(complex(cos, sin)) / 4))
        pose = at + edge * complex(x, y), _upright(edge * turn)
        evidence = _log_odds(spotted) - _log_odds(nones[i]) - WARINESS - SMALL * (abs(pose[1]) < SMALL_EDGE)
        looks.append(Look(*pose, spotted, evidence, values[i], colours[i], crops[i]))
    return looks


def usual_edge(dice: list[Die]) -> float | None:
    edges = [abs(die.edge) for die in dice if die.confidence >= SURE]
    return median(edges) if edges else None


def zooms_for(frame: Array, edge: float | None) -> list[float]:
    """Where to look in a camera's frame: at the size of the dice seen so far, or else at every likely size."""
    return [handy(SHOWN_EDGE / edge)] if edge else [handy(side / max(frame.shape)) for side in SEARCH_SIDES]


def guess_dice(picture: Pyramid, zooms: list[float]) -> list[Guess]:
    """One zoom finds edges in `nets.EDGE_RANGE`."""
    return [
        (middle / zoom, edge / zoom, chance)
        for zoom in zooms
        for middle, edge, chance in nets.spots(picture.scaled(zoom), LEAST_SPOT)
    ]


def distinct(looks: list[Look]) -> list[Look]:
    looks = sorted(looks, key=lambda look: -look.evidence)
    places = np.array([look.at for look in looks])
    sizes = np.array([abs(look.edge) for look in looks])
    return [looks[i] for i in first_of_each(places, 0.7 * sizes)]


def reconsidered(picture: Pyramid, look: Look, memory: Memory) -> Look:
    """Four more looks, from the corrected place and each side, unless the first was plain."""
    if look.evidence > BEYOND_DOUBT and look.die.confidence > 0.99:
        return look
    looks = look_at(picture, [(look.at, look.edge * 1j**quarter, look.spotted) for quarter in range(4)], memory)
    evidence = fmean(x.evidence for x in (look, *looks))
    values = np.mean([x.values for x in (look, *looks)], 0)
    colours = np.mean([x.colours for x in (look, *looks)], 0)
    return replace(looks[0], evidence=evidence, values=values, colours=colours)


def _in_scale(looks: list[Look]) -> list[Look]:
    """Dice on one table are about one size. What is far smaller than the clear ones is a pip or a fleck."""
    looks = [look for look in looks if abs(look.edge) >= SMALLEST_EDGE]
    clear = [abs(look.edge) for look in looks if look.evidence > CLEAR]
    usual = median(clear) if clear else None
    return [look for look in looks if not usual or look.evidence > CLEAR or 0.5 < abs(look.edge) / usual < 2]


def is_believable(look: Look) -> bool:
    return bool(look.chance * nets.softmax(look.values, 0).max() > LEAST_CHANCE)


def read_dice(picture: Pyramid, guesses: list[Guess], memory: Memory = NOTHING) -> list[Die]:
    first = [look for look in look_at(picture, guesses, memory) if look.evidence > WORTH_A_LOOK]
    looks = (reconsidered(picture, look, memory) for look in distinct(_in_scale(first)))
    return [look.die for look in distinct(list(filter(is_believable, looks)))]


def find_dice(picture: Pyramid, zooms: list[float], memory: Memory = NOTHING) -> list[Die]:
    return read_dice(picture, guess_dice(picture, zooms), memory)
