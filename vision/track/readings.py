"""Adds up the readings that several frames gave of one piece."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from vision.scene import SURE, Die, Piece

Thing = Piece | Die

LEAST, MOST = 0.02, 0.9999  # the chance that one frame may give a name
MISSED = 0.3  # and the chance that it leaves for any name, when it finds nothing there
DOUBTED = 0.7
# Frames of one scene share its lamp and its print, and so agree too easily: together they count for so many.
BOOSTS = {Piece: 1.3, Die: 1.5}


def name_of(thing: Thing) -> str | None:
    return thing.readings[0][0] if thing.readings else None


def named_as(seen: Thing, known: Thing) -> Thing:
    if isinstance(seen, Die) and isinstance(known, Die):
        return replace(known, at=seen.at, edge=seen.edge, side=seen.side or known.side)
    assert isinstance(seen, Piece) and isinstance(known, Piece)
    if known.guesses and known.confidence >= SURE:  # it was measured best before anything lay on it
        return replace(known, guesses=seen.guesses or known.guesses, marks=seen.marks or known.marks)
    return replace(seen, readings=known.readings, glimpses=known.glimpses)


def doubted(seen: Thing) -> Thing:
    """No longer sure, however often it is read so."""
    if seen.confidence <= DOUBTED:
        return seen
    if isinstance(seen, Die):
        return replace(seen, confidence=DOUBTED)
    return replace(seen, readings=((seen.readings[0][0], DOUBTED), *seen.readings[1:]))


def _log_odds(thing: Thing | None, name: str) -> float:
    chance = dict(thing.readings).get(name, 0) if thing else MISSED
    chance = min(MOST, max(LEAST, chance))
    return math.log(chance / (1 - chance))


def _chance(readings: Sequence[Thing | None], name: str) -> float:
    """By the best third, since poor light gives doubt rather than error. No single frame decides."""
    ranked = sorted((_log_odds(reading, name) for reading in readings), reverse=True)
    odds = ranked[len(ranked) // 3] if len(ranked) > 2 else fmean(ranked)
    boost = BOOSTS[type(next(filter(None, readings)))]
    weight = boost - (boost - 1) / len(readings)
    return 1 / (1 + math.exp(-odds * weight))


def pooled(latest: Thing, readings: Sequence[Thing | None]) -> Thing:
    """The piece as it lies in `latest`, named by them all. None stands for a frame that missed it."""
    named = [reading for reading in readings if reading and reading.readings]
    if not named:
        outlines = [reading for reading in readings if isinstance(reading, Piece)]
        # A face would mostly have been named, so a third of the votes make a back.
        is_back = 3 * sum(not outline.face_up for outline in outlines) >= len(outlines)
        return replace(latest, face_up=not is_back) if isinstance(latest, Piece) else latest
    telling = [reading for reading in readings if not reading or reading.readings]
    chances = {name: _chance(telling, name) for reading in named for name, _ in reading.readings}
    total = max(1, sum(chance for chance in chances.values() if chance > 0.5))  # two names may each have their third
    ranked = sorted(
        ((name, round(chance / total, 4)) for name, chance in chances.items()), key=lambda item: (-item[1], item[0])
    )
    best = max(named, key=lambda reading: dict(reading.readings).get(ranked[0][0], 0))
    if isinstance(latest, Die) and isinstance(best, Die):
        faces = [die.chances for die in named if isinstance(die, Die) and die.chances is not None]
        chances_of_faces = np.mean(faces, 0) if faces else None
        return replace(latest, value=best.value, colour=best.colour, confidence=ranked[0][1], chances=chances_of_faces)
    assert isinstance(latest, Piece)
    likely = (ranked[0], *(reading for reading in ranked[1:3] if reading[1] > LEAST))
    return replace(latest, readings=likely, glimpses=best.glimpses)
