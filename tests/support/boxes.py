"""Boxes of Explosiv as a publisher might print them, with no corner index, and an owner who teaches one."""

from functools import cache
from random import Random

import cv2

from companion.games.explosiv.camera.boxes import LESSONS
from tests.support.teaching import photo
from vision.pixels import resized
from vision.render import art, explosiv
from vision.render.film import Look
from vision.render.layout import BACK, Card
from vision.render.table import own_deck
from vision.teach.lessons import prints_shown

COLOURS = {"H": (40, 35, 200), "D": (190, 95, 30), "C": (60, 150, 40), "S": (30, 205, 240), "+": (150, 160, 165)}
WHITE, BLACK = (240, 243, 245), (28, 26, 26)


def numeral(card, text, at, height, ink, weight=2):
    mask = art.glyph(text, weight=weight)
    art.stamp(card, mask, at, (height * mask.shape[1] / mask.shape[0], height), ink)


def skyline(card, seed, top, ink):
    rng = Random(seed)
    for x in range(14, 180, 22):
        roof = top + rng.randrange(70)
        cv2.rectangle(card, (x, roof), (x + 19, 268), ink, -1)
        for y in range(roof + 8, 255, 18):
            cv2.rectangle(card, (x + 6, y), (x + 12, y + 7), rng.choice([ink, (150, 230, 250)]), -1)


def full_bleed(text, colour):
    """Colour to the edge, one numeral at the top, and the same picture on every card."""
    card = art.blank(200, 284, colour)
    skyline(card, 1, 130, BLACK)
    numeral(card, text, (100, 44), 52, WHITE)
    return card


def banded(text, colour):
    """Pale and double-ended, with a large numeral in the middle."""
    card = art.blank(200, 284, (215, 232, 240))
    for _ in range(2):
        cv2.rectangle(card, (10, 10), (189, 66), colour, -1)
        for x in 42, 158:
            numeral(card, text, (x, 38), 38, BLACK, weight=1)
        card = cv2.rotate(card, cv2.ROTATE_180)
    numeral(card, text, (100, 142), 90, colour, weight=4)
    return card


def noir(text, colour):
    """Dark, with a coloured medal and a picture for each value."""
    card = art.blank(200, 284, (48, 42, 40))
    skyline(card, int(text), 110, (120, 115, 110))
    cv2.circle(card, (52, 44), 31, colour, -1, cv2.LINE_AA)
    numeral(card, text, (52, 44), 36, BLACK if colour[1] > 155 else WHITE)
    cv2.putText(card, "GANG", (96, 54), cv2.FONT_HERSHEY_TRIPLEX, 0.9, WHITE, 1, cv2.LINE_AA)
    return card


def box(design):
    @cache
    def deck(name):
        if name == BACK or name.startswith("-"):  # the bomb side
            return art.cut_out(design("-3" if name == BACK else name, (30, 110, 230)))
        plus = name.startswith("+")
        return art.cut_out(design(name[:2] if plus else name[0].replace("A", "1"), COLOURS["+" if plus else name[1]]))

    return deck


BOXES = {design.__name__: box(design) for design in (full_bleed, banded, noir)}


@cache
def printed(name):
    """The project's own cards. A head's name may end in a letter, to tell it from its twin."""
    if name == BACK:
        return art.cut_out(resized(explosiv.minus_side(3), 200, 284))
    if name[0] in "KQ":
        return own_deck(name)
    image = explosiv.plus_side(int(name[1])) if name.startswith("+") else explosiv.value_card(name)
    return art.cut_out(resized(image, 200, 284))


def lesson_laid_out(lesson, deck, degrees=0, surface="felt"):
    rng = Random(lesson)
    places = (complex(600 + i % 5 * 170, 400 + i // 5 * 250 + rng.uniform(-20, 20)) for i in range(8))
    cards = [Card(name, at, rng.uniform(-7, 7)) for name, at in zip(LESSONS[lesson], places, strict=True)]
    # A camera blurs colour more than brightness, in a lesson as in play.
    sent = cv2.imencode(".jpg", photo(cards, Look(3, deck, surface, degrees)), (cv2.IMWRITE_JPEG_QUALITY, 75))[1]
    return cv2.imdecode(sent, cv2.IMREAD_COLOR)


def teach_box(taught, deck, lessons=LESSONS):
    for lesson in lessons:
        shown = prints_shown(lesson_laid_out(lesson, deck, 180), LESSONS[lesson], taught.memory)
        taught.learn(
            lesson, ((card.name, glimpse) for card in shown if card.name for glimpse in card.glimpses), are_prints=True
        )
