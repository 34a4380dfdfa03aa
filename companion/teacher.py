"""Lessons on the owner's own deck, dice, tiles and printed cards, and what corrections in play add to them."""

import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from companion.follow.camera_advice import piece_width
from companion.game import View
from companion.records import RefusalError, require
from companion.storage.taught import Taught
from vision.scene import Array, Piece, Scene
from vision.teach import boxes
from vision.teach.examples import PLAY
from vision.teach.lessons import (
    DECK_LESSONS,
    DICE_LESSONS,
    TILE_LESSONS,
    Shown,
    cards_shown,
    dice_shown,
    prints_shown,
    tiles_shown,
)

log = logging.getLogger(__name__)

COURSES = {"deck": DECK_LESSONS, "dice": DICE_LESSONS, "bomb-busters": tuple(TILE_LESSONS)}
COURSES |= {box: tuple(lessons) for box, lessons in boxes.LESSONS.items()}
Layout = frozenset[tuple[int, float]]  # each piece's track, and when it was laid
COURSE_OF = {lesson: course for course, lessons in COURSES.items() for lesson in lessons}


class Teacher:
    """Fulfils `web.protocol.Teacher`. It has a thread of its own, so that learning never holds up the table."""

    def __init__(self, taught: Taught, open_view: Callable[[], tuple[Array, Scene]]) -> None:
        """`open_view` gives the newest frame and scene, or refuses."""
        self._taught, self._open_view = taught, open_view
        self._queue = ThreadPoolExecutor(1, "teacher")
        self._last: tuple[str, Layout] = "", frozenset()  # the lesson that was learnt last

    def close(self) -> None:
        self._queue.shutdown()

    def _shown(self, lesson: str) -> tuple[Scene, list[Shown]]:
        frame, scene = self._open_view()
        if lesson in DICE_LESSONS:
            return scene, dice_shown(frame, lesson, self._taught.memory)
        if lesson in TILE_LESSONS:
            return scene, tiles_shown(frame, lesson, self._taught.memory)
        if lesson in boxes.CARDS_OF:
            return scene, prints_shown(frame, lesson, self._taught.memory_for(COURSE_OF[lesson]))
        width = piece_width(scene)
        return scene, cards_shown(frame, lesson, width, self._taught.memory) if width else []

    def view(self, lesson: str) -> View | None:
        if not (course := COURSE_OF.get(lesson)):
            return None
        view = {"courses": COURSES, "course": course, "lesson": lesson, "learnt": self._taught.lessons}
        try:
            scene, shown = self._queue.submit(self._shown, lesson).result()
        except RefusalError as refusal:
            return view | {"refused": refusal.rule, "size": None, "pieces": []}
        pieces = [
            {
                "corners": [(round(corner.real), round(corner.imag)) for corner in piece.corners],
                "name": piece.name,
                "state": "known" if piece.known else "new" if piece.glimpses else "blank",
            }
            for piece in shown
        ]
        return view | {"refused": self._hindrance(lesson, scene, shown), "size": scene.size, "pieces": pieces}

    def learn(self, lesson: str) -> str | None:
        def work() -> None:
            require(lesson in COURSE_OF, "not_understood")
            scene, shown = self._shown(lesson)
            if rule := self._hindrance(lesson, scene, shown):
                raise RefusalError(rule)
            self._taught.learn(lesson, ((str(piece.name), glimpse) for piece in shown for glimpse in piece.glimpses))
            self._last = lesson, _layout(scene)

        return self._queue.submit(_outcome, work).result()

    def forget(self, course: str) -> str | None:
        def work() -> None:
            require(course in COURSES, "not_understood")
            corrections = [lesson for lesson in self._taught.lessons if lesson.startswith(PLAY) and course == "deck"]
            self._taught.forget([*COURSES[course], *corrections])

        return self._queue.submit(_outcome, work).result()

    def corrected(self, step: str, piece: Piece, name: str | None) -> None:
        named = [(name, glimpse) for glimpse in piece.glimpses] if name else []
        self._queue.submit(_outcome, lambda: self._taught.learn(PLAY + step, named))

    def _hindrance(self, lesson: str, scene: Scene, shown: list[Shown]) -> str | None:
        last, layout = self._last
        # The same dice can teach a face and a colour, and no other two lessons.
        is_rival = last != lesson and last.isdecimal() == lesson.isdecimal()
        if is_rival and layout and layout == _layout(scene):
            return "same_pieces"
        if not any(piece.name and piece.glimpses for piece in shown):
            return "not_laid_out"
        on_table = scene.motion.inverse()  # a lesson's corners are in the frame
        hidden = (not scene.shows(on_table(sum(piece.corners) / 4)) for piece in shown)
        return "hands_away" if any(hidden) else None


def _layout(scene: Scene) -> Layout:
    pieces = {(piece.id, piece.landed) for piece in scene.pieces + scene.hidden_pieces}
    return frozenset(pieces | {(die.id, die.landed) for die in scene.dice + scene.hidden_dice})


def _outcome(work: Callable[[], None]) -> str | None:
    try:
        work()
    except RefusalError as refusal:
        return refusal.rule
    except sqlite3.Error as error:
        log.error("Cannot save what was taught: %s", error)
        return "cannot_store"
    return None
