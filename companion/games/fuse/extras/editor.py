"""Where owners enter the cards of their box: what each asks for, how it looks, and where its dice stand."""

import base64
import io
import logging
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Literal

from PIL import Image
from pydantic import Field, TypeAdapter, ValidationError

from companion.core.records import Record, View
from companion.games.fuse import views
from companion.games.fuse.camera import prints
from companion.games.fuse.extras.shots import Shots, png
from companion.games.fuse.files import deck
from companion.games.fuse.files.box import Box, Entered
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import MOST_BOMBS, Card
from companion.games.fuse.rules.dice import SIGNS
from companion.games.fuse.rules.known_cards import KNOWN
from errors import InputError, RefusalError, require
from vision.scene import Array, Scene

log = logging.getLogger(__name__)
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(max_length=20, pattern="^[a-z0-9 ]+$")]


class _Bomb(Card):
    type: Literal["bomb"]
    spaces: tuple[tuple[Share, Share], ...] = Field((), max_length=notation.MOST_DICE)  # of its width and height
    shot: str | None = None  # without one, it keeps the picture that it has, if any
    number: int | None = None  # of the bomb that is edited
    is_a_copy: bool = False


class _Fuse(Record):
    type: Literal["fuse"]
    sign: m.Sign


class _Remove(Record):
    type: Literal["remove"]
    names: tuple[Name, ...] = Field(max_length=MOST_BOMBS + len(SIGNS))


CHANGES: TypeAdapter[_Bomb | _Fuse | _Remove] = TypeAdapter(_Bomb | _Fuse | _Remove)


def _aspect(picture: bytes) -> float:
    with Image.open(io.BytesIO(picture)) as image:
        return image.height / image.width


def _shares(spaces: Iterable[complex], picture: bytes) -> list[tuple[float, float]]:
    return [(at.real, at.imag / _aspect(picture)) for at in spaces]


def _alike(dice: str, entries: Iterable[Entered]) -> list[Entered]:
    return [other for other in entries if other.card and notation.plain(other.card.dice) == notation.plain(dice)]


def _twin(dice: str, entries: list[Entered], number: int | None, is_shown: bool) -> Entered | None:
    """The bomb that it would be a copy of. One that still lacks its picture is given it instead."""
    alike = _alike(dice, entries)
    is_one_of_them = any(other.number == number if number else is_shown and not other.png for other in alike)
    return alike[0] if alike and not is_one_of_them else None


def _free_names(entries: list[Entered]) -> list[str]:
    taken = {entered.name for entered in entries}
    return [name for name in map(prints.bomb_name, range(1, MOST_BOMBS + 1)) if name not in taken]


def _drawn(card: Card) -> View:
    return views.drawing(card.bomb) | card.model_dump()


class Editor:
    def __init__(self, box: Box, open_view: Callable[[], tuple[Array, Scene]]) -> None:
        self._box = box
        self._shots = Shots(open_view)
        self._lock = threading.Lock()

    def shown(self, seen: str | None = None) -> View:
        """The card under the camera. Only its id, if that has been `seen`."""
        shot = self._shots.take(lambda: (*KNOWN, *self._box.bombs().values()))
        if shot.id == seen:
            return {"shot": shot.id}
        picture = png(shot.picture)
        return {
            "shot": shot.id,
            "picture": f"data:image/png;base64,{base64.b64encode(picture).decode()}",
            "spaces": _shares(shot.spaces, picture),
            "proposal": shot.proposal and asdict(shot.proposal),
        }

    def preview(self, dice: str, number: int | None = None, is_shown: bool = False) -> View:
        try:
            bomb = notation.read(dice)
        except notation.NotationError as error:
            return {
                "card": None,
                "cause": error.cause,
                "before": dice[: error.column - 1][-30:],
                "after": dice[error.column - 1 :][:30],
            }
        twin = _twin(dice, self._box.entries(), number, is_shown)
        facts = {"feet": len(bomb.ground), "plain": notation.plain(dice), "spans": notation.spans(dice)}
        return {"card": views.drawing(bomb), "facts": facts, "twin": twin and twin.number}

    def contents(self) -> View:
        entries = self._box.entries()
        bombs = [
            _drawn(e.card)
            | {"name": e.name, "number": e.number, "spaces": _shares(e.spaces, e.png), "shown": bool(e.png)}
            for e in entries
            if e.card
        ]
        return {
            "bombs": sorted(bombs, key=lambda bomb: bomb["number"]),
            "fuses": [sign for sign in SIGNS if any(entered.name == prints.fuse_name(sign) for entered in entries)],
            "known": [_drawn(card) | {"entered": bool(_alike(card.dice, entries))} for card in KNOWN],
        }

    def picture(self, name: str) -> bytes | None:
        return next((entered.png for entered in self._box.cards() if entered.name == name), None)

    def _place(self, bomb: _Bomb, entries: list[Entered]) -> tuple[str, bytes]:
        """Its name, and the picture that is stored under that."""
        if bomb.number is not None:
            edited = [entered for entered in entries if entered.name == prints.bomb_name(bomb.number)]
            require(edited, "stale")
            return edited[0].name, edited[0].png
        waiting = [other.name for other in _alike(bomb.dice, entries) if bomb.shot and not other.png]
        names = waiting + _free_names(entries)
        require(names, "box_full")
        return names[0], b""

    def _enter(self, bomb: _Bomb) -> None:
        card, entries = Card(points=bomb.points, dice=bomb.dice), self._box.entries()
        feet = len(card.bomb.ground)
        try:
            deck.defusable(card.dice)
        except ValueError:
            raise RefusalError("cannot_be_defused") from None
        require(bomb.is_a_copy or not _twin(card.dice, entries, bomb.number, bool(bomb.shot)), "duplicate")
        name, picture = self._place(bomb, entries)
        picture = png(self._shots[bomb.shot].picture) if bomb.shot else picture
        require(not picture or len(bomb.spaces) == feet, "tap_the_spaces")
        spaces = tuple(complex(x, y * _aspect(picture)) for x, y in bomb.spaces) if picture else ()
        self._box.put(Entered(name, card, spaces, picture))
        if bomb.shot:
            self._shots.confirm(bomb.shot, card, spaces)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (ValidationError, notation.NotationError):
            raise RefusalError("not_understood") from None
        except (sqlite3.Error, InputError) as error:
            log.error("Cannot save the box's cards: %s", error)
            raise RefusalError("cannot_store") from None

    def change(self, body: object) -> None:
        with self._saving():
            match change := CHANGES.validate_python(body):
                case _Bomb():
                    self._enter(change)
                case _Fuse():
                    self._box.put(Entered(prints.fuse_name(change.sign), None, (), png(self._shots.picture())))
                case _Remove():
                    self._box.remove(*change.names)

    def add(self, cards: Iterable[Card]) -> int:
        """Those that the box lacks, copies included, or none if they do not all fit. Returns how many."""
        with self._saving():
            entries = self._box.entries()
            spare = Counter(notation.plain(entered.card.dice) for entered in entries if entered.card)
            lacking = []
            for card in cards:
                spare[notation.plain(card.dice)] -= 1
                if spare[notation.plain(card.dice)] < 0:
                    lacking.append(card)
            names = _free_names(entries)
            require(len(lacking) <= len(names), "box_full")
            self._box.put(*(Entered(name, card, (), b"") for name, card in zip(names, lacking, strict=False)))
            return len(lacking)
