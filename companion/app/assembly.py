"""Wires table, camera, pins, room and pages together, and takes them apart again."""

import errno
import gc
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

from flask import Flask

from companion.app import malloc
from companion.app.cameras import NAMED, STAND_INS, Cameras, camera_for
from companion.app.diagnostics import Diagnostics
from companion.app.service import Service
from companion.core.records import View
from companion.games.registry import GAMES, load_games, pages_of_games
from companion.storage import folder
from companion.storage.boards import load_boards, remember_board
from companion.storage.database import UNREADABLE, explained
from companion.storage.journal import JOURNAL_FILE, Journal
from companion.storage.settings import Settings
from companion.storage.taught import TAUGHT_FILE, Taught
from companion.storage.wifi import load_wifi
from companion.table.bot_process import BotProcess
from companion.table.table import Table
from companion.tools import backup, recovery
from companion.tools.doctor.bundle import RecentLog
from companion.tools.misreads import Misreads
from companion.tools.recorder import Recorder
from errors import DamagedError, InputError, RefusalError
from hardware.devices import Devices, connected, every
from vision.camera.frames import Camera
from web.app import create_app
from web.pages import room
from web.pages.printing import printing
from web.pages.start_failure import Trouble, stand_in
from web.protocol import Doctor
from web.rendering.renderer import renderer_for
from web.server import serving


@dataclass(frozen=True)
class Running:
    port: int
    service: Service
    devices: Devices
    cameras: Cameras


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("", port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
        raise InputError(f"port {port} {cause}; choose another with --port") from None


def pages(
    service: Service, doctor: Doctor, cameras: Cameras, data: Path | None, settings: Settings, wifi: View | None = None
) -> Flask:
    app = create_app(service, doctor, cameras, pages_of_games(), settings.hosts, settings.language, wifi)
    if data:
        app.register_blueprint(printing({name: partial(game.pdf, data) for name, game in GAMES.items() if game.pdf}))
    app.register_blueprint(room.routes(service.room))
    for name, game in GAMES.items():
        if game.routes:
            app.register_blueprint(game.routes(service.access_for(name, data)))
    return app


@cache
def _warm_up() -> None:
    renderer_for(pages_of_games()).compile_ahead()
    gc.freeze()  # or each full collection would search all that is loaded, and hold up a move


@contextmanager
def _backing_up(data: Path, journal: Journal, service: Service) -> Iterator[None]:
    automatic = backup.Automatic(data, journal, time.monotonic)

    def tick(is_last: bool = False) -> None:
        if (report := automatic.tick(is_last)) and report.garbled:
            service.tell_of_losses(partial(recovery.drop_the_garbled, data, journal, report))

    with every(1, tick):
        yield
    tick(is_last=True)


@contextmanager
def running(
    settings: Settings,
    data: Path,
    source: Camera | None = None,
    recorder: Recorder | None = None,
    restart: Callable[[], object] = lambda: None,
) -> Iterator[Running]:
    """`source` replaces the camera that the settings name. `restart` is called when a backup waits to be restored."""
    malloc.keep_little()
    if not source and settings.camera not in ("auto", *STAND_INS):
        source = camera_for(NAMED, settings)  # before anything is opened, since it may be mistyped
    misreads = Misreads(data, time.monotonic)
    games = load_games(data)
    wifi = load_wifi(data)
    with ExitStack() as parts:
        logging.getLogger().addHandler(recent := RecentLog())
        parts.callback(logging.getLogger().removeHandler, recent)
        listener = parts.enter_context(_listen(settings.port))
        port = listener.getsockname()[1]
        announce = parts.enter_context(folder.held(data))
        losses = recovery.prepare(data)
        journal = parts.enter_context(
            closing(Journal(data / JOURNAL_FILE, [misreads, recorder] if recorder else [misreads]))
        )
        taught = parts.enter_context(closing(Taught(data / TAUGHT_FILE)))
        thinker = parts.enter_context(closing(BotProcess()))
        try:
            table = Table(journal, games, time.monotonic, think=thinker.think)
            service = Service(table, taught, misreads, bool(recorder))
        except UNREADABLE as error:
            raise explained(data / JOURNAL_FILE, error) from None
        parts.callback(service.teacher.close)
        announce(port)
        service.tell_of_losses(lambda: losses)
        parts.enter_context(_backing_up(data, journal, service))

        connecting = connected(settings.pins, settings.prop, load_boards(data), lambda: service.panel, service.press)
        devices = parts.enter_context(connecting)
        service.hardware_test.devices = devices
        service.hardware_test.remember_board = partial(remember_board, data)
        parts.enter_context(service.room.opened(data))
        parts.enter_context(every(0.1, service.tick))
        parts.enter_context(every(5, malloc.give_back_what_is_free))
        cameras = parts.enter_context(Cameras(service, settings, data, taught.memory_for, source, recorder))

        diagnostics = Diagnostics(
            data, settings.model_copy(update={"port": port}), devices, service, cameras, recent, restart
        )
        parts.enter_context(serving(pages(service, diagnostics, cameras, data, settings, wifi), listener))
        parts.callback(service.stop)
        threading.Thread(target=_warm_up, daemon=True).start()
        yield Running(port, service, devices, cameras)


@contextmanager
def standing_in(port: int, error: Exception, mended: threading.Event) -> Iterator[int]:
    """Says why the table cannot start, and offers ways on from a damaged file. Taking one sets `mended`."""
    damaged = error.path if isinstance(error, DamagedError) else None
    good, report = (damaged and recovery.newest_good_backup(damaged)) or (None, None)
    mending = threading.Lock()  # a second tap must not put the mended file aside

    def mend(from_the_backup: bool) -> None:
        with mending:
            try:
                if damaged and not mended.is_set():
                    recovery.replace(damaged, good if from_the_backup else None)
            except (InputError, OSError):
                raise RefusalError("cannot_store") from None
            mended.set()

    trouble = Trouble(str(error), damaged.name if damaged else None, asdict(report) if report else None)
    with _listen(port) as listener, serving(stand_in(trouble, mend), listener):
        yield listener.getsockname()[1]
