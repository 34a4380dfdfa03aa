"""The checks. Each turns what can be seen of one part into a finding."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.core.records import View
from companion.follow import camera_advice
from companion.storage import folder
from companion.storage.room import load_room
from companion.storage.settings import Settings
from companion.table.seats import Evening
from companion.tools.data_check import check, check_own_files, databases
from companion.tools.doctor.findings import FINDINGS
from companion.tools.recovery import losses
from errors import DamagedError, InputError
from hardware import health, sound
from hardware.devices import Devices
from hardware.room import probe
from vision.camera import focus
from vision.scene import Array, Scene
from web.access import addresses

LEAST_FREE_MB = 100
LEAST_PIXELS = 1280 * 720


@dataclass(frozen=True)
class Sight:
    frame: Array
    scene: Scene
    of_tiles: bool = False


@dataclass(frozen=True)
class Unseen:
    source: str
    trouble: str | None = None


def _files(data: Path) -> View:
    """As they are now, which is what the next start will read."""
    try:
        check_own_files(data)
    except InputError as error:
        place = str(error).partition(": ")[0]
        return FINDINGS["bad_file"](cause=str(error)) | {"public": {"cause": place}}  # the rest may quote a password
    return FINDINGS["files"]()


def _no_picture(unseen: Unseen) -> Iterator[View]:
    stand_ins = {"none": "camera_off", "simulated": "camera_simulated"}
    name = stand_ins.get(unseen.source, "camera_failed" if unseen.trouble else "no_camera")
    yield FINDINGS[name](cause=unseen.trouble)
    yield from (FINDINGS[name]() for name in ("light_unseen", "focus_unseen", "size_unseen"))


def _camera(sight: Sight) -> Iterator[View]:
    width, height = sight.scene.size
    piece = camera_advice.piece_width(sight.scene)
    troubles = camera_advice.troubles(sight.scene, sight.of_tiles)
    blur = focus.blur(sight.frame)

    def first_of(*names: str) -> str:
        return next((name for name in names if name in troubles), names[-1])

    fineness = "camera" if width * height >= LEAST_PIXELS else "coarse_camera"
    no_edges, no_cards = ("focus_blind", "size_blind") if sight.scene.troubles else ("no_edges", "no_cards")
    sharpness = no_edges if blur is None else "blur" if blur > focus.BLURRED else "focus"
    yield FINDINGS[first_of("shaking", fineness)](width=width, height=height)
    yield FINDINGS[first_of("darkness", "flicker", "too_dark", "glare", "light")]()
    yield FINDINGS[first_of("blur", sharpness)]()
    yield FINDINGS[first_of("too_far", "too_near", "card_size") if piece else no_cards](width=piece)


def _pins(settings: Settings, devices: Devices) -> View:
    if devices.pin_trouble:
        return FINDINGS["pins_failed"](cause=devices.pin_trouble)
    mocks = "pins_off" if settings.pins.driver == "mock" else "no_pins"
    return FINDINGS["pins" if devices.states()["breadboard"] == "linked" else mocks]()


def _prop(settings: Settings, devices: Devices) -> View:
    state = devices.prop.state
    port = settings.prop.port
    if state == "searching" and (unconfirmed := devices.prop.unconfirmed):
        return FINDINGS["prop_unconfirmed"](port=min(unconfirmed))
    names = {"linked": "prop", "off": "prop_off", "searching": "no_prop" if port == "auto" else "prop_lost"}
    return FINDINGS[names.get(state, state)](port=port)


def _sound(quiet: bool) -> View:
    if quiet or sys.platform != "linux":
        return FINDINGS["quiet" if quiet else "system_sound"]()
    if not (speakers := sound.speakers()):
        return FINDINGS["no_sound"]()
    return FINDINGS["only_a_socket" if speakers[0].is_a_socket else "sound"](cards=speakers[0].name)


def _network(port: int, chosen: str | None) -> View:
    if not addresses.reachable():
        return FINDINGS["no_network"]()
    return FINDINGS["network"](address=f"http://{addresses.for_phones(chosen)[0]}:{port}")


def _room(data: Path) -> Iterator[View]:
    """Only if a lamp or a broker is in use."""
    with suppress(InputError):  # which is a check of its own
        room = load_room(data)
        if room.wled.is_in_use or room.mqtt.is_in_use:
            failing = ", ".join(probe.failing(room.wled, room.mqtt))
            yield FINDINGS["room_failed" if failing else "room"](addresses=failing)


def _disk(data: Path) -> View:
    nearest = next(path for path in (data, *data.resolve().parents) if path.exists())  # before the first start
    if (free := shutil.disk_usage(nearest).free // 10**6) < LEAST_FREE_MB:
        return FINDINGS["disk_full"](free=free)
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError:
        return FINDINGS["read_only"](folder=str(nearest))
    return FINDINGS["disk"](free=free)


def _databases(data: Path) -> View:
    try:
        report = check(data)
    except InputError as error:
        return FINDINGS["damaged" if isinstance(error, DamagedError) else "unread"](cause=str(error))
    if report.is_whole and not folder.present(data, databases()):
        return FINDINGS["nothing_saved"](folder=str(data))
    return next(losses(report), FINDINGS["database"]())


def _power() -> View:
    state = health.power() if health.pi_model() else "not_a_pi"
    return FINDINGS["power" if state == "good" else state]()


def examine(
    data: Path, settings: Settings, devices: Devices, sight: Sight | Unseen, evening: Evening | None = None
) -> list[View]:
    return [
        *(_camera(sight) if isinstance(sight, Sight) else _no_picture(sight)),
        _pins(settings, devices),
        _prop(settings, devices),
        _sound(bool(evening and evening.quiet)),
        _network(settings.port, evening.address if evening else None),
        *_room(data),
        _disk(data),
        _databases(data),
        _power(),
        _files(data),
    ]
