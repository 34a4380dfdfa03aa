"""The last cards that were shown to the camera, so that the picture which is saved is the one which was checked."""

import secrets
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import cv2

from companion.games.fuse.extras.proposal import Proposal, propose
from companion.games.fuse.rules.deck import Card
from errors import RefusalError
from vision.read.mats.diagram import read_diagram
from vision.scene import Array, Scene
from vision.teach.card_photo import card_shown, look_alike

KEPT = 16


@dataclass(frozen=True)
class Shot:
    id: str
    picture: Array
    spaces: tuple[complex, ...]  # in lengths of the card
    proposal: Proposal | None


def png(picture: Array) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


def _read(picture: Array, familiar: Iterable[Card]) -> Shot:
    diagram = read_diagram(picture)
    spaces = tuple((foot + 0.5 + 0.5j) / picture.shape[1] for foot in diagram.feet) if diagram else ()
    return Shot(secrets.token_hex(8), picture, spaces, propose(diagram, familiar) if diagram else None)


class Shots:
    def __init__(self, open_view: Callable[[], tuple[Array, Scene]]) -> None:
        """`open_view` gives the newest frame and scene, or refuses."""
        self._open_view = open_view
        self._shots: list[Shot] = []
        self._lies_there = False  # the last shot's card, at the last look
        self._lock = threading.Lock()

    def picture(self) -> Array:
        picture = card_shown(self._open_view()[0])
        if picture is None:
            raise RefusalError("one_card")
        return picture

    def take(self, familiar: Callable[[], Iterable[Card]]) -> Shot:
        """A card that lies still keeps its shot, so that its proposal does not change under a finger."""
        with self._lock:
            lay_there, self._lies_there = self._lies_there, False
            picture = self.picture()
            if not (lay_there and look_alike(self._shots[-1].picture, picture)):
                self._shots = [*self._shots, _read(picture, familiar())][-KEPT:]
            self._lies_there = True
            return self._shots[-1]

    def __getitem__(self, id_: str) -> Shot:
        for shot in self._shots:
            if shot.id == id_:
                return shot
        raise RefusalError("show_it_again")

    def confirm(self, id_: str, card: Card, spaces: tuple[complex, ...]) -> None:
        """For as long as the card lies there, it is what its owner has said."""
        sure = Proposal(card.dice, card.points, (), False)
        with self._lock:
            self._shots = [replace(s, spaces=spaces, proposal=sure) if s.id == id_ else s for s in self._shots]
