"""Times the tracker on one thread at 1080p, against decoding the same scene as a JPEG."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import mean, median

import cv2
import numpy as np

from errors import CompanionError
from vision.read import nets
from vision.render.dice import BODIES, Thrown, plain_make
from vision.render.film import FAR, NEAR, Film, Look, frames
from vision.render.layout import Card
from vision.render.room import Room
from vision.scene import CARDS, SURE, Array, Scene
from vision.track.tracker import Tracker

LOOK = Look(seed=1, surface="wood")
ROUGH = replace(LOOK, fps=15, room=Room(("tremble", "flicker", "shadow"), seed=1))
FIRST_S = 2  # in which the table is first read


class MisreadError(CompanionError):
    """A time means nothing if the table was misread."""


def full_table() -> Film:
    """30 cards and 10 dice."""
    rng = np.random.default_rng(2)
    names = rng.permutation(CARDS[:-1])[:30].tolist()
    cards = [
        Card(name, complex(190 + i % 10 * 170, 190 + i // 10 * 220), rng.normal(0, 6)) for i, name in enumerate(names)
    ]
    makes = [plain_make(colour) for colour in BODIES]
    places = [complex(220 + i * 70, rng.uniform(830, 960)) for i in range(10)]
    dice = [Thrown(1 + i % 6, at, 32, 37 * i, makes[i % 5], (960 + 540j - at) / 2400) for i, at in enumerate(places)]
    return Film(cards, dice=dice, end=1)


def check(scene: Scene, film: Film) -> None:
    """What a shadow hides for the moment is still held."""
    colours = {body: colour for colour, body in BODIES.items()}
    laid = Counter([card.name for card in film.cards] + [f"{colours[d.make.body]} {d.value}" for d in film.dice])
    read = Counter(str(piece.card) for piece in scene.pieces + scene.hidden_pieces if piece.confidence >= SURE)
    read += Counter(f"{die.colour} {die.value}" for die in scene.dice + scene.hidden_dice if die.confidence >= SURE)
    if read != laid:
        raise MisreadError(f"the bench's table was misread: missed {list(laid - read)}, invented {list(read - laid)}")


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def _followed(film: Film, decodes: list[float], look: Look = LOOK) -> Iterator[tuple[float, float]]:
    """Each frame's time in the film and the tracker's work on it. Decoding is timed between, under the same load."""
    tracker = Tracker()
    # No frame shows a bump under way, so that one frame has the whole table to read.
    times = [t for t in film.times(look.fps) if not any(0 < t - when < 0.29 for when, _, _ in film.bumps)]
    for t, frame in zip(times, frames(film, look, times), strict=True):
        jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
        start = time.perf_counter()
        decoded: Array = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        decodes.append(1000 * (time.perf_counter() - start))
        start = time.perf_counter()
        scene = tracker.look(decoded, t)
        yield t, 1000 * (time.perf_counter() - start)
    check(scene, film)


def _idle(decodes: list[float]) -> float:
    return median(work for t, work in _followed(replace(full_table(), end=3), decodes) if t > 0.5)


def _slowest_after(film: Film, moments: list[float], decodes: list[float]) -> float:
    works = list(_followed(film, decodes))
    return median(max(work for t, work in works if moment < t < moment + 1) for moment in moments)


def _moves(decodes: list[float]) -> float:
    film = full_table()
    goals = [replace(card, at=complex(1030 + i * 160, 890)) for i, card in enumerate(film.cards[2::6])]
    return _slowest_after(film, [film.carry(0.5 + 2 * i, NEAR, goal) for i, goal in enumerate(goals)], decodes)


def _busy(decodes: list[float]) -> float:
    film = full_table()
    rng = np.random.default_rng(3)
    for hand, side in enumerate((NEAR, FAR) * 2):
        stops = [complex(330 + hand * 420 + rng.uniform(-200, 200), rng.uniform(250, 830)) for _ in range(7)]
        film.wave(0.5, side, stops)
    return median(work for t, work in _followed(film, decodes) if 1 < t < 4.5)


def _tables(decodes: list[float]) -> float:
    """The camera is knocked, so that everything has moved."""
    bumps = [(0.5 + 1.1 * i, (24 + 16j) * (-1) ** i, 0.0) for i in range(5)]
    return _slowest_after(replace(full_table(), bumps=bumps, end=6), [when for when, _, _ in bumps], decodes)


def _rough() -> dict[str, float]:
    """Four cards are taken to the table's edge one by one, and brought back."""
    film = full_table()
    homes = film.cards[3::7]
    goals = [replace(card, at=complex(1030 + i * 180, 890)) for i, card in enumerate(homes)]
    for number, goal in enumerate(goals + homes):
        film.carry(FIRST_S + 2.4 * number, (NEAR, FAR)[number % 2], goal)
    works = list(_followed(film, [], ROUGH))  # a rough JPEG's decoding is no yardstick
    later = [work for t, work in works if t >= FIRST_S]
    return {
        "rough_ms": mean(later),
        "rough_p99_ms": float(np.percentile(later, 99)),
        "first_ms": max(work for t, work in works if t < FIRST_S),
    }


def measure() -> dict[str, float]:
    """Milliseconds: medians, but for the rough film's."""
    cv2.setNumThreads(1)
    decodes: list[float] = []
    works = {"idle_ms": _idle, "move_ms": _moves, "busy_ms": _busy, "table_ms": _tables}
    times = {name: work(decodes) for name, work in works.items()} | _rough()
    picture = np.zeros((1, 640, 640, 3), np.uint8)
    times["baseline_ms"] = median(_timed(nets.run, "baseline", picture) for _ in range(7))
    return {name: round(ms, 2) for name, ms in ({"decode_ms": median(decodes)} | times).items()}
