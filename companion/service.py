"""The running table. Pages, camera and button all queue here, and one thread does what they ask."""

import secrets
import sqlite3
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import TypeVar

from companion import views
from companion.buttons import Buttons
from companion.claims import Claim
from companion.game import View
from companion.games.defuse.forecast import Forecast
from companion.games.fuse.box import Box
from companion.games.fuse.editor import Editor
from companion.history import History
from companion.records import RefusalError, require
from companion.referee import question_id
from companion.seats import Evening, fingerprint
from companion.storage.taught import Taught
from companion.table import Table
from companion.teacher import Teacher
from companion.tryout import Tryout
from hardware import power
from hardware.panel import Panel, Press
from vision.camera.simulated import SimulatedTable
from vision.scene import Array, Scene
from vision.track.feed import Feed
from vision.track.sought import WIRE_TILES

Result = TypeVar("Result")
STALLED_S = 6  # without a scene, the camera counts as lost


def _phone(token: str | None) -> str | None:
    return fingerprint(token) if token else None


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
        self._published: tuple[int, Evening, tuple[Claim, ...]] = 0, table.evening, ()
        self._shown: object = None
        self._laid_out = 0, 0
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
            require(not self._table.referee.is_under_way, "game_is_on")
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
        with suppress(RefusalError, sqlite3.Error):  # the screens say that nothing can be saved
            self._change(work)

    def _publish(self) -> None:
        referee = self._table.referee
        well = views.camera_status(referee, self._camera_expected) in ("off", "ready", "hand")
        self._panel = replace(
            referee.panel(),
            button=self._buttons.glow(),
            status="lit" if well and not self._table.journal.is_failing else "blinking",
            quiet=self._table.evening.quiet,
        )
        if referee.is_under_way:
            self.tryout.stop()
        if (
            self.simulated
            and (match := referee.match)
            and (dealt := (match.id, match.game.round(match.state))) != self._laid_out
        ):
            self._laid_out = dealt
            self.simulated.lay_out(match.game.lay_out(match.state, SystemRandom()))
        evening, claims = self._table.evening, self._table.seating.claims.all
        shown = self._view(None), referee.last, evening, claims, self._table.bots.advice()
        if shown != self._shown:
            with self._changed:
                self._shown, self._published = shown, (self._published[0] + 1, evening, claims)
                self._changed.notify_all()

    def _view(self, phone: str | None, as_kiosk: bool = False) -> View:
        extras = {"simulated": self.simulated is not None, "recording": self._recording}
        return views.table_view(self._table, phone, self._camera_expected, as_kiosk) | extras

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
                self.shut_down()

    def shut_down(self) -> None:
        """That ends the evening, since a Pi with no network cannot tell for how long it has been off."""
        self._unasked(self._table.seating.begin_a_new_evening)
        power.shut_down()

    def tell_of_losses(self, mend: Callable[[], list[View]]) -> None:
        self._change(lambda: self._table.losses.extend(mend()))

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
        return self._table.evening.admits(token)

    def is_host(self, token: str | None) -> bool:
        return self._table.evening.is_host(_phone(token))

    def view(self, token: str | None, as_kiosk: bool = False) -> View:
        return self._ask(lambda: self._view(_phone(token), as_kiosk))

    def viewer(self, token: str | None) -> tuple[int, Hashable]:
        (version, evening, claims), phone = self._published, _phone(token)
        own = next((claim.number for claim in claims if claim.phone == phone), None)
        return version, (phone is None, evening.is_host(phone), evening.seat_of(phone), own)

    def tap(self, token: str | None, body: object) -> str | None:
        return self._change(lambda: self._table.tap(_phone(token), body))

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

    def is_under_way(self) -> bool:
        return self._ask(lambda: self._table.referee.is_under_way)

    def last_game_if_all_is_known(self) -> tuple[int, int] | None:
        """Its id and the steps made. None while a game is on or keeps a secret."""

        def work() -> tuple[int, int] | None:
            last = self._table.referee.last
            if self._table.referee.keepers() or self._table.referee.is_under_way:
                return None
            return (last.id, last.made) if last else (0, 0)

        return self._ask(work)

    def _open_view(self) -> tuple[Array, Scene]:
        frame = self.feed.frame() if self.feed else None
        require(not self.simulated, "simulated_table")
        require(not self._ask(self._table.referee.keepers), "secret_lives")
        if frame is None or not (scene := self._table.referee.scene):
            raise RefusalError("no_picture")
        return frame, scene

    def crop(self, question: str) -> bytes | None:
        asked = self._table.referee.question
        return asked.crop if asked and question_id(asked) == question else None
