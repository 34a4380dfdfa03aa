"""Whole decks from Debian's `gnome-cards-data`, with their indices located."""

import subprocess
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.render.art import WIDTH, Print, cut_out
from vision.render.pips import trimmed
from vision.scene import RANKS, Array

FOLDER = Path("/usr/share/aisleriot/cards")
TRAINED = (
    "ancient_french anglo anglo_bitmap anglo_modern anglo_modern_4_color atlasnye atlasnye_skat bellot berlin "
    "dondorf gnomangelo_bitmap lattmann neoclassical orell ornamental paris plastic simplistic"
).split()
BACKS_ONLY = "gnomangelo guyenne-classic slavic_costumes swiss-xvii tango tango_nuevo tarocco".split()
HELD_OUT = "anglo_poker", "rheinland", "tigullio"  # for test films only
MARKED_JOKERS = ("anglo anglo_modern atlasnye berlin lattmann orell ornamental paris plastic simplistic").split()


@cache
def _sheet(deck: str) -> Array:
    command = ["rsvg-convert", "-b", "white", "-w", str(13 * WIDTH), str(FOLDER / f"{deck}.svgz")]
    png = subprocess.run(command, capture_output=True, check=True).stdout
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))


def cell(deck: str, card: str) -> Array:
    """`card` may also be JOKER or BACK."""
    row, column = {"JOKER": (4, 0), "BACK": (4, 2)}.get(card) or ("CDHS".index(card[-1]), RANKS.index(card[:-1]))
    sheet = _sheet(deck)
    height = len(sheet) / 5
    # The sheets outline each card in black, which real cards are not.
    return sheet[round(row * height) + 2 : round((row + 1) * height) - 2, column * WIDTH + 2 : (column + 1) * WIDTH - 2]


def _ink(image: Array) -> Array:
    darkest: Array = image.min(2)
    ink: Array = 200 - np.minimum(darkest, 200)
    return cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX)


@cache
def _index_centres(deck: str) -> Array:
    """The two topmost marks in the corner of the ace, the card with the least else on it."""
    _, _, stats, _ = cv2.connectedComponentsWithStats((_ink(cell(deck, "AS"))[:110, :56] > 90).astype(np.uint8))
    marks = [(x + w / 2, y + h / 2) for x, y, w, h, area in stats[1:] if area > 90 and x + y > 3 and x < 30 and h < 70]
    (_, rank_y), (x, suit_y) = sorted(marks, key=lambda mark: mark[1])[:2]
    return np.array([(x, rank_y), (x, suit_y)])


def side(deck: str, card: str) -> Print:
    image = cell(deck, card)
    if card == "BACK":
        return Print(cut_out(image))
    height, width = image.shape[:2]
    corners = [_index_centres(deck)]
    if deck == "dondorf":
        corners.append(corners[0] * (-1, 1) + (width, 0))
    return Print(cut_out(image), np.array(corners + [(width, height) - corner for corner in corners]))


@cache
def pip(deck: str, suit: str) -> Array:
    """The middle pip of the three."""
    ink = _ink(cell(deck, f"3{suit}"))
    _, labels = cv2.connectedComponents((ink > 40).astype(np.uint8))
    middle = labels[len(ink) // 2 - 6 : len(ink) // 2 + 6, WIDTH // 2 - 8 : WIDTH // 2 + 4].max()
    return trimmed(np.where(labels == middle, 255, 0).astype(np.uint8))
