"""Draws what was read over a photograph, or what is tracked over a frame."""

import cv2
import numpy as np

from vision.read.photos import Reading
from vision.scene import SURE, Array, Die, Piece, Scene

Colour = tuple[int, int, int]
Mark = tuple[list[complex], complex, str, Colour]  # an outline, and where its words go

GREEN, AMBER, BLUE, GREY = (90, 230, 60), (0, 180, 255), (255, 200, 110), (190, 190, 190)


def _mark(thing: Piece | Die) -> Mark:
    """Green is sure, amber would be asked about, and blue is face down."""
    colour = GREEN if thing.confidence >= SURE else AMBER
    if isinstance(thing, Die):
        return thing.corners, thing.at + abs(thing.edge) * 0.9j, f"{thing.colour} {thing.value}", colour
    return (
        (thing.corners, thing.at, thing.card or "?", colour) if thing.face_up else (thing.corners, thing.at, "", BLUE)
    )


def annotated(image: Array, reading: Reading) -> Array:
    things: list[Piece | Die] = [*reading.cards, *reading.piles, *reading.dice]
    return _drawn(image, list(map(_mark, things)))


def tracked(frame: Array, scene: Scene) -> Array:
    """With each track's id. Covered ones are grey."""
    hidden: list[Piece | Die] = [*scene.hidden_pieces, *scene.hidden_dice]
    things: list[Piece | Die] = [*hidden, *scene.pieces, *scene.dice]
    marks = []
    for thing in things:
        corners, at, words, colour = _mark(thing)
        colour = GREY if thing in hidden else colour
        marks.append((list(map(scene.motion, corners)), scene.motion(at), f"#{thing.id} {words}".strip(), colour))
    return _drawn(frame, marks)


def _drawn(image: Array, marks: list[Mark]) -> Array:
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
