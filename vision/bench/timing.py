"""Follows a rendered film, and times each frame."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import median

import cv2
import numpy as np

from errors import CompanionError
from vision.read.corrections import NOTHING, Memory
from vision.render.dice import BODIES
from vision.render.film import Film, Look, frames
from vision.scene import SURE, Array, Die, Piece, Scene
from vision.track.request import PLAYING_CARDS, Sought
from vision.track.tracker import Tracker

LOOK = Look(seed=1, surface="wood")
FIRST_S = 2  # in which the table is first read

Works = list[tuple[float, float]]  # each frame's time in the film, and the tracker's milliseconds on it


class MisreadError(CompanionError):
    """A time means nothing if the table was misread."""


def check(scene: Scene, film: Film) -> None:
    """What a shadow hides for the moment is still held."""
    colours = {body: colour for colour, body in BODIES.items()}
    laid = Counter([card.name for card in film.cards] + [f"{colours[d.make.body]} {d.value}" for d in film.dice])
    things: Iterable[Piece | Die] = (*scene.pieces, *scene.hidden_pieces, *scene.dice, *scene.hidden_dice)
    read = Counter(thing.readings[0][0] for thing in things if thing.confidence >= SURE)
    if read != laid:
        raise MisreadError(f"the bench's table was misread: missed {list(laid - read)}, invented {list(read - laid)}")


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


@dataclass
class Stopwatch:
    decodes: list[float] = field(default_factory=list)  # timed between the frames, under the same load

    def follow(self, film: Film, look: Look = LOOK, sought: Sought = PLAYING_CARDS, memory: Memory = NOTHING) -> Works:
        tracker = Tracker(lambda: memory, lambda: sought)
        works = []
        # No frame shows a bump under way, so that one frame has the whole table to read.
        times = [t for t in film.times(look.fps) if not any(0 < t - when < 0.29 for when, _, _ in film.bumps)]
        for t, frame in zip(times, frames(film, look, times), strict=True):
            jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
            start = time.perf_counter()
            decoded: Array = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
            self.decodes.append(1000 * (time.perf_counter() - start))
            start = time.perf_counter()
            scene = tracker.look(decoded, t)
            works.append((t, 1000 * (time.perf_counter() - start)))
        check(scene, film)
        return works


def slowest_after(works: Works, moments: list[float], seconds: float = 1) -> float:
    return median(max(work for t, work in works if moment < t < moment + seconds) for moment in moments)
