"""Where owners enter the cards of their box: what each asks for, how it looks, and where its dice stand."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from typing import Annotated, Literal

import cv2
from pydantic import Field, TypeAdapter, ValidationError

from companion.core.records import Record, View
from companion.games.fuse import views
from companion.games.fuse.camera import prints
from companion.games.fuse.files.box import Box, Entered
from companion.games.fuse.rules import difficulty, notation
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.deck import MOST_BOMBS, Card
from errors import InputError, RefusalError, require
from vision.scene import Array, Scene
from vision.teach.card_photo import card_shown

log = logging.getLogger(__name__)
Share = Annotated[float, Field(ge=0, le=1)]


class _Bomb(Card):
    type: Literal["bomb"]
    spaces: tuple[tuple[Share, Share], ...] = Field(max_length=notation.MOST_DICE)  # of the picture's width and height


class _Fuse(Record):
    type: Literal["fuse"]
    sign: m.Sign


class _Remove(Record):
    type: Literal["remove"]
    name: str = Field(max_length=20, pattern="^[a-z0-9 ]+$")


CHANGES: TypeAdapter[_Bomb | _Fuse | _Remove] = TypeAdapter(_Bomb | _Fuse | _Remove)


def _png(picture: Array) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


class Editor:
    def __init__(self, box: Box, open_view: Callable[[], tuple[Array, Scene]]) -> None:
        """`open_view` gives the newest frame and scene, or refuses."""
        self._box = box
        self._open_view = open_view
        self._lock = threading.Lock()

    def _shown(self) -> Array:
        picture = card_shown(self._open_view()[0])
        if picture is None:
            raise RefusalError("one_card")
        return picture

    def shown(self) -> bytes:
        return _png(self._shown())

    def preview(self, dice: str) -> View:
        try:
            bomb = notation.read(dice)
        except notation.NotationError as error:
            return {
                "card": None,
                "cause": error.cause,
                "before": dice[: error.column - 1][-30:],
                "after": dice[error.column - 1 :][:30],
            }
        return {"card": views.drawing(bomb), "feet": len(bomb.ground), "cause": None}

    def cards(self) -> list[View]:
        return [
            {
                "name": entered.name,
                "card": entered.card and views.drawing(entered.card.bomb) | entered.card.model_dump(),
            }
            for entered in self._box.cards()
        ]

    def picture(self, name: str) -> bytes | None:
        return next((entered.png for entered in self._box.cards() if entered.name == name), None)

    def _enter(self, bomb: _Bomb) -> None:
        card = Card(points=bomb.points, dice=bomb.dice)
        require(difficulty.can_finish(card.bomb, card.bomb.bare), "cannot_be_defused")
        require(len(bomb.spaces) == len(card.bomb.ground), "tap_the_spaces")
        free = set(range(1, MOST_BOMBS + 1)) - self._box.bombs().keys()
        require(free, "box_full")
        picture = self._shown()
        spaces = tuple(complex(x, y * picture.shape[0] / picture.shape[1]) for x, y in bomb.spaces)
        self._box.put(Entered(prints.bomb_name(min(free)), card, spaces, _png(picture)))

    def change(self, body: object) -> None:
        try:
            with self._lock:
                match change := CHANGES.validate_python(body):
                    case _Bomb():
                        self._enter(change)
                    case _Fuse():
                        self._box.put(Entered(prints.fuse_name(change.sign), None, (), _png(self._shown())))
                    case _Remove():
                        self._box.remove(change.name)
        except (ValidationError, notation.NotationError):
            raise RefusalError("not_understood") from None
        except (sqlite3.Error, InputError) as error:
            log.error("Cannot save the box's cards: %s", error)
            raise RefusalError("cannot_store") from None
