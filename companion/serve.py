"""Wires table, camera, pins and pages together, and takes them apart again."""

import errno
import gc
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from companion import folder, heap
from companion.doctor.bundle import RecentLog
from companion.doctor.desk import Desk
from companion.games.registry import GAMES
from companion.journal import JOURNAL_FILE, UNREADABLE, Journal, explained
from companion.recorder import Recorder
from companion.records import DamagedError, InputError
from companion.service import Service
from companion.settings import Settings
from companion.table import Table
from companion.thinker import Thinker
from companion.wifi import load_wifi
from hardware.devices import Devices, connected, every
from vision.camera.simulated import SimulatedTable
from vision.camera.sources import Camera, camera
from vision.teach.store import TAUGHT_FILE, Taught, TaughtError
from vision.track.feed import Feed
from web.app import create_app
from web.render import compile_ahead
from web.server import serving
from web.trouble import stand_in


@dataclass(frozen=True)
class Running:
    port: int
    service: Service
    devices: Devices


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("", port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
        raise InputError(f"port {port} {cause}; choose another with --port") from None


def _taught(path: Path) -> Taught:
    try:
        return Taught(path)
    except TaughtError:
        if cause := folder.damage(path):
            raise DamagedError(path, cause) from None
        raise


@cache
def _warm_up() -> None:
    compile_ahead()
    gc.freeze()  # or each full collection would search all that is loaded, and hold up a move


@contextmanager
def running(
    settings: Settings, data: Path, source: Camera | None = None, recorder: Recorder | None = None
) -> Iterator[Running]:
    """`source` replaces the camera that the settings name."""
    heap.share_between_threads()
    if not source and settings.camera not in ("none", "simulated"):
        source = camera(settings.camera)
    simulated = SimulatedTable() if settings.camera in ("auto", "simulated") else None
    games, wifi = {name: game(data) for name, game in GAMES.items()}, load_wifi(data)
    with ExitStack() as parts:
        logging.getLogger().addHandler(recent := RecentLog())
        parts.callback(logging.getLogger().removeHandler, recent)
        listener = parts.enter_context(_listen(settings.port))
        port = listener.getsockname()[1]
        parts.enter_context(folder.held(data, port))
        journal = parts.enter_context(closing(Journal(data / JOURNAL_FILE, recorder)))
        taught = parts.enter_context(closing(_taught(data / TAUGHT_FILE)))
        thinker = parts.enter_context(closing(Thinker()))
        try:
            table = Table(journal, games, time.monotonic, think=thinker.think)
            service = Service(table, simulated, bool(source and not simulated), taught, bool(recorder), data)
        except UNREADABLE as error:
            raise explained(data / JOURNAL_FILE, error) from None
        parts.callback(service.teacher.close)

        devices = parts.enter_context(connected(settings.pins, settings.prop, lambda: service.panel, service.press))
        service.tryout.devices = devices
        parts.enter_context(every(0.1, service.tick))
        parts.enter_context(every(5, heap.give_back_what_is_free))
        if simulated:  # cards that nobody is looking at must not referee a game played by touch
            drawn = recorder.filming(simulated.frames) if recorder and not source else simulated.frames
            parts.enter_context(Feed(drawn, service.see_simulated, lambda: simulated.in_use))
        if source:
            filmed = recorder.filming(source) if recorder else source
            referee = table.referee
            feed = Feed(filmed, service.see, memory=lambda: taught.memory_for(referee.box()), sought=referee.sought)
            service.feed = parts.enter_context(feed)

        desk = Desk(data, settings.model_copy(update={"port": port}), devices, service, recent)
        parts.enter_context(serving(create_app(service, desk, settings.hosts, settings.language, wifi), listener))
        parts.callback(service.stop)
        threading.Thread(target=_warm_up, daemon=True).start()
        yield Running(port, service, devices)


@contextmanager
def standing_in(port: int, data: Path, error: Exception, retry: Callable[[], None]) -> Iterator[int]:
    """Says why the table cannot start."""
    damaged = error.path if isinstance(error, DamagedError) else None

    def start_afresh() -> None:
        if damaged:
            with folder.held(data):
                folder.set_aside(data, [damaged.name], "damaged")
        retry()

    with _listen(port) as listener, serving(stand_in(str(error), start_afresh if damaged else None), listener):
        yield listener.getsockname()[1]
