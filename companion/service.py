"""The running table. Pages, camera and button all queue here, and one thread does what they ask."""

import logging
import secrets
import sqlite3
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import TypeVar

from companion import views
from companion.buttons import Buttons
from companion.game import View
from companion.games.defuse.forecast import Forecast
from companion.games.fuse.box import Box
from companion.games.fuse.editor import Editor
from companion.history import History
from companion.records import RefusalError, require
from companion.referee import question_id
from companion.seats import Claim, Evening, fingerprint
from companion.table import Table
from companion.teacher import Teacher
from companion.tryout import Tryout
from hardware import power
from hardware.panel import Panel, Press
from vision.camera.simulated import SimulatedTable
from vision.scene import Array, Scene
from vision.teach.store import Taught
from vision.track.feed import Feed
from vision.track.sought import WIRE_TILES

log = logging.getLogger(__name__)
Result = TypeVar("Result")
STALLED_S = 6  # without a scene, the camera counts as lost


class Service:
    """Fulfils `web.protocol.Table`."""

    def __init__(
        self,
        table: Table,
        simulated: SimulatedTable | None,
        camera_expected: bool,
        taught: Taught,
        recording: bool = False,
        data: Path | None = None,
    ) -> None:
        self._table, self._camera_expected, self._recording = table, camera_expected, recording
        self.teacher = Teacher(taught, self._open_view)
        self.editor = Editor(Box(data), self._open_view)
        table.referee.corrected = self.teacher.corrected
        self.history = History(table.journal, table.referee, self._ask, table.think)
        self.forecast = Forecast(table.referee.games["defuse"], lambda: table.evening.ids, table.think)
        self._buttons = Buttons(table)
        self.tryout = Tryout(self._free_the_panel, table.now)
        self._queue = ThreadPoolExecutor(1, "table")
        self._changed = threading.Condition()
        self._published: tuple[int, Evening, Claim | None] = 0, table.evening, None
        self._shown: object = None
        self._laid_out = 0, 0
        self._unsaved = False
        self._may_simulate = simulated
        self.feed: Feed | None = None
        self._panel = Panel()
        self.running = True
        self._change(lambda: None)

    @property
    def simulated(self) -> SimulatedTable | None:
        """Offered until a real camera has been seen."""
        return None if self._camera_expected else self._may_simulate

    @property
    def panel(self) -> Panel:
        return self.tryout.panel() or self._panel

    def _free_the_panel(self) -> None:
        def work() -> None:
            match = self._table.referee.match
            require(not match or match.game.is_over(match.state), "game_is_on")
            self._table.referee.cue = None  # or it would play again afterwards

        self._change(work)

    def _ask(self, work: Callable[[], Result]) -> Result:
        return self._queue.submit(work).result()

    def _change(self, work: Callable[[], Result]) -> Result:
        def work_and_publish() -> Result:
            try:
                return work()
            finally:
                self._publish()

        return self._ask(work_and_publish)

    def _unasked(self, work: Callable[[], None]) -> None:
        """For the camera, the clock and the button, which have no page to be refused on."""
        before = self._table.referee.last
        try:
            self._change(work)
        except RefusalError:
            pass
        except sqlite3.Error as error:
            if not self._unsaved:
                log.error("Cannot save to the journal: %s", error)
            self._unsaved = True
            self._change(lambda: self._table.referee.fault(True))
        if self._table.referee.last is not before:
            self._unsaved = False

    def _publish(self) -> None:
        referee = self._table.referee
        well = views.camera_status(referee, self._camera_expected) in ("off", "ready", "hand") and not self._unsaved
        self._panel = replace(
            referee.panel(),
            button=self._buttons.glow(),
            status="lit" if well else "blinking",
            quiet=self._table.evening.quiet,
        )
        if (match := referee.match) and not match.game.is_over(match.state):
            self.tryout.stop()
        if self.simulated and match and (dealt := (match.id, match.game.round(match.state))) != self._laid_out:
            self._laid_out = dealt
            self.simulated.lay_out(match.game.lay_out(match.state, SystemRandom()))
        shown = self._view(None), referee.last, self._table.evening, self._table.bots.advice()
        if shown != self._shown:
            with self._changed:
                self._shown, self._published = shown, (self._published[0] + 1, self._table.evening, self._table.claim)
                self._changed.notify_all()

    def _view(self, phone: str | None) -> View:
        extras = {"simulated": self.simulated is not None, "unsaved": self._unsaved, "recording": self._recording}
        return views.table_view(self._table, phone, self._camera_expected) | extras

    # For the camera, the button and the clock

    def see(self, scene: Scene | None) -> None:
        if scene:
            self._camera_expected = True
        if not self.simulated:
            self._unasked(lambda: self._see(scene))

    def _see(self, scene: Scene | None) -> None:
        referee = self._table.referee
        if (scene is None) != (referee.scene is None) and not self.simulated:
            referee.fault(scene is None)
        referee.see(scene)

    def see_simulated(self, scene: Scene | None) -> None:
        if self.simulated:
            self._unasked(lambda: self._table.referee.see(scene))

    def press(self, press: Press) -> None:
        if not self.tryout.press(press):
            self._unasked(lambda: self._buttons.press(press))
            if press == "shut_down":
                power.shut_down()

    def tick(self) -> None:
        def work() -> None:
            scene = self._table.referee.scene
            if scene and self._table.now() - scene.t > STALLED_S:
                self._see(None)
            self._table.tick()

        self._unasked(work)

    def stop(self) -> None:
        with self._changed:
            self.running = False
            self._changed.notify_all()

    # For the pages

    def join(self, code: str) -> str | None:
        token = f"{''.join(filter(str.isalnum, code.upper()))}.{secrets.token_urlsafe(18)}"
        return token if self.admits(token) else None

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.partition(".")[0].encode(), self._table.evening.code.encode())

    def view(self, token: str | None) -> View:
        return self._ask(lambda: self._view(fingerprint(token) if token else None))

    def viewer(self, token: str | None) -> tuple[int, Hashable]:
        (version, evening, claim), phone = self._published, fingerprint(token) if token else None
        return version, (phone is None, evening.seat_of(phone), claim and claim.phone == phone)

    def tap(self, token: str | None, body: object) -> str | None:
        return self._change(lambda: self._table.tap(fingerprint(token) if token else None, body))

    def wait(self, version: int, seconds: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._published[0] != version or not self.running, seconds)
            return self._published[0]

    def camera(self) -> View | None:
        return self._ask(lambda: views.camera_view(self._table))

    def picture(self) -> bytes | None:
        # Taken first and allowed after, so that a frame from after the deal can never slip out.
        picture = self.feed.picture() if self.feed else None
        return None if self._ask(self._table.referee.keepers) else picture

    def sight(self) -> tuple[Array | None, Scene | None, bool]:
        """A real camera's frame and scene, and whether it looks for tiles. Only for measuring: it may show a secret."""
        referee = self._table.referee
        return (
            self.feed.frame() if self.feed else None,
            None if self.simulated else referee.scene,
            referee.sought() == WIRE_TILES,
        )

    def last_game_if_all_is_known(self) -> tuple[int, int] | None:
        """Its id and the steps made. None while a game is on or keeps a secret."""

        def work() -> tuple[int, int] | None:
            match, last = self._table.referee.match, self._table.referee.last
            if match and (self._table.referee.keepers() or not match.game.is_over(match.state)):
                return None
            return (last.id, last.made) if last else (0, 0)

        return self._ask(work)

    def _open_view(self) -> tuple[Array, Scene]:
        frame = self.feed.frame() if self.feed else None
        require(not self._ask(self._table.referee.keepers), "secret_lives")
        if frame is None or not (scene := self._table.referee.scene):
            raise RefusalError("no_picture")
        return frame, scene

    def crop(self, question: str) -> bytes | None:
        asked = self._table.referee.question
        return asked.crop if asked and question_id(asked) == question else None
