"""The cards as pictures, for the printer and for the camera."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from companion.games.fuse.files.box import Entered
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import MOST_BOMBS, Card
from companion.games.fuse.rules.dice import SIGNS
from vision.read.mats.coded import Coded
from vision.read.mats.mat import Deck, Mat, NoMats
from vision.read.mats.pictured import Pictured
from vision.render import fuse as art
from vision.scene import Array, Piece

FUSE_CODES = dict(enumerate(SIGNS, MOST_BOMBS + 1))  # a bomb's code is its number
FOR_THE_CAMERA = 4  # pixels to the millimetre


def bomb_name(number: int) -> str:
    return f"bomb {number}"


def fuse_name(sign: str) -> str:
    return f"fuse {sign}"


def named(pieces: Iterable[Piece]) -> tuple[dict[int, Piece], dict[str, Piece]]:
    """The bombs by their numbers, and the fuse cards by their signs."""
    parts = [(str(piece.card).partition(" "), piece) for piece in pieces]
    bombs = {int(which): piece for (kind, _, which), piece in parts if kind == "bomb"}
    return bombs, {which: piece for (kind, _, which), piece in parts if kind == "fuse"}


def storeys(card: Card) -> int:
    return max(map(card.bomb.storey, range(len(card.bomb.spaces))))


def bomb_card(number: int, card: Card, detail: float) -> tuple[Array, list[complex]]:
    icons = [art.Icon(space.signs, space.either) for space in card.bomb.spaces]
    lines = [tuple(icons[part] if isinstance(part, int) else part for part in line) for line in card.bomb.lines]
    return art.bomb_card(number, card.points, card.bomb.shape, lines, detail)


def printed(bombs: Mapping[int, Card]) -> Callable[[int], Mat | None]:
    """The project's own cards, by their codes."""

    @cache  # each is drawn when it is first seen
    def mat(code: int) -> Mat | None:
        if sign := FUSE_CODES.get(code):
            return Mat(fuse_name(sign), art.fuse_card(code, sign, FOR_THE_CAMERA))
        if code not in bombs:
            return None
        picture, feet = bomb_card(code, bombs[code], FOR_THE_CAMERA)
        return Mat(bomb_name(code), picture, tuple(foot / art.SIZE.real for foot in feet), storeys(bombs[code]))

    return mat


def codes(bombs: Mapping[int, Card]) -> dict[str, int]:
    return {bomb_name(number): number for number in bombs} | {fuse_name(s): code for code, s in FUSE_CODES.items()}


def coded(bombs: Mapping[int, Card]) -> Coded:
    return Coded(printed(bombs))


def of_the_box(cards: Iterable[Entered], bombs: Mapping[int, Card]) -> list[Mat]:
    """A card that was entered anew since the game began is left out."""
    agreed = {bomb_name(number): card for number, card in bombs.items()}
    firsts: dict[str, str] = {}
    mats = []
    for entered in (entered for entered in cards if entered.card == agreed.get(entered.name)):
        card = entered.card
        first = firsts.setdefault(notation.plain(card.dice), entered.name) if card else None
        mats.append(Mat(entered.name, entered.picture, entered.spaces, storeys(card) if card else 1, copy_of=first))
    return mats


def pictured(cards: Iterable[Entered], bombs: Mapping[int, Card]) -> Deck:
    return Pictured(mats) if (mats := of_the_box(cards, bombs)) else NoMats()
