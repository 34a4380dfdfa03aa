"""The camera's part, as the table calls it."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from companion.core.camera import Camera
from companion.games.fuse.camera import prints, simulated
from companion.games.fuse.camera.follower import FuseFollower
from companion.games.fuse.files.box import Box, Entered
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.setup import Setup
from companion.games.fuse.rules.state import State
from vision.read.mats.mat import NoMats
from vision.render.layout import MILLIMETRE, Card
from vision.render.pieces import Pieces
from vision.scene import Array
from vision.track.request import Request


class FuseCamera(Camera[Setup, State, m.Move]):
    follower = staticmethod(FuseFollower)

    def __init__(self, data: Path | None) -> None:
        self._box = Box(data)

    def _pictured(self, setup: Setup) -> list[Entered]:
        """A box that has no picture of a bomb is drawn as the printed deck is."""
        cards = self._box.cards() if setup.deck == "box" else []
        return cards if any(entered.card for entered in cards) else []

    def request(self, setup: Setup) -> Request:
        if setup.way != "referee":
            return Request(NoMats())
        cards = self._pictured(setup)
        return Request(prints.pictured(cards, setup.bombs) if cards else prints.coded(setup.bombs))

    def is_watched(self, setup: Setup) -> bool:
        return setup.watches_dice

    def _mats(self, setup: Setup) -> simulated.Mats:
        if cards := self._pictured(setup):
            return {mat.name: mat for mat in prints.of_the_box(cards, setup.bombs)}.get
        printed = prints.printed(setup.bombs)
        codes = prints.codes(setup.bombs)
        return lambda name: printed(codes[name]) if name in codes else None

    def lay_out(self, state: State, rng: Random) -> list[Card]:
        return simulated.lay_out(state, self._mats(state.setup), rng)

    def pictures(self, setup: Setup) -> Callable[[str], Array | None]:
        mats = self._mats(setup)
        return lambda name: Pieces(MILLIMETRE).fuse_card(mat.picture) if (mat := mats(name)) else None
