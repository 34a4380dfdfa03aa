"""A seeded game in a seeded living room, refereed and marked. Even seeds are bombs, odd ones rounds of Explosiv.

`python -m tests.accept.evenings SEED... [--slowness 8]` prints the marks.
"""

import argparse
import math
import time
from functools import cache, partial
from itertools import tee
from random import Random
from unittest import mock

import cv2

from companion.table.referee import Referee
from tests.accept.marking import mark
from tests.support import bombs, rounds
from tests.support.watching import watch_bomb, watch_round
from vision.camera import sources
from vision.render.cloth import KINDS
from vision.render.film import FPS, Look, frames
from vision.render.room import Room
from vision.track.tracker import Tracker
from vision.training import sheets


@cache
def _side(deck, card):
    return sheets.side(deck, card).image


def game_of(seed):
    """What was acted, and the function that referees its scenes."""
    rng = Random(f"game {seed}")
    habits = rng.sample(bombs.HABITS, rng.randint(1, 3))
    if seed % 2:
        suits = "".join(rng.sample("HSDC", rng.randint(2, 4)))
        acted = rounds.random_round(seed, suits, (*rng.sample(rounds.DISTURBANCES, 2), *habits))
        return acted, partial(watch_round, suits=suits, explosives=",".join(map(str, acted.pluses)))
    acted = bombs.random_bomb(seed, rng.choice([2, 3, 4, 4]), (*rng.sample(bombs.DISTURBANCES, 2), *habits))
    return acted, partial(watch_bomb, level=acted.level, code=acted.code)


def look_of(seed):
    rng = Random(f"look {seed}")
    deck, surface = partial(_side, rng.choice(sheets.HELD_OUT)), rng.choice(KINDS)
    degrees = rng.choice([0, 180, 0, 180, 90, 270])
    size = (1080, 1920) if degrees % 180 else (1920, 1080)
    # From far enough for a bumped camera to keep the whole game in view.
    return Look(seed, deck, surface, degrees + rng.uniform(-2, 2), 0.86, size=size, room=Room.mixed(seed))


class Machine:
    """Takes the camera's newest frame whenever it has finished one. With no slowness it misses none."""

    def __init__(self, slowness):
        self.slowness, self.fps = slowness, sources.FPS if slowness else FPS
        self._took, self._began = 0, 0  # a frame, by the film's clock and by this thread's

    def now(self):
        return self._took + self.slowness * (time.thread_time() - self._began)

    def _times(self, end):
        number = 0
        while number < end * self.fps:
            self._took = max(self._took, number / self.fps)
            yield number / self.fps
            self._took = self.now()
            number = max(number + 1, math.floor(self._took * self.fps))

    def scenes(self, film, look):
        """The referee's work on a scene counts too, and the renderer's does not."""
        tracker, (shot, told) = Tracker(), tee(self._times(film.end))
        for frame, t in zip(frames(film, look, shot), told, strict=True):
            self._began = time.thread_time()
            yield tracker.look(frame, t)


def play(seed, slowness=0):
    """Returns `Marks`. A line's time is when the machine had finished its frame."""
    cv2.setNumThreads(1)  # or this thread's clock would miss some of the work
    (acted, watch), machine = game_of(seed), Machine(slowness)
    asked, see = {}, Referee.see

    def noting_questions(referee, scene):
        """`watch` answers the plain ones without a line."""
        see(referee, scene)
        if question := referee.question:
            asked.setdefault((question.about, len(referee.match.steps)), round(scene.t, 2))

    with mock.patch.object(Referee, "see", noting_questions):
        lines = [line | {"t": round(machine.now(), 2)} for line in watch(machine.scenes(acted.film, look_of(seed)))]
    marks = mark(acted, lines)
    marks.asked = [{"question": about, "t": t} for (about, _), t in asked.items()]
    return marks


def in_words(seed, marks):
    look = look_of(seed)
    faults = (f"\n  {kind} {fault}" for kind in ("wrong", "asked", "missed") for fault in getattr(marks, kind)[:3])
    return (
        f"{seed} ({look.deck.args[0]}, {look.surface}, {' '.join(look.room.conditions)}): {marks.moves} moves, "
        f"{len(marks.wrong)} wrong, {len(marks.missed)} missed, {len(marks.asked)} asked, "
        f"at worst after {max(marks.delays, default=math.nan):.2f} s{''.join(faults)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--slowness", type=float, default=0)
    given = parser.parse_args()
    for seed in given.seeds:
        print(in_words(seed, play(seed, given.slowness)), flush=True)
