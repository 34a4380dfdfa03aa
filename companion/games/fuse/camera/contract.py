"""The camera's part, as the table calls it."""

from pathlib import Path

from companion.core.camera import Camera
from companion.games.fuse.camera import prints
from companion.games.fuse.camera.follower import FuseFollower
from companion.games.fuse.files.box import Box
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.setup import Setup
from companion.games.fuse.rules.state import State
from vision.read.mats.mat import NoMats
from vision.track.request import Request


class FuseCamera(Camera[Setup, State, m.Move]):
    follower = staticmethod(FuseFollower)

    def __init__(self, data: Path | None) -> None:
        self._box = Box(data)

    def request(self, setup: Setup) -> Request:
        if setup.way != "referee":
            return Request(NoMats())
        if setup.deck == "printed":
            return Request(prints.coded(setup.bombs))
        return Request(prints.pictured(self._box.cards(), setup.bombs))

    def is_watched(self, setup: Setup) -> bool:
        return setup.way != "clock"
