"""Wires table, camera, pins and pages together, and takes them apart again."""

import errno
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion import heap
from companion.games import GAMES
from companion.journal import Journal
from companion.recorder import Recorder
from companion.records import InputError
from companion.service import Service
from companion.settings import Settings
from companion.table import Table
from companion.thinker import Thinker
from hardware.devices import Devices, connected, every
from vision.cameras import Camera, camera
from vision.eye import Eye
from vision.simulated import SimulatedTable
from vision.taught import TAUGHT_FILE, Taught
from web.app import create_app
from web.server import serving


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


@contextmanager
def running(
    settings: Settings, data: Path, source: Camera | None = None, recorder: Recorder | None = None
) -> Iterator[Running]:
    """`source` replaces the camera that the settings name."""
    heap.share_between_threads()
    if not source and settings.camera not in ("none", "simulated"):
        source = camera(settings.camera)
    simulated = SimulatedTable() if settings.camera in ("auto", "simulated") else None
    games = {name: game(data) for name, game in GAMES.items()}
    with ExitStack() as parts:
        listener = parts.enter_context(_listen(settings.port))
        journal = parts.enter_context(closing(Journal(data / "journal.sqlite", recorder)))
        taught = parts.enter_context(closing(Taught(data / TAUGHT_FILE)))
        thinker = parts.enter_context(closing(Thinker()))
        table = Table(journal, games, time.monotonic, think=thinker.think)
        service = Service(table, simulated, bool(source and not simulated), taught, bool(recorder), data)
        parts.callback(service.teacher.close)

        devices = parts.enter_context(connected(settings.pins, settings.prop, lambda: service.panel, service.press))
        service.tryout.devices = devices
        parts.enter_context(every(0.1, service.tick))
        parts.enter_context(every(5, heap.give_back_what_is_free))
        if simulated:  # cards that nobody is looking at must not referee a game played by touch
            drawn = recorder.filming(simulated.frames) if recorder and not source else simulated.frames
            parts.enter_context(Eye(drawn, service.see_simulated, lambda: simulated.in_use))
        if source:
            filmed = recorder.filming(source) if recorder else source
            referee = table.referee
            eye = Eye(filmed, service.see, memory=lambda: taught.memory_for(referee.box()), sought=referee.sought)
            service.eye = parts.enter_context(eye)

        parts.enter_context(serving(create_app(service, settings.hosts, settings.language), listener))
        parts.callback(service.stop)
        yield Running(listener.getsockname()[1], service, devices)
