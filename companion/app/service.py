"""The running table, as pages, camera and buttons meet it. All their work goes through its queue."""

import secrets
import sqlite3
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import SystemRandom
from typing import IO

from companion.app.room import Room, moment_of
from companion.core.records import View
from companion.games.declaration import TableAccess
from companion.storage.taught import Taught
from companion.table import views
from companion.table.buttons import Buttons
from companion.table.claims import Claim
from companion.table.history import History
from companion.table.queue import Queue
from companion.table.referee import question_id
from companion.table.seats import Evening, fingerprint
from companion.table.table import Table
from companion.tools.doctor.checks import Sight
from companion.tools.hardware_test import HardwareTest
from companion.tools.misreads import Misread, Misreads
from companion.tools.teacher import Teacher
from errors import RefusalError, require
from hardware import power
from hardware.panel import Panel, Press
from vision.camera.frames import Frame
from vision.camera.simulated import SimulatedTable
from vision.scene import Array, Scene
from vision.track.feed import Feed
from vision.track.request import Request
from vision.track.tile_preview import TilePreview
from vision.track.viewfinder import Shot

STALLED_S = 6  # without a scene, the camera counts as lost


@dataclass(frozen=True)
class Published:
    """What other threads may read without queuing. Its version changes whenever a screen may have."""

    version: int
    evening: Evening
    claims: tuple[Claim, ...]


def _phone(token: str | None) -> str | None:
    return fingerprint(token) if token else None


class Service:
    """Fulfils `web.protocol.Table`."""

    def __init__(
        self,
        table: Table,
        taught: Taught,
        misreads: Misreads,
        recording: bool = False,
    ) -> None:
        self._table = table
        self._games = table.referee.games
        self._misreads = misreads
        self._may_simulate: SimulatedTable | None = None
        self._camera_expected = False
        self._battery_is_low = False
        self._recording = recording
        self._buttons = Buttons(table)
        self._changed = threading.Condition()
        self._published = Published(0, table.evening, ())
        self._shown: object = None
        self._laid_out = 0, 0  # the game and round that the simulated table shows
        self._panel = Panel()
        self._tile_preview = TilePreview(lambda: taught.memory)
        self.queue = Queue(self._publish)
        self.teacher = Teacher(taught, self._open_view)
        self.history = History(table, self.queue)
        self.hardware_test = HardwareTest(self._free_the_panel, table.now)
        self.room = Room(table.now)
        self.request = Request()  # of the camera
        self.feed: Feed | None = None
        self.running = True
        table.referee.corrected = self.teacher.corrected
        self.queue.ask(self._publish)
        self.queue.ask(self._tell_the_room)

    @property
    def simulated(self) -> SimulatedTable | None:
        """Offered until a real camera has been seen."""
        return None if self._camera_expected else self._may_simulate

    @property
    def evening(self) -> Evening:
        return self._published.evening

    @property
    def panel(self) -> Panel:
        return self.hardware_test.panel() or self._panel

    def access_for(self, game: str, data: Path | None) -> TableAccess:
        return TableAccess(self._games[game], data, self._table.think, lambda: self._table.evening.ids, self._open_view)

    # On the table's thread, after each change

    def _publish(self) -> None:
        table = self._table
        referee = table.referee
        is_well = views.camera_status(referee, self._camera_expected) in ("off", "ready", "hand")
        cue = self._panel.cue
        self._panel = replace(
            referee.panel(),
            button=self._buttons.glow(),
            status="lit" if is_well and not table.journal.is_failing else "blinking",
            quiet=table.evening.quiet,
        )
        self.request = referee.request
        self._has_a_game = bool(referee.match)
        if referee.is_under_way:
            self.hardware_test.stop()
        self._lay_out()
        claims = table.seating.claims.all
        self._kiosk = self._view(None)
        if self._panel.cue != cue:
            self._tell_the_room()
        shown = self._kiosk, referee.last, table.evening, claims, table.bots.advice()
        if shown != self._shown:
            with self._changed:
                self._shown = shown
                self._published = Published(self._published.version + 1, table.evening, claims)
                self._changed.notify_all()

    def _tell_the_room(self) -> None:
        """Only at a cue or a tick. After any tap, the clock's next second would tell when a secret one was made."""
        self.room.tell(moment_of(self._kiosk, self._panel, self._table.referee.match))

    def _lay_out(self) -> None:
        match = self._table.referee.match
        if not (self.simulated and match and match.game.camera):
            return
        dealt = match.id, match.game.camera.round(match.state)
        if dealt != self._laid_out:
            self._laid_out = dealt
            camera = match.game.camera
            self.simulated.lay_out(camera.lay_out(match.state, SystemRandom()), camera.pictures(match.setup))

    def _view(self, phone: str | None, as_kiosk: bool = False) -> View:
        extras = {
            "simulated": self.simulated is not None,
            "recording": self._recording,
            "battery_is_low": self._battery_is_low,
        }
        return views.table_view(self._table, phone, self._camera_expected, as_kiosk) | extras

    # For the camera, the buttons and the clock

    def _unasked(self, work: Callable[[], None]) -> None:
        """They have no page to be refused on."""
        with suppress(RefusalError, sqlite3.Error):  # the screens say that nothing can be saved
            self.queue.change(work)

    def expect(self, camera: bool, simulated: SimulatedTable | None) -> None:
        """From now on. The simulated table is offered until a camera has been seen."""

        def work() -> None:
            self._camera_expected = camera
            self._may_simulate = simulated
            self._battery_is_low = False
            self._misreads.forget()
            self._see(None)

        self._unasked(work)

    def keep(self, frame: Frame, shot: Shot) -> None:
        """In case it was misread."""
        if self._has_a_game:
            self._misreads.saw(frame, shot)
        else:
            self._misreads.forget()

    def see(self, scene: Scene | None, answered: Request | None = None) -> None:
        """A scene that answers an earlier game's request is dropped."""

        def work() -> None:
            if not scene or answered in (None, self._table.referee.request):
                self._see(scene)

        if scene:
            self._camera_expected = True
        if not self.simulated:
            self._unasked(work)

    def _see(self, scene: Scene | None) -> None:
        referee = self._table.referee
        has_come_or_gone = (scene is None) != (referee.scene is None)
        if has_come_or_gone and not self.simulated:
            referee.fault(scene is None)
        referee.see(scene)

    def see_simulated(self, scene: Scene | None, answered: Request) -> None:
        def work() -> None:
            if not scene or answered == self._table.referee.request:
                self._table.referee.see(scene)

        if self.simulated:
            self._unasked(work)

    def press(self, press: Press) -> None:
        if not self.hardware_test.press(press):
            self._unasked(lambda: self._buttons.press(press))
            if press == "shut_down":
                self.shut_down()

    def tick(self) -> None:
        def work() -> None:
            scene = self._table.referee.scene
            if scene and self._table.now() - scene.t > STALLED_S:
                self._see(None)
            self._table.tick()

        self._unasked(work)
        self.queue.ask(self._tell_the_room)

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
        return self.queue.ask(lambda: self._view(_phone(token), as_kiosk))

    def viewer(self, token: str | None) -> tuple[int, Hashable]:
        published = self._published
        phone = _phone(token)
        claim = next((claim.number for claim in published.claims if claim.phone == phone), None)
        return published.version, (
            phone is None,
            published.evening.is_host(phone),
            published.evening.seat_of(phone),
            claim,
        )

    def tap(self, token: str | None, body: object) -> None:
        if rule := self.queue.change(lambda: self._table.tap(_phone(token), body)):
            raise RefusalError(rule)

    def wait(self, version: int, seconds: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._published.version != version or not self.running, seconds)
            return self._published.version

    def camera(self) -> View | None:
        is_idle = self.queue.ask(lambda: not self._table.referee.match)
        sight = self.sight() if is_idle else None
        tiles = self._tile_preview.scene(sight.frame, sight.scene) if sight else None
        return self.queue.ask(lambda: views.camera_view(self._table, tiles))

    def has_secrets(self) -> bool:
        return self.queue.ask(lambda: bool(self._table.referee.keepers()))

    def picture(self) -> bytes | None:
        # Taken first and allowed after, so that a frame from after the deal can never slip out.
        picture = self.feed.picture() if self.feed else None
        return None if self.has_secrets() else picture

    def crop(self, question: str) -> bytes | None:
        asked = self.queue.ask(lambda: self._table.referee.question)
        return asked.crop if asked and question_id(asked) == question else None

    def save_a_misread(self, token: str | None) -> None:
        def take() -> Misread:
            self._table.seating.require_a_player(_phone(token))
            game = self._table.journal.game(self._table.referee.current().id)
            assert game
            return self._misreads.take(game, is_rendered=bool(self.simulated))

        self._misreads.save(self.queue.ask(take))

    def misreads(self) -> list[View]:
        return list(self._misreads.listed())

    def misread(self, number: int) -> IO[bytes]:
        require(not self.has_secrets(), "no_recording_now")
        return self._misreads.packed(number)

    def delete_a_misread(self, number: int) -> None:
        self._misreads.delete(number)

    # For a phone that is the camera

    def ask_to_film(self, token: str) -> None:
        self.queue.change(lambda: self._table.seating.claims.add(fingerprint(token), None, to_film=True))

    def claim_of(self, token: str) -> Claim | None:
        return next((claim for claim in self._published.claims if claim.phone == fingerprint(token)), None)

    def dismiss_the_phone(self) -> None:
        self._unasked(self._table.seating.dismiss_the_camera)

    def tell_of_the_battery(self, is_low: bool) -> None:
        self._battery_is_low = is_low  # the next tick shows it

    # For the tools

    def sight(self) -> Sight | None:
        """A real camera's. Only for measuring: it may show a secret."""
        shot = self.feed.shot if self.feed else None
        if not shot or self.simulated or not self.queue.ask(lambda: self._table.referee.scene):
            return None
        return Sight(shot.picture, shot.scene, self.request.is_for_tiles)

    def _open_view(self) -> tuple[Array, Scene]:
        sight = self.sight()
        require(not self.simulated, "simulated_table")
        require(not self.has_secrets(), "secret_lives")
        if not sight:
            raise RefusalError("no_picture")
        return sight.frame, sight.scene

    def _free_the_panel(self) -> None:
        def work() -> None:
            require(not self._table.referee.is_under_way, "game_is_on")
            self._table.referee.cue = None  # or it would play again afterwards

        self.queue.change(work)

    def is_under_way(self) -> bool:
        return self.queue.ask(lambda: self._table.referee.is_under_way)

    def last_game_if_all_is_known(self) -> tuple[int, int] | None:
        """Its id and the steps made. None while a game is on or keeps a secret."""

        def work() -> tuple[int, int] | None:
            referee = self._table.referee
            if referee.keepers() or referee.is_under_way:
                return None
            return (referee.last.id, referee.last.made) if referee.last else (0, 0)

        return self.queue.ask(work)

    def tell_of_losses(self, mend: Callable[[], list[View]]) -> None:
        self.queue.change(lambda: self._table.losses.extend(mend()))

    def shut_down(self) -> None:
        """That ends the evening, since a Pi with no network cannot tell for how long it has been off."""
        self._unasked(self._table.seating.begin_a_new_evening)
        power.shut_down()
