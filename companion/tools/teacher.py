"""Lessons on the owner's own deck, dice, tiles and printed cards, and what corrections in play add to them."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from companion.core.records import View
from companion.follow.camera_advice import piece_width
from companion.games.registry import GAMES
from companion.storage.taught import Taught
from errors import RefusalError, require
from vision.read.photos import USUAL_ACROSS
from vision.scene import Array, Piece, Scene
from vision.teach.examples import PLAY
from vision.teach.lessons import (
    DECK_LESSONS,
    DICE_LESSONS,
    Shown,
    cards_shown,
    dice_shown,
    prints_shown,
    tiles_shown,
)
from vision.track.request import Request

log = logging.getLogger(__name__)

Layout = frozenset[tuple[int, float]]  # each piece's track, and when it was laid


class Teacher:
    """Fulfils `web.protocol.Teacher`. It has a thread of its own, so that learning never holds up the table."""

    def __init__(self, taught: Taught, open_view: Callable[[], tuple[Array, Scene]]) -> None:
        """`open_view` gives the newest frame and scene, or refuses."""
        self._taught = taught
        self._open_view = open_view
        self._queue = ThreadPoolExecutor(1, "teacher")
        self._last: tuple[str, Layout] = "", frozenset()  # the lesson that was learnt last
        self._boxes = {name: game.course for name, game in GAMES.items() if game.course}
        self._courses: dict[str, Sequence[str]] = {"deck": DECK_LESSONS, "dice": DICE_LESSONS}
        self._courses |= {name: tuple(box.lessons) for name, box in self._boxes.items()}
        self._course_of = {lesson: course for course, lessons in self._courses.items() for lesson in lessons}

    def close(self) -> None:
        self._queue.shutdown()

    def _shown(self, lesson: str) -> tuple[Scene, list[Shown]]:
        frame, scene = self._open_view()
        if lesson in DICE_LESSONS:
            return scene, dice_shown(frame, lesson, self._taught.memory)
        if box := self._boxes.get(self._course_of[lesson]):
            shown = prints_shown if box.kind == "prints" else tiles_shown
            request = Request(lessons=tuple(box.lessons) if box.kind == "prints" else ())
            return scene, shown(frame, box.lessons[lesson], self._taught.memory_for(request))
        width = piece_width(scene) or max(frame.shape) / USUAL_ACROSS
        return scene, cards_shown(frame, lesson, width, self._taught.memory)

    def view(self, lesson: str) -> View | None:
        if not (course := self._course_of.get(lesson)):
            return None
        view: View = {"courses": self._courses, "course": course, "lesson": lesson, "learnt": self._taught.lessons}
        view["in_box"] = len(self._boxes[course].lessons[lesson]) if course in self._boxes else None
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

    def _learn(self, lesson: str) -> None:
        require(lesson in self._course_of, "not_understood")
        scene, shown = self._shown(lesson)
        if rule := self._hindrance(lesson, scene, shown):
            raise RefusalError(rule)
        named = ((str(piece.name), glimpse) for piece in shown for glimpse in piece.glimpses)
        self._taught.learn(lesson, named, are_prints=shown[0].is_print)
        self._last = lesson, _layout(scene)

    def _forget(self, course: str) -> None:
        require(course in self._courses, "not_understood")
        corrections = [lesson for lesson in self._taught.lessons if lesson.startswith(PLAY) and course == "deck"]
        self._taught.forget([*self._courses[course], *corrections])

    def learn(self, lesson: str) -> None:
        self._queue.submit(_storing, lambda: self._learn(lesson)).result()

    def forget(self, course: str) -> None:
        self._queue.submit(_storing, lambda: self._forget(course)).result()

    def corrected(self, step: str, piece: Piece, name: str | None) -> None:
        named = [(name, glimpse) for glimpse in piece.glimpses] if name else []
        self._queue.submit(_storing, lambda: self._taught.learn(PLAY + step, named))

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


def _storing(work: Callable[[], None]) -> None:
    try:
        work()
    except sqlite3.Error as error:
        log.error("Cannot save what was taught: %s", error)
        raise RefusalError("cannot_store") from None
