"""Records staged games. `python -m tests.recordings.stage` writes the rendered recordings beside this file."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2

from companion.tools.recorder import Recorder
from tests.support.bombs import Players
from tests.support.party import BEN, KIOSK, Party
from vision.render.film import Look, frames
from vision.track.tracker import Tracker


class Stage:
    """A party under a camera. To stay small, it shows the table only after each gesture."""

    def __init__(self, folder, look, misreads=None):
        self.players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D", "5H", "10S"], level=1)
        self.look, self.tracker, self.misreads, self.party = look, Tracker(), misreads or {}, None
        self.recorder = Recorder(folder, True, lambda: self.party.now if self.party else 100, quality=55)
        self.party = Party(witnesses=[self.recorder]).build("DSHC", begin=False)
        self.show()
        self.party.move(KIOSK, "begin")
        self.show()

    def show(self):
        frame = cv2.resize(
            next(frames(self.players.film, self.look, [self.players.t])), (1440, 810), interpolation=cv2.INTER_AREA
        )
        for _ in range(5):
            self.party.after(0.2)
            self.recorder.saw(frame)
            scene = self.tracker.look(frame, self.party.now)
            pieces = (replace(p, readings=self.misreads.get(p.card, p.readings)) for p in scene.pieces)
            self.party.table.referee.see(replace(scene, pieces=tuple(pieces)))

    def act(self, deed, *arguments, **options):
        getattr(self.players, deed)(*arguments, **options)
        self.show()


def hint_and_cut(folder):
    stage = Stage(folder, Look(11, degrees=180))
    stage.act("hint", "KD", 1, "upright")
    stage.act("cut", "9D", tidy=False)
    return stage


def tapped_wait(folder):
    stage = Stage(folder, Look(12, degrees=4))
    stage.party.move(BEN, "wait")
    stage.act("draw")
    stage.act("cut", "7S", tidy=False)
    return stage


def corrected_cut(folder):
    """The camera of the day takes the 4 of hearts for a diamond, and Ben puts that right."""
    stage = Stage(folder, Look(13), misreads={"4H": (("4D", 1.0),)})
    stage.act("cut", "4H", tidy=False)
    stage.party.do(BEN, "revise", step=stage.party.last_step(), move={"type": "cut", "wire": 1, "tool": "H"})
    return stage


if __name__ == "__main__":
    for act in hint_and_cut, tapped_wait, corrected_cut:
        folder = Path(__file__).with_name(f"rendered-{act.__name__.replace('_', '-')}")
        shutil.rmtree(folder, ignore_errors=True)
        act(folder)
