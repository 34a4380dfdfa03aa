"""The bench's films of playing cards, with a few dice beside them."""

from dataclasses import replace
from statistics import mean, median

import numpy as np

from vision.bench.timing import FIRST_S, LOOK, Stopwatch, slowest_after
from vision.render.dice import BODIES, Thrown, plain_make
from vision.render.film import FAR, NEAR, Film
from vision.render.layout import Card
from vision.render.room import Room
from vision.scene import CARDS

ROUGH = replace(LOOK, fps=15, room=Room(("tremble", "flicker", "shadow"), seed=1))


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


def _idle(watch: Stopwatch) -> float:
    return median(work for t, work in watch.follow(replace(full_table(), end=3)) if t > 0.5)


def _moves(watch: Stopwatch) -> float:
    film = full_table()
    goals = [replace(card, at=complex(1030 + i * 160, 890)) for i, card in enumerate(film.cards[2::6])]
    moves = [film.carry(0.5 + 2 * i, NEAR, goal) for i, goal in enumerate(goals)]
    return slowest_after(watch.follow(film), moves)


def _busy(watch: Stopwatch) -> float:
    film = full_table()
    rng = np.random.default_rng(3)
    for hand, side in enumerate((NEAR, FAR) * 2):
        stops = [complex(330 + hand * 420 + rng.uniform(-200, 200), rng.uniform(250, 830)) for _ in range(7)]
        film.wave(0.5, side, stops)
    return median(work for t, work in watch.follow(film) if 1 < t < 4.5)


def _tables(watch: Stopwatch) -> float:
    """The camera is knocked, so that everything has moved."""
    bumps = [(0.5 + 1.1 * i, (24 + 16j) * (-1) ** i, 0.0) for i in range(5)]
    return slowest_after(watch.follow(replace(full_table(), bumps=bumps, end=6)), [when for when, _, _ in bumps])


def _rough() -> dict[str, float]:
    """Four cards are taken to the table's edge one by one, and brought back."""
    film = full_table()
    homes = film.cards[3::7]
    goals = [replace(card, at=complex(1030 + i * 180, 890)) for i, card in enumerate(homes)]
    for number, goal in enumerate(goals + homes):
        film.carry(FIRST_S + 2.4 * number, (NEAR, FAR)[number % 2], goal)
    works = Stopwatch().follow(film, ROUGH)  # a rough JPEG's decoding is no yardstick
    later = [work for t, work in works if t >= FIRST_S]
    return {
        "rough_ms": mean(later),
        "rough_p99_ms": float(np.percentile(later, 99)),
        "first_ms": max(work for t, work in works if t < FIRST_S),
    }


def measure(watch: Stopwatch) -> dict[str, float]:
    works = {"idle_ms": _idle, "move_ms": _moves, "busy_ms": _busy, "table_ms": _tables}
    return {name: work(watch) for name, work in works.items()} | _rough()
