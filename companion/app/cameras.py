"""Which camera the table looks through, and how its picture is framed. A host may change either at any time."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from companion.app.phone_camera import PhoneCamera
from companion.app.service import Service
from companion.core.records import View
from companion.storage.aim import Aim, load_aim, save_aim
from companion.storage.settings import Settings
from companion.tools.doctor.checks import Unseen
from companion.tools.recorder import Recorder
from errors import require
from hardware.devices import every
from vision.camera import mains, sources
from vision.camera.frames import Camera, Frame
from vision.camera.framing import WHOLE, Box, Framing
from vision.camera.simulated import SimulatedTable
from vision.read.corrections import Memory
from vision.track.feed import Feed
from vision.track.request import Request
from vision.track.viewfinder import Shot

log = logging.getLogger(__name__)

STAND_INS = "simulated", "none"
NAMED = "settings"  # stands for the source that the settings or --camera name, which may hold a password
LEAST_CROP = 0.1  # of each side of the picture


def first_source(settings: Settings, aim: Aim) -> str:
    """The host's last choice holds unless the settings name a camera, or it has been unplugged."""
    if settings.camera != "auto":
        return settings.camera if settings.camera in STAND_INS else NAMED
    return aim.source if aim.source in ("auto", *STAND_INS) or aim.source in sources.found() else "auto"


def camera_for(source: str, settings: Settings) -> Camera | None:
    hertz = mains.local_hertz() if settings.mains_hz == "auto" else settings.mains_hz
    return None if source in STAND_INS else sources.camera(settings.camera if source == NAMED else source, hertz)


class Cameras:
    """Fulfils `web.protocol.Cameras`. `named` is the camera that the settings name, if they name one."""

    def __init__(
        self,
        service: Service,
        settings: Settings,
        data: Path,
        memory_for: Callable[[Request], Memory],
        named: Camera | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        self._service = service
        self._settings = settings
        self._data = data
        self._recorder = recorder
        self._aim = load_aim(data)
        self._chosen = NAMED if named else first_source(settings, self._aim)
        self._named = named
        self._in_use = ""
        self._lock = threading.Lock()
        self._parts = ExitStack()
        self._simulated = SimulatedTable()
        self._feed = Feed(None, service.see, request=self._request, memory_for=memory_for, witness=self._witness)
        self.phone = PhoneCamera(service, settings, data)

    def __enter__(self) -> Self:
        service = self._service
        simulated = self._simulated
        self._keep_up()
        self._parts.callback(self.phone.close)
        service.feed = self._parts.enter_context(self._feed)
        self._parts.enter_context(
            Feed(
                simulated.frames,
                service.see_simulated,
                lambda: bool(service.simulated) and simulated.in_use,  # or its cards would referee a game by touch
                request=self._request,
                witness=self._witness,
            )
        )
        self._parts.enter_context(every(0.2, self._keep_up))
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def _request(self) -> Request:
        return self._service.request

    def _witness(self, frame: Frame, shot: Shot) -> None:
        if self._recorder:
            self._recorder.saw(shot.picture)
        self._service.keep(frame, shot)

    def _keep_up(self) -> None:
        """An approved phone goes before any other camera."""
        with self._lock:
            phone = self._service.evening.camera
            if (wanted := f"phone {phone[:8]}" if phone else self._chosen) != self._in_use:
                self._use(wanted, bool(phone))
            self._remember()

    def _use(self, source: str, is_a_phone: bool) -> None:
        if is_a_phone:
            camera: Camera | None = self.phone.camera()
        else:
            camera = self._named if source == NAMED else camera_for(source, self._settings)
        self._in_use = source
        self._feed.use(None, Framing())
        may_simulate = source in ("auto", "simulated")
        self._service.expect(bool(camera) and not may_simulate, self._simulated if may_simulate else None)
        self._feed.use(camera, self._aim.framing_for(source))

    def _remember(self) -> None:
        source = self._chosen if self._settings.camera == "auto" and not self._named else self._aim.source
        framing = self._feed.viewfinder.framing
        is_reframed = framing != self._aim.framing_for(self._in_use)
        aim = Aim.of(source, self._in_use, framing) if is_reframed else self._aim.model_copy(update={"source": source})
        if aim != self._aim:
            self._aim = aim
            try:
                save_aim(self._data, aim)
            except OSError as error:
                log.warning("The camera's set-up could not be saved: %s", error.strerror)

    def choices(self) -> View:
        named = {NAMED: ""} if self._named else {}
        chosen = "phone" if self._service.evening.camera else self._chosen
        return {"sources": {"auto": ""} | named | sources.found() | dict.fromkeys(STAND_INS, ""), "chosen": chosen}

    def choose(self, source: object) -> None:
        require(isinstance(source, str) and source in self.choices()["sources"], "no_such_camera")
        self._chosen = str(source)
        self._service.dismiss_the_phone()
        self._keep_up()

    def _reframe(self, change: Callable[[Framing], Framing]) -> None:
        require(self._feed.shot, "no_picture_now")
        self._feed.reframe(change)
        self._keep_up()

    def turn(self) -> None:
        self._reframe(Framing.turned)

    def mirror(self) -> None:
        self._reframe(Framing.flipped)

    def crop(self, box: Box | None) -> None:
        """To that part of the picture as it shows now, or else back to all of it."""

        def cropped(framing: Framing) -> Framing:
            framing = framing.cropped(box) if box else replace(framing, crop=WHOLE)
            left, top, right, bottom = framing.crop
            require(min(right - left, bottom - top) >= LEAST_CROP, "crop_too_small")
            return framing

        self._reframe(cropped)

    def state(self) -> View:
        viewfinder = self._feed.viewfinder
        return {
            "is_cropped": viewfinder.framing.crop != WHOLE,
            "degrees": round(viewfinder.framing.tilt.degrees),
            "has_flipped": viewfinder.has_flipped,
            "looks_mirrored": viewfinder.looks_mirrored,
            "trouble": self._feed.trouble,
        }

    def unseen(self) -> Unseen:
        return Unseen(self._in_use, self._feed.trouble)
