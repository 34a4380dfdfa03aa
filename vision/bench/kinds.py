"""The bench's films of every other kind of piece: a table is first read, and then five pieces are moved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from random import Random
from statistics import mean

from vision.bench.timing import LOOK, Stopwatch, slowest_after
from vision.pixels import resized
from vision.read.corrections import NOTHING, Memory
from vision.read.mats.coded import Coded
from vision.read.mats.mat import Mat
from vision.read.mats.pictured import Pictured
from vision.read.printed import Prints
from vision.render import art, explosiv, fuse, tiles
from vision.render.film import FAR, NEAR, Film
from vision.render.layout import Card
from vision.render.pieces import Pieces
from vision.render.table import Deck
from vision.scene import COLOURS, RANKS, SUITS, TILES, TOKENS
from vision.track.request import DICE, PLAYING_CARDS, WIRE_TILES, Sought

FIRST_MOVE, MOVE_S = 5, 2.5
FUSE_CARDS = 60
PIECES = Pieces(millimetre=2)
FACES = [f"{colour} {value}" for colour, value in product(COLOURS[:5], range(1, 7))]


@dataclass(frozen=True)
class Kind:
    cards: list[Card]
    deck: Deck
    sought: Sought = PLAYING_CARDS
    memory: Memory = NOTHING


def _rows(names: Sequence[str], across: int, pitch: complex) -> list[Card]:
    rng = Random(1)
    places = (complex(pitch.real * (n % across - (across - 1) / 2), pitch.imag * (n // across)) for n in range(99))
    return [Card(name, 960 + 190j + at, rng.gauss(0, 3)) for name, at in zip(names, places, strict=False)]


def _dice() -> Kind:
    return Kind(_rows(FACES[::2], 8, 110 + 130j), cache(PIECES.die), DICE)


def _tiles() -> Kind:
    return Kind(_rows(TILES + TOKENS, 14, 40 + 260j), cache(lambda name: tiles.named(PIECES.design, name)), WIRE_TILES)


def _explosiv(is_taught: bool) -> Kind:
    """As a taught box, the project's cards are known by their pictures alone."""
    pluses = {f"+{plus}": explosiv.plus_side(plus) for plus in range(1, 9)}
    minuses = {f"-{9 - plus}": explosiv.minus_side(plus) for plus in range(1, 9)}
    values = {rank + suit: explosiv.value_card(rank + suit) for rank, suit in product(RANKS[:8], SUITS)}
    pictures = pluses | minuses | values
    known = pictures if is_taught else pluses
    prints = Prints(list(known.items()), beside_indices=not is_taught)
    deck = cache(lambda name: art.cut_out(resized(pictures[name], art.WIDTH, art.WIDTH * explosiv.LENGTH)))
    cards = _rows([*list(pluses)[:5], *list(values)[::3]], 8, 190 + 240j)
    return Kind(cards, deck, memory=Memory(prints=prints))


@cache
def _bomb(number: int) -> Mat:
    rng = Random(number)
    icons = [fuse.Icon((rng.choice((*fuse.INKS, *"123456")),), either=False) for _ in range(2 + number % 2)]
    picture, feet = fuse.bomb_card(number, 1 + number % 4, "row", [tuple(icons)], 4)
    return Mat(f"bomb {number}", picture, tuple(foot / fuse.SIZE.real for foot in feet))


def _fuse(is_taught: bool) -> Kind:
    """The fifteen cards of five players. As a taught box, they are known by their pictures and not by their codes."""
    numbers = range(1, FUSE_CARDS + 1)
    mats = {mat.name: mat for mat in map(_bomb, numbers)}
    sought = Pictured(list(mats.values())) if is_taught else Coded(lambda n: _bomb(n) if n in numbers else None)
    deck = cache(lambda name: PIECES.fuse_card(mats[name].picture))
    return Kind(_rows(list(mats)[::4], 5, 300 + 190j), deck, sought)


KINDS: dict[str, Callable[[], Kind]] = {
    "dice": _dice,
    "tiles": _tiles,
    "explosiv": lambda: _explosiv(is_taught=False),
    "explosiv_box": lambda: _explosiv(is_taught=True),
    "fuse": lambda: _fuse(is_taught=False),
    "fuse_box": lambda: _fuse(is_taught=True),
}


def moves(watch: Stopwatch, name: str) -> dict[str, float]:
    kind = KINDS[name]()
    film = Film(kind.cards)
    goals = [replace(card, at=complex(400 + 280 * n, 880)) for n, card in enumerate(kind.cards[:10:2])]
    moments = [film.carry(FIRST_MOVE + MOVE_S * n, NEAR, goal) for n, goal in enumerate(goals)]
    works = watch.follow(film, replace(LOOK, deck=kind.deck), kind.sought, kind.memory)
    return {
        f"{name}_move_ms": slowest_after(works, moments, seconds=1.5),
        f"{name}_slowest_ms": max(work for _, work in works),
    }


def five_players(watch: Stopwatch) -> float:
    """The mean frame of FUSE, while five hands keep moving among the cards and put a die on one every second."""
    kind = _fuse(is_taught=False)
    rng = Random(2)
    dice = [Card(face, complex(500 + 90 * n, 880), 31 * n) for n, face in enumerate(FACES[::3])]
    film = Film([*kind.cards, *dice])
    for n, (die, card) in enumerate(zip(dice, kind.cards, strict=False)):
        space = _bomb(int(card.name.split()[1])).spaces[0] * fuse.SIZE.real - fuse.SIZE / 2
        film.carry(FIRST_MOVE + n, NEAR, replace(die, at=card.at + PIECES.millimetre * space, degrees=0))
    for n, side in enumerate((FAR, NEAR, FAR, NEAR)):
        film.wave(
            FIRST_MOVE,
            side,
            [complex(330 + 420 * n + rng.uniform(-200, 200), rng.uniform(150, 830)) for _ in range(16)],
        )
    decks = dict.fromkeys(FACES, _dice().deck)
    look = replace(LOOK, deck=lambda name: decks.get(name, kind.deck)(name), fps=15)
    works = watch.follow(film, look, kind.sought)
    return mean(work for t, work in works if FIRST_MOVE < t < FIRST_MOVE + 10)


def measure(watch: Stopwatch) -> dict[str, float]:
    times = {key: ms for name in KINDS for key, ms in moves(watch, name).items()}
    return times | {"fuse_mean_ms": five_players(watch)}
