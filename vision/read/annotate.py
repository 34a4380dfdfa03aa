"""Draws what was read over a photograph."""

import cv2
import numpy as np

from vision.read.photos import Reading
from vision.scene import SURE, Array

GREEN, AMBER, BLUE = (90, 230, 60), (0, 180, 255), (255, 200, 110)


def annotated(image: Array, reading: Reading) -> Array:
    """Green is sure, amber would be asked about, and blue is face down."""

    def tone(confidence: float) -> tuple[int, int, int]:
        return GREEN if confidence >= SURE else AMBER

    marks = [(card.corners, card.at, card.card or "?", tone(card.confidence)) for card in reading.cards]
    marks += [(pile.corners, pile.at, "", BLUE) for pile in reading.piles]
    marks += [(d.corners, d.at + abs(d.edge) * 0.9j, f"{d.colour} {d.value}", tone(d.confidence)) for d in reading.dice]
    image, scale = image.copy(), max(0.4, max(image.shape) / 2200)
    stroke = max(1, round(2 * scale))
    for corners, _, _, colour in marks:
        outline = np.array([(corner.real, corner.imag) for corner in corners], np.int32)
        cv2.polylines(image, [outline], True, colour, stroke + 1, cv2.LINE_AA)
    for _, at, words, colour in (mark for mark in marks if mark[2]):
        (width, height), _ = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, scale, stroke)
        x, y = round(at.real - width / 2), round(at.imag + height / 2)
        cv2.rectangle(image, (x - 3, y - height - 3), (x + width + 3, y + 5), colour, -1)
        cv2.putText(image, words, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), stroke, cv2.LINE_AA)
    return image
