"""A box as a publisher might print it: dark cards with no code, which share all their picture but the spaces."""

from functools import cache
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np

from companion.games.fuse.camera import prints
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules.dice import SIGNS
from tests.support.fuse.acting import Card
from tests.support.fuse.filming import DETAIL, Camera

BOMBS = load_deck(None)
PAINTS = {
    "red": (40, 35, 200),
    "blue": (200, 100, 30),
    "green": (60, 150, 40),
    "yellow": (30, 205, 240),
    "black": (20, 18, 18),
}
WHITE = 235, 238, 240


def xy(at):
    return round(at.real * DETAIL), round(at.imag * DETAIL)


@cache
def circuit():
    rng, card = Random(1), np.full((63 * DETAIL, 96 * DETAIL, 3), (70, 35, 20), np.uint8)
    for _ in range(70):
        start = complex(rng.uniform(2, 94), rng.uniform(2, 61))
        bend = start + rng.choice([1, 1j, -1, -1j]) * rng.uniform(4, 14)
        end, ink = (
            bend + rng.choice([1 + 1j, 1 - 1j, -1 + 1j]) * 5,
            rng.choice([(150, 95, 45), (190, 140, 70), (25, 14, 10)]),
        )
        cv2.polylines(card, [np.array([xy(start), xy(bend), xy(end)])], False, ink, 4, cv2.LINE_AA)
        cv2.circle(card, xy(end), 7, ink, -1, cv2.LINE_AA)
    return card


def write(card, text, at, size, ink):
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, size / 6, 3)
    cv2.putText(
        card,
        text,
        (xy(at)[0] - width // 2, xy(at)[1] + height // 2),
        cv2.FONT_HERSHEY_DUPLEX,
        size / 6,
        ink,
        3,
        cv2.LINE_AA,
    )


def chip(card, signs, at, size):
    reach, signs = size / 2 * (1 + 1j), signs or ("",)
    for n, sign in enumerate(signs):
        left, width = at - reach + n * size / len(signs), size / len(signs)
        cv2.rectangle(card, xy(left), xy(left + width + size * 1j), PAINTS.get(sign, WHITE), -1)
        write(card, sign * (sign not in PAINTS), left + width / 2 + size / 2 * 1j, size * 0.55, PAINTS["black"])
    cv2.rectangle(card, xy(at - reach), xy(at + reach), WHITE, 3)


def feet(number, card):
    count = len(card.bomb.ground)
    step, y = {"row": (23, 33), "stack": (40, 50), "pyramid": (17.5, 50)}[card.bomb.shape]
    return [complex(48 + step * (n - (count - 1) / 2), y) for n in range(count)]


@cache
def picture(name):
    card, (kind, which) = circuit().copy(), name.split()
    if kind == "fuse":
        cv2.circle(card, xy(48 + 31j), 26 * DETAIL, (30, 110, 230), -1, cv2.LINE_AA)
        chip(card, (which,), 48 + 31j, 26)
        return card
    entered = BOMBS[int(which)]
    bomb, places = entered.bomb, feet(0, entered)
    cv2.circle(
        card, xy(87 + 9j), 6 * DETAIL, (60, 60 + 25 * entered.points, 230 - 30 * entered.points), -1, cv2.LINE_AA
    )
    write(card, str(entered.points), 87 + 9j, 7, WHITE)
    for storey, line in enumerate(bomb.lines):
        spaces = [part for part in line if isinstance(part, int)]
        size = 16 if bomb.shape == "row" else 10
        icons = (
            places
            if bomb.shape == "row"
            else [complex(40 + 16 * (n - (len(spaces) - 1) / 2), 32 - 12 * storey) for n in range(len(spaces))]
        )
        at = icons[0]
        for part in line:
            if isinstance(part, int):
                chip(card, bomb.spaces[part].signs, at := icons[spaces.index(part)], size)
            elif part != ",":
                write(card, part.replace("≠", "x"), at := at + size * 0.72, 8, WHITE)
    for at in places if bomb.shape != "row" else ():
        chip(card, (), at, 16)
    return card


def shown(name, seed=1):
    """A frame of that card alone."""
    rng = Random(name)
    card = Card(name, [(0, complex(rng.uniform(-99, 99), rng.uniform(-99, 99)))], [(0, 1j ** rng.uniform(-0.1, 0.1))])
    camera = _camera(seed)
    camera.game.at = lambda t: ([card], [], [])
    return camera.frame(0)


@cache
def _camera(seed):
    return Camera(SimpleNamespace(players=1), seed, picture=picture)


def enter(editor, lay, numbers=BOMBS, signs=SIGNS):
    """`lay` puts a frame before the editor. The owner's taps are a little off."""
    rng = Random(0)
    for number in numbers:
        lay(shown(prints.bomb_name(number)))
        taps = [
            (at.real / 96 + rng.gauss(0, 0.008), at.imag / 63 + rng.gauss(0, 0.012))
            for at in feet(number, BOMBS[number])
        ]
        shot = editor.shown()["shot"]
        assert editor.change({"type": "bomb", **BOMBS[number].model_dump(), "spaces": taps, "shot": shot}) is None
    for sign in signs:
        lay(shown(prints.fuse_name(sign)))
        assert editor.change({"type": "fuse", "sign": sign}) is None
